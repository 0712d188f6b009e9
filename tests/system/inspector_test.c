// The inspector of a real `juggler play`, worked by real key and mouse events.
#include <signal.h>
#include <string.h>

#include "tests/system/fixture.h"

// Every tick says how things stand, so a state that was never run is never said.
static const char RULES[] =
    "game.size = { 400, 330 }\n"
    "function game.start()\n"
    "  state.lives = 3\n"
    "  scene:add { name = 'crate', x = 100, y = 130, width = 40, height = 40, color = '#ff0000' }\n"
    "end\n"
    "function game.update()\n"
    "  local crate = scene:find('crate')\n"
    "  local line = ('x=%.0f lives=%d'):format(crate.x, state.lives)\n"
    "  if line ~= crate.data.said then print(line) end\n"
    "  crate.data.said = line\n"
    "end\n";

// Places in a window of the game's size.
#define AT(x, y) "mousemove", "--window", "%1", #x, #y
#define CLICK_SAVE AT(322, 73), "click", "1"
#define CLICK_LOAD AT(368, 73), "click", "1"
#define CLICK_STATE AT(322, 94), "click", "1"
#define CLICK_FIRST_FIELD AT(360, 123), "click", "1"
#define SETTLE "sleep", "0.4"

#define IN_WINDOW(...) XDOTOOL(FIND_WINDOW("^Mine$"), __VA_ARGS__)

// Nothing outside the window tells when the panel is ready, so each step is tried until it shows.
static bool must_try(Process *client, double since, const char *text, const char *then) {
    assert_true(process_is_running(client) &&
                process_seconds(client) < since + PROCESS_PATIENCE_SECONDS);
    const char *found = strstr(process_errors(client), text);
    return !found || !strstr(found, then);
}

static void type_lives(const char *number) {
    IN_WINDOW(CLICK_STATE, SETTLE, CLICK_FIRST_FIELD, SETTLE);
    XDOTOOL("key", number, "Return");
}

static void a_maker_drags_pauses_edits_saves_loads_and_restarts(void **state) {
    Fixture *fixture = *state;
    fixture_start_display(fixture);
    const ScratchPath game = fixture_write_game(fixture, RULES);
    Process *client = FIXTURE_START(fixture, "juggler", "play", game.text);
    process_await(client, "playing Mine");
    IN_WINDOW("windowfocus", "--sync", "windowsize", "%1", "400", "330");
    XDOTOOL("key", "F9");
    for (const double since = process_seconds(client);
         must_try(client, since, "x=160 lives=3", "");) {
        IN_WINDOW(SETTLE, AT(100, 200), "mousedown", "1", AT(160, 200), "mouseup", "1", SETTLE);
    }

    XDOTOOL("key", "F12");
    bool has_stepped = false; // After that, a slow machine may print an earlier step at any time.
    for (const double since = process_seconds(client);
         must_try(client, since, "x=160 lives=9", "x=160 lives=7");) {
        type_lives("7");
        IN_WINDOW(CLICK_SAVE);
        type_lives("9");
        assert_true(has_stepped || fixture_count_said(client, "lives=7") == 0);
        has_stepped = true;
        XDOTOOL("key", "F10", SETTLE);
        IN_WINDOW(CLICK_LOAD, SETTLE);
        XDOTOOL("key", "F10", SETTLE);
    }

    XDOTOOL("key", "F5");
    for (const double since = process_seconds(client);
         must_try(client, since, "x=160 lives=7", "x=100 lives=3");) {
        XDOTOOL("key", "F10", SETTLE);
    }
    fixture_interrupt(client);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        FIXTURE_TEST(a_maker_drags_pauses_edits_saves_loads_and_restarts),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
