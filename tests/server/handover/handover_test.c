// Moves between real services, with their threads and databases, and a client over loopback.
#include "server/handover/handover.h"

#include <sodium.h>
#include <uv.h>

#include "client/mirror/connection.h"
#include "server/handover/parley.h"
#include "server/host/travel.h"
#include "server/service/backstage.h"
#include "server/service/control.h"
#include "server/store/store.h"
#include "tests/support/ports.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    ScratchPath folder;
    Game *game;
    Address address;
    KeyPair keys;
    Store *store;
    Service *service;
    Handover *handover;
} Server;

typedef struct {
    Server source, target;
    Link *link;
    Connection *client;
} Fixture;

static void start_service(Server *server) {
    Error error;
    StoreOptions store = store_default_options();
    store.folder = server->folder.text;
    assert_ok(store_open(&store, &server->store, &error), &error);
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&server->game;
    options.game_count = 1;
    options.address = server->address;
    options.keys = &server->keys;
    options.workers = 2;
    options.bots = 2;
    options.load_limit = 0;
    options.store = server->store;
    options.checkpoint_seconds = 5;
    options.starts_closed = true;
    assert_ok(service_start(&options, &server->service, &error), &error);
}

static void start_handover(Server *server) {
    Error error;
    const HandoverOptions handover = {
        .service = server->service, .store = server->store, .secret = &(FleetSecret){{9}}};
    assert_ok(handover_start(&handover, &server->handover, &error), &error);
}

static void start(Server *server) {
    start_service(server);
    start_handover(server);
}

static void stop(Server *server) {
    handover_stop(server->handover);
    service_stop(server->service);
    store_close(server->store);
    server->handover = NULL;
    server->service = NULL;
    server->store = NULL;
}

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    Error error;
    for (int i = 0; i < 2; i++) {
        Server *server = i ? &fixture->target : &fixture->source;
        server->folder = scratch_create();
        assert_true(sodium_init() >= 0);
        crypto_sign_keypair(server->keys.public_key.bytes, server->keys.secret);
        server->address = (Address){ADDRESS_LOOPBACK, ports_reserve()};
        assert_ok(game_load("games/arena", &server->game, &error), &error);
        start(server);
    }
    LinkOptions link = link_default_options();
    link.address.host = ADDRESS_LOOPBACK;
    link.max_peers = 8;
    assert_ok(link_create(&link, &fixture->link, &error), &error);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    connection_destroy(fixture->client);
    link_destroy(fixture->link);
    for (int i = 0; i < 2; i++) {
        Server *server = i ? &fixture->target : &fixture->source;
        stop(server);
        game_destroy(server->game);
        scratch_destroy(&server->folder);
    }
    free(fixture);
    return 0;
}

static uint32_t create_match(const Server *server) {
    MatchSummary made;
    Error error;
    assert_ok(control_create_match(server->service, &(MatchOrder){0}, &made, &error), &error);
    return made.id;
}

static uint32_t count_matches(const Server *server) {
    ControlStatus status;
    control_status(server->service, &status);
    return status.matches;
}

static uint32_t move(const Server *from, uint32_t match_id, MoveTarget target) {
    MoveResult result;
    Error error;
    assert_ok(handover_move(from->handover, match_id, target, &result, &error), &error);
    return result.match_id;
}

static void await_moves(const Server *server) {
    for (const double end = worker_now() + 60; handover_counters(server->handover).moving;) {
        assert_true(worker_now() < end);
        uv_sleep(2);
    }
}

typedef struct {
    uint32_t match_id;
    uint32_t tick;
    uint64_t hash;
    Writer packed;
} Probe;

static Status run_probe(Lobby *lobby, double now, void *context, Error *error) {
    (void)now;
    Probe *probe = context;
    Match *match = lobby_find_match(lobby, probe->match_id);
    REQUIRE(match);
    probe->tick = match_current_tick(match);
    const Status status = match_hash(match, &probe->hash, error);
    return status == STATUS_OK ? travel_pack(lobby, probe->match_id, &probe->packed, error)
                               : status;
}

static void call(const Server *server, Errand *errand, Probe *probe) {
    uint32_t worker;
    assert_true(
        directory_find_worker(backstage_directory(server->service), probe->match_id, &worker));
    Error error;
    assert_ok(
        errands_call(backstage_errands(server->service, worker), errand, probe, 60000, &error),
        &error);
}

static Probe probe_match(const Server *server, uint32_t match_id) {
    Probe probe = {.match_id = match_id, .packed = writer_growing(LUGGAGE_BYTES_MAX)};
    call(server, run_probe, &probe);
    return probe;
}

static Status run_to_tick(Lobby *lobby, double now, void *context, Error *error) {
    (void)now;
    Probe *probe = context;
    Match *match = lobby_find_match(lobby, probe->match_id);
    Status status = STATUS_OK;
    while (status == STATUS_OK && match_current_tick(match) < probe->tick) {
        status = match_tick(match, error);
    }
    return status == STATUS_OK ? match_hash(match, &probe->hash, error) : status;
}

