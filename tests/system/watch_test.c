// The real client plays what the real server recorded, once the game itself is gone.
#include <glob.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <unistd.h>

#include "tests/support/wave.h"
#include "tests/system/fixture.h"
#include "tests/system/screenshot.h"

enum { RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF, BEEP_FRAMES = 2400 };

static const Region ALL = {0, 0, 200, 100};

// A red runner goes 5 points a second. The second player alone has a green mark, a blue hud, and a
// camera that follows the runner.
static const char RULES[] =
    "game.max_players = 2\n"
    "function game.start()\n"
    "  state.runner = scene:add { texture = 'red', x = 20, y = 50 }\n"
    "  state.runner:run(action.sequence { action.wait(1), action.sound('beep') })\n"
    "end\n"
    "function game.update() state.runner.x = state.runner.x + 5 / 60 end\n"
    "function game.join(player)\n"
    "  if player.id ~= 2 then return end\n"
    "  state.runner:add { texture = 'green', y = 20, visible_to = player }\n"
    "  player.hud:add { texture = 'blue', x = 10, y = 10 }\n"
    "  player:follow(state.runner)\n"
    "end\n";

#define SQUARE(color)                                                                              \
    "<svg xmlns='http://www.w3.org/2000/svg' width='10' height='10'><rect width='10' height='10' " \
    "fill='" color "'/></svg>"

static ScratchPath record(Fixture *fixture) {
    const ScratchPath game = fixture_write_game(fixture, RULES);
    scratch_write(&game, "red.svg", SQUARE("#ff0000"));
    scratch_write(&game, "art/green.svg", SQUARE("#00ff00"));
    scratch_write(&game, "blue.svg", SQUARE("#0000ff"));
    wave_write(&game, "beep.wav", WAVE_RATE, BEEP_FRAMES, 8000, 8000);
    const ScratchPath file = scratch_path(&fixture->folder, "la finale é.jgr");
    assert_int_equal(process_wait(FIXTURE_START(fixture, "juggler-server", "run", game.text,
                                                "--ticks=1800", "--bots=2", "--record", file.text)),
                     0);
    scratch_destroy(&game);
    return file;
}

static Patch find(const Fixture *fixture, uint32_t color) {
    return screenshot_find(fixture->png.text, ALL, color);
}

static void a_screenshot_has_the_moment_and_the_players_view(void **state) {
    Fixture *fixture = *state;
    const ScratchPath file = record(fixture);
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "24", "watch", file.text)), 0);
    assert_int_equal(find(fixture, RED).image_width, 200);
    assert_near(find(fixture, RED).x, 140, 1.5);
    assert_int_equal(find(fixture, GREEN).pixels + find(fixture, BLUE).pixels, 0);

    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "24", "watch", file.text, "--player=2")),
                     0);
    assert_near(find(fixture, RED).x, 100, 1.5);
    assert_near(find(fixture, GREEN).y, 30, 1.5);
    assert_near(find(fixture, BLUE).x, 10, 1.5);
}

static void one_cut_short_says_so_and_shows_its_last_moment(void **state) {
    Fixture *fixture = *state;
    const ScratchPath file = record(fixture);
    struct stat entry;
    assert_int_equal(stat(file.text, &entry), 0);
    assert_int_equal(truncate(file.text, entry.st_size * 3 / 4), 0);
    Process *client = FIXTURE_SHOOT(fixture, "500", "watch", file.text, "--json");
    assert_int_equal(process_wait(client), 0);
    assert_contains(process_errors(client), "was cut short");
    assert_contains(process_output(client), "\"cut_short\": true");
    const double seconds = process_json_number(client, "seconds");
    assert_true(seconds > 1 && seconds < 29);
    assert_near(find(fixture, RED).x, 20 + 5 * seconds, 1.5);
}

