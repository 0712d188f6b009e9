// An operator's calls against workers on their own threads, with a client over loopback.
#include "server/service/control.h"

#include <string.h>
#include <uv.h>

#include "client/mirror/connection.h"
#include "protocol/trust/key_text.h"
#include "server/host/errands.h"
#include "server/host/worker.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    ScratchPath folder, bans_path;
    Game *game;
    Service *service;
    Link *link;
    Connection *client;
} Fixture;

static void start(Fixture *fixture) {
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&fixture->game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.workers = 2;
    options.bots = 1;
    options.load_limit = 0;
    options.bans_path = fixture->bans_path.text;
    Error error;
    assert_ok(service_start(&options, &fixture->service, &error), &error);
}

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    fixture->folder = scratch_create();
    fixture->bans_path = scratch_path(&fixture->folder, "my données/bans.txt");
    Error error;
    assert_ok(game_load("games/arena", &fixture->game, &error), &error);
    LinkOptions link = link_default_options();
    link.address.host = ADDRESS_LOOPBACK;
    link.max_peers = 16;
    assert_ok(link_create(&link, &fixture->link, &error), &error);
    start(fixture);
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    connection_destroy(fixture->client);
    link_destroy(fixture->link);
    service_stop(fixture->service);
    game_destroy(fixture->game);
    scratch_destroy(&fixture->folder);
    free(fixture);
    return 0;
}

static ControlStatus status_of(const Fixture *fixture) {
    ControlStatus status;
    control_status(fixture->service, &status);
    return status;
}

static void run_until(Fixture *fixture, bool (*is_done)(const Fixture *)) {
    Transport *transport = link_transport(fixture->link);
    for (const double deadline = worker_now() + 60; !is_done(fixture); uv_sleep(2)) {
        const double now = worker_now();
        assert_true(now < deadline);
        transport_receive(transport, now);
        for (TransportEvent event; transport_next(transport, &event);) {
            connection_handle(event.context, &event, now);
        }
        if (fixture->client) {
            connection_ready(fixture->client, now);
            connection_advance(fixture->client, now);
        }
        transport_flush(transport, now);
    }
}

static bool has_answer(const Fixture *fixture) {
    return connection_state(fixture->client) >= CONNECTION_PLAYING;
}

static bool has_failed(const Fixture *fixture) {
    return connection_state(fixture->client) == CONNECTION_FAILED;
}

static bool has_chat(const Fixture *fixture) {
    return connection_chat_count(fixture->client) > 0;
}

static bool has_ticked(const Fixture *fixture) {
    return status_of(fixture).total.tick_time.count >= 10;
}

static void join(Fixture *fixture) {
    connection_destroy(fixture->client);
    const ConnectionOptions options = {.transport = link_transport(fixture->link),
                                       .server = service_address(fixture->service),
                                       .name = "Zoë <b>"};
    Error error;
    assert_ok(connection_create(&options, worker_now(), &fixture->client, &error), &error);
    run_until(fixture, has_answer);
}

static void made_matches_spread_and_are_measured(void **state) {
    Fixture *fixture = *state;
    assert_true(status_of(fixture).is_healthy);
    Error error;
    MatchSummary made;
    for (int i = 0; i < 2; i++) {
        assert_ok(control_create_match(fixture->service, &(MatchOrder){0}, &made, &error), &error);
        assert_int_equal(made.worker, i);
    }
    run_until(fixture, has_ticked);
    const ControlStatus status = status_of(fixture);
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        assert_true(status.total.phase_seconds[phase] > 0);
    }
    assert_true(status.total.match_bytes > 0 && status.total.load > 0);

    assert_ok(control_end_match(fixture->service, 1, &error), &error);
    assert_int_equal(control_end_match(fixture->service, 1, &error), STATUS_NOT_FOUND);
    assert_ok(control_pause_match(fixture->service, 2, true, &error), &error);
    MatchSummaries list;
    assert_ok(control_list_matches(fixture->service, &list, &error), &error);
    assert_int_equal(list.count, 1);
    assert_int_equal(list.items[0].state, MATCH_PAUSED);
    array_free(&list);
}

static void a_drain_is_announced_and_ends_with_the_last_player(void **state) {
    Fixture *fixture = *state;
    join(fixture);
    control_drain(fixture->service, true, 30);
    run_until(fixture, has_chat);
    assert_contains(connection_chat_line(fixture->client, 0)->text, "stop in 30 seconds");
    assert_false(status_of(fixture).is_drained);
    Error error;
    MatchSummary made;
    assert_int_equal(control_create_match(fixture->service, &(MatchOrder){0}, &made, &error),
                     STATUS_FULL);

    static MatchDetail detail;
    assert_ok(control_inspect_match(fixture->service, 1, &detail, &error), &error);
    assert_int_equal(detail.member_count, 2);
    assert_string_equal(detail.members[0].name, "Zoë <b>");
    assert_int_equal(control_kick(fixture->service, 1, detail.members[1].id, NULL, &error),
                     STATUS_INVALID);
    assert_ok(control_kick(fixture->service, 1, detail.members[0].id, "go\nhome", &error), &error);
    assert_true(status_of(fixture).is_drained);
    run_until(fixture, has_failed);
    assert_contains(connection_message(fixture->client), "removed you: go home");
}

