// The keys and files that `serve` and `ticket` take.
#include <signal.h>
#include <stdio.h>
#include <string.h>
#include <time.h>

#include "tests/support/process.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define SERVE "juggler-server", "serve", "arena", "--bind=127.0.0.1", "--port=0"

typedef struct {
    char digits[65];
    bool warned;
} Announced;

static Announced key_of(Process *server) {
    Announced key;
    process_await_port(server);
    snprintf(key.digits, sizeof key.digits, "%s", process_await(server, "this server's key is "));
    key.warned = strstr(process_errors(server), "temporary key") != NULL;
    assert_contains(process_errors(server), "from this machine: juggler join 127.0.0.1:");
    process_signal(server, SIGTERM);
    assert_int_equal(process_wait(server), 0);
    process_destroy(server);
    return key;
}

static void assert_fails(Process *process, int status, const char *part) {
    assert_int_equal(process_wait(process), status);
    assert_contains(process_errors(process), part);
    assert_string_equal(process_output(process), "");
    process_destroy(process);
}

static void a_server_keeps_its_key_where_it_can(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create(), data = scratch_path(&folder, "juggler");
    char home[600];
    snprintf(home, sizeof home, "XDG_STATE_HOME=%s", folder.text);
    const Announced first = key_of(PROCESS_START(SERVE, "--data", data.text));
    assert_false(first.warned);
    assert_string_equal(key_of(PROCESS_START(home, SERVE)).digits, first.digits);
    assert_string_not_equal(key_of(PROCESS_START(home, SERVE, "--temporary-key")).digits,
                            first.digits);
    assert_true(key_of(PROCESS_START("XDG_STATE_HOME=", "HOME=", SERVE)).warned);

    const ScratchPath damaged = scratch_write(&data, "server.key", "damaged");
    assert_fails(PROCESS_START(home, SERVE), 1, "server.key: this is not");
    assert_fails(PROCESS_START(SERVE, "--data", damaged.text), 1, "server.key/server.key: ");
    scratch_destroy(&folder);
}

static void a_lock_that_cannot_be_read_never_leaves_the_server_open(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create(), empty = scratch_write(&folder, "empty", "");
    assert_fails(PROCESS_START(SERVE, "--password-file", empty.text), 1, "empty: it is empty");
    assert_fails(PROCESS_START(SERVE, "--password-file", folder.text), 1, "Is a directory");
    assert_fails(PROCESS_START(SERVE, "--ticket-key", empty.text), 1, "not an Ed25519 key");
    assert_fails(PROCESS_START(SERVE, "--ticket-key", ""), 1, "cannot read it");
    scratch_destroy(&folder);
}

#define TICKET(...) PROCESS_START("juggler-server", "ticket", __VA_ARGS__)

static void ticket_makes_a_key_once_and_signs_with_it(void **state) {
    (void)state;
    const ScratchPath folder = scratch_create(), key = scratch_path(&folder, "k");
    Process *made = TICKET("--new-key", key.text);
    assert_int_equal(process_wait(made), 0);
    assert_int_equal(strlen(process_output(made)), 64 + 1);
    process_destroy(made);
    assert_fails(TICKET("--new-key", key.text), 1, "already exists");

    Process *ticket = TICKET("--key", key.text, "--seconds=100000", "--json");
    assert_int_equal(process_wait(ticket), 0);
    assert_near(process_json_number(ticket, "expires"), time(NULL) + 100000,
                PROCESS_PATIENCE_SECONDS);
    process_destroy(ticket);

    assert_fails(TICKET("--json"), 2, "give either");
    assert_fails(TICKET("--key", key.text, "--identity", "abc"), 2, "64 hexadecimal digits");
    assert_fails(TICKET("--key", key.text, "--game", ""), 2, "--game must be");
    assert_fails(TICKET("--key", scratch_path(&folder, "k.pub").text), 1, "is a public key");
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_server_keeps_its_key_where_it_can),
        cmocka_unit_test(a_lock_that_cannot_be_read_never_leaves_the_server_open),
        cmocka_unit_test(ticket_makes_a_key_once_and_signs_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