// The two servers have one seed, so their first matches are twins, and share an id.
static void a_moved_match_has_the_hash_of_its_twin_that_stayed(void **state) {
    Fixture *fixture = *state;
    const Server *source = &fixture->source, *target = &fixture->target;
    const uint32_t twin = create_match(target);
    Error error;
    assert_ok(control_pause_match(target->service, twin, true, &error), &error);
    uint32_t id = create_match(source);
    assert_int_equal(id, twin);
    id = move(source, id, (MoveTarget){.is_worker = true, .worker = 1});
    assert_int_equal(id, twin);
    id = move(source, id, (MoveTarget){.address = target->address});
    assert_int_not_equal(id, twin);
    assert_int_equal(count_matches(source), 0);

    assert_ok(control_pause_match(target->service, id, true, &error), &error);
    const Probe now[] = {probe_match(target, id), probe_match(target, twin)};
    const uint32_t later = now[0].tick + now[1].tick + 30;
    Probe moved = {.match_id = id, .tick = later}, stayed = {.match_id = twin, .tick = later};
    call(target, run_to_tick, &moved);
    call(target, run_to_tick, &stayed);
    free(now[0].packed.bytes);
    free(now[1].packed.bytes);
    assert_true(moved.hash == stayed.hash && moved.hash != now[0].hash);
}

static void drive_client(Fixture *fixture) {
    Transport *transport = link_transport(fixture->link);
    const double now = worker_now();
    transport_receive(transport, now);
    for (TransportEvent event; transport_next(transport, &event);) {
        connection_handle(event.context, &event, now);
    }
    connection_ready(fixture->client, now);
    connection_advance(fixture->client, now);
    transport_flush(transport, now);
    assert_string_equal(connection_message(fixture->client), "");
}

static void play_until_redirected(Fixture *fixture, uint32_t redirects) {
    uint64_t wanted = UINT64_MAX;
    for (const double end = worker_now() + 60; connection_stats(fixture->client).snapshots < wanted;
         uv_sleep(2)) {
        assert_true(worker_now() < end);
        drive_client(fixture);
        const ConnectionStats stats = connection_stats(fixture->client);
        if (wanted == UINT64_MAX && stats.redirects >= redirects) {
            wanted = stats.snapshots + 3;
        }
    }
}

static void a_player_follows_to_a_worker_a_server_and_back(void **state) {
    Fixture *fixture = *state;
    const Server *source = &fixture->source, *target = &fixture->target;
    create_match(target);
    const ConnectionOptions options = {.transport = link_transport(fixture->link),
                                       .server = source->address,
                                       .match_id = create_match(source)};
    Error error;
    assert_ok(connection_create(&options, worker_now(), &fixture->client, &error), &error);
    play_until_redirected(fixture, 0);
    const uint32_t player = connection_player_id(fixture->client);
    uint32_t id = options.match_id;
    const MoveTarget stops[] = {{.is_worker = true, .worker = 1},
                                {.address = target->address},
                                {.address = source->address}};
    for (size_t i = 0; i < COUNT_OF(stops); i++) {
        const uint32_t redirects = connection_stats(fixture->client).redirects;
        id = move(i == 2 ? target : source, id, stops[i]);
        play_until_redirected(fixture, redirects + 1);
        assert_int_equal(connection_match_id(fixture->client), id);
        assert_int_equal(connection_player_id(fixture->client), player);
    }
}

static void all_matches_move_and_a_restart_finds_them_only_there(void **state) {
    Fixture *fixture = *state;
    Server *source = &fixture->source, *target = &fixture->target;
    for (int i = 0; i < 6; i++) {
        create_match(source);
    }
    uint32_t count;
    Error error;
    assert_ok(handover_move_all(source->handover, (MoveTarget){.is_worker = true}, &count, &error),
              &error);
    await_moves(source);
    assert_int_equal(handover_counters(source->handover).shifted, count);
    const MoveTarget away = {.address = target->address};
    assert_ok(handover_move_all(source->handover, away, &count, &error), &error);
    assert_int_equal(count, 6);
    await_moves(source);
    assert_int_equal(handover_counters(source->handover).sent, 6);
    stop(source);
    stop(target);
    start(source);
    start(target);
    assert_int_equal(count_matches(source), 0);
    assert_int_equal(count_matches(target), 6);
}

static void put_deed(const Server *server, const Deed *deed) {
    Writer bytes = writer_growing(LUGGAGE_BYTES_MAX);
    deed_encode(deed, &bytes);
    const StoreTransfer transfer = {
        .id = {1}, .bytes = bytes.bytes, .size = bytes.size, .end_match_id = deed->match_id};
    assert_true(store_put_transfer(server->store, &transfer, NULL, NULL));
    free(bytes.bytes);
}

