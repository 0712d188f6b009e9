// What the real client shows while its game is being edited.
#include <signal.h>
#include <stdio.h>
#include <string.h>

#include "tests/system/fixture.h"
#include "tests/system/screenshot.h"

enum { RED = 0xFF0000, GREEN = 0x00FF00, BLUE = 0x0000FF, CARD = 0x192038, ALARM = 0xFF7078 };

static const Region LEFT = {0, 0, 100, 100}, RIGHT = {100, 0, 200, 100}, WIDE = {0, 0, 800, 480};

static void paint(const Fixture *fixture, const char *name, int rgb) {
    char text[256];
    snprintf(text, sizeof text,
             "<svg xmlns='http://www.w3.org/2000/svg' width='20' height='20'>"
             "<rect width='20' height='20' fill='#%06x'/></svg>",
             (unsigned)rgb);
    // Renamed into place, or a server that looks meanwhile would warn of an empty file.
    const ScratchPath draft = scratch_write(&fixture->folder, "draft", text);
    assert_int_equal(rename(draft.text, scratch_path(&fixture->folder, name).text), 0);
}

static void serve_and_reload(Fixture *fixture, const ScratchPath *game) {
    Process *server = FIXTURE_START(fixture, "juggler-server", "serve", game->text, "--reload",
                                    "--bind", "127.0.0.1", "--port", "0");
    snprintf(fixture->server, sizeof fixture->server, "127.0.0.1:%d", process_await_port(server));
}

static void await_pixels(const Fixture *fixture, Process *client, Region region, uint32_t color,
                         int fewest) {
    const double since = process_seconds(client);
    do {
        fixture_shoot_again(client, since);
    } while (screenshot_find(fixture->png.text, region, color).pixels < fewest);
}

static void a_guest_gets_changed_and_renumbered_images(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game =
        fixture_write_game(fixture, "function game.start()\n"
                                    "  scene:add { texture = 'middle', x = 50, y = 50 }\n"
                                    "  scene:add { texture = 'last', x = 150, y = 50 }\n"
                                    "end\n");
    paint(fixture, "my game/middle.svg", RED);
    paint(fixture, "my game/last.svg", BLUE);
    serve_and_reload(fixture, &game);
    Process *guest = FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "join", fixture->server);
    process_await(guest, "playing Mine");

    paint(fixture, "my game/first.svg", RED);
    paint(fixture, "my game/middle.svg", GREEN);

    process_await(guest, "showing the new Mine");
    await_pixels(fixture, guest, LEFT, GREEN, 350);
    fixture_interrupt(guest);
    assert_null(strstr(process_errors(guest), "warning"));
    assert_in_range(screenshot_find(fixture->png.text, LEFT, GREEN).pixels, 350, 450);
    assert_in_range(screenshot_find(fixture->png.text, RIGHT, BLUE).pixels, 350, 450);
}

static const char FAULTY[] = "game.size = { 800, 480 }\n"
                             "local function score(player) return player.points + 1 end\n"
                             "function game.update()\n"
                             "  if #match:players() > 0 then state.best = score(state.best) end\n"
                             "end\n";

static void an_error_is_shown_over_the_paused_match(void **state) {
    Fixture *fixture = *state;
    const ScratchPath game = fixture_write_game(fixture, FAULTY);
    serve_and_reload(fixture, &game);

    Process *guest = FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "join", fixture->server);

    process_await(guest, "game.lua:4:");
    await_pixels(fixture, guest, WIDE, CARD, 50000);
    fixture_interrupt(guest);
    assert_true(screenshot_find(fixture->png.text, WIDE, ALARM).pixels > 2000);
}

static void play_outlives_an_error_and_follows_the_fix(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    const ScratchPath game = fixture_write_game(fixture, FAULTY);
    Process *client = FIXTURE_START(fixture, "juggler", "play", game.text);
    process_await(client, "game.lua:4:");
    process_await(client, "playing Mine");

    fixture_write_game(fixture, "game.title = 'Mended'\n"
                                "game.inputs = { fire = { button = { 'space' } } }\n"
                                "function game.update()\n"
                                "  local player = match:players()[1]\n"
                                "  if player and player:pressed('fire') then print('fired') end\n"
                                "end\n");

    process_await(client, "showing the new Mended");
    XDOTOOL(FIND_WINDOW("^Mended$"), "windowfocus", "--sync", "key", "space");
    process_await(client, "fired");
    fixture_interrupt(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_guest_gets_changed_and_renumbered_images),
        FIXTURE_TEST(an_error_is_shown_over_the_paused_match),
        FIXTURE_TEST(play_outlives_an_error_and_follows_the_fix),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
