// A form in a real window, filled in with a real mouse and real keys, over a real server.
#include "tests/system/fixture.h"

#define MOVE_TO(x, y) "search", "--name", "^Mine$", "mousemove", "--window", "%1", x, y

static const char RULES[] =
    "game.pointer = true\n"
    "game.inputs = { fire = { button = { 'a', 'mouse_left' } } }\n"
    "function game.join(player)\n"
    "  state.fired = 0\n"
    "  player.hud:add { x = 100, y = 80, width = 180, height = 30,\n"
    "                   text_field = { max_length = 4, on_submit = 'named', focus = true } }\n"
    "  state.size = player.hud:add { x = 100, y = 50, width = 180, height = 20,\n"
    "                                slider = { max = 4, step = 1 } }\n"
    "  player.hud:add { x = 50, y = 20, width = 80, height = 30, button = 'OK', on_tap = 'ok' }\n"
    "  scene:add { name = 'box', x = 1150, y = 20, width = 20, height = 20 }\n"
    "  scene.on_tap = 'tapped'\n"
    "  player:follow(scene:add { x = 1100, y = 50 })\n"
    "end\n"
    "function game.update()\n"
    "  local player = match:players()[1]\n"
    "  if player and player:pressed('fire') then state.fired = state.fired + 1 end\n"
    "  if player and player.pointer.x == 1198 and not state.drawn then\n"
    "    state.drawn = true print('drawn')\n"
    "  end\n"
    "end\n"
    "function game.named(_, _, text) print('named <' .. text .. '>') end\n"
    "function game.ok() print('size ' .. state.size.value .. ', fired ' .. state.fired) end\n"
    "function game.tapped(_, _, target, x, y)\n"
    "  print(('%s at %d, %d'):format(target.name, x // 1, y // 1))\n"
    "end\n";

static void a_form_reaches_the_rules_and_the_games_controls_stay_quiet(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    Process *client =
        FIXTURE_START(fixture, "juggler", "play", fixture_write_game(fixture, RULES).text);
    process_await(client, "playing Mine");
    XDOTOOL(FIND_WINDOW("^Mine$"), "windowfocus", "--sync", "windowsize", "--sync", "%1", "400",
            "200");
    // The pointer goes through the camera only once the scene is on the screen.
    XDOTOOL(MOVE_TO("396", "4"));
    process_await(client, "drawn");

    XDOTOOL(MOVE_TO("200", "40"), "click", "1", "sleep", "0.2", "type", "Banana");
    XDOTOOL("key", "Return");
    process_await(client, "named <Bana>");
    // The first Escape gives the focus back, and one too many does not quit.
    XDOTOOL("key", "Tab", "Escape", "Escape");
    XDOTOOL(MOVE_TO("40", "100"), "mousedown", "1", MOVE_TO("280", "20"), "mouseup", "1",
            MOVE_TO("100", "160"), "click", "1");
    process_await(client, "size 3, fired 0");
    XDOTOOL(MOVE_TO("310", "150"), "click", "1");
    process_await(client, "box at 1155, 24");
    XDOTOOL("key", "Escape", "Escape");
    assert_int_equal(process_wait(client), 0);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_form_reaches_the_rules_and_the_games_controls_stay_quiet),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
