// The real server as an operator meets it: its token, its health, bans, and signals.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tests/support/web.h"

#define SERVE(...) \
    PROCESS_START("juggler-server", "serve", "arena", "--bind=127.0.0.1", "--port=0", __VA_ARGS__)

typedef struct {
    Process *process;
    uint16_t http;
    char address[32], bearer[128];
} Server;

static Server start(const ScratchPath *data, const char *flag) {
    Server server = {.process =
                         SERVE("--http=0", "--data", data->text, "--checkpoint-seconds=0", flag)};
    snprintf(server.address, sizeof server.address, "127.0.0.1:%u",
             process_await_port(server.process));
    server.http = (uint16_t)strtoul(process_await(server.process, "http on 127.0.0.1:"), NULL, 10);
    const ScratchPath path = scratch_path(data, "admin-token");
    struct stat about;
    assert_that(stat(path.text, &about) == 0 && (about.st_mode & 077) == 0);
    char token[64];
    FILE *file = fopen(path.text, "r");
    assert_that(file && fscanf(file, "%63s", token) == 1);
    fclose(file);
    process_await(server.process, path.text);
    assert_null(strstr(process_errors(server.process), token));
    snprintf(server.bearer, sizeof server.bearer, "Authorization: Bearer %s\r\n", token);
    return server;
}

static void expect_end(Process *process, int status, const char *part) {
    assert_int_equal(process_wait(process), status);
    assert_contains(process_errors(process), part);
    process_destroy(process);
}

static Process *join(const Server *server) {
    Process *load = PROCESS_START("juggler-load", server->address, "--matches=1", "--players=1",
                                  "--settle=0", "--seconds=1000");
    process_await(load, "measuring");
    return load;
}

static void a_drain_ends_when_the_last_player_has_gone(void **state) {
    const Server server = start(*state, "--drain-seconds=1000");
    Process *load = join(&server);
    process_signal(server.process, SIGTERM);
    process_await(server.process, "stopping once the players have left");
    assert_int_equal(web_ask(server.http, "GET /readyz", "", "").status, 503);
    assert_int_equal(web_ask(server.http, "DELETE /api/drain", server.bearer, "").status, 409);
    assert_contains(web_ask(server.http, "GET /api/matches/1", "", "").text, "\"connected\": true");
    web_ask(server.http, "POST /api/matches/1/players/1/kick", server.bearer, "");
    expect_end(server.process, 0, "stopped; matches 1,");
    process_destroy(load);
}

static void a_drain_ends_at_its_time_or_at_a_second_signal(void **state) {
    for (int signals = 1; signals <= 2; signals++) {
        const Server server =
            start(*state, signals == 1 ? "--drain-seconds=1" : "--drain-seconds=1000");
        Process *load = join(&server);
        process_signal(server.process, SIGTERM);
        process_await(server.process, "stopping once");
        if (signals == 2) {
            process_signal(server.process, SIGTERM);
        }
        expect_end(server.process, 0, "stopped; matches 1,");
        process_destroy(load);
    }
}

static void the_token_and_bans_outlast_the_server(void **state) {
    const Server first = start(*state, "--log-format=json");
    Process *load = join(&first);
    assert_int_equal(web_ask(first.http, "POST /api/matches/1/players/1/ban", first.bearer,
                             "{\"reason\": \"<b>rudé</b>\"}")
                         .status,
                     201);
    assert_int_equal(process_wait(load), 1);
    process_destroy(load);
    process_signal(first.process, SIGINT);
    expect_end(first.process, 0, "an operator sent POST /api/matches/1/players/1/ban\"}");

    const Server second = start(*state, "--log-format=text");
    assert_contains(web_ask(second.http, "GET /api/bans", "", "").text,
                    "\"reason\": \"<b>rudé</b>\", \"address\": \"127.0.0.1\"");
    assert_int_equal(web_ask(second.http, "DELETE /api/bans/1", first.bearer, "").status, 200);
    process_destroy(join(&second));
    process_destroy(second.process);
}

static void health_tells_whether_the_server_answers(void **state) {
    const Server server = start(*state, "--workers=2");
    char variable[64];
    snprintf(variable, sizeof variable, "JUGGLER_HTTP=0.0.0.0:%u", server.http);
    expect_end(PROCESS_START(variable, "juggler-server", "health"), 0, "");
    process_signal(server.process, SIGSTOP);
    expect_end(PROCESS_START("juggler-server", "health", strchr(variable, ':') + 1), 1,
               "timed out");
    process_destroy(server.process);
}

static void wrong_flags_stop_it_from_starting(void **state) {
    const ScratchPath weak = scratch_write(*state, "weak", "secret\n");
    expect_end(SERVE("--http=70000"), 2, "give a port");
    expect_end(SERVE("--http="), 2, "give a port");
    expect_end(SERVE("--log-format=xml"), 2, "use text or json");
    expect_end(SERVE("--http=0", "--token-file", weak.text), 1, "weak: put the token alone");
    expect_end(
        SERVE("--http=0", "--token-file", scratch_path(*state, "none").text, "--log-format=json"),
        1, "\"error\"");
}

static int set_up(void **state) {
    ScratchPath *folder = *state = malloc(sizeof *folder);
    assert_that(folder);
    *folder = scratch_create();
    return 0;
}

static int tear_down(void **state) {
    scratch_destroy(*state);
    free(*state);
    return 0;
}

#define TEST(name) cmocka_unit_test_setup_teardown(name, set_up, tear_down)

int main(void) {
    const struct CMUnitTest tests[] = {
        TEST(a_drain_ends_when_the_last_player_has_gone),
        TEST(a_drain_ends_at_its_time_or_at_a_second_signal),
        TEST(the_token_and_bans_outlast_the_server),
        TEST(health_tells_whether_the_server_answers),
        TEST(wrong_flags_stop_it_from_starting),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
