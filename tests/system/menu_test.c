// A friend who has only the client: a real window, a real mouse and a server on another machine.
#include <signal.h>
#include <string.h>

#include "tests/system/fixture.h"
#include "tests/system/lan.h"

enum { EXIT_SKIPPED = 77, ETHERNET_BYTES = 1500 };

// A button is there only once the server has answered, and nothing tells when that is.
static void click_until(const char *x, const char *y, Process *server, const char *text) {
    const double deadline = process_seconds(server) + PROCESS_PATIENCE_SECONDS;
    while (!strstr(process_errors(server), text)) {
        assert_true(process_seconds(server) < deadline);
        XDOTOOL("mousemove", x, y, "click", "1", "sleep", "0.2");
    }
}

static void a_friend_clicks_on_a_server_plays_leaves_and_comes_back(void **state) {
    Fixture *fixture = *state;
    const Machine bridge = lan_add_switch(), host = lan_add_machine(), friend = lan_add_machine();
    lan_plug(host, bridge, "eth0", "10.1.0.1/24", ETHERNET_BYTES);
    lan_plug(friend, bridge, "eth0", "10.1.0.2/24", ETHERNET_BYTES);
    const ScratchPath game = fixture_write_game(
        fixture, "game.inputs = { fire = { button = { 'space' } }, wave = { button = { 'e' } } }\n"
                 "function game.join(player) print('welcome ' .. player.name) end\n"
                 "function game.update()\n"
                 "  local player = match:players()[1]\n"
                 "  if player and player:pressed('fire') then print('fired') end\n"
                 "  if player and player:pressed('wave') then print('waved') end\n"
                 "end\n");
    lan_enter(host);
    Process *server = FIXTURE_START(fixture, "juggler-server", "serve", game.text);
    process_await_port(server);

    lan_enter(friend);
    fixture_start_display(fixture);
    Process *client = FIXTURE_START(fixture, "juggler", "menu", "--name", "Comet");
    // The window is 720 × 450, in the middle of the screen.
    XDOTOOL(FIND_WINDOW("^Juggler$"), "windowfocus", "--sync");
    click_until("677", "215", server, "welcome Comet"); // Play.
    process_await(client, "playing Mine");

    XDOTOOL("key", "Return", "space", "Escape", "e");
    process_await(server, "waved");
    assert_null(strstr(process_errors(server), "fired")); // That space went into the chat.

    XDOTOOL("key", "F2", "sleep", "1", "key", "Right", "Right", "Return"); // Leave.
    XDOTOOL(FIND_WINDOW("^Juggler$"));
    click_until("375", "210", server, "match 2: welcome Comet"); // Quick join.
    fixture_interrupt(client);
}

int main(void) {
    if (!lan_isolate()) {
        return EXIT_SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_friend_clicks_on_a_server_plays_leaves_and_comes_back),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
