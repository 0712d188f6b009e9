#include "tests/server/host/venue.h"

#include <stdlib.h>
#include <string.h>

#include "server/cluster/membership.h"
#include "server/host/checkpoint.h"
#include "tests/support/testing.h"

static const char TALLY[] =
    "game.max_players = 3\n"
    "game.inputs = { move = { stick = 'left' }, crash = { button = { 'c' } },\n"
    "  finish = { button = { 'f' } }, fire = { button = { 'space' } } }\n"
    "local function crash(player) return player.data.missing.field end\n"
    "function game.join(player)\n"
    "  print('join <' .. player.name .. '>')\n"
    "  player.data.node = scene:add { width = 10, height = 10 }\n"
    "end\n"
    "function game.leave(player) print('leave <' .. player.name .. '>') player.data.node:remove() "
    "end\n"
    "function game.bot() end\n"
    "function game.update()\n"
    "  for _, player in ipairs(match:players()) do\n"
    "    player.data.node.x = player.data.node.x + player.input.move.x\n"
    "    if player:pressed('fire') then print('fire <' .. player.name .. '>') end\n"
    "    if player:pressed('crash') then crash(player) end\n"
    "    if player:pressed('finish') then match:finish() end\n"
    "  end\n"
    "end\n";

static void load_games(Venue *venue, const char *rules, const char *map) {
    scratch_write(&venue->folder, "tally/game.lua", rules);
    if (map) {
        scratch_write(&venue->folder, "tally/level.tmx", map);
    }
    scratch_write(&venue->folder, "stillborn/game.lua", "function game.start() error('no') end\n");
    const ScratchPath tally = scratch_path(&venue->folder, "tally");
    const ScratchPath stillborn = scratch_path(&venue->folder, "stillborn");
    const char *folders[] = {tally.text, stillborn.text, "games/arena", "games/spaceship"};
    for (size_t i = 0; i < COUNT_OF(folders); i++) {
        Error error;
        assert_ok(game_load(folders[i], &venue->games[i], &error), &error);
        assert_ok(parcel_create(game_folder(venue->games[i]), &venue->parcels[i], &error), &error);
    }
}

static double wall_seconds(void *venue) {
    return ((const Venue *)venue)->now;
}

static void open_store(Venue *venue) {
    const ScratchPath data = scratch_path(&venue->folder, "data");
    StoreOptions options = store_default_options();
    options.folder = data.text;
    options.log = &venue->log;
    Error error;
    assert_ok(store_open(&options, &venue->store, &error), &error);
}

void venue_start(Venue *venue) {
    const VenueOptions options = venue->options;
    if (options.checkpoint_seconds > 0) {
        open_store(venue);
    }
    load_games(venue, options.tally ? options.tally : TALLY, options.map);

    DirectoryOptions directory = directory_default_options();
    directory.games = (const Game *const *)venue->games;
    directory.game_count = COUNT_OF(venue->games);
    directory.worker_count = venue->worker_count = options.workers ? options.workers : 1;
    directory.max_matches = options.max_matches ? options.max_matches : directory.max_matches;
    directory.is_in_fleet = options.is_in_fleet;
    directory.load_limit = options.load_limit;
    if (options.max_people_per_worker) {
        directory.max_people_per_worker = options.max_people_per_worker;
    }
    Error error;
    assert_ok(directory_create(&directory, &venue->directory, &error), &error);
    for (uint32_t i = 0; i < venue->worker_count; i++) {
        if (!venue->transports[i]) {
            venue->transports[i] =
                network_listen(venue->network, (Address){ADDRESS_LOOPBACK, DEFAULT_PORT + i});
        }
        network_set_keys(venue->transports[i], &venue->keys);
        const LobbyOptions lobby = {.transport = venue->transports[i],
                                    .directory = venue->directory,
                                    .log = &venue->log,
                                    .worker = i,
                                    .bots = options.bots,
                                    .strict = options.is_workshop,
                                    .reloads = options.is_workshop,
                                    .inspects = options.is_workshop,
                                    .save_folder = venue->folder.text,
                                    .shows_bodies = options.shows_bodies,
                                    .grace_seconds = options.grace_seconds,
                                    .download_bytes_per_second = options.download_bytes_per_second,
                                    .name = "The Venue",
                                    .key = &venue->keys.public_key,
                                    .fleet = options.is_in_fleet ? &venue->keys : NULL,
                                    .parcels = (const Parcel *const *)venue->parcels,
                                    .admission = options.admission,
                                    .store = venue->store,
                                    .checkpoint_seconds = options.checkpoint_seconds,
                                    .clocks = options.clocks,
                                    .wall_seconds = wall_seconds,
                                    .wall_context = venue};
        assert_ok(lobby_create(&lobby, &venue->lobbies[i], &error), &error);
    }
    const Restoration restoration = {
        .lobbies = venue->lobbies, .lobby_count = venue->worker_count, .now = venue->now};
    assert_ok(checkpoint_restore(&restoration, &error), &error);
}

