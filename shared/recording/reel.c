#include "shared/recording/reel.h"

#include "shared/base/array.h"
#include "shared/base/value_count.h"

struct Reel {
    Recording *recording;
    uint32_t take;
    uint32_t next_chunk;
    uint32_t tick; // Of the last frame, or zero just after a seek.
    ChunkBody body;
    Reader frames; // What is left of the chunk before `next_chunk`.
    uint32_t player_count;
    ReelPlayer players[GAME_PLAYERS_MAX];
    ARRAY(ReelAudience) audiences;
    ARRAY(ReelEvent) events;
};

Reel *reel_create(Recording *recording) {
    Reel *reel = calloc(1, sizeof *reel);
    if (reel) {
        reel->recording = recording;
        reel_seek(reel, 0, 0);
    }
    return reel;
}

static void drop_events(Reel *reel) {
    for (uint32_t i = 0; i < reel->events.count; i++) {
        blob_release(reel->events.items[i].event.payload);
    }
    reel->events.count = 0;
}

void reel_destroy(Reel *reel) {
    if (reel) {
        drop_events(reel);
        array_free(&reel->events);
        array_free(&reel->audiences);
        recording_free_body(&reel->body);
        free(reel);
    }
}

void reel_seek(Reel *reel, uint32_t take, uint32_t tick) {
    const RecordingTake *span = recording_take(reel->recording, take);
    reel->take = take;
    reel->next_chunk = span->end_chunk;
    reel->tick = reel->player_count = reel->frames.left = 0;
    for (uint32_t index = span->first_chunk; index < span->end_chunk; index++) {
        const ChunkHeader *header = recording_chunk(reel->recording, index);
        if (header->kind == CHUNK_KEYFRAME &&
            (header->tick <= tick || reel->next_chunk == span->end_chunk)) {
            reel->next_chunk = index;
        }
    }
}

static void read_players(Reel *reel, Reader players) {
    *players.failed |= players.left > GAME_PLAYERS_MAX;
    for (reel->player_count = 0; players.left > 0 && !*players.failed;) {
        ReelPlayer *player = &reel->players[reel->player_count++];
        Reader values = reader_array(&players);
        player->id = reader_uint32(&values);
        reader_string(&values, player->name, sizeof player->name);
        player->is_bot = reader_bool(&values);
        player->hud = reader_uint32(&values);
    }
}

static void read_audiences(Reel *reel, Reader pairs) {
    reel->audiences.count = 0;
    while (pairs.left > 0 && !*pairs.failed) {
        ReelAudience audience = {.node = reader_uint32(&pairs)};
        audience.is_public = reader_skip_nil(&pairs);
        audience.players = audience.is_public ? 0 : reader_uint64(&pairs);
        *pairs.failed |= !array_push(&reel->audiences, audience);
    }
}

static void read_events(Reel *reel, Reader events) {
    drop_events(reel);
    while (events.left > 0 && !*events.failed) {
        Reader values = reader_array(&events);
        ReelEvent item = {.player = reader_uint32(&values)};
        Event *event = &item.event;
        event->tick = reader_uint32(&values);
        event->kind = (EventKind)reader_int(&values, 0, EVENT_KIND_LIMIT - 1);
        event->node = reader_uint32(&values);
        event->place = (EventPlace)reader_int(&values, 0, EVENT_PLACE_COUNT - 1);
        event->position.x = reader_float(&values);
        event->position.y = reader_float(&values);
        const msgpack_object_bin payload = reader_binary(&values);
        if (!*events.failed && payload.size <= EVENT_PAYLOAD_BYTES_MAX) {
            event->payload = blob_create(payload.ptr, payload.size);
        }
        if (!event->payload || !array_push(&reel->events, item)) {
            blob_release(event->payload);
            *events.failed = true;
        }
    }
}

static Status find_frames(Reel *reel, Error *error) {
    const uint32_t end = recording_take(reel->recording, reel->take)->end_chunk;
    const uint32_t wanted = reel->tick ? CHUNK_FRAMES : CHUNK_KEYFRAME;
    Status status = STATUS_OK;
    while (status == STATUS_OK && reel->frames.left == 0) {
        if (reel->next_chunk == end) {
            return STATUS_NOT_FOUND;
        }
        const uint32_t index = reel->next_chunk++;
        if (recording_chunk(reel->recording, index)->kind == wanted) {
            status =
                recording_read_chunk(reel->recording, index, &reel->body, &reel->frames, error);
        }
    }
    return status;
}

// Later frames build on a lost one, so nothing more is given until the next seek.
static Status stop(Reel *reel, Status status) {
    reel->frames.left = 0;
    reel->next_chunk = recording_take(reel->recording, reel->take)->end_chunk;
    return status;
}

Status reel_next(Reel *reel, ReelFrame *out, Error *error) {
    const Status status = find_frames(reel, error);
    if (status != STATUS_OK) {
        return stop(reel, status);
    }
    Reader values = reader_array(&reel->frames);
    const uint32_t tick = reader_uint32(&values);
    const msgpack_object_bin snapshot = reader_binary(&values);
    if (!reader_skip_nil(&values)) {
        read_players(reel, reader_array(&values));
    }
    read_audiences(reel, reader_array(&values));
    read_events(reel, reader_array(&values));
    if (reel->body.failed || tick <= reel->tick ||
        value_count(snapshot.ptr, snapshot.size) > CHUNK_VALUES_MAX ||
        tick > recording_chunk(reel->recording, reel->next_chunk - 1)->tick) {
        return stop(reel, recording_refuse_chunk(reel->recording, reel->next_chunk - 1, error));
    }
    *out = (ReelFrame){.tick = tick,
                       .is_key = reel->tick == 0,
                       .snapshot = (const uint8_t *)snapshot.ptr,
                       .snapshot_size = snapshot.size,
                       .players = reel->players,
                       .player_count = reel->player_count,
                       .audiences = reel->audiences.items,
                       .audience_count = reel->audiences.count,
                       .events = reel->events.items,
                       .event_count = reel->events.count};
    reel->tick = tick;
    return STATUS_OK;
}
