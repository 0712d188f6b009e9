// Stands between each lobby and the network, and reads all that is sent. So a hidden node counts as
// leaked even if its datagram is lost, or an honest client would not have shown it.
#include "protocol/snapshot.h"
#include "protocol/snapshot_event.h"
#include "shared/base/hash.h"
#include "tests/support/testing.h"
#include "tests/system/simulation/world.h"

static Site *site_of(Transport *tap) {
    return (Site *)tap;
}

static Wire *wire_of(const World *world, PeerId peer) {
    return peer / 2 < world->wires.count ? world->wires.items[peer / 2] : NULL;
}

Wire *wiretap_find(const World *world, PeerId client_peer) {
    return client_peer ? wire_of(world, network_other_end(client_peer)) : NULL;
}

static void open_wire(Site *site, PeerId peer) {
    World *world = site->world;
    while (world->wires.count <= peer / 2) {
        assert_that(array_push(&world->wires, NULL));
    }
    Wire *wire = world->wires.items[peer / 2] = calloc(1, sizeof *wire);
    assert_that(wire);
    wire->site = site;
    const PublicKey key = transport_peer_info(site->transport, peer).key;
    wire->person = world->people;
    while (!public_key_equal(&wire->person->keys.public_key, &key)) {
        wire->person++;
    }
}

static void close_wire(World *world, PeerId peer) {
    Wire *wire = wire_of(world, peer);
    if (!wire) {
        return;
    }
    for (uint32_t i = 0; i < TRUTHS_KEPT; i++) {
        array_free(&wire->truths[i].nodes);
    }
    id_map_free(&wire->ids);
    id_map_free(&wire->secrets);
    array_free(&wire->events);
    free(wire);
    world->wires.items[peer / 2] = NULL;
}

static void read_control(World *world, Wire *wire, const void *bytes, size_t size) {
    bool failed = false;
    uint32_t kind;
    Reader reader = message_open(&world->unpacker, bytes, size, &kind, &failed);
    if (kind == MESSAGE_WELCOME) {
        Welcome welcome;
        message_read_welcome(&reader, &welcome);
        wire->match_id = welcome.match_id;
    } else if (kind == MESSAGE_SEATED) {
        Seated seated;
        message_read_seated(&reader, &seated);
        wire->member = seated.player_id;
    }
    assert_false(failed);
}

// Its node may have been in sight as it happened, between this snapshot and the one before.
static bool was_hidden_throughout(Wire *wire, uint32_t node) {
    uint32_t since = 0;
    return id_map_get(&wire->secrets, node, &since) && since < truth_newest(wire)->tick;
}

static void read_event(World *world, Wire *wire, Reader *entries, uint32_t tick) {
    Event event;
    const uint32_t number = snapshot_event_read(entries, tick, &event);
    if (number > wire->last_event) {
        wire->last_event = number;
        assert_that(array_push(
            &wire->events, (SentEvent){event.tick, truth_hash_event(&event), world->now, false}));
        if (event.node && event.tick == tick && was_hidden_throughout(wire, event.node)) {
            world_fail(world, "an event of hidden node %u was sent to %s", event.node,
                       wire->person->name);
        }
    }
    blob_release(event.payload);
}

static void read_entry(World *world, Wire *wire, const Entry *entry) {
    uint32_t id = 0;
    if (entry->fields & FIELD_OF_WORD(WORD_ID) && !entry->removed_tick) {
        assert_that(id_map_put(&wire->ids, entry->slot + 1,
                               entry->values[FIELD_FIRST_WORD + WORD_ID].word));
    }
    if (!entry->removed_tick &&
        (!id_map_get(&wire->ids, entry->slot + 1, &id) || !truth_find(truth_newest(wire), id))) {
        world_fail(world, "hidden node %u was sent to %s", id, wire->person->name);
    }
}

static void read_snapshot(World *world, Wire *wire, const void *bytes, size_t size) {
    bool failed = false;
    SnapshotHeader header;
    Reader message = reader_open(&world->unpacker, bytes, size, &failed);
    Reader entries = snapshot_decode(&message, &header);
    if (failed) {
        return; // It is for prediction.
    }
    const Scene *scene = match_scene(lobby_find_match(wire->site->lobby, wire->match_id));
    if (header.part == 0) {
        wire->sent_at = world->now;
        seats_check_wire(world, wire, scene);
        truth_record(world, wire, scene, header.tick);
    }
    if (header.end == SNAPSHOT_END_CUT) {
        if (!wire->is_cut) {
            world_trace(world, "nodes begin to wait for %s", wire->person->name);
        }
        truth_newest(wire)->is_cut = true;
        world->report.tallies[TALLY_CUTS]++;
    }
    wire->is_cut = header.end == SNAPSHOT_END_MORE ? wire->is_cut : header.end == SNAPSHOT_END_CUT;
    Entry entry;
    entry.slot = 0;
    while (entries.left > 0 && !failed) {
        if (snapshot_event_is_next(&entries)) {
            read_event(world, wire, &entries, header.tick);
        } else {
            entry_read(&entries, header.tick, &entry);
            read_entry(world, wire, &entry);
            entry_release(&entry);
        }
    }
    assert_false(failed);
}

static bool tap_send(Transport *tap, PeerId peer, Channel channel, const void *bytes, size_t size) {
    World *world = site_of(tap)->world;
    Wire *wire = wire_of(world, peer);
    world->report.digest = hash_add_bytes(hash_add(world->report.digest, peer), bytes, size);
    if (wire) {
        (channel == CHANNEL_SNAPSHOT ? read_snapshot : read_control)(world, wire, bytes, size);
    }
    return transport_send(site_of(tap)->transport, peer, channel, bytes, size);
}

static bool tap_next(Transport *tap, TransportEvent *out) {
    Site *site = site_of(tap);
    const bool has_event = transport_next(site->transport, out);
    if (has_event && out->kind == TRANSPORT_CONNECTED) {
        open_wire(site, out->peer);
    } else if (has_event && out->kind == TRANSPORT_DISCONNECTED) {
        close_wire(site->world, out->peer);
    }
    return has_event;
}

static void tap_disconnect(Transport *tap, PeerId peer, DisconnectReason reason) {
    close_wire(site_of(tap)->world, peer);
    transport_disconnect(site_of(tap)->transport, peer, reason);
}

static void tap_receive(Transport *tap, double now) {
    transport_receive(site_of(tap)->transport, now);
}

static void tap_flush(Transport *tap, double now) {
    transport_flush(site_of(tap)->transport, now);
}

static void tap_set_context(Transport *tap, PeerId peer, void *context) {
    transport_set_context(site_of(tap)->transport, peer, context);
}

static PeerInfo tap_peer_info(const Transport *tap, PeerId peer) {
    return transport_peer_info(((const Site *)tap)->transport, peer);
}

void wiretap_attach(Site *site) {
    static const struct TransportMethods methods = {
        .receive = tap_receive,
        .next = tap_next,
        .flush = tap_flush,
        .send = tap_send,
        .disconnect = tap_disconnect,
        .set_context = tap_set_context,
        .peer_info = tap_peer_info,
    };
    site->tap.methods = &methods;
}

void wiretap_detach(Site *site) {
    World *world = site->world;
    for (uint32_t i = 0; i < world->wires.count; i++) {
        if (world->wires.items[i] && world->wires.items[i]->site == site) {
            close_wire(world, 2 * i);
        }
    }
}

void wiretap_free(World *world) {
    array_free(&world->wires);
    reader_free_unpacker(&world->unpacker);
}