void venue_stop(Venue *venue) {
    for (uint32_t i = 0; i < venue->worker_count; i++) {
        lobby_destroy(venue->lobbies[i]);
        venue->lobbies[i] = NULL;
    }
    directory_destroy(venue->directory);
    store_close(venue->store);
    venue->directory = NULL;
    venue->store = NULL;
    for (size_t i = 0; i < COUNT_OF(venue->games); i++) {
        parcel_destroy(venue->parcels[i]);
        game_destroy(venue->games[i]);
        venue->parcels[i] = NULL;
        venue->games[i] = NULL;
    }
}

Venue *venue_open(void **state, VenueOptions options) {
    Venue *venue = *state = calloc(1, sizeof *venue);
    assert_that(venue && options.workers <= VENUE_WORKERS_MAX);
    venue->now = 86400.004; // Off the grid of ticks.
    venue->admission = options.admission;
    venue->keys = options.is_in_fleet ? membership_keys((uint8_t[MEMBERSHIP_SECRET_BYTES]){1})
                                      : network_keys(1000);
    venue->network = network_create(1);
    venue->log = (Log){.file = open_memstream(&venue->log_text, &venue->log_size),
                       .program = "server",
                       .lowest = LOG_INFO};
    venue->options = options;
    venue->folder = scratch_create();
    venue_start(venue);
    return venue;
}

int venue_tear_down(void **state) {
    Venue *venue = *state;
    for (uint32_t i = 0; i < venue->visitor_count; i++) {
        connection_destroy(venue->visitors[i].connection);
    }
    venue_stop(venue);
    for (uint32_t i = 0; i < venue->stranger_count; i++) {
        free(venue->strangers[i]);
    }
    admission_destroy(venue->admission);
    network_destroy(venue->network);
    scratch_destroy(&venue->folder);
    fclose(venue->log.file);
    free(venue->log_text);
    free(venue);
    return 0;
}

Visitor *venue_visit(Venue *venue, ConnectionOptions options) {
    assert_that(venue->visitor_count < VENUE_VISITORS_MAX);
    Visitor *visitor = &venue->visitors[venue->visitor_count++];
    options.transport = visitor->transport = network_client(venue->network);
    options.server = options.server.port ? options.server : VENUE_ADDRESS;
    Error error;
    assert_ok(connection_create(&options, venue->now, &visitor->connection, &error), &error);
    return visitor;
}

Visitor *venue_join(Venue *venue, ConnectionOptions options) {
    Visitor *visitor = venue_visit(venue, options);
    const double deadline = venue->now + 5;
    while (connection_state(visitor->connection) < CONNECTION_PLAYING) {
        venue_step(venue);
        assert_true(venue->now < deadline);
    }
    return visitor;
}

void venue_leave(Venue *venue, Visitor *visitor) {
    connection_destroy(visitor->connection);
    visitor->connection = NULL;
    transport_flush(visitor->transport, venue->now);
}

static void step_worker(Lobby *lobby, Transport *transport, double now) {
    if (lobby && lobby_counters(lobby)->running_matches > 0 && now < lobby_next_deadline(lobby)) {
        return; // As a real worker sleeps from tick to tick.
    }
    transport_receive(transport, now);
    if (lobby) {
        for (TransportEvent event; transport_next(transport, &event);) {
            lobby_handle(lobby, &event, now);
        }
        lobby_advance(lobby, now);
    }
    transport_flush(transport, now);
}

static void step_visitor(Visitor *visitor, double now) {
    transport_receive(visitor->transport, now);
    for (TransportEvent event; transport_next(visitor->transport, &event);) {
        connection_handle(event.context, &event, now);
    }
    if (visitor->connection) {
        if (!visitor->never_ready) {
            connection_ready(visitor->connection, now);
        }
        connection_advance(visitor->connection, now);
    }
    transport_flush(visitor->transport, now);
}

void venue_step(Venue *venue) {
    venue->now += 1.0 / VENUE_STEPS_PER_SECOND;
    for (uint32_t i = 0; i < venue->worker_count && !venue->server_frozen; i++) {
        step_worker(venue->lobbies[i], venue->transports[i], venue->now);
    }
    for (uint32_t i = 0; i < venue->visitor_count; i++) {
        if (!venue->visitors[i].frozen) {
            step_visitor(&venue->visitors[i], venue->now);
        }
    }
}

void venue_run(Venue *venue, double seconds) {
    for (int step = 0; step < seconds * VENUE_STEPS_PER_SECOND; step++) {
        venue_step(venue);
    }
}

void venue_tap(Visitor *visitor, uint32_t buttons) {
    connection_set_input(visitor->connection, &(InputFrame){.buttons = buttons});
    connection_set_input(visitor->connection, &(InputFrame){0});
}

uint32_t venue_count_in_log(Venue *venue, const char *text) {
    fflush(venue->log.file);
    uint32_t count = 0;
    for (const char *at = strstr(venue->log_text, text); at; at = strstr(at + 1, text)) {
        count++;
    }
    return count;
}
