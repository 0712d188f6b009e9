// What the manual says of actions, through real rules.
#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

// The values are Penner's equations, worked out apart from the engine, in double precision.
static void each_easing_has_its_curve_and_ends_on_its_target(void **state) {
    (void)state;
    checking_play(
        "local COLUMN = { [7] = 1, [20] = 2, [38] = 3, [53] = 4 }\n"
        "local CURVES = {\n"
        "  ['linear'] = { 116.667, 333.333, 633.333, 883.333 },\n"
        "  ['in'] = { 1.588, 37.037, 254.037, 689.245 },\n"
        "  ['out'] = { 310.755, 703.704, 950.704, 998.412 },\n"
        "  ['in_out'] = { 6.352, 148.148, 802.815, 993.648 },\n"
        "  ['out_in'] = { 274.685, 481.481, 509.481, 725.315 },\n"
        "  ['in_back'] = { -18.870, -89.006, 3.779, 534.346 },\n"
        "  ['out_back'] = { 465.654, 955.790, 1095.590, 1018.870 },\n"
        "  ['in_out_back'] = { -29.161, 22.105, 924.824, 1029.161 },\n"
        "  ['out_in_back'] = { 391.369, 544.503, 465.114, 608.631 },\n"
        "  ['in_elastic'] = { 2.060, 1.709, 13.674, -341.234 },\n"
        "  ['out_elastic'] = { 1341.234, 923.999, 990.500, 997.940 },\n"
        "  ['in_out_elastic'] = { -2.312, 38.001, 939.678, 1002.312 },\n"
        "  ['out_in_elastic'] = { 482.772, 499.145, 497.087, 517.228 },\n"
        "  ['in_bounce'] = { 30.399, 138.889, 8.264, 897.066 },\n"
        "  ['out_bounce'] = { 102.934, 840.278, 808.403, 969.601 },\n"
        "  ['in_out_bounce'] = { 21.215, 79.861, 768.889, 978.785 },\n"
        "  ['out_in_bounce'] = { 205.868, 430.556, 504.028, 794.132 },\n"
        "}\n"
        "function game.start()\n"
        "  for ease in pairs(CURVES) do\n"
        "    local node = scene:add { name = ease }\n"
        "    node:run(action.tween({ x = 1000 }, 1, { ease = ease }))\n"
        "    node:run(action.move_by(0, 1000, 1, { ease = ease }))\n"
        "    node:add():run(action.reversed(action.move_by(0, -1000, 1, { ease = ease })))\n"
        "  end\n"
        "end\n"
        "function game.after_actions()\n"
        "  is(#scene:children(), 17)\n"
        "  for _, node in ipairs(scene:children()) do\n"
        "    local ahead, back = CURVES[node.name][COLUMN[match.tick]], COLUMN[60 - match.tick]\n"
        "    if ahead then near(node.x, ahead, 0.03); near(node.y, ahead, 0.03) end\n"
        "    if back then near(node:children()[1].y, 1000 - CURVES[node.name][back], 0.03) end\n"
        "    if match.tick == 60 then is(node.x, 1000); is(node.y, 1000) end\n"
        "  end\n"
        "  if match.tick == 60 then print('done') end\n"
        "end\n");
}

static void the_door_waits_and_then_closes_exactly(void **state) {
    (void)state;
    checking_play("function game.start()\n"
                  "  state.door = scene:add { y = -440 }\n"
                  "  state.run = state.door:run(action.tween({ y = 0 }, 4, { delay = 2 }))\n"
                  "end\n"
                  "function game.after_actions()\n"
                  "  if match.time <= 2 then is(state.door.y, -440) end\n"
                  "  if match.time == 4 then is(state.door.y, -220) end\n"
                  "  is(state.run.running, match.time < 6)\n"
                  "  if match.time == 6 then is(state.door.y, 0); print('done') end\n"
                  "end\n");
}

static void each_way_to_cancel_leaves_values_where_they_are(void **state) {
    (void)state;
    checking_play("local GO = action.move_by(120, 0, 2)\n"
                  "function game.start()\n"
                  "  for i = 1, 6 do state[i] = scene:add() end\n"
                  "  state.handle = state[1]:run(GO)\n"
                  "  state[2]:run(GO); state[2]:run(GO)\n"
                  "  state[3]:run(GO, { key = 'a' }); state[3]:run(GO, { key = 'b' })\n"
                  "  state[4]:run(GO, { juggler = 'j' }); state[5]:run(GO, { juggler = 'other' })\n"
                  "  state.replaced = state[6]:run(GO, { key = 'a' })\n"
                  "end\n"
                  "function game.after_actions()\n"
                  "  if match.tick == 30 then\n"
                  "    state.handle:cancel(); state.handle:cancel()\n"
                  "    state[2]:cancel(); state[3]:cancel('a'); state[3]:cancel('none')\n"
                  "    match:juggler('j'):clear()\n"
                  "    state[6]:run(action.wait(1), { key = 'a' })\n"
                  "    is(state.handle.running, false); is(state.replaced.running, false)\n"
                  "  elseif match.tick == 130 then\n"
                  "    for i, x in ipairs { 30, 60, 150, 30, 120, 30 } do near(state[i].x, x) end\n"
                  "    print('done')\n"
                  "  end\n"
                  "end\n");
}

