// The weighing that the bundled games must pass does notice a leak, and says where it is.
#include <stdio.h>

#include "tests/support/scratch.h"
#include "tests/support/testing.h"
#include "tests/system/bundled/soak/soak.h"

// A hundred rounds of a game that clears up after itself, but for what `each_round` does.
// The replicator rests an emptied slot for some seconds, so the first rounds must outlast that.
static Status try_soaking(const char *each_round, Soak *soak, Error *error) {
    char rules[1024];
    snprintf(rules, sizeof rules,
             "function game.start()\n"
             "  state.round, state.kept = 1, {}\n"
             "  state.level, state.sign = scene:add {}, scene:add {}\n"
             "  match:every(4, 'next_round')\n"
             "end\n"
             "function game.join(player) player.hud:add { text = player.name } end\n"
             "function game.next_round()\n"
             "  state.round = state.round + 1\n"
             "  state.level:remove()\n"
             "  state.level = scene:add {}\n"
             "  for i = 1, 20 do state.level:add { text = 'Round ' .. i, data = { i } } end\n"
             "  %s\n"
             "end\n",
             each_round);
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "leaky/game.lua", rules);
    const Status status =
        soak_run(scratch_path(&folder, "leaky").text, 100, UINT32_MAX, soak, error);
    scratch_destroy(&folder);
    return status;
}

static Soak soak_with(const char *each_round) {
    Soak soak;
    Error error;
    assert_ok(try_soaking(each_round, &soak, &error), &error);
    assert_int_equal(soak.rounds, 100);
    return soak;
}

static void a_tidy_game_does_not_grow(void **state) {
    (void)state;
    const Soak soak = soak_with("");
    for (Weight weight = 0; weight < WEIGHT_COUNT; weight++) {
        assert_true(soak.first[weight].least > 0);
        assert_false(soak_has_grown(&soak, weight));
    }
}

static void one_node_a_round_is_noticed(void **state) {
    (void)state;
    const Soak soak = soak_with("scene:add {}");
    assert_true(soak_has_grown(&soak, WEIGHT_NODES));
}

static void one_table_a_round_is_noticed(void **state) {
    (void)state;
    const Soak soak = soak_with("table.insert(state.kept, { state.round })");
    assert_true(soak_has_grown(&soak, WEIGHT_LUA));
    assert_false(soak_has_grown(&soak, WEIGHT_NODES));
}

static void actions_that_never_end_are_noticed(void **state) {
    (void)state;
    const Soak soak =
        soak_with("for _ = 1, 3 do state.sign:run(action.forever(action.wait(1))) end");
    assert_true(soak_has_grown(&soak, WEIGHT_SCENE));
    assert_true(soak_has_grown(&soak, WEIGHT_REST));
    assert_false(soak_has_grown(&soak, WEIGHT_NODES));
}

static void a_game_with_no_rematch_fails(void **state) {
    (void)state;
    Soak soak;
    Error error;
    assert_int_equal(try_soaking("match:finish()", &soak, &error), STATUS_INVALID);
    assert_contains(error.message, "round 2 was followed by no other");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tidy_game_does_not_grow),
        cmocka_unit_test(one_node_a_round_is_noticed),
        cmocka_unit_test(one_table_a_round_is_noticed),
        cmocka_unit_test(actions_that_never_end_are_noticed),
        cmocka_unit_test(a_game_with_no_rematch_fails),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
