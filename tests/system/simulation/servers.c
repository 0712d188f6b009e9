// The servers, and what befalls them.
#include <math.h>

#include "server/directory/directory_parts.h"
#include "server/directory/luggage.h"
#include "server/host/checkpoint.h"
#include "shared/base/blob.h"
#include "tests/support/testing.h"
#include "tests/system/simulation/world.h"

enum { MOVE_WAIT_SECONDS = 2, TIGHT_BYTES_PER_SECOND = 24 << 10 };

Address server_address(uint32_t server, uint32_t worker) {
    return (Address){ADDRESS_LOOPBACK + server, (uint16_t)(DEFAULT_PORT + worker)};
}

// The hook does not say whose tick it is, so the match is found by its count of them.
static void watch_ticks(void *context, MatchPhase phase) {
    Site *site = context;
    if (site->is_ticking == (phase != MATCH_PHASE_NONE)) {
        return;
    }
    site->is_ticking = !site->is_ticking;
    uint32_t ids[MATCHES_MAX];
    for (uint32_t i = travel_list(site->lobby, ids, MATCHES_MAX); i-- > 0;) {
        Match *match = lobby_find_match(site->lobby, ids[i]);
        uint32_t before = 0;
        if (match && site->is_ticking) {
            assert_that(id_map_put(&site->ticks, ids[i], match_current_tick(match)));
        } else if (match && id_map_get(&site->ticks, ids[i], &before) &&
                   before != match_current_tick(match)) {
            seats_check_scene(site->world, match_scene(match));
            presses_check(site->world, match_scene(match));
        }
    }
}

static void open_site(World *world, uint32_t index, uint32_t worker) {
    Server *server = &world->servers[index];
    Site *site = &server->sites[worker];
    *site = (Site){.transport = network_listen(world->network, server_address(index, worker)),
                   .world = world,
                   .server = index};
    network_set_keys(site->transport, &server->keys);
    wiretap_attach(site);
    const LobbyOptions options = {
        .transport = &site->tap,
        .directory = server->directory,
        .log = &world->log,
        .worker = worker,
        .bots = 1,
        .seed = world->options.seed + index,
        .grace_seconds = GRACE_SECONDS,
        .checkpoint_seconds = 5,
        .bytes_per_second =
            world_chance(world, 0.25) && !world->options.game ? TIGHT_BYTES_PER_SECOND : 0,
        .key = &server->keys.public_key,
        .store = server->store};
    Error error;
    assert_ok(lobby_create(&options, &site->lobby, &error), &error);
    lobby_set_phase_hook(site->lobby, watch_ticks, site);
}

static void start(World *world, uint32_t index) {
    Server *server = &world->servers[index];
    DirectoryOptions options = directory_default_options();
    options.games = (const Game *const *)&world->game;
    options.game_count = 1;
    options.worker_count = WORKERS;
    options.max_matches = MATCHES_MAX;
    Error error;
    assert_ok(directory_create(&options, &server->directory, &error), &error);
    Lobby *lobbies[WORKERS];
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        open_site(world, index, worker);
        lobbies[worker] = server->sites[worker].lobby;
    }
    assert_ok(checkpoint_restore(&(Restoration){lobbies, WORKERS, world->now}, &error), &error);
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        world->report.tallies[TALLY_RESTORES] += lobby_counters(lobbies[worker])->matches_restored;
    }
}

static void stop(World *world, Server *server, bool says_goodbye) {
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        Site *site = &server->sites[worker];
        if (!says_goodbye) {
            network_unplug(site->transport);
        }
        lobby_destroy(site->lobby);
        site->lobby = NULL;
        transport_flush(site->transport, world->now);
        network_unplug(site->transport);
        wiretap_detach(site);
        id_map_free(&site->ticks);
    }
    directory_destroy(server->directory);
    server->directory = NULL;
}

void servers_open(World *world) {
    for (uint32_t i = 0; i < SERVERS; i++) {
        Server *server = &world->servers[i];
        server->keys = network_keys(SIMULATION_PEOPLE_MAX + i);
        server->folder = scratch_create();
        StoreOptions options = store_default_options();
        options.folder = server->folder.text;
        options.gather_ms = 60000; // Whoever reads it waits for all that is queued anyway.
        Error error;
        if (!world->options.game) {
            assert_ok(store_open(&options, &server->store, &error), &error);
        }
        start(world, i);
    }
}

void servers_close(World *world) {
    free(world->move.luggage.bytes);
    for (uint32_t i = 0; i < SERVERS; i++) {
        stop(world, &world->servers[i], false);
        store_close(world->servers[i].store);
        scratch_destroy(&world->servers[i].folder);
    }
}

