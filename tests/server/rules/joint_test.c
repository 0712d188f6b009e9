// Joints as a maker meets them. Each case is Lua that checks itself: the first part runs at the
// start, and the second after two seconds.
#include <stdio.h>
#include <stdlib.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

enum { RULES_BYTES = 4096 };

static void write_rules(char rules[RULES_BYTES], const char *now, const char *later) {
    snprintf(rules, RULES_BYTES,
             "local function is(a, b) "
             "  if a ~= b then error(tostring(a) .. ' is not ' .. tostring(b), 2) end end "
             "local function near(a, b) "
             "  if math.abs(a - b) > 0.1 then error(a .. ' for ' .. b, 2) end end "
             "function game.start() scene.gravity = { 0, -300 } "
             "  local a = scene:add { x = 30, y = -40, body = { circle = 4, mass = 2 } } "
             "  local b = scene:add { body = { circle = 4, dynamic = false } } "
             "  state.a, state.b = a, b; %s end\n"
             "function game.after_physics() if match.tick == 120 then "
             "  local a, b, j = state.a, state.b, state.j; %s; print('checked') end end",
             now, later);
}

static void check(const char *now, const char *later) {
    char rules[RULES_BYTES];
    write_rules(rules, now, later);
    Playing *playing = playing_start(rules);
    playing_advance(playing, 120);
    assert_string_equal(playing->printed, "checked\n");
    playing_hash(playing);
    playing_end(playing);
}

static void fields_have_defaults_and_read_back(void **state) {
    (void)state;
    check("local j = scene:joint { kind = 'spring', a = a, b = b }\n"
          "is(j.kind, 'spring'); is(j.a, a); is(j.b, b); is(j.length, 50); is(j.position, 50)\n"
          "is(j.collide, false); is(j.min or j.max or j.axis or j.motor_speed or j.anchor, nil)\n"
          "is(j.anchor_a.x, 30); is(j.anchor_b.y, 0)\n"
          "for key, value in pairs { length = 7, frequency = 3, damping = 1, min = 2, max = 9,\n"
          "  collide = true } do j[key] = value; is(j[key], value) end\n"
          "j.max = nil; is(j.max, nil)\n"
          "is(scene:joint { kind = 'limit', a = a, b = b }.max, 50)\n"
          "is(scene:joint { kind = 'limit', a = a, b = b, min = 60 }.max, 60)\n"
          "j = scene:joint { kind = 'slide', a = a, axis = { 0, 5 }, max_force = 2 ^ 40 }\n"
          "is(j.b, nil); is(j.axis.y, 1); is(j.anchor.y, -40); is(j.max_force, 2 ^ 40)\n"
          "j.motor_speed = 0; is(j.motor_speed, 0); j.motor_speed = nil; is(j.motor_speed, nil)",
          "is(j, nil)");
}

static void a_lift_rises_to_its_limit_and_bears_its_weight(void **state) {
    (void)state;
    check("state.j = scene:joint { kind = 'slide', a = a, axis = { 0, 1 }, max = 60,\n"
          "  motor_speed = 50 }",
          "near(a.x, 30); near(a.y, 20); near(j.position, 60); near(j.speed, 0)\n"
          "near(j.force, 600); near(j.force_y, 600); near(j.force_x, 0); near(j.torque, 0)");
}

static void moving_an_anchor_drags_the_body(void **state) {
    (void)state;
    check("scene:joint { kind = 'pin', a = a }.anchor_b = { 200, 100 }",
          "near(a.x, 200); near(a.y, 100)");
}

static void an_action_carries_what_is_joined_even_from_a_nested_node(void **state) {
    (void)state;
    check("a:remove(); state.a = scene:add { x = 100 }:add { y = 5, body = { circle = 4 } }\n"
          "scene:joint { kind = 'fixed', a = state.a, b = b }\n"
          "b:run(action.move_by(0, 90, 1))",
          "near(a.x, 0); near(a.y, 95)");
}

