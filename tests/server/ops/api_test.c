// The routes, over sockets, on a service with real workers.
#include <jansson.h>
#include <string.h>
#include <uv.h>

#include "server/ops/ops.h"
#include "server/service/control.h"
#include "tests/support/testing.h"
#include "tests/support/web.h"

#define SECRET "0123456789abcdef"
#define BEARER "Authorization: Bearer " SECRET "\r\n"

enum { POLL_MS = 10, POLLS_MAX = 6000 };

typedef struct {
    Game *game;
    Service *service;
    Store *store;
    Ops *ops;
    uint16_t port;
    json_t *json; // Of the last answer.
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = *state = calloc(1, sizeof *fixture);
    assert_that(fixture);
    Error error;
    assert_ok(game_load("games/arena", &fixture->game, &error), &error);
    ServiceOptions options = service_default_options();
    options.games = (const Game *const *)&fixture->game;
    options.game_count = 1;
    options.address = (Address){ADDRESS_LOOPBACK, 0};
    options.max_matches = 2;
    options.load_limit = 0; // A busy machine is no reason to refuse.
    assert_ok(service_start(&options, &fixture->service, &error), &error);
    const StoreOptions in_memory = store_default_options();
    assert_ok(store_open(&in_memory, &fixture->store, &error), &error);
    const OpsOptions ops = {.service = fixture->service,
                            .address = options.address,
                            .token = {SECRET},
                            .parts.store = fixture->store};
    assert_ok(ops_start(&ops, &fixture->ops, &error), &error);
    fixture->port = ops_address(fixture->ops).port;
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    ops_stop(fixture->ops);
    service_stop(fixture->service);
    store_close(fixture->store);
    game_destroy(fixture->game);
    json_decref(fixture->json);
    free(fixture);
    return 0;
}

static void expect(Fixture *fixture, const char *line, const char *body, int status,
                   const char *part) {
    const WebAnswer answer = web_ask(fixture->port, line, BEARER, body);
    assert_contains(answer.text, part);
    assert_int_equal(answer.status, status);
    json_decref(fixture->json);
    fixture->json = json_loads(strstr(answer.text, "\r\n\r\n"), 0, NULL);
}

static json_int_t tick_of_first(Fixture *fixture) {
    expect(fixture, "GET /api/matches/1", "", 200, "\"tick\": ");
    return json_integer_value(json_object_get(fixture->json, "tick"));
}

static void await_ticks(Fixture *fixture, json_int_t count) {
    const json_int_t goal = tick_of_first(fixture) + count;
    for (int polls = 0; tick_of_first(fixture) < goal; polls++) {
        assert_true(polls < POLLS_MAX);
        uv_sleep(POLL_MS);
    }
}

static void a_match_is_made_inspected_paused_and_ended(void **state) {
    Fixture *fixture = *state;
    expect(fixture, "GET /api/matches", "", 200, "{\"matches\": []}");
    expect(fixture, "POST /api/matches", "\xEF\xBB\xBF{\"bots\": 2,\r\n\"private\": true}", 201,
           "\"code\": \"");
    await_ticks(fixture, 2);
    assert_int_equal(json_array_size(json_object_get(fixture->json, "members")), 2);
    expect(fixture, "GET /api/matches/?a=b", "", 200, "[{\"id\": 1, \"game\": \"arena\", \"tick\"");
    expect(fixture, "GET /api/matches/1/bodies", "", 200, "\"state\": \"dynamic\"");
    expect(fixture, "POST /api/matches/1/players/1/kick", "", 400, "bot");

    expect(fixture, "POST /api/matches/1/pause", "", 200, "{}");
    const json_int_t paused_at = tick_of_first(fixture);
    expect(fixture, "GET /api/matches/1", "", 200, "\"state\": \"paused\"");
    assert_int_equal(tick_of_first(fixture), paused_at);
    expect(fixture, "POST /api/matches/1/resume", "", 200, "{}");
    await_ticks(fixture, 2);

    expect(fixture, "DELETE /api/matches/1", "", 200, "{}");
    expect(fixture, "GET /api/matches/1", "", 404, "\"error\"");
}

static void readiness_fails_while_full_or_draining(void **state) {
    Fixture *fixture = *state;
    expect(fixture, "GET /readyz", "", 200, "ok");
    expect(fixture, "POST /api/drain", "", 200, "\"draining\": true");
    expect(fixture, "GET /readyz", "", 503, "draining");
    expect(fixture, "GET /healthz", "", 200, "ok");
    expect(fixture, "POST /api/matches", "", 409, "\"error\"");
    expect(fixture, "DELETE /api/drain", "", 200, "\"ready\": true");
    expect(fixture, "POST /api/matches", "", 201, "\"id\"");
    expect(fixture, "POST /api/matches", "{\"game\": null}", 201, "\"id\"");
    expect(fixture, "GET /readyz", "", 503, "full");
    expect(fixture, "POST /api/matches", "", 409, "\"error\"");
    ops_note_stopping(fixture->ops);
    expect(fixture, "DELETE /api/drain", "", 409, "stopping");
}

