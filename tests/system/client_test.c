// `juggler play` and `juggler join` with no display: what they save and print.
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/system/fixture.h"
#include "tests/system/screenshot.h"

enum { ORANGE = 0xFF8000 };

static const Region WHOLE_VIEW = {0, 0, 200, 100};

static ScratchPath write_game_with_art(const Fixture *fixture) {
    scratch_write(
        &fixture->folder, "my game/block.svg",
        "<svg width='20' height='10'><rect width='20' height='10' fill='#ff8000'/></svg>");
    return fixture_write_game(
        fixture, "function game.start() scene:add { texture = 'block', x = 50, y = 20 } end");
}

static void assert_block_is_shown(const Fixture *fixture) {
    const Patch block = screenshot_find(fixture->png.text, WHOLE_VIEW, ORANGE);
    assert_int_equal(block.image_width, 200);
    assert_int_equal(block.image_height, 100);
    assert_int_equal(block.pixels, 20 * 10);
    assert_near(block.x, 50, 0.01);
    assert_near(block.y, 100 - 20, 0.01);
}

// The script is the real one. Its build is skipped, and it finds the programs of this build.
static void dev_run_with_no_display_saves_a_screenshot(void **state) {
    Fixture *fixture = *state;
    const char *script = "cp -r dev scripts \"$1\"; cd \"$1\"; mkdir -p build/release tools;"
                         "ln -s \"$2\" build/release/bin; ln -s /bin/true tools/cmake;"
                         "PATH=\"$1/tools:$PATH\" exec ./dev run --after 1";
    Process *dev = FIXTURE_START(fixture, "/bin/sh", "-ec", script, "sh", fixture->folder.text,
                                 PROGRAMS_FOLDER);

    assert_int_equal(process_wait(dev), 0);

    assert_contains(process_output(dev), " 0 mismatches.\nReceived ");
    assert_contains(process_output(dev), "Saved build/spaceship.png");
    const ScratchPath png = scratch_path(&fixture->folder, "build/spaceship.png");
    const uint32_t ship_colors[] = {0xFF5A5F, 0x3EC6FF, 0x7BE04A, 0xFFD23F};
    for (size_t i = 0; i < COUNT_OF(ship_colors); i++) {
        const Region scoreboard = {0, 0, 1280, 60};
        assert_true(screenshot_find(png.text, scoreboard, ship_colors[i]).pixels > 20);
    }
}

static void a_poor_network_still_mirrors_the_arena(void **state) {
    Fixture *fixture = *state;
    Process *client = FIXTURE_SHOOT(fixture, "1.5", "play", "arena", "--bots=3", "--lag=150",
                                    "--jitter=30", "--loss=5", "--json");
    assert_int_equal(process_wait(client), 0);
    assert_int_equal(process_json_number(client, "mismatches"), 0);
    assert_true(process_json_number(client, "nodes") >= 120 + 4);
    assert_true(process_json_number(client, "rtt_ms") >= 140);
    assert_true(process_json_number(client, "down_bytes") > 1000);
    assert_true(process_json_number(client, "up_bytes") > 100);
}

static void play_shows_a_folder_of_ones_own(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = write_game_with_art(fixture);
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "0", "play", game.text)), 0);
    assert_block_is_shown(fixture);
}

static void join_downloads_the_art_unless_it_is_given_a_copy(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = write_game_with_art(fixture);
    fixture_serve(fixture, game.text);
    assert_int_equal(unlink(scratch_path(&game, "game.lua").text), 0);

    Process *with_copy =
        FIXTURE_SHOOT(fixture, "0", "join", fixture->server, "--game", game.text, "--json");
    process_await(with_copy, "\"downloaded_bytes\": 0,");
    assert_int_equal(process_wait(with_copy), 0);
    assert_block_is_shown(fixture);

    Process *without = FIXTURE_SHOOT(fixture, "0", "join", fixture->server, "--json");
    assert_true(atoi(process_await(without, "\"downloaded_bytes\": ")) > 0);
    assert_int_equal(process_wait(without), 0);
    assert_block_is_shown(fixture);
}

static void a_friend_joins_a_game_whose_server_dies_with_its_client(void **state) {
    Fixture *fixture = *state;
    Process *host = FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "play", "arena", "--bind", "127.0.0.1",
                                  "--port", "0");
    const int port = atoi(process_await(host, "juggler join 127.0.0.1:"));
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%d", port);
    process_await(host, "playing Arena");
    Process *guest = FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "join", fixture->server, "--match", "1");
    process_await(guest, "playing Arena in match 1");
    assert_true(fixture_hold_port(port).socket < 0);

    process_signal(host, SIGKILL);

    fixture_assert_one_error(guest, "stopped");
    HeldPort held;
    for (int tries = 0; (held = fixture_hold_port(port)).socket < 0; tries++) {
        assert_true(tries < 100 * PROCESS_PATIENCE_SECONDS);
        usleep(10000);
    }
    close(held.socket);
}

static void with_no_display_one_line_says_so(void **state) {
    unsetenv("XDG_RUNTIME_DIR");
    Process *client = FIXTURE_START(*state, "juggler", "play", "arena");
    fixture_assert_one_error(client, "there is no display");
    assert_string_equal(strchr(process_errors(client), '\n'), "\n");
}

static void the_panel_of_figures_hides_what_is_under_it(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(
        fixture, "function game.start() scene.hud:add { width = 400, height = 200 } end");
    assert_int_equal(process_wait(FIXTURE_SHOOT(fixture, "0", "play", game.text, "--show=stats")),
                     0);
    const Region beside_the_text = {180, 20, 200, 100};
    assert_int_equal(screenshot_find(fixture->png.text, beside_the_text, 0x14181E).pixels, 20 * 80);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(dev_run_with_no_display_saves_a_screenshot),
        FIXTURE_TEST(a_poor_network_still_mirrors_the_arena),
        FIXTURE_TEST(play_shows_a_folder_of_ones_own),
        FIXTURE_TEST(join_downloads_the_art_unless_it_is_given_a_copy),
        FIXTURE_TEST(a_friend_joins_a_game_whose_server_dies_with_its_client),
        FIXTURE_TEST(with_no_display_one_line_says_so),
        FIXTURE_TEST(the_panel_of_figures_hides_what_is_under_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
