// One hash from every build means something only while the game that they play is eventful.
#include <stdio.h>

#include "server/match/match.h"
#include "tests/support/testing.h"

enum { LINE_BYTES = 256, FIRST_REPORT_TICK = 600 };

static void keep_line(void *line, const char *text, size_t size) {
    snprintf(line, LINE_BYTES, "%.*s", (int)size, text);
}

static void every_kind_of_event_happens_again_and_again(void **state) {
    (void)state;
    Error error;
    Game *game;
    Match *match;
    char line[LINE_BYTES] = "";
    MatchOptions options = match_default_options();
    options.print = keep_line;
    options.print_context = line;
    assert_ok(game_load("tests/system/games/everything", &game, &error), &error);
    assert_ok(match_create(game, &options, &match, &error), &error);
    for (int i = 0; i < 4; i++) {
        assert_ok(match_join(match, "Bot", true, &(uint32_t){0}, &error), &error);
    }
    for (int tick = 0; tick < FIRST_REPORT_TICK; tick++) {
        assert_ok(match_tick(match, &error), &error);
    }
    match_destroy(match);
    game_destroy(game);
    assert_string_equal(line, "math order overlap ray sway text touch");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_kind_of_event_happens_again_and_again),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
