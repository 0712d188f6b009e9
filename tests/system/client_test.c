// `juggler play` and `juggler join` with no display: what they save, print and refuse.
#include <arpa/inet.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "tests/system/fixture.h"
#include "tests/system/screenshot.h"

enum { ORANGE = 0xFF8000 };

static const Region WHOLE_VIEW = {0, 0, 200, 100};

#define UNSEEN(fixture, seconds, ...)                                                              \
    FIXTURE_START(fixture, "juggler", __VA_ARGS__, "--screenshot", (fixture)->png.text, "--after", \
                  seconds)

// The one entry is the last, and `part` is in it and nowhere else.
static void assert_one_error(Process *client, const char *part) {
    assert_int_equal(process_wait(client), 1);
    assert_string_equal(process_output(client), "");
    const char *errors = process_errors(client);
    assert_contains(errors, "juggler: error: ");
    const char *entry = strstr(errors, "error: ");
    assert_that(entry);
    assert_contains(entry, part);
    assert_true(strstr(errors, part) > entry);
    assert_null(strstr(entry, "\njuggler"));
}

typedef struct {
    int socket; // Negative if the port was taken.
    char port[8];
} HeldPort;

static HeldPort hold_port(uint16_t port) {
    struct sockaddr_in address = {
        .sin_family = AF_INET, .sin_port = htons(port), .sin_addr = {htonl(INADDR_LOOPBACK)}};
    socklen_t size = sizeof address;
    HeldPort held = {.socket = socket(AF_INET, SOCK_DGRAM | SOCK_CLOEXEC, 0)};
    if (bind(held.socket, (struct sockaddr *)&address, size) != 0) {
        close(held.socket);
        return (HeldPort){.socket = -1};
    }
    assert_int_equal(getsockname(held.socket, (struct sockaddr *)&address, &size), 0);
    snprintf(held.port, sizeof held.port, "%d", ntohs(address.sin_port));
    return held;
}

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
    Process *client = UNSEEN(fixture, "1.5", "play", "arena", "--bots=3", "--lag=150",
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
    assert_int_equal(process_wait(UNSEEN(fixture, "0", "play", game.text)), 0);
    assert_block_is_shown(fixture);
}

static void join_needs_the_art_of_a_game_that_is_not_bundled_but_not_its_rules(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = write_game_with_art(fixture);
    fixture_serve(fixture, game.text);
    assert_int_equal(unlink(scratch_path(&game, "game.lua").text), 0);

    assert_one_error(UNSEEN(fixture, "0", "join", fixture->server), "--game FOLDER");
    assert_int_equal(
        process_wait(UNSEEN(fixture, "0", "join", fixture->server, "--game", game.text)), 0);
    assert_block_is_shown(fixture);
}

static void a_friend_joins_a_game_whose_server_dies_with_its_client(void **state) {
    Fixture *fixture = *state;
    Process *host = UNSEEN(fixture, "60", "play", "arena", "--bind", "127.0.0.1", "--port", "0");
    const int port = atoi(process_await(host, "juggler join 127.0.0.1:"));
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%d", port);
    process_await(host, "playing Arena");
    Process *guest = UNSEEN(fixture, "60", "join", fixture->server, "--match", "1");
    process_await(guest, "playing Arena in match 1");
    assert_true(hold_port(port).socket < 0);

    process_signal(host, SIGKILL);

    assert_one_error(guest, "stopped");
    HeldPort held;
    for (int tries = 0; (held = hold_port(port)).socket < 0; tries++) {
        assert_true(tries < 3000);
        usleep(10000);
    }
    close(held.socket);
}

static void rules_that_do_not_load_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, "function game.start( end\n");
    assert_one_error(UNSEEN(fixture, "0", "play", game.text), "game.lua:3:");
}

static void rules_that_fail_in_play_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game =
        fixture_write_game(fixture, "function game.update()\n"
                                    "  if match.tick == 20 then error('out of coins') end\n"
                                    "end\n");
    assert_one_error(UNSEEN(fixture, "30", "play", game.text), "game.lua:4: out of coins");
}

static void rules_that_fail_to_start_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game =
        fixture_write_game(fixture, "function game.start() scene:add { texture = 'gone' } end\n");
    assert_one_error(UNSEEN(fixture, "30", "play", game.text), "game.lua:3:");
}

static void an_unknown_game_gives_one_message(void **state) {
    Fixture *fixture = *state;
    assert_one_error(UNSEEN(fixture, "0", "play", "spaceshop"), "spaceship");
    fixture_serve(fixture, "arena");
    assert_one_error(UNSEEN(fixture, "0", "join", fixture->server, "--game", "chess"), "chess");
}

static void a_port_that_is_taken_or_silent_gives_one_message(void **state) {
    Fixture *fixture = *state;
    const HeldPort held = hold_port(0);
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%s", held.port);
    Process *knocking = UNSEEN(fixture, "0", "join", fixture->server);
    assert_one_error(UNSEEN(fixture, "0", "play", "arena", "--bind=127.0.0.1", "--port", held.port),
                     "in use");
    assert_one_error(knocking, fixture->server);
    close(held.socket);
}

static void no_display_and_no_place_to_save_give_one_message(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, "");
    assert_one_error(FIXTURE_START(fixture, "juggler", "play", game.text), "--screenshot");
    fixture->png = scratch_path(&fixture->folder, "absent/shot.png");
    assert_one_error(UNSEEN(fixture, "0", "play", game.text), "absent/shot.png");
}

static void wrong_usage_exits_with_2(void **state) {
    Fixture *fixture = *state;
    Process *client = FIXTURE_START(fixture, "juggler", "play", "arena", "--after", "1");
    assert_int_equal(process_wait(client), 2);
    assert_contains(process_errors(client), "--after needs --screenshot");
    assert_int_equal(process_wait(UNSEEN(fixture, "0", "play", "arena", "--name", "\xFF")), 2);
    assert_int_equal(process_wait(UNSEEN(fixture, "0", "join", "127.0.0.1:70000")), 2);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(dev_run_with_no_display_saves_a_screenshot),
        FIXTURE_TEST(a_poor_network_still_mirrors_the_arena),
        FIXTURE_TEST(play_shows_a_folder_of_ones_own),
        FIXTURE_TEST(join_needs_the_art_of_a_game_that_is_not_bundled_but_not_its_rules),
        FIXTURE_TEST(a_friend_joins_a_game_whose_server_dies_with_its_client),
        FIXTURE_TEST(rules_that_do_not_load_give_one_message),
        FIXTURE_TEST(rules_that_fail_in_play_give_one_message),
        FIXTURE_TEST(rules_that_fail_to_start_give_one_message),
        FIXTURE_TEST(an_unknown_game_gives_one_message),
        FIXTURE_TEST(a_port_that_is_taken_or_silent_gives_one_message),
        FIXTURE_TEST(no_display_and_no_place_to_save_give_one_message),
        FIXTURE_TEST(wrong_usage_exits_with_2),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
