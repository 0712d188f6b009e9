#include "server/record/frames.h"

#include "protocol/clean_text.h"
#include "server/replicate/news.h"
#include "server/sim/player.h"

void frames_free(Frames *frames) {
    array_free(&frames->told);
    free(frames->events.writer.bytes);
    free(frames->audiences.writer.bytes);
    free(frames->entries.bytes);
    free(frames->snapshot.bytes);
    *frames = (Frames){0};
}

void frames_add_event(Frames *frames, const Event *event, uint32_t audience) {
    Writer *out = batch_add(&frames->events);
    writer_array(out, 8);
    writer_uint(out, audience);
    writer_uint(out, event->tick);
    writer_uint(out, event->kind);
    writer_uint(out, event->node);
    writer_uint(out, event->place);
    writer_number(out, isfinite(event->position.x) ? event->position.x : 0);
    writer_number(out, isfinite(event->position.y) ? event->position.y : 0);
    writer_binary(out, event->payload->bytes, event->payload->size);
}

static Writer reused(Writer writer) {
    return (Writer){.bytes = writer.bytes, .capacity = writer.capacity, .limit = CHUNK_BYTES_MAX};
}

static void write_snapshot(Frames *frames, const Ledger *ledger, bool is_key, Writer *out) {
    EntryWriter entries = {.bytes = reused(frames->entries), .tick = ledger->tick};
    if (is_key) {
        for (uint32_t slot = 0; slot < ledger->nodes.count; slot++) {
            if (ledger->nodes.items[slot].is_live) {
                news_write_since(&entries, ledger, slot, 0);
            }
        }
    } else {
        SlotWalk walk = {.set = &ledger->changed};
        for (uint32_t slot; (slot = slot_set_walk(&walk)) != SLOT_NONE;) {
            news_write_since(&entries, ledger, slot, ledger->last_tick);
        }
    }
    frames->number += ledger->tick != frames->tick;
    frames->tick = ledger->tick;
    frames->entries = entries.bytes;
    frames->snapshot = reused(frames->snapshot);
    const SnapshotHeader header = {.number = frames->number, .tick = ledger->tick};
    snapshot_encode(&frames->snapshot, &header, &entries.bytes, entries.values);
    writer_binary(out, frames->snapshot.bytes, frames->snapshot.size);
    out->failed |= entries.bytes.failed || frames->snapshot.failed;
}

// True if they have changed.
static bool note_players(Frames *frames, const Scene *scene) {
    bool has_changed = frames->player_count != player_count(scene);
    frames->player_count = player_count(scene);
    for (uint32_t i = 0; i < frames->player_count; i++) {
        const Player *player = player_at(scene, i);
        has_changed |= frames->players[i].id != player->id || frames->players[i].hud != player->hud;
        frames->players[i].id = player->id;
        frames->players[i].hud = player->hud;
    }
    return has_changed;
}

static void write_players(const Scene *scene, Writer *out) {
    writer_array(out, player_count(scene));
    for (uint32_t i = 0; i < player_count(scene); i++) {
        const Player *player = player_at(scene, i);
        writer_array(out, 4);
        writer_uint(out, player->id);
        clean_text_write(out, player->name);
        writer_bool(out, player->is_bot);
        writer_uint(out, player->hud);
    }
}

static void review_audience(Frames *frames, const Ledger *ledger, uint32_t slot, bool tells_all) {
    const LedgerNode *node = &ledger->nodes.items[slot];
    const ToldAudience before = frames->told.items[slot];
    ToldAudience *now = &frames->told.items[slot];
    *now = (ToldAudience){0};
    if (!node->is_live) {
        return;
    }
    const uint32_t id = node->folio.words[WORD_ID];
    if (observe_links(ledger->scene, node->scene_slot).is_public) {
        // A node that is born into a slot may have been in another, under the same id.
        if (before.node == id || (node->turned_tick == ledger->tick && id <= frames->hidden_id)) {
            writer_uint(batch_add(&frames->audiences), id);
            writer_nil(batch_add(&frames->audiences));
        }
        return;
    }
    now->node = id;
    frames->hidden_id = id > frames->hidden_id ? id : frames->hidden_id;
    for (uint32_t i = 0; i < frames->player_count; i++) {
        now->players |=
            (uint64_t)observe_shows(ledger->scene, node->scene_slot, frames->players[i].id) << i;
    }
    if (tells_all || before.node != id || before.players != now->players) {
        writer_uint(batch_add(&frames->audiences), id);
        writer_uint(batch_add(&frames->audiences), now->players);
    }
}

static void write_audiences(Frames *frames, const Ledger *ledger, bool tells_all, Writer *out) {
    if (!array_reserve(&frames->told, ledger->nodes.count)) {
        out->failed = true;
        return;
    }
    if (tells_all) {
        for (uint32_t slot = 0; slot < ledger->nodes.count; slot++) {
            review_audience(frames, ledger, slot, true);
        }
    } else {
        SlotWalk walk = {.set = &ledger->places.moved};
        for (uint32_t slot; (slot = slot_set_walk(&walk)) != SLOT_NONE;) {
            review_audience(frames, ledger, slot, false);
        }
    }
    batch_move(&frames->audiences, out);
}

static void write_frame(Frames *frames, const Ledger *ledger, bool is_key, Writer *out) {
    writer_array(out, 5);
    writer_uint(out, ledger->tick);
    write_snapshot(frames, ledger, is_key, out);
    const bool tells_all = note_players(frames, ledger->scene) || is_key;
    if (tells_all) {
        write_players(ledger->scene, out);
    } else {
        writer_nil(out);
    }
    write_audiences(frames, ledger, tells_all, out);
}

void frames_write_change(Frames *frames, const Ledger *ledger, Writer *out) {
    write_frame(frames, ledger, false, out);
    batch_move(&frames->events, out);
}

void frames_write_key(Frames *frames, const Ledger *ledger, Writer *out) {
    write_frame(frames, ledger, true, out);
    writer_array(out, 0);
}
