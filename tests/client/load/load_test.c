// The real juggler-load against the real server. Rates depend on the machine, so these tests check
// only what no machine could change.
#include <signal.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/address.h"
#include "shared/base/arguments.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

typedef struct {
    Process *server, *load;
    AddressText address;
} Fixture;

static int set_up(void **state) {
    Fixture *fixture = calloc(1, sizeof *fixture);
    assert_that(fixture);
    *state = fixture;
    fixture->server = PROCESS_START("juggler-server", "serve", "--bind=127.0.0.1", "--port=0",
                                    "--workers=2", "--max-load=0");
    fixture->address =
        address_text((Address){ADDRESS_LOOPBACK, process_await_port(fixture->server)});
    return 0;
}

static int tear_down(void **state) {
    Fixture *fixture = *state;
    process_destroy(fixture->load);
    process_destroy(fixture->server);
    free(fixture);
    return 0;
}

static void mirrors_stay_right_on_a_poor_network(void **state) {
    Fixture *fixture = *state;
    Process *load = fixture->load =
        PROCESS_START("juggler-load", fixture->address.text, "--game=arena", "--matches=2",
                      "--players=3", "--check-every=2", "--settle=0.5", "--seconds=1.5",
                      "--lag=150", "--jitter=30", "--loss=5", "--json");
    if (process_wait(load) != EXIT_SUCCESS) {
        fail_msg("%s", process_errors(load));
    }
    assert_int_equal(process_json_number(load, "clients"), 6);
    assert_int_equal(process_json_number(load, "dropped"), 0);
    assert_int_equal(process_json_number(load, "mismatches"), 0);
    assert_true(process_json_number(load, "checksums") > 0);
    assert_in_range(process_json_number(load, "snapshots_per_second"), 1, 60);
    assert_true(process_json_number(load, "up_bytes_per_second") > 0);
    assert_true(process_json_number(load, "down_bytes_per_second") >
                process_json_number(load, "up_bytes_per_second"));
    assert_true(process_json_number(load, "rtt_ms_p99") >= 150);
    assert_true(process_json_number(load, "snapshot_gap_ms_p99") >= 33);

    process_signal(fixture->server, SIGINT);
    assert_int_equal(process_wait(fixture->server), EXIT_SUCCESS);
    assert_contains(process_errors(fixture->server), "stopped; matches 2,");
}

static void a_server_that_stops_fails_the_run_at_once(void **state) {
    Fixture *fixture = *state;
    Process *load = fixture->load =
        PROCESS_START("juggler-load", fixture->address.text, "--game=spaceship", "--matches=2",
                      "--players=2", "--settle=0", "--seconds=1000", "--json");
    process_await(load, "measuring");
    process_signal(fixture->server, SIGINT);
    assert_int_equal(process_wait(load), EXIT_FAILURE);
    assert_int_equal(process_json_number(load, "dropped"), 4);
    assert_contains(process_errors(load), "the server was stopped");
    assert_int_equal(process_wait(fixture->server), EXIT_SUCCESS);
}

static void locked_server_takes_the_password_from_a_file(void **state) {
    Fixture *fixture = *state;
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "password", "open sesame\r\n");
    const ScratchPath file = scratch_path(&folder, "password");
    process_destroy(fixture->server);
    fixture->server = PROCESS_START("juggler-server", "serve", "--bind=127.0.0.1", "--port=0",
                                    "--workers=2", "--max-load=0", "--password-file", file.text);
    const AddressText address =
        address_text((Address){ADDRESS_LOOPBACK, process_await_port(fixture->server)});

    fixture->load = PROCESS_START("juggler-load", address.text, "--game=arena");
    assert_int_equal(process_wait(fixture->load), EXIT_FAILURE);
    assert_contains(process_errors(fixture->load), "password");
    process_destroy(fixture->load);

    fixture->load = PROCESS_START("juggler-load", address.text, "--game=arena", "--matches=2",
                                  "--players=2", "--settle=0", "--seconds=0.1", "--reconnect",
                                  "--json", "--password-file", file.text);
    assert_int_equal(process_wait(fixture->load), EXIT_SUCCESS);
    assert_int_equal(process_json_number(fixture->load, "clients"), 4);
    assert_int_equal(process_json_number(fixture->load, "reconnects"), 0);
    scratch_destroy(&folder);
}

static void expect_success(Process *load) {
    if (process_wait(load) != EXIT_SUCCESS) {
        fail_msg("%s", process_errors(load));
    }
}

static void serve_instead(Fixture *fixture, const char *game, const char *flag) {
    process_destroy(fixture->server);
    fixture->server = PROCESS_START("juggler-server", "serve", game, "--bind=127.0.0.1", "--port=0",
                                    "--max-load=0", flag);
    fixture->address =
        address_text((Address){ADDRESS_LOOPBACK, process_await_port(fixture->server)});
}

