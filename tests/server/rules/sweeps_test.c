// Sleep and swept contacts, as rules see them.
#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

#define COIN_AND_HANDLERS                                                                  \
    "function game.bot() end\n"                                                            \
    "function game.met(_, _, hit) state.met = state.met + 1; state.x = hit.x end\n"        \
    "function game.parted() state.parted = state.parted + 1 end\n"                         \
    "local function launch(precise, seconds)\n"                                            \
    "  state.met, state.parted = 0, 0\n"                                                   \
    "  scene:add { x = 103, body = { circle = 5, dynamic = false, category = 'coin' } }\n" \
    "  scene:add { body = { circle = 5, dynamic = false, precise = precise,\n"             \
    "    contacts = { coin = 'met' }, separations = { coin = 'parted' } } }\n"             \
    "    :run(action.move_to(400, 0, seconds))\n"                                          \
    "end\n"

static void a_ship_moved_by_an_action_meets_a_coin_that_is_not_dynamic(void **state) {
    (void)state;
    checking_play(COIN_AND_HANDLERS
                  "function game.join() launch(false, 1) end\n"
                  "function game.after_physics() if match.tick == 70 then\n"
                  "  is(state.met, 1); is(state.parted, 1); print('done') end end");
}

static void a_precise_ship_meets_it_even_within_one_tick(void **state) {
    (void)state;
    checking_play(COIN_AND_HANDLERS
                  "function game.join() launch(true, 0.03) end\n"
                  "function game.after_physics() if match.tick == 10 then\n"
                  "  is(state.met, 1); is(state.parted, 1); near(state.x, 98, 0.1)\n"
                  "  print('done') end end");
}

static void rules_see_sleep_and_can_forbid_it(void **state) {
    (void)state;
    checking_play("function game.bot() end\n"
                  "function game.join()\n"
                  "  state.a = scene:add { body = { circle = 5 } }\n"
                  "  state.b = scene:add { x = 50, body = { circle = 5, allows_sleep = false } }\n"
                  "end\n"
                  "function game.after_physics() if match.tick == 60 then\n"
                  "  is(state.a.body.sleeping, true); is(state.b.body.sleeping, false)\n"
                  "  state.a.body:impulse(1, 0); is(state.a.body.sleeping, false)\n"
                  "  print('done') end end");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_ship_moved_by_an_action_meets_a_coin_that_is_not_dynamic),
        cmocka_unit_test(a_precise_ship_meets_it_even_within_one_tick),
        cmocka_unit_test(rules_see_sleep_and_can_forbid_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