static void clocks_multiply_and_pause(void **state) {
    (void)state;
    checking_play("local GO = action.move_by(600, 0, 10)\n"
                  "function game.start()\n"
                  "  state.parent = scene:add { time_scale = 2 }\n"
                  "  state.child, state.juggled = state.parent:add { time_scale = 0.25 }, "
                  "state.parent:add()\n"
                  "  match:juggler('j').speed = 3\n"
                  "  state.child:run(GO); state.juggled:run(GO, { juggler = 'j' })\n"
                  "end\n"
                  "function game.after_actions()\n"
                  "  local tick = match.tick\n"
                  "  state.parent.paused = tick >= 10 and tick < 20\n"
                  "  match:juggler('j').paused = tick >= 30\n"
                  "  if tick == 50 then near(state.child.x, 20); near(state.juggled.x, 120); "
                  "print('done') end\n"
                  "end\n");
}

static void the_later_tween_wins_and_by_actions_add(void **state) {
    (void)state;
    checking_play(
        "function game.start()\n"
        "  state.a, state.b, state.c = scene:add(), scene:add(), scene:add()\n"
        "  state.a:run(action.move_to(100, 100, 2)); state.a:run(action.tween({ x = -60 }, 1))\n"
        "  state.b:run(action.move_to(100, 0, 2)); state.b:run(action.move_by(7, 7, 1))\n"
        "  state.c:run(action.tween({ x = 100 }, 1, { delay = 1 }))\n"
        "end\n"
        "function game.after_actions()\n"
        "  if match.tick == 30 then state.c.x = 50 end\n"
        "  if match.tick == 90 then near(state.c.x, 75) end\n"
        "  if match.tick == 120 then\n"
        "    is(state.a.x, -60); is(state.a.y, 100); is(state.b.x, 107); is(state.b.y, 7)\n"
        "    fails('absolute target', action.reversed, action.group { action.fade_in(1) })\n"
        "    print('done')\n"
        "  end\n"
        "end\n");
}

static void an_action_advances_in_its_first_tick_only_if_started_before_the_actions(void **state) {
    (void)state;
    checking_play("local GO = action.move_by(60, 0, 1)\n"
                  "function game.go(name) state[name] = state[name] or scene:add { x = 0 }\n"
                  "  if match.tick == 1 then state[name]:run(GO) end end\n"
                  "function game.start() match:after(0, 'go', 'timer') end\n"
                  "function game.update() game.go('update') end\n"
                  "function game.after_physics()\n"
                  "  game.go('late')\n"
                  "  if match.tick == 10 then\n"
                  "    near(state.update.x, 10); near(state.timer.x, 9); near(state.late.x, 9); "
                  "print('done')\n"
                  "  end\n"
                  "end\n");
}

static void nothing_drifts_in_an_hour(void **state) {
    (void)state;
    Playing *playing =
        checking_start("function game.start()\n"
                       "  state.laps, state.beats, state.node = 0, 0, scene:add { x = 0.1 }\n"
                       "  state.x = state.node.x\n"
                       "  local out = action.move_by(33.3, 0, 0.035, { ease = 'out' })\n"
                       "  state.node:run(action.forever(action.sequence {\n"
                       "    out, action.wait(0.02), action.reversed(out), action.call('lap') }))\n"
                       "  match:every(0.007, 'beat')\n"
                       "  match:after(3600, 'check')\n"
                       "end\n"
                       "function game.lap() state.laps = state.laps + 1 end\n"
                       "function game.beat() state.beats = state.beats + 1 end\n"
                       "function game.check() is(state.node.x, state.x); print(match.tick, "
                       "state.laps, state.beats) end\n");
    playing_advance(playing, 216000);
    assert_string_equal(playing->printed, "216000\t40000\t514285\n");
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_easing_has_its_curve_and_ends_on_its_target),
        cmocka_unit_test(the_door_waits_and_then_closes_exactly),
        cmocka_unit_test(each_way_to_cancel_leaves_values_where_they_are),
        cmocka_unit_test(clocks_multiply_and_pause),
        cmocka_unit_test(the_later_tween_wins_and_by_actions_add),
        cmocka_unit_test(an_action_advances_in_its_first_tick_only_if_started_before_the_actions),
        cmocka_unit_test(nothing_drifts_in_an_hour),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