static void threads_ramp_and_churn_and_a_threshold_sets_the_exit_status(void **state) {
    Fixture *fixture = *state;
    Process *load = fixture->load =
        PROCESS_START("juggler-load", fixture->address.text, "--game=spaceship", "--matches=3",
                      "--players=2", "--threads=2", "--ramp=0.3", "--churn=10", "--settle=0",
                      "--seconds=1", "--require=churned>0,clients>6", "--json");
    assert_int_equal(process_wait(load), EXIT_FAILURE);
    assert_contains(process_output(load), "\"reason\": \"clients is 6, not > 6\"");
    assert_null(strchr(process_errors(load), '\r')); // Progress is for terminals.
    process_signal(fixture->server, SIGINT);
    assert_int_equal(process_wait(fixture->server), EXIT_SUCCESS);
    assert_contains(process_errors(fixture->server), "stopped; matches 3,");
}

static void a_search_stops_where_the_server_is_full(void **state) {
    Fixture *fixture = *state;
    serve_instead(fixture, "spaceship", "--max-matches=2");
    Process *load = fixture->load =
        PROCESS_START("juggler-load", fixture->address.text, "--find-capacity", "--players=2",
                      "--settle=0", "--seconds=0.1", "--require=dropped<1", "--json");
    expect_success(load);
    assert_int_equal(process_json_number(load, "capacity_matches"), 2);
    assert_int_equal(process_json_number(load, "capacity_clients"), 4);
    assert_contains(process_output(load), "\"limit\": \"server\"");
}

static void a_search_that_starts_too_high_sends_matches_away(void **state) {
    Fixture *fixture = *state;
    Process *load = fixture->load =
        PROCESS_START("juggler-load", fixture->address.text, "--game=spaceship", "--find-capacity",
                      "--matches=4", "--players=2", "--check-every=2", "--threads=2", "--settle=0",
                      "--seconds=0.1", "--require=seated<5", "--json");
    expect_success(load);
    assert_int_equal(process_json_number(load, "capacity_matches"), 2);
    assert_int_equal(process_json_number(load, "clients"), 4);
    assert_contains(process_output(load), "seated is 6, not < 5");
}

static void bots_press_buttons_and_finished_matches_are_replaced(void **state) {
    Fixture *fixture = *state;
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "quit/game.lua",
                  "game.inputs = { quit = { button = { 'q' } } }\n"
                  "function game.update()\n"
                  "  for _, player in ipairs(match:players()) do\n"
                  "    if player.input.quit then match:finish() end\n"
                  "  end\n"
                  "end\n");
    serve_instead(fixture, scratch_path(&folder, "quit").text, "--quiet");
    fixture->load =
        PROCESS_START("juggler-load", fixture->address.text, "--matches=4", "--players=2",
                      "--settle=0", "--seconds=2", "--require=matches_finished>0");
    expect_success(fixture->load);
    assert_contains(process_output(fixture->load), "p99.9");
    scratch_destroy(&folder);
}

static void bots_tap_where_a_node_that_takes_taps_is(void **state) {
    Fixture *fixture = *state;
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "board/game.lua",
                  "function game.start()\n"
                  "  local board = scene:add { x = 100, y = 50, scale = 2, on_tap = 'pick' }\n"
                  "  state.cell = board:add { x = 10, y = 5, width = 8, height = 8 }\n"
                  "  for _ = 1, 300 do\n"
                  "    board:add { width = 8, height = 8, hidden = true }\n"
                  "    board:add { width = 8, height = 8, alpha = 0 }\n"
                  "    scene:add { width = 8, height = 8 }\n"
                  "  end\n"
                  "end\n"
                  "function game.pick(_, _, target, x, y)\n"
                  "  assert(target == state.cell and x == 120 and y == 60)\n"
                  "  match:finish()\n"
                  "end\n");
    serve_instead(fixture, scratch_path(&folder, "board").text, "--quiet");
    fixture->load =
        PROCESS_START("juggler-load", fixture->address.text, "--matches=3", "--players=2",
                      "--settle=0", "--seconds=2", "--require=matches_finished>1");
    expect_success(fixture->load);
    scratch_destroy(&folder);
}

static void wrong_usage_is_told_from_failure(void **state) {
    (void)state;
    Process *load = PROCESS_START("juggler-load", "127.0.0.1:99999");
    assert_int_equal(process_wait(load), EXIT_USAGE);
    assert_contains(process_errors(load), "from 1 to 65535");
    process_destroy(load);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test_setup_teardown(mirrors_stay_right_on_a_poor_network, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_server_that_stops_fails_the_run_at_once, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(locked_server_takes_the_password_from_a_file, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(threads_ramp_and_churn_and_a_threshold_sets_the_exit_status,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_search_stops_where_the_server_is_full, set_up, tear_down),
        cmocka_unit_test_setup_teardown(a_search_that_starts_too_high_sends_matches_away, set_up,
                                        tear_down),
        cmocka_unit_test_setup_teardown(bots_press_buttons_and_finished_matches_are_replaced,
                                        set_up, tear_down),
        cmocka_unit_test_setup_teardown(bots_tap_where_a_node_that_takes_taps_is, set_up,
                                        tear_down),
        cmocka_unit_test(wrong_usage_is_told_from_failure),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