static Server *choose_running(World *world) {
    Server *server = &world->servers[world_below(world, SERVERS)];
    return server->directory && server->idle_until <= world->now ? server : NULL;
}

void servers_stall(World *world) {
    Server *server = choose_running(world);
    if (server) {
        const double seconds = world_between(world, 0.1, 2);
        world_trace(world, "server %u stalls for %.2f s", server->sites->server, seconds);
        server->idle_until = world->now + seconds;
        server->outage_until = fmax(server->outage_until, world->now + seconds);
    }
}

void servers_partition(World *world) {
    Server *server = choose_running(world);
    if (server) {
        const uint32_t worker = world_below(world, WORKERS);
        const double seconds = world_between(world, 0.2, 4);
        world_trace(world, "worker %u.%u is cut off for %.2f s", server->sites->server, worker,
                    seconds);
        network_partition(server->sites[worker].transport, world->now + seconds,
                          world->now + seconds);
        server->outage_until = fmax(server->outage_until, world->now + seconds);
        world->report.tallies[TALLY_PARTITIONS]++;
    }
}

// Restarts

typedef struct {
    StoreCheckpoint checkpoint;
    Blob *bytes;
} Kept;

typedef ARRAY(Kept) Keepsakes;

static Status keep(void *context, const StoreCheckpoint *checkpoint, Error *error) {
    (void)error;
    Keepsakes *kept = context;
    Blob *bytes = blob_create(checkpoint->bytes, checkpoint->size);
    assert_that(bytes && array_push(kept, (Kept){*checkpoint, bytes}));
    return STATUS_OK;
}

// A lobby cannot be freed without saving its matches, so the store is put back as it was.
static void crash(World *world, Server *server) {
    Keepsakes kept = {0};
    Error error;
    assert_ok(store_restore(server->store, keep, &kept, &error), &error);
    uint32_t ids[MATCHES_MAX];
    uint32_t count = 0;
    for (uint32_t worker = 0; worker < WORKERS; worker++) {
        count += travel_list(server->sites[worker].lobby, ids + count, MATCHES_MAX - count);
    }
    stop(world, server, false);
    for (uint32_t i = 0; i < count; i++) {
        store_end_match(server->store, ids[i]);
    }
    for (uint32_t i = 0; i < kept.count; i++) {
        StoreCheckpoint checkpoint = kept.items[i].checkpoint;
        checkpoint.game = game_info(world->game)->name;
        checkpoint.bytes = kept.items[i].bytes->bytes;
        assert_true(store_put_checkpoint(server->store, &checkpoint));
        blob_release(kept.items[i].bytes);
    }
    array_free(&kept);
}

// A seat is stored a moment after it is taken, and where a match went is not stored at all.
static void excuse_lost_seats(World *world, bool is_crash) {
    for (uint32_t i = 0; i < world->options.people; i++) {
        Person *person = &world->people[i];
        person->may_lose_seat |= (is_crash && world->now < person->seated_at + 0.2) ||
                                 world->now < person->unsteady_until;
    }
}

void servers_restart(World *world) {
    Server *server = choose_running(world);
    if (!server || !server->store || world->move.stage != MOVE_NONE) {
        return;
    }
    const bool is_crash = world_chance(world, 0.6);
    const double seconds = world_between(world, 0.05, 2);
    world_trace(world, "server %u %s, for %.2f s", server->sites->server,
                is_crash ? "crashes" : "is stopped", seconds);
    if (is_crash) {
        crash(world, server);
    } else {
        stop(world, server, true);
    }
    server->idle_until = world->now + seconds;
    excuse_lost_seats(world, is_crash);
    // A call to a port that is closed is not answered when it opens.
    server->outage_until =
        fmax(server->outage_until, world->now + seconds + NETWORK_CONNECT_SECONDS);
}

// Hand-overs take the steps that server/handover takes, with time between them.

static double move_delay(World *world) {
    return world->now + world_between(world, 0, world_chance(world, 0.15) ? 3 : 0.15);
}

static uint32_t worker_of(const World *world, const Site *site) {
    return (uint32_t)(site - world->servers[site->server].sites);
}

