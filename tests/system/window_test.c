// Real clients in real windows, worked by real key events.
#include <signal.h>

#include "tests/system/fixture.h"
#include "tests/system/screenshot.h"

enum { FIRST_SEAT_RED = 0xFF5A5F, SECOND_SEAT_BLUE = 0x3EC6FF };

// Below the banners and above the sunset. The first two ships start in it.
static const Region FLIGHT = {0, 270, 1280, 490};

static Process *join_in_window(Fixture *fixture) {
    Process *client = FIXTURE_START(fixture, "juggler", "join", fixture->server, "--json");
    process_await(client, "playing Spaceship");
    XDOTOOL(FIND_WINDOW("^Spaceship$"), "windowfocus", "--sync");
    return client;
}

static Patch find_ship(const Fixture *fixture, uint32_t color) {
    const Patch ship = screenshot_find(fixture->png.text, FLIGHT, color);
    assert_in_range(ship.pixels, 300, 3000);
    return ship;
}

// Until the first seat's ship is further right than `x`.
static Patch await_ship(const Fixture *fixture, Process *watcher, double x) {
    for (const double since = process_seconds(watcher);;) {
        fixture_shoot_again(watcher, since);
        const Patch ship = screenshot_find(fixture->png.text, FLIGHT, FIRST_SEAT_RED);
        if (ship.pixels >= 300 && ship.x > x) {
            return find_ship(fixture, FIRST_SEAT_RED);
        }
    }
}

static void a_key_in_one_client_moves_the_ship_in_the_other(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    fixture_serve(fixture, "spaceship");
    Process *pilot = join_in_window(fixture);
    Process *watcher = FIXTURE_SHOOT(fixture, FIXTURE_NEVER, "join", fixture->server);
    process_await(watcher, "playing Spaceship");
    const Patch before = await_ship(fixture, watcher, 0);
    XDOTOOL("keydown", "Right");
    const Patch after = await_ship(fixture, watcher, before.x + 100);
    fixture_interrupt(watcher);
    assert_near(before.x, 220, 25);
    assert_near(after.y, before.y, 5);
    assert_near(find_ship(fixture, SECOND_SEAT_BLUE).x, 220, 25);

    XDOTOOL("keyup", "Right", "key", "Escape", "Escape");
    assert_int_equal(process_wait(pilot), 0);
    assert_int_equal(process_json_number(pilot, "mismatches"), 0);
}

static void a_tap_and_the_pointer_reach_the_rules_of_a_resized_window(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    const ScratchPath game = fixture_write_game(
        fixture, "game.pointer = true\n"
                 "game.inputs = { fire = { button = { 'space' } } }\n"
                 "function game.update()\n"
                 "  local player = match:players()[1]\n"
                 "  if player and player:pressed('fire') then print('fired') end\n"
                 "  if player and player.pointer.x == 50 and player.pointer.y == 75\n"
                 "    and not state.seen then state.seen = true print('pointed') end\n"
                 "end\n");
    Process *client = FIXTURE_START(fixture, "juggler", "play", game.text);
    process_await(client, "playing Mine");

    // Two pixels to a point, with bars of 100 pixels above and below.
    XDOTOOL(FIND_WINDOW("^Mine$"), "windowfocus", "--sync", "windowsize", "--sync", "%1", "400",
            "400", "mousemove", "--window", "%1", "100", "150");
    process_await(client, "pointed");

    XDOTOOL("key", "--delay", "0", "space");
    process_await(client, "fired");
    fixture_interrupt(client);
}

static void the_pointer_goes_through_the_camera_and_the_scale_mode(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    const ScratchPath game = fixture_write_game(
        fixture, "game.scale_mode = 'fill'\n"
                 "function game.join(player)\n"
                 "  player:follow(scene:add { x = 1000, y = -500 }, { zoom = 2 })\n"
                 "end\n"
                 "function game.update()\n"
                 "  local player = match:players()[1]\n"
                 "  if player and player.pointer.x == 985 and player.pointer.y == -490\n"
                 "    and not state.seen then state.seen = true print('pointed') end\n"
                 "end\n");
    Process *client = FIXTURE_START(fixture, "juggler", "play", game.text);
    process_await(client, "playing Mine");

    // Four pixels to a point of the screen, and so eight to one of the scene.
    XDOTOOL(FIND_WINDOW("^Mine$"), "windowfocus", "--sync", "windowsize", "--sync", "%1", "400",
            "400", "mousemove", "--window", "%1", "80", "120");

    process_await(client, "pointed");
    fixture_interrupt(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_key_in_one_client_moves_the_ship_in_the_other),
        FIXTURE_TEST(a_tap_and_the_pointer_reach_the_rules_of_a_resized_window),
        FIXTURE_TEST(the_pointer_goes_through_the_camera_and_the_scale_mode),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