static void a_ban_outlasts_the_server_until_it_is_lifted(void **state) {
    Fixture *fixture = *state;
    join(fixture);
    Ban ban;
    Error error;
    assert_ok(control_ban(fixture->service, 1, connection_player_id(fixture->client), true, "rude",
                          &ban, &error),
              &error);
    run_until(fixture, has_failed);
    assert_int_equal(connection_refusal(fixture->client), REFUSAL_BANNED);

    service_stop(fixture->service);
    start(fixture);
    join(fixture); // With another key.
    assert_contains(connection_message(fixture->client), "banned from this server: rude");
    assert_ok(bans_remove(control_bans(fixture->service), ban.id, &error), &error);
    assert_int_equal(bans_remove(control_bans(fixture->service), ban.id, &error), STATUS_NOT_FOUND);
    join(fixture);
    assert_int_equal(connection_state(fixture->client), CONNECTION_PLAYING);
}

static void a_ban_file_is_read_as_people_save_it_and_its_faults_are_named(void **state) {
    Fixture *fixture = *state;
    const PublicKey key = {{1}}, other = {{2}};
    char text[512];
    snprintf(text, sizeof text,
             "\xEF\xBB\xBFJuggler Bans 1 \r\n\r\n# Mine\r\n 4  %s - 9\tZoë\tso rude",
             key_text(&key).text);
    Bans *bans;
    Ban ban;
    Error error;
    assert_ok(bans_open(scratch_write(&fixture->folder, "b", text).text, &bans, &error), &error);
    assert_false(bans_forbid(bans, &other, 0, &ban));
    assert_true(bans_forbid(bans, &key, 5, &ban));
    assert_string_equal(ban.reason, "so rude");
    bans_close(bans);

    const char *faults[][2] = {{"juggler bans 2\n", "b:1: expected"},
                               {"juggler bans 1\n\n1 abc - 0\n", "b:3: expected an id"}};
    for (size_t i = 0; i < COUNT_OF(faults); i++) {
        assert_int_equal(
            bans_open(scratch_write(&fixture->folder, "b", faults[i][0]).text, &bans, &error),
            STATUS_INVALID);
        assert_contains(error.message, faults[i][1]);
    }
}

static Status count_run(Lobby *lobby, double now, void *runs, Error *error) {
    (void)lobby, (void)now, (void)error;
    ++*(int *)runs;
    return STATUS_OK;
}

static void ring_unheard(void *unused) {
    (void)unused;
}

static void errands_that_are_late_or_too_many_never_run(void **state) {
    (void)state;
    Errands *errands = errands_create(ring_unheard, NULL);
    int runs = 0;
    Error error;
    assert_int_equal(errands_call(errands, count_run, &runs, 1, &error), STATUS_SYSTEM);
    for (int i = 0; i <= ERRANDS_MAX; i++) {
        assert_int_equal(errands_post(errands, count_run, &runs), i < ERRANDS_MAX);
    }
    while (errands_are_waiting(errands)) {
        errands_run_one(errands, NULL, 0);
    }
    assert_int_equal(runs, ERRANDS_MAX);
    errands_destroy(errands);
}

static Status block(Lobby *lobby, double now, void *semaphore, Error *error) {
    (void)lobby, (void)now, (void)error;
    uv_sem_wait(semaphore);
    return STATUS_OK;
}

static void wait_until_stuck(Worker *worker, bool is_stuck) {
    const double deadline = worker_now() + 60;
    for (WorkerStatistics seen;; uv_sleep(2)) {
        worker_statistics(worker, &seen);
        if (is_stuck ? seen.stuck_seconds > 0.1 : seen.stuck_seconds == 0) {
            return;
        }
        assert_true(worker_now() < deadline);
    }
}

static void a_blocked_worker_shows_as_stuck_and_an_idle_one_does_not(void **state) {
    Fixture *fixture = *state;
    DirectoryOptions options = directory_default_options();
    options.games = (const Game *const *)&fixture->game;
    options.game_count = 1;
    LobbyOptions lobby = {.transport = link_transport(fixture->link)};
    Worker *worker;
    Error error;
    assert_ok(directory_create(&options, &lobby.directory, &error), &error);
    assert_ok(worker_create(fixture->link, &lobby, &worker, &error), &error);
    assert_ok(worker_start(worker, &error), &error);
    uv_sem_t semaphore;
    assert_int_equal(uv_sem_init(&semaphore, 0), 0);
    assert_true(errands_post(worker_errands(worker), block, &semaphore));
    wait_until_stuck(worker, true);
    uv_sem_post(&semaphore);
    wait_until_stuck(worker, false);
    worker_destroy(worker);
    uv_sem_destroy(&semaphore);
    directory_destroy(lobby.directory);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(made_matches_spread_and_are_measured),
        TEST(a_drain_is_announced_and_ends_with_the_last_player),
        TEST(a_ban_outlasts_the_server_until_it_is_lifted),
        TEST(a_ban_file_is_read_as_people_save_it_and_its_faults_are_named),
        cmocka_unit_test(errands_that_are_late_or_too_many_never_run),
        TEST(a_blocked_worker_shows_as_stuck_and_an_idle_one_does_not),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
