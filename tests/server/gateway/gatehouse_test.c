// The real program, whose API server is one of this test's own, with an empty fleet.
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>

#include "server/ops/reply.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tests/support/web.h"

typedef struct {
    ScratchPath folder, secret;
    Http *api;
    atomic_bool is_forbidden;
    char url[64];
    Process *gateway, *load;
} Rig;

static HttpReply answer(void *context, const HttpRequest *request) {
    const Rig *rig = context;
    if (rig->is_forbidden) {
        return reply_text(403, "{\"kind\": \"Status\", \"message\": \"gameservers is forbidden\"}");
    }
    return strcmp(request->method, "GET") == 0
               ? reply_text(200, "{\"kind\": \"GameServerList\", \"items\": []}")
               : reply_text(201, "{\"status\": {\"state\": \"UnAllocated\"}}");
}

static int set_up(void **state) {
    Rig *rig = *state = calloc(1, sizeof *rig);
    assert_that(rig);
    rig->folder = scratch_create();
    rig->secret = scratch_write(&rig->folder, "secret", "a secret that is long enough\n");
    Error error;
    const HttpOptions options = {{ADDRESS_LOOPBACK, 0}, PROCESS_PATIENCE_SECONDS, answer, rig};
    assert_ok(http_start(&options, &rig->api, &error), &error);
    snprintf(rig->url, sizeof rig->url, "http://%s", address_text(http_address(rig->api)).text);
    return 0;
}

static int tear_down(void **state) {
    Rig *rig = *state;
    process_destroy(rig->load);
    process_destroy(rig->gateway);
    http_stop(rig->api);
    scratch_destroy(&rig->folder);
    free(rig);
    return 0;
}

#define START_GATEWAY(rig, ...)                                                             \
    PROCESS_START("juggler-server", "gateway", "spaceship", "--bind=127.0.0.1", "--port=0", \
                  "--api-url", (rig)->url, __VA_ARGS__)

static uint16_t start_with_http(Rig *rig) {
    rig->gateway = START_GATEWAY(rig, "--fleet=juggler", "--fleet-secret-file", rig->secret.text,
                                 "--http=0", "--drain-seconds=1000");
    return (uint16_t)strtoul(process_await(rig->gateway, "http on 127.0.0.1:"), NULL, 10);
}

static void it_is_ready_from_the_first_census_until_it_is_told_to_stop(void **state) {
    Rig *rig = *state;
    rig->is_forbidden = true;
    const uint16_t port = start_with_http(rig);
    process_await(rig->gateway, "gameservers is forbidden");
    assert_int_equal(web_ask(port, "GET /healthz", "", "").status, 200);
    assert_int_equal(web_ask(port, "GET /readyz", "", "").status, 503);

    rig->is_forbidden = false;
    process_await(rig->gateway, "lists the fleet");
    while (web_ask(port, "GET /readyz", "", "").status != 200) { // The log comes a moment sooner.
        assert_true(process_seconds(rig->gateway) < 2 * PROCESS_PATIENCE_SECONDS);
    }
    assert_int_equal(web_ask(port, "GET /metrics", "Authorization: Bearer \r\n", "").status, 401);

    process_signal(rig->gateway, SIGTERM);
    process_await(rig->gateway, "stopping in 1000 s");
    assert_int_equal(web_ask(port, "GET /readyz", "", "").status, 503);
    process_signal(rig->gateway, SIGTERM);
    assert_int_equal(process_wait(rig->gateway), 0);
}

static void a_player_is_told_that_the_fleet_is_full(void **state) {
    Rig *rig = *state;
    const uint16_t port = start_with_http(rig);
    const Address address = {ADDRESS_LOOPBACK, process_await_port(rig->gateway)};
    rig->load = PROCESS_START("juggler-load", address_text(address).text, "--players=1");
    process_await(rig->load, "every server is full");
    process_await(rig->gateway, "let the fleet grow");
    const WebAnswer metrics = web_ask(port, "GET /metrics", "", "");
    assert_contains(metrics.text, "juggler_gateway_fleet_servers 0\n");
    assert_null(strstr(metrics.text, "{reason=\"no_room\"} 0\n"));
    process_signal(rig->gateway, SIGINT);
    assert_int_equal(process_wait(rig->gateway), 0);
}

static void expect_failure(Rig *rig, Process *gateway, int status, const char *words) {
    process_destroy(rig->gateway);
    rig->gateway = gateway;
    assert_int_equal(process_wait(gateway), status);
    assert_contains(process_errors(gateway), words);
}

static void wrong_flags_are_named(void **state) {
    Rig *rig = *state;
    const ScratchPath missing = scratch_path(&rig->folder, "nowhere");
    expect_failure(rig, START_GATEWAY(rig, "--fleet=juggler"), 2, "give --fleet-secret-file");
    expect_failure(rig, START_GATEWAY(rig, "--fleet-secret-file", rig->secret.text), 2,
                   "give --fleet,");
    expect_failure(rig, START_GATEWAY(rig, "--fleet=juggler", "--fleet-secret-file", missing.text),
                   1, missing.text);
    expect_failure(rig,
                   START_GATEWAY(rig, "--fleet=juggler", "--fleet-secret-file", rig->secret.text,
                                 "--api-token-file", missing.text),
                   1, missing.text);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(it_is_ready_from_the_first_census_until_it_is_told_to_stop,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_player_is_told_that_the_fleet_is_full, set_up, tear_down),
        cmocka_unit_test_setup_teardown(wrong_flags_are_named, set_up, tear_down),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