static void a_joint_ends_with_its_node_or_its_body(void **state) {
    (void)state;
    check("local function pin() return scene:joint { kind = 'pin', a = a, b = b } end\n"
          "local j = pin(); is(j.alive, true); j:remove(); j:remove(); is(j.alive, false)\n"
          "j = pin(); is(j == pin(), false); a.body.mass = 5; is(j.alive, true)\n"
          "is(pcall(function() a.body = { circle = -1 } end), false); is(j.alive, true)\n"
          "a.body = { circle = 9 }; is(j.alive, false)\n"
          "j = pin(); b.body = nil; is(j.alive, false); b.body = { circle = 1 }\n"
          "state.j = pin(); b:remove()",
          "is(j.alive, false); is(a.y < -500, true)");
}

static void joints_and_their_handles_survive_a_save(void **state) {
    (void)state;
    char rules[RULES_BYTES];
    write_rules(rules,
                "state.j = scene:joint { kind = 'pin', a = a, b = b, anchor = { 0, 0 } }\n"
                "a.data.same = state.j\n"
                "state.gone = scene:joint { kind = 'limit', a = a, b = b }; state.gone:remove()",
                "is(j.a, a); is(j, a.data.same); near(math.sqrt(a.x ^ 2 + a.y ^ 2), 50)\n"
                "j.motor_speed = 2; scene:joint { kind = 'spring', a = a, b = b }\n"
                "is(state.gone.alive, false)");
    Playing *playing = playing_start(rules);
    playing_advance(playing, 50);
    Writer saved = writer_growing(1 << 20);
    Error error;
    assert_ok(match_encode(playing->match, &saved, &error), &error);
    playing_advance(playing, 150);
    const uint64_t unbroken = playing_hash(playing);

    match_destroy(playing->match);
    const MatchOptions options = match_default_options();
    assert_ok(
        match_restore(playing->game, &options, saved.bytes, saved.size, &playing->match, &error),
        &error);
    playing_advance(playing, 150);
    assert_int_equal(playing_hash(playing), unbroken);
    playing_end(playing);
    free(saved.bytes);
}

static void each_mistake_says_what_to_do(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"scene:joint()", "must be a table"},
        {"scene:joint { a = a }", "kind"},
        {"scene:joint { kind = 'pinn', a = a }", "pin"},
        {"scene:joint { kind = 'pin' }", "a must be a node"},
        {"scene:joint { kind = 'pin', a = a, b = a }", "a and b are the same"},
        {"scene:joint { kind = 'pin', a = a, b = scene:add() }", "b has no body"},
        {"b:remove(); scene:joint { kind = 'pin', a = a, b = b }", "removed"},
        {"scene:joint { kind = 'pin', a = a, ancor = { 0, 0 } }", "anchor"},
        {"scene:joint { kind = 'pin', a = a, length = 3 }", "a pin joint has no 'length'"},
        {"scene:joint { kind = 'pin', a = a, min = 2, max = 1 }", "min is 2, above max"},
        {"scene:joint { kind = 'pin', a = a, anchor = { 0 / 0, 0 } }", "anchor"},
        {"scene:joint { kind = 'spring', a = a }", "needs another end"},
        {"scene:joint { kind = 'spring', a = a, b = b }.frequency = -1", "frequency is -1"},
        {"scene:joint { kind = 'slide', a = a }.max_torque = 1", "a slide has max_force"},
        {"scene:joint { kind = 'pin', a = a }.kind = 'slide'", "not assigned"},
        {"a:joint { kind = 'pin', a = a }", "only the scene makes joints"},
        {"local j = scene:joint { kind = 'pin', a = a }; a:remove(); j.min = 0", "joint.alive"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char rules[RULES_BYTES];
        write_rules(rules, cases[i][0], "is(1, 1)");
        const Error error = playing_failure(rules, 1);
        assert_contains(error.message, ".lua:1:");
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_have_defaults_and_read_back),
        cmocka_unit_test(a_lift_rises_to_its_limit_and_bears_its_weight),
        cmocka_unit_test(moving_an_anchor_drags_the_body),
        cmocka_unit_test(an_action_carries_what_is_joined_even_from_a_nested_node),
        cmocka_unit_test(a_joint_ends_with_its_node_or_its_body),
        cmocka_unit_test(joints_and_their_handles_survive_a_save),
        cmocka_unit_test(each_mistake_says_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