static void a_wrong_request_is_told_what_is_wrong(void **state) {
    Fixture *fixture = *state;
    expect(fixture, "POST /api/matches", "{\"bots\": 2", 400, "line 1, column 10");
    expect(fixture, "POST /api/matches", "[]", 400, "must be a JSON object");
    expect(fixture, "POST /api/matches", "{\"bot\": 2}", 400, "takes game, bots, private");
    expect(fixture, "POST /api/matches", "{\"bots\": 4294967296}", 400, "a whole number");
    expect(fixture, "POST /api/matches", "{\"private\": 1}", 400, "true or false");
    expect(fixture, "POST /api/matches", "{\"game\": \"chess\"}", 400, "chess");
    expect(fixture, "GET /api/matches/4294967297", "", 404, "no such route");
    expect(fixture, "GET /api/matches/-1", "", 404, "no such route");
    expect(fixture, "PUT /api/matches", "", 405, "Allow: GET, POST\r\n");
    expect(fixture, "DELETE /api/bans/1", "", 404, "\"error\"");
    expect(fixture, "GET /api/matches", "", 200, "{\"matches\": []}");
}

static void every_change_needs_the_token_and_so_does_a_strange_reader(void **state) {
    const Fixture *fixture = *state;
    const char *const changes[] = {"POST /api/matches",
                                   "DELETE /api/matches/1",
                                   "POST /api/matches/1/pause",
                                   "POST /api/matches/1/resume",
                                   "POST /api/matches/1/players/1/kick",
                                   "POST /api/matches/1/players/1/ban",
                                   "DELETE /api/bans/1",
                                   "POST /api/drain",
                                   "DELETE /api/drain"};
    const char *const reads[] = {"GET /metrics", "GET /api/server", "HEAD /api/bans"};
    const char *const open[] = {"GET /healthz", "GET /readyz", "GET /"};
    for (size_t i = 0; i < COUNT_OF(changes); i++) {
        assert_int_equal(web_ask(fixture->port, changes[i], "", "").status, 401);
    }
    for (size_t i = 0; i < COUNT_OF(reads); i++) {
        assert_int_equal(web_ask(fixture->port, reads[i], "", "").status, 200);
        assert_int_equal(web_ask(fixture->port, reads[i], "Host: a.test\r\n", "").status, 401);
        assert_int_equal(web_ask(fixture->port, reads[i], "Origin: null\r\n", "").status, 401);
        assert_int_equal(web_ask(fixture->port, open[i], "Host: a.test\r\n", "").status, 200);
    }
}

static void send_what_is_refused(uint16_t port) {
    static char endless[4 * HTTP_HEAD_BYTES_MAX];
    memset(endless, 'a', sizeof endless - 1);
    const char *const starts[] = {
        "GET /",
        "GET / HTTP/1.1\r\nCookie: ",
        "POST /api/matches HTTP/1.1\r\n" BEARER "Content-Length: 9000000000\r\n\r\n",
        "POST /api/matches HTTP/1.1\r\n" BEARER "Content-Length: many\r\n\r\n",
        "POST /api/matches HTTP/1.1\r\n" BEARER "Transfer-Encoding: chunked\r\n\r\nzz\r\n",
        "\x16\x03\x01\xFF\r\n\r\n",
    };
    for (size_t i = 0; i < COUNT_OF(starts); i++) {
        const int connection = web_connect(port);
        web_send(connection, starts[i]);
        web_send(connection, endless);
        const int status = web_finish(connection).status;
        assert_true(status == 0 || status >= 400);
    }
}

// A worker that waited for any of these would count no ticks until the request was whole.
static void ticks_go_on_through_slow_huge_and_malformed_requests(void **state) {
    Fixture *fixture = *state;
    expect(fixture, "POST /api/matches", "", 201, "\"id\": 1");
    const char *const pieces[] = {"POST /api/mat", "ches/1/resume HTTP/1.0\r\nContent-Le",
                                  "ngth: 2\r\n" BEARER "\r\n{"};
    int slow[HTTP_CONNECTIONS_PER_ADDRESS_MAX / 2];
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        slow[i] = web_connect(fixture->port);
    }
    for (size_t piece = 0; piece < COUNT_OF(pieces); piece++) {
        for (size_t i = 0; i < COUNT_OF(slow); i++) {
            web_send(slow[i], pieces[piece]);
        }
        send_what_is_refused(fixture->port);
        await_ticks(fixture, 10);
    }
    for (size_t i = 0; i < COUNT_OF(slow); i++) {
        web_send(slow[i], "}");
        assert_int_equal(web_finish(slow[i]).status, 200); // So it was open all along.
    }
    expect(fixture, "GET /api/server", "", 200, "\"matches_started\": 1,");
}

static void progress_comes_in_pages_even_if_some_is_damaged(void **state) {
    Fixture *fixture = *state;
    for (uint8_t i = 0; i < 101; i++) {
        const StoreProgress progress = {
            "arena", {i}, "\xFF", .bytes = i < 100 ? "\x80" : "\x81", .size = 1};
        assert_true(store_put_progress(fixture->store, &progress));
    }
    expect(fixture, "GET /api/games/arena/progress", "", 200, "\"data\": {}");
    assert_int_equal(json_array_size(json_object_get(fixture->json, "players")), 100);
    char line[128];
    snprintf(line, sizeof line, "GET /api/games/arena/progress?after=%s",
             json_string_value(json_object_get(fixture->json, "next")));
    expect(fixture, line, "", 200, "\"data\": null}], \"next\": null");
    assert_int_equal(json_array_size(json_object_get(fixture->json, "players")), 1);
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_match_is_made_inspected_paused_and_ended),
        TEST(readiness_fails_while_full_or_draining),
        TEST(progress_comes_in_pages_even_if_some_is_damaged),
        TEST(a_wrong_request_is_told_what_is_wrong),
        TEST(every_change_needs_the_token_and_so_does_a_strange_reader),
        TEST(ticks_go_on_through_slow_huge_and_malformed_requests),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
