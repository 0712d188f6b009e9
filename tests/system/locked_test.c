// The real client at servers that ask for a password or a ticket, or whose key has changed.
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "tests/support/ports.h"
#include "tests/system/fixture.h"

static const char RULES[] = "function game.join(player) print(player.name) end";

static Process *serve_locked(Fixture *fixture, const char *flag, const char *file) {
    Process *server =
        FIXTURE_START(fixture, "juggler-server", "serve", fixture_write_game(fixture, RULES).text,
                      "--bind=127.0.0.1", "--port=0", "--workers=2", flag, file);
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%d", process_await_port(server));
    return server;
}

#define JOIN(fixture, ...) FIXTURE_SHOOT(fixture, "0", "join", (fixture)->server, __VA_ARGS__)

static void only_the_password_lets_a_player_in(void **state) {
    Fixture *fixture = *state;
    const ScratchPath saved = scratch_write(&fixture->folder, "a", "\xEF\xBB\xBFopen sésame\r\n");
    const ScratchPath right = scratch_write(&fixture->folder, "b", "open sésame");
    const ScratchPath wrong = scratch_write(&fixture->folder, "c", "open barley");
    Process *server = serve_locked(fixture, "--password-file", saved.text);
    Process *without = JOIN(fixture, "--json");
    Process *mistaken = JOIN(fixture, "--password-file", wrong.text);
    assert_int_equal(process_wait(JOIN(fixture, "--password-file", right.text)), 0);
    fixture_assert_one_error(without, "asks for a password");
    fixture_assert_one_error(mistaken, "the password is wrong");
    assert_null(strstr(process_errors(server), "open "));
}

static const char *first_line(Process *process, char out[1024]) {
    if (process_wait(process) != 0) {
        fail_msg("%s", process_errors(process));
    }
    const char *output = process_output(process);
    snprintf(out, 1024, "%.*s", (int)strcspn(output, "\n"), output);
    return out;
}

// As docs/security.md tells a back end to.
static const char *issue_in_python(Fixture *fixture, const char *key, const char *seconds,
                                   char out[1024]) {
    const char *script = "import jwt, sys, time\n"
                         "claims = {'exp': int(time.time()) + int(sys.argv[2]), 'name': 'Vega'}\n"
                         "print(jwt.encode(claims, open(sys.argv[1]).read(), algorithm='EdDSA'))";
    return first_line(FIXTURE_START(fixture, "/usr/bin/python3", "-c", script, key, seconds), out);
}

static void a_ticket_from_us_or_a_back_end_lets_a_player_in_under_its_name(void **state) {
    Fixture *fixture = *state;
    const ScratchPath key = scratch_path(&fixture->folder, "tickets.key");
    char text[1024];
    first_line(FIXTURE_START(fixture, "juggler-server", "ticket", "--new-key", key.text), text);
    Process *server = serve_locked(fixture, "--ticket-key",
                                   scratch_path(&fixture->folder, "tickets.key.pub").text);
    first_line(
        FIXTURE_START(fixture, "juggler-server", "ticket", "--key", key.text, "--player=Comet"),
        text);
    Process *ours = JOIN(fixture, "--ticket", text, "--name=Impostor");
    Process *theirs = JOIN(fixture, "--ticket", issue_in_python(fixture, key.text, "600", text));
    Process *late = JOIN(fixture, "--ticket", issue_in_python(fixture, key.text, "-1", text));
    fixture_assert_one_error(JOIN(fixture, "--json"), "asks for a ticket");
    fixture_assert_one_error(late, "has expired");
    assert_int_equal(process_wait(ours), 0);
    assert_int_equal(process_wait(theirs), 0);
    assert_contains(process_errors(server), "Comet");
    assert_contains(process_errors(server), "Vega");
}

static Process *serve_with_new_key(Fixture *fixture, const char *game) {
    Process *server = FIXTURE_START(fixture, "juggler-server", "serve", game, "--bind=127.0.0.1",
                                    "--port", strchr(fixture->server, ':') + 1);
    process_await_port(server);
    return server;
}

static void a_changed_key_stops_the_client_until_the_player_accepts_it(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, RULES);
    char home[600];
    snprintf(home, sizeof home, "XDG_STATE_HOME=%s", fixture->folder.text);
#define RETURN_VISIT(flag)                                                           \
    FIXTURE_START(fixture, home, "juggler", "join", fixture->server, "--screenshot", \
                  fixture->png.text, "--after=0", flag)
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%u", ports_reserve());
    Process *server = serve_with_new_key(fixture, game.text);
    assert_int_equal(process_wait(RETURN_VISIT("--json")), 0);
    process_signal(server, SIGTERM);
    assert_int_equal(process_wait(server), 0);

    server = serve_with_new_key(fixture, game.text);
    fixture_assert_one_error(RETURN_VISIT("--name=Wary"), "has changed");
    assert_int_equal(process_wait(RETURN_VISIT("--accept-key")), 0);
    assert_int_equal(process_wait(RETURN_VISIT("--name=Willing")), 0);
    assert_contains(process_errors(server), "Willing");
    assert_null(strstr(process_errors(server), "Wary"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(only_the_password_lets_a_player_in),
        FIXTURE_TEST(a_ticket_from_us_or_a_back_end_lets_a_player_in_under_its_name),
        FIXTURE_TEST(a_changed_key_stops_the_client_until_the_player_accepts_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
