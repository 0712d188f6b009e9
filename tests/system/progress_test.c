// Progress and scores through the real programs, from one run of a server to the next.
#include <signal.h>
#include <stdio.h>

#include "tests/system/fixture.h"

static const char RULES[] =
    "game.progress = true game.high_scores = { visits = 'highest' }\n"
    "function game.join(player)\n"
    "  local visits = (player:load().visits or 0) + 1\n"
    "  player:save { visits = visits }\n"
    "  match:submit_score('visits', player, visits)\n"
    "  print('visit ' .. visits .. ', ' .. #match:high_scores('visits') ..\n"
    "    ' in the table')\n"
    "end\n";

typedef struct {
    char state[600], data[600], config[600];
} Home;

// The environment of one person, who keeps their identity.
static Home home_of(const Fixture *fixture, const char *name) {
    const ScratchPath folder = scratch_path(&fixture->folder, name);
    Home home;
    snprintf(home.state, sizeof home.state, "XDG_STATE_HOME=%s", folder.text);
    snprintf(home.data, sizeof home.data, "XDG_DATA_HOME=%s", folder.text);
    snprintf(home.config, sizeof home.config, "XDG_CONFIG_HOME=%s", folder.text);
    return home;
}

static void play_remembers_a_player(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, RULES);
    const Home home = home_of(fixture, "ann");
    static const char *const expected[] = {"visit 1, 1 in", "visit 2, 1 in"};
    for (size_t run = 0; run < COUNT_OF(expected); run++) {
        Process *play =
            FIXTURE_START(fixture, home.state, home.data, home.config, "juggler", "play", game.text,
                          "--screenshot", fixture->png.text, "--after", "1");
        process_await(play, expected[run]);
        assert_int_equal(process_wait(play), 0);
    }
}

static void a_server_knows_each_player_by_their_key_after_a_restart(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, RULES);
    const ScratchPath data = scratch_path(&fixture->folder, "data");
    static const char *const visits[][2] = {
        {"ann", "visit 1, 1 in"}, {"bob", "visit 1, 2 in"}, {"ann", "visit 2, 2 in"}};
    for (size_t run = 0; run < COUNT_OF(visits); run++) {
        const Home own = home_of(fixture, "server"), home = home_of(fixture, visits[run][0]);
        Process *server =
            FIXTURE_START(fixture, own.state, own.data, own.config, "juggler-server", "serve",
                          game.text, "--bind", "127.0.0.1", "--port", "0", "--data", data.text);
        snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%u",
                 process_await_port(server));
        Process *client =
            FIXTURE_START(fixture, home.state, home.data, home.config, "juggler", "join",
                          fixture->server, "--screenshot", fixture->png.text, "--after", "0.5");
        process_await(server, visits[run][1]);
        assert_int_equal(process_wait(client), 0);
        process_signal(server, SIGTERM);
        assert_int_equal(process_wait(server), 0);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(play_remembers_a_player),
        FIXTURE_TEST(a_server_knows_each_player_by_their_key_after_a_restart),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