static void a_served_match_changes_its_art_where_it_was_reloaded(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(
        fixture, "function game.start() scene:add { texture = 'hero', x = 100, y = 50 } end");
    const ScratchPath hero = scratch_write(&game, "hero.svg", SQUARE("#ff0000"));
    const ScratchPath kept = scratch_path(&fixture->folder, "kept");
    Process *server = FIXTURE_START(fixture, "juggler-server", "serve", game.text, "--bind",
                                    "127.0.0.1", "--port=0", "--reload", "--record", kept.text);
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%d", process_await_port(server));
    Process *player = FIXTURE_START(fixture, "SDL_VIDEODRIVER=dummy", "juggler", "join",
                                    fixture->server, "--name=Comet");
    process_await(player, "playing Mine");
    const ScratchPath draft = scratch_write(&fixture->folder, "draft", SQUARE("#0000ff"));
    assert_int_equal(rename(draft.text, hero.text), 0);
    process_await(player, "showing the new");
    fixture_interrupt(server);

    glob_t files;
    assert_that(glob(scratch_path(&kept, "*.jgr").text, 0, NULL, &files) == 0);
    const char *file = files.gl_pathv[0];
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "0", "watch", file)), 0);
    assert_int_equal(find(fixture, RED).pixels, 100);
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "500", "watch", file, "--player=comet")),
                     0);
    assert_int_equal(find(fixture, BLUE).pixels, 100);
    globfree(&files);
}

static void a_recording_of_version_1_still_plays(void **state) {
    enum { GOLD = 0xFFCC44 };
    Fixture *fixture = *state;
    const char *file = "tests/server/record/version_1.jgr";
    const Region hero = {26, 210, 46, 230};
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "1", "watch", file, "--player=1")), 0);
    const Region all = {0, 0, 320, 240};
    const int seen = screenshot_find(fixture->png.text, all, GOLD).pixels;
    assert_in_range(screenshot_find(fixture->png.text, hero, GOLD).pixels, 120, 180);
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "1", "watch", file, "--spectate")), 0);
    assert_true(screenshot_find(fixture->png.text, all, GOLD).pixels < seen - 100);
}

static void mistakes_are_explained(void **state) {
    Fixture *fixture = *state;
    const ScratchPath file = record(fixture);
    fixture_assert_one_error(FIXTURE_SHOOT(fixture, "1", "watch", file.text, "--player=Comet"),
                             "has no player \"Comet\"; choose from 1 (");
    const ScratchPath other = scratch_write(&fixture->folder, "notes.jgr", "These are only notes.");
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "watch", other.text), "notes.jgr");
    fixture_assert_one_error(FIXTURE_START(fixture, "juggler", "watch", file.text), "--screenshot");
    assert_int_equal(
        process_wait(FIXTURE_START(fixture, "juggler", "watch", file.text, "--speed=0")), 2);
}

static void a_window_plays_its_sound_and_obeys_its_keys(void **state) {
    Fixture *fixture = *state;
    const ScratchPath file = record(fixture);
    const ScratchPath output = scratch_path(&fixture->folder, "heard.raw");
    setenv("SDL_DISKAUDIOFILE", output.text, true);
    fixture_start_display(fixture);
    Process *client =
        FIXTURE_START(fixture, "SDL_AUDIODRIVER=disk", "juggler", "watch", file.text, "--from=0.8");
    process_await(client, "watching Mine");
    for (bool is_heard = false; !is_heard; usleep(50000)) {
        assert_that(process_seconds(client) < PROCESS_PATIENCE_SECONDS);
        struct stat entry;
        if (stat(output.text, &entry) == 0 && entry.st_size > 0) {
            const Recording heard = wave_read_recording(output.text);
            is_heard = wave_onset(&heard, 0) < heard.count;
            free(heard.frames);
        }
    }
    Process *hand =
        FIXTURE_START(fixture, "/usr/bin/env", "xdotool", FIND_WINDOW("^Mine$"), "windowfocus",
                      "--sync", "key", "space", "Home", "Right", "Right", "Escape");
    process_wait(hand); // It fails if the window goes while the key is down.
    assert_int_equal(process_wait(client), 0);
    assert_contains(process_errors(client), "stopped at 0:10");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_screenshot_has_the_moment_and_the_players_view),
        FIXTURE_TEST(one_cut_short_says_so_and_shows_its_last_moment),
        FIXTURE_TEST(a_served_match_changes_its_art_where_it_was_reloaded),
        FIXTURE_TEST(a_recording_of_version_1_still_plays),
        FIXTURE_TEST(mistakes_are_explained),
        FIXTURE_TEST(a_window_plays_its_sound_and_obeys_its_keys),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
