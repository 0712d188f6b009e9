#include "tests/server/rules/checking.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/testing.h"

// On one line, so that errors give the lines of the test's own rules.
static const char PRELUDE[] =
    "game.categories = { 'ship', 'coin' } "
    "game.inputs = { move = { stick = 'left' } } "
    "local function is(a, b) "
    "  if a ~= b then error(tostring(a) .. ' is not ' .. tostring(b), 2) end end "
    "local function near(a, b, margin) "
    "  if not (math.abs(a - b) <= (margin or 0.001)) then error(a .. ' for ' .. b, 2) end end "
    "local function fails(text, ...) local ok, message = pcall(...) "
    "  if ok or not message:find(text, 1, true) then "
    "    error('wanted ' .. text .. ', got ' .. tostring(message), 2) end end ";

Playing *checking_start(const char *rules) {
    char text[16384];
    assert_in_range(snprintf(text, sizeof text, "%s%s", PRELUDE, rules), 1, sizeof text - 1);
    return playing_start(text);
}

void checking_play(const char *rules) {
    Playing *playing = checking_start(rules);
    playing_join(playing, "Bot", true);
    for (int tick = 0; tick < 1200 && playing->printed[0] == '\0'; tick++) {
        playing_advance(playing, 1);
    }
    assert_string_equal(playing->printed, "done\n");
    playing_hash(playing);
    playing_end(playing);
}
