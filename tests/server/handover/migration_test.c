// A match with a player moves to a real service whose rules differ.
#include <uv.h>

#include "client/mirror/connection.h"
#include "server/handover/handover.h"
#include "server/service/backstage.h"
#include "server/service/control.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    Game *game;
    Service *service;
    Handover *handover;
} Server;

typedef struct {
    ScratchPath folder;
    Server source, target;
    Link *link;
    Connection *client;
    uint32_t match_id;
} Fixture;

static void start(Fixture *fixture, Server *server, const char *rules) {
    scratch_write(&fixture->folder, "duel/game.lua", rules);
    Error error;
    assert_ok(game_load(scratch_path(&fixture->folder, "duel").text, &server->game, &error),
              &error);
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&server->game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.workers = 1;
    options.bots = 1;
    options.load_limit = 0;
    assert_ok(service_start(&options, &server->service, &error), &error);
    const HandoverOptions handover = {.service = server->service, .secret = &(FleetSecret){{9}}};
    assert_ok(handover_start(&handover, &server->handover, &error), &error);
}

static void stop(Server *server) {
    handover_stop(server->handover);
    service_stop(server->service);
    game_destroy(server->game);
}

// Until fresh snapshots have come, after so many redirects.
static void play(Fixture *fixture, uint32_t redirects) {
    Transport *transport = link_transport(fixture->link);
    uint64_t wanted = UINT64_MAX;
    const double end = worker_now() + 60;
    for (ConnectionStats stats = {0}; stats.snapshots < wanted; uv_sleep(2)) {
        const double now = worker_now();
        assert_true(now < end);
        transport_receive(transport, now);
        for (TransportEvent event; transport_next(transport, &event);) {
            connection_handle(event.context, &event, now);
        }
        connection_ready(fixture->client, now);
        connection_advance(fixture->client, now);
        transport_flush(transport, now);
        assert_string_equal(connection_message(fixture->client), "");
        stats = connection_stats(fixture->client);
        wanted =
            wanted == UINT64_MAX && stats.redirects >= redirects ? stats.snapshots + 3 : wanted;
    }
}

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->folder = scratch_create();
    start(fixture, &fixture->source, "function game.start() state.version = 1 end\n");
    LinkOptions link = link_default_options();
    link.address.host = ADDRESS_LOOPBACK;
    Error error;
    assert_ok(link_create(&link, &fixture->link, &error), &error);
    const ConnectionOptions options = {.transport = link_transport(fixture->link),
                                       .server = service_address(fixture->source.service)};
    assert_ok(connection_create(&options, worker_now(), &fixture->client, &error), &error);
    play(fixture, 0);
    fixture->match_id = connection_match_id(fixture->client);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    connection_destroy(fixture->client);
    link_destroy(fixture->link);
    stop(&fixture->source);
    stop(&fixture->target);
    scratch_destroy(&fixture->folder);
    free(fixture);
    return 0;
}

static Status move_to(Fixture *fixture, const char *rules, MoveResult *result, Error *error) {
    start(fixture, &fixture->target, rules);
    const MoveTarget target = {.address = service_address(fixture->target.service)};
    return handover_move(fixture->source.handover, fixture->match_id, target, result, error);
}

static uint32_t count_nodes(const Server *server, uint32_t match_id) {
    MatchDetail detail;
    Error error;
    assert_ok(control_inspect_match(server->service, match_id, &detail, &error), &error);
    return detail.summary.nodes;
}

static void other_rules_migrate_the_match_and_its_player_follows(void **state) {
    Fixture *fixture = *state;
    const uint32_t player = connection_player_id(fixture->client);
    const uint32_t nodes = count_nodes(&fixture->source, fixture->match_id);
    const char *rules = "function game.engine_migrate()\n"
                        "  if state.version == 1 then scene.hud:add { text = 'Two' } end\n"
                        "end\n";
    MoveResult result;
    Error error;
    assert_ok(move_to(fixture, rules, &result, &error), &error);
    play(fixture, 1);
    assert_int_equal(connection_player_id(fixture->client), player);
    assert_int_equal(count_nodes(&fixture->target, result.match_id), nodes + 1);
}

static void expect_to_stay(Fixture *fixture, const char *rules, const char *reason) {
    MoveResult result;
    Error error;
    assert_int_equal(move_to(fixture, rules, &result, &error), STATUS_FULL);
    assert_contains(error.message, "other rules for duel");
    assert_contains(error.message, reason);
    ControlStatus status;
    control_status(fixture->target.service, &status);
    assert_int_equal(status.matches, 0);
    play(fixture, 0);
    assert_int_equal(connection_stats(fixture->client).redirects, 0);
}

static void a_match_plays_on_when_its_migration_fails(void **state) {
    expect_to_stay(*state, "function game.engine_migrate() error('too old') end\n", "too old");
}

static void a_match_plays_on_when_the_tick_rate_has_changed(void **state) {
    expect_to_stay(*state, "game.tick_rate = 20\n", "tick_rate");
}

static void a_match_plays_on_when_it_has_too_many_players(void **state) {
    expect_to_stay(*state, "game.max_players = 1\n", "max_players");
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(other_rules_migrate_the_match_and_its_player_follows),
        TEST(a_match_plays_on_when_its_migration_fails),
        TEST(a_match_plays_on_when_the_tick_rate_has_changed),
        TEST(a_match_plays_on_when_it_has_too_many_players),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