void servers_hand_over(World *world) {
    Move *move = &world->move;
    Server *from = choose_running(world);
    Server *to = choose_running(world);
    if (move->stage != MOVE_NONE || !from || !to) {
        return;
    }
    move->source = &from->sites[world_below(world, WORKERS)];
    move->target = &to->sites[world_below(world, WORKERS)];
    uint32_t ids[MATCHES_MAX];
    const uint32_t count = travel_list(move->source->lobby, ids, MATCHES_MAX);
    if (count == 0 || move->source == move->target) {
        return;
    }
    move->match_id = ids[world_below(world, count)];
    world_trace(world, "match %u is frozen, to go from worker %u.%u to %u.%u", move->match_id,
                move->source->server, worker_of(world, move->source), move->target->server,
                worker_of(world, move->target));
    free(move->luggage.bytes);
    move->luggage = writer_growing(LUGGAGE_BYTES_MAX);
    Error error;
    if (travel_freeze(move->source->lobby, move->match_id, &move->luggage, &error) != STATUS_OK) {
        world_fail(world, "a match could not be packed: %s", error.message);
    }
    move->stage = MOVE_PACKED;
    move->due = move_delay(world);
}

// A key has one seat on a server, so one that is still kept there stands in for the one arriving.
static void excuse_second_seats(World *world, const Move *move) {
    Directory *directory = world->servers[move->target->server].directory;
    Luggage luggage;
    Error error;
    assert_int_equal(luggage_decode(move->luggage.bytes, move->luggage.size, &luggage, &error),
                     STATUS_OK);
    for (uint32_t i = 0; i < world->options.people; i++) {
        Person *person = &world->people[i];
        const PublicKey *key = &person->keys.public_key;
        for (uint32_t seat = 0; seat < luggage.seat_count; seat++) {
            if (public_key_equal(&luggage.seats[seat].key, key) &&
                directory_find_booking(directory, key)) {
                world_trace(world, "%s already has a seat there", person->name);
                person->may_lose_seat = true;
                person->troubled_until = person->unsteady_until = world->now + GRACE_SECONDS;
            }
        }
    }
}

static void adopt(World *world, Move *move) {
    const bool is_local = move->source->server == move->target->server;
    if (!is_local) {
        excuse_second_seats(world, move);
    }
    const Adoption adoption = {.kind = is_local ? ARRIVAL_FROM_WORKER : ARRIVAL_FROM_SERVER,
                               .is_frozen = !is_local,
                               .wait_seconds = MOVE_WAIT_SECONDS};
    Error error;
    if (travel_adopt(move->target->lobby, move->luggage.bytes, move->luggage.size, &adoption,
                     world->now, &move->new_id, &error) != STATUS_OK) {
        world_fail(world, "a match could not be adopted: %s", error.message);
    }
    world_trace(world, "match %u is adopted as %u", move->match_id, move->new_id);
    move->stage = MOVE_ADOPTED;
    move->due = is_local ? world->now + world_between(world, 0, 0.1) : move_delay(world);
}

static void conclude(World *world, Move *move) {
    const bool is_local = move->source->server == move->target->server;
    move->stage = MOVE_NONE;
    if (!is_local && world_chance(world, 0.2)) {
        world_trace(world, "match %u stays after all", move->match_id);
        travel_discard(move->target->lobby, move->new_id);
        travel_thaw(move->source->lobby, move->match_id, world->now);
        return;
    }
    world_trace(world, "match %u is released", move->match_id);
    Departure departure = {.redirect = {.address = server_address(move->target->server,
                                                                  worker_of(world, move->target)),
                                        .has_key = true},
                           .is_local = is_local};
    departure.redirect.address.host = is_local ? ADDRESS_ANY : departure.redirect.address.host;
    memcpy(departure.redirect.key, world->servers[move->target->server].keys.public_key.bytes,
           sizeof departure.redirect.key);
    travel_thaw(move->target->lobby, move->new_id, world->now);
    travel_release(move->source->lobby, move->match_id, &departure, world->now);
    world->report.tallies[TALLY_HANDOVERS]++;
}

static void step_site(World *world, Site *site) {
    transport_receive(&site->tap, world->now);
    for (TransportEvent event; transport_next(&site->tap, &event);) {
        lobby_handle(site->lobby, &event, world->now);
    }
    lobby_advance(site->lobby, world->now);
    transport_flush(&site->tap, world->now);
    const LobbyCounters *counters = lobby_counters(site->lobby);
    if (counters->matches_failed + counters->bad_messages + counters->checkpoints_failed > 0) {
        world_fail(world, "server %u had a failed match or checkpoint, or a bad message",
                   site->server);
    }
}

void servers_step(World *world) {
    Move *move = &world->move;
    if (move->stage != MOVE_NONE && move->due <= world->now) {
        (move->stage == MOVE_PACKED ? adopt : conclude)(world, move);
    }
    for (uint32_t i = 0; i < SERVERS; i++) {
        Server *server = &world->servers[i];
        if (server->idle_until > world->now) {
            continue;
        }
        if (!server->directory) {
            start(world, i);
        }
        for (uint32_t worker = 0; worker < WORKERS; worker++) {
            step_site(world, &server->sites[worker]);
        }
    }
}