static void servers_that_died_in_mid_move_finish_it_from_their_databases(void **state) {
    Fixture *fixture = *state;
    Server *source = &fixture->source, *target = &fixture->target;
    const ConnectionOptions options = {.transport = link_transport(fixture->link),
                                       .server = source->address,
                                       .match_id = create_match(source)};
    Error error;
    assert_ok(connection_create(&options, worker_now(), &fixture->client, &error), &error);
    play_until_redirected(fixture, 0);
    const uint32_t player = connection_player_id(fixture->client);
    const uint32_t redirects = connection_stats(fixture->client).redirects;
    const Probe probe = probe_match(source, options.match_id);
    handover_stop(source->handover);
    service_stop(source->service);
    source->handover = NULL;
    source->service = NULL;
    Deed deed = {.kind = DEED_GIVEN,
                 .match_id = probe.match_id,
                 .target = target->address,
                 .is_target_durable = true,
                 .luggage = probe.packed.bytes,
                 .luggage_size = probe.packed.size};
    put_deed(source, &deed);
    deed.kind = DEED_HELD;
    put_deed(target, &deed);
    free(probe.packed.bytes);
    stop(source);
    stop(target);
    start(target);
    assert_int_equal(count_matches(target), 0);
    start_service(source);
    for (const double end = worker_now() + 0.5; worker_now() < end; uv_sleep(2)) {
        drive_client(fixture); // It is back before the move has been recalled.
    }
    start_handover(source);
    play_until_redirected(fixture, redirects + 1);
    assert_int_equal(connection_player_id(fixture->client), player);
    await_moves(source);
    assert_int_equal(count_matches(source), 0);
    assert_int_equal(count_matches(target), 1);
}

static void expect_failure(const Server *from, uint32_t match_id, MoveTarget target, Status status,
                           const char *text) {
    MoveResult result;
    Error error;
    const Status found = handover_move(from->handover, match_id, target, &result, &error);
    assert_contains(error.message, text);
    assert_int_equal(found, status);
}

static void a_move_that_cannot_be_made_says_why(void **state) {
    Fixture *fixture = *state;
    Server *source = &fixture->source, *target = &fixture->target;
    const uint32_t id = create_match(source);
    const MoveTarget away = {.address = target->address};
    expect_failure(source, 99, away, STATUS_NOT_FOUND, "no match 99");
    expect_failure(source, id, (MoveTarget){.is_worker = true, .worker = 2}, STATUS_INVALID,
                   "use 0 to 1");
    expect_failure(source, id, (MoveTarget){.address = source->address}, STATUS_FULL,
                   "that is this server");
    control_drain(target->service, true, 0);
    expect_failure(source, id, away, STATUS_FULL, "draining");

    stop(source); // Or its link to the target might outlast that, and go unanswered.
    start(source);
    stop(target);
    game_destroy(target->game);
    scratch_write(&target->folder, "arena/game.lua", "game.max_players = 4\n");
    Error error;
    assert_ok(game_load(scratch_path(&target->folder, "arena").text, &target->game, &error),
              &error);
    start(target);
    expect_failure(source, id, away, STATUS_FULL, "other rules for arena");
    assert_int_equal(count_matches(source), 1);

    MoveTarget parsed;
    assert_ok(handover_parse_target("127.0.0.1:81", &parsed, &error), &error);
    assert_true(address_equal(parsed.address, (Address){ADDRESS_LOOPBACK, 81}));
    const char *const bad[] = {"",       ":1", "127.0.0.1:", "127.0.0.1:65536", "127.0.0.1:1x",
                               "0.0.0.0"};
    for (size_t i = 0; i < COUNT_OF(bad); i++) {
        assert_int_equal(handover_parse_target(bad[i], &parsed, &error), STATUS_INVALID);
    }
}

// Each message that is heard costs the thread of moves two waits for a worker.
static void a_stranger_is_heard_once_however_much_it_sends(void **state) {
    Fixture *fixture = *state;
    Transport *transport = link_transport(fixture->link);
    const PeerId peer = transport_connect(transport, fixture->target.address, NULL);
    bool has_ended = false;
    for (const double end = worker_now() + 60; !has_ended; uv_sleep(1)) {
        assert_true(worker_now() < end);
        transport_receive(transport, worker_now());
        for (TransportEvent event; transport_next(transport, &event);) {
            has_ended = event.kind == TRANSPORT_DISCONNECTED;
            for (int i = 0; event.kind == TRANSPORT_CONNECTED && i < 400; i++) {
                parley_send(transport, peer, &(Parley){.kind = PARLEY_HELLO});
            }
        }
        transport_flush(transport, worker_now());
    }
    move(&fixture->source, create_match(&fixture->source),
         (MoveTarget){.address = fixture->target.address});
    assert_int_equal(handover_counters(fixture->target.handover).strangers, 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_moved_match_has_the_hash_of_its_twin_that_stayed),
        TEST(a_player_follows_to_a_worker_a_server_and_back),
        TEST(all_matches_move_and_a_restart_finds_them_only_there),
        TEST(servers_that_died_in_mid_move_finish_it_from_their_databases),
        TEST(a_move_that_cannot_be_made_says_why),
        TEST(a_stranger_is_heard_once_however_much_it_sends),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
