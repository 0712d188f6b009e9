// What the real programs say when something is wrong.
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "protocol/link/link.h"
#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define SERVE(...) \
    PROCESS_START("juggler-server", "serve", "--bind=127.0.0.1", "--port=0", __VA_ARGS__)

static AddressText address_of(Process *server) {
    return address_text((Address){ADDRESS_LOOPBACK, process_await_port(server)});
}

static void expect_one_message(Process *process, const char *message) {
    assert_int_equal(process_wait(process), EXIT_FAILURE);
    const char *errors = process_errors(process);
    assert_contains(errors, message);
    assert_string_equal(strchr(errors, '\n'), "\n");
    process_destroy(process);
}

static void stop(Process *server, int signal_number) {
    process_signal(server, signal_number);
    assert_int_equal(process_wait(server), EXIT_SUCCESS);
    process_destroy(server);
}

// A port of the test's own, which nobody reads until the test drives the link.
static Link *hold_port(uint32_t version) {
    LinkOptions options = link_default_options();
    options.listens = true;
    options.address.host = ADDRESS_LOOPBACK;
    options.version = version;
    Link *link;
    Error error;
    assert_ok(link_create(&options, &link, &error), &error);
    return link;
}

static void a_wrong_port(void **state) {
    (void)state;
    Link *link = hold_port(PROTOCOL_VERSION);
    expect_one_message(PROCESS_START("juggler-load", address_text(link_address(link)).text),
                       "no answer; check the address and port");
    link_destroy(link);
}

static void a_port_in_use_given_through_the_environment(void **state) {
    (void)state;
    Link *link = hold_port(PROTOCOL_VERSION);
    char port[32], message[64];
    snprintf(port, sizeof port, "JUGGLER_PORT=%u", link_address(link).port);
    snprintf(message, sizeof message, "UDP port %u is in use", link_address(link).port);
    expect_one_message(PROCESS_START(port, "juggler-server", "serve", "arena", "--bind=127.0.0.1"),
                       message);
    link_destroy(link);
}

static void another_protocol_version(void **state) {
    (void)state;
    Link *link = hold_port(PROTOCOL_VERSION + 76);
    Process *load = PROCESS_START("juggler-load", address_text(link_address(link)).text);
    while (process_is_running(load) && process_seconds(load) < PROCESS_PATIENCE_SECONDS) {
        transport_receive(link_transport(link), process_seconds(load));
        assert_false(transport_next(link_transport(link), &(TransportEvent){0}));
        nanosleep(&(struct timespec){.tv_nsec = 5000000}, NULL);
    }
    assert_contains(process_errors(load), "77");
    expect_one_message(load, "version");
    link_destroy(link);
}

static void an_unknown_game_and_a_full_server(void **state) {
    (void)state;
    Process *server = SERVE("arena", "--max-matches=1", "--max-per-address=20");
    const AddressText address = address_of(server);
    expect_one_message(PROCESS_START("juggler-load", address.text, "--game=chess"),
                       "no game \"chess\"; it hosts arena");
    expect_one_message(PROCESS_START("juggler-load", address.text, "--matches=2"),
                       "the server is full");
    stop(server, SIGINT);
}

static void a_limit_per_address_holds_for_loopback_once_set(void **state) {
    (void)state;
    Process *server = SERVE("arena", "--max-per-address=2");
    expect_one_message(PROCESS_START("juggler-load", address_of(server).text, "--players=3"),
                       "no more players from this address");
    stop(server, SIGINT);
}

static void games_that_cannot_be_hosted(void **state) {
    (void)state;
    expect_one_message(SERVE("no-such-game"), "spaceship");
    expect_one_message(SERVE("arena", "games/arena"), "two games are called 'arena'");
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "game.lua", "game.title = 'Broken'\nfunction game.start( end\n");
    expect_one_message(SERVE(folder.text), "game.lua:2");
    scratch_destroy(&folder);
}

static void a_strict_server_names_the_line_that_stores_a_function(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "game.lua",
                  "local function think() end\n"
                  "function game.join(player)\n"
                  "  player.data.think = think\n"
                  "end\n");
    Process *server = SERVE(folder.text, "--strict");
    Process *load = PROCESS_START("juggler-load", address_of(server).text, "--players=1");
    process_await(server, "game.lua:3: player 1's data.think holds a function");
    process_destroy(load);
    stop(server, SIGINT);
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_wrong_port),
        cmocka_unit_test(a_port_in_use_given_through_the_environment),
        cmocka_unit_test(another_protocol_version),
        cmocka_unit_test(an_unknown_game_and_a_full_server),
        cmocka_unit_test(a_limit_per_address_holds_for_loopback_once_set),
        cmocka_unit_test(games_that_cannot_be_hosted),
        cmocka_unit_test(a_strict_server_names_the_line_that_stores_a_function),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
