// The limits on rules, just below and far above, and work that grows with what is in the scene.
#include <stdio.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static const char *rules_for(char rules[static 1024], const char *start, const char *update) {
    snprintf(rules, 1024,
             "function game.nothing() end\n"
             "function game.start() state.top = scene:add() local top = state.top %s end\n"
             "function game.update() local top = state.top %s end",
             start, update);
    return rules;
}

static void expect_failure(const char *start, const char *update, const char *message) {
    char rules[1024];
    assert_contains(playing_failure(rules_for(rules, start, update), 2).message, message);
}

static void expect_success(const char *start, const char *update) {
    char rules[1024];
    Playing *playing = playing_start(rules_for(rules, start, update));
    playing_advance(playing, 1);
    playing_end(playing);
}

static const char SPENT[] = "game.lua:3: the rules used up their budget";
static const char WALLS[] =
    "for i = 1, 500 do top:add { x = 9 * i, body = { circle = 1, dynamic = false } } end";

// Each loop is far within the budget by its instructions alone.
static void a_change_is_charged_for_all_that_it_visits(void **state) {
    (void)state;
    expect_success(WALLS, "for i = 1, 100 do top.x = i end");
    expect_failure(WALLS, "for i = 1, 9999 do top.x = i end", SPENT);
    expect_failure(WALLS, "for i = 1, 9999 do top:teleport(i, 0) end", SPENT);
    expect_failure(WALLS, "for i = 1, 9999 do top.paused = i % 2 == 0 end", SPENT);
    expect_failure(WALLS, "for i = 1, 9999 do top.parent = scene end", SPENT);
    expect_failure("for i = 1, 999 do top:run(action.wait(9)) end",
                   "for i = 1, 9999 do top:cancel('key') end", SPENT);
    expect_failure("for i = 1, 9999 do match:after(9, 'nothing') end",
                   "for i = 1, 999 do match:juggler('j'):clear() end", SPENT);
    expect_failure("",
                   "local a, t = action.wait(1), {} for i = 1, 4000 do t[i] = a end "
                   "a = action.group(t) for i = 1, 999 do action.reversed(a) end",
                   SPENT);
    expect_failure("", "for i = 1, 20000 do pcall(top.teleport, top) end", SPENT);
    expect_failure("", "for i = 1, 200000 do local _ = i + 0.5 .. '' end", SPENT);
}

static void actions_have_a_budget_too(void **state) {
    (void)state;
    expect_success(WALLS, "top:run(action.times(100, action.move_by(1, 0, 0)))");
    expect_failure(WALLS, "top:run(action.times(99999, action.move_by(1, 0, 0)))",
                   "actions did over 8000000 units of work");
    expect_failure("for i = 1, 999 do top:run(action.wait(9)) end",
                   "top:run(action.times(99999, action.move_by(1, 0, 0)))",
                   "actions did over 8000000 units of work");
}

static void bodies_on_one_spot_are_refused_even_if_they_ignore_one_another(void **state) {
    (void)state;
    expect_success("for i = 1, 1000 do top:add { body = { circle = 9, collides = {} } } end", "");
    expect_failure("for i = 1, 5000 do top:add { body = { circle = 9, collides = {} } } end", "",
                   "counting those that ignore one another");
    expect_failure("for i = 1, 400 do top:add { body = { circle = 9 } } end", "",
                   "pairs of shapes overlap; spread");
}

static void a_million_nodes_or_timers_meet_a_limit(void **state) {
    (void)state;
    expect_failure("for i = 1, 1e6 do top:add() end", "",
                   "game.lua:2: the scene is at its limit of 65536 nodes");
    expect_failure("", "for i = 1, 1e6 do match:after(9, 'nothing') end", SPENT);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_change_is_charged_for_all_that_it_visits),
        cmocka_unit_test(actions_have_a_budget_too),
        cmocka_unit_test(bodies_on_one_spot_are_refused_even_if_they_ignore_one_another),
        cmocka_unit_test(a_million_nodes_or_timers_meet_a_limit),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
