// Bad numbers, cycles and removals at awkward moments: each has a clear error or a defined result.
#include <stdio.h>
#include <string.h>

#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static void nan_and_infinity_are_refused_everywhere(void **state) {
    (void)state;
    checking_play(
        "local function set(object, key, value) object[key] = value end\n"
        "local function refused(...)\n"
        "  local ok, message = pcall(...)\n"
        "  if ok or not (message:find('NaN') or message:find('finit')) then "
        "error(tostring(message), 2) end\n"
        "end\n"
        "function game.nothing() end\n"
        "function game.join()\n"
        "  local node = scene:add { body = { circle = 5 } }\n"
        "  for _, bad in ipairs { 0 / 0, math.huge, -math.huge } do\n"
        "    for key in ('x y z rotation scale scale_x scale_y width height alpha color_blend ' "
        "..\n"
        "        'time_scale font_size'):gmatch('%S+') do refused(set, node, key, bad) end\n"
        "    for key in ('density mass friction restitution linear_damping angular_damping vx vy ' "
        "..\n"
        "        'spin'):gmatch('%S+') do refused(set, node.body, key, bad) end\n"
        "    for key in ('anchor scroll gravity'):gmatch('%S+') do refused(set, scene, key, { 1, "
        "bad }) end\n"
        "    refused(set, scene, 'physics_speed', bad); refused(set, match:juggler('j'), 'speed', "
        "bad)\n"
        "    refused(set, node, 'body', { circle = bad }); refused(set, node, 'body', { rect = { "
        "1, bad } })\n"
        "    refused(set, node, 'body', { chain = { 0, 0, bad, 1 } })\n"
        "    refused(node.teleport, node, bad, 0); refused(node.convert, node, 0, bad, scene)\n"
        "    refused(node.body.force, node.body, bad, 0); refused(node.body.torque, node.body, "
        "bad)\n"
        "    refused(node.body.impulse, node.body, 1, 1, 1, bad)\n"
        "    refused(action.move_to, bad, 0, 1); refused(action.move_by, 0, 0, bad)\n"
        "    refused(action.tween, { x = bad }, 1); refused(action.fade_in, 1, { delay = bad })\n"
        "    refused(action.follow, { 0, bad }, 1); refused(action.animate, { 'ship' }, bad)\n"
        "    refused(action.wait, bad); refused(action.custom, 'nothing', bad)\n"
        "    refused(match.after, match, bad, 'nothing'); refused(match.every, match, bad, "
        "'nothing')\n"
        "  end\n"
        "  is(node.x, 0); is(node.body.vx, 0); near(node.body.area, 25 * math.pi)\n"
        "  print('done')\n"
        "end\n");
}

static void sizes_and_times_of_zero_or_less(void **state) {
    (void)state;
    checking_play(
        "function game.nothing() end\n"
        "function game.join()\n"
        "  for _, size in ipairs { 0, -1 } do\n"
        "    fails('radius', scene.add, scene, { body = { circle = size } })\n"
        "    fails('rect', scene.add, scene, { body = { rect = { 5, size } } })\n"
        "    fails('mass', scene.add, scene, { body = { circle = 5, mass = size } })\n"
        "    fails('font_size', scene.add, scene, { font_size = size })\n"
        "  end\n"
        "  fails('width is -1', scene.add, scene, { width = -1 })\n"
        "  fails('time_scale is -1', scene.add, scene, { time_scale = -1 })\n"
        "  fails('height is -1', action.resize, 1, -1, 1)\n"
        "  fails('-1', action.wait, -1); fails('-1', action.fade_in, 1, { delay = -1 })\n"
        "  fails('from 0', action.times, -1, action.wait(1))\n"
        "  fails('above zero', match.every, match, 0, 'nothing')\n"
        "  is(#scene:children(), 0)\n"
        "  state.flat = scene:add { scale = 0, width = 0 }\n"
        "  state.inside = state.flat:add { x = 5, body = { circle = 5, vx = 9 } }\n"
        "  state.flat:run(action.move_to(4, 4, 0))\n"
        "  state.shrunk = scene:add { width = 100 }\n"
        "  state.shrunk:run(action.resize(0, 0, 0.5, { ease = 'out_back' }))\n"
        "end\n"
        "function game.after_physics()\n"
        "  local x, y = scene:convert(1, 1, state.inside)\n"
        "  is(x == x and y == y, true); is(state.flat.x, 4); is(state.flat:contains(9, 9), false)\n"
        "  is(state.shrunk.width >= 0, true)\n"
        "  if match.tick == 40 then print('done') end\n"
        "end\n");
}

static void a_node_cannot_be_its_own_ancestor(void **state) {
    (void)state;
    checking_play(
        "local function move(node, parent) node.parent = parent end\n"
        "function game.join()\n"
        "  local top = scene:add()\n"
        "  local leaf = top:add():add()\n"
        "  fails('its own ancestor', move, top, top); fails('its own ancestor', move, top, leaf)\n"
        "  fails('cannot have a parent', move, scene, leaf)\n"
        "  is(top.parent, scene); is(leaf.parent.parent, top)\n"
        "  print('done')\n"
        "end\n");
}

static void a_loop_of_no_duration_cannot_hang(void **state) {
    (void)state;
    checking_play(
        "function game.join()\n"
        "  for _, empty in ipairs { action.wait(0), action.wait(1e-9), action.sequence {},\n"
        "      action.group {}, action.times(0, action.wait(1)), action.call('join'),\n"
        "      action.animate({ 'ship' }, 0), action.times(9, action.move_by(1, 1, 0)) } do\n"
        "    fails('takes time', action.forever, empty)\n"
        "  end\n"
        "  print('done')\n"
        "end\n");
    const Error error = playing_failure(
        "function game.start() scene:run(action.times(2000000000, action.wait(0))) end", 1);
    assert_non_null(strstr(error.message, "steps in one tick"));
}

// `me` and `other` touch, and part when `other` has flown on. `hero` is the bot's.
static const char STAGE[] =
    "function game.start()\n"
    "  state.parent = scene:add()\n"
    "  state.me = state.parent:add { body = { circle = 5, category = 'ship', collides = {} } }\n"
    "  state.other = scene:add { body = { circle = 5, vx = 120, category = 'coin', collides = {} } "
    "}\n"
    "  state.hero = scene:add { y = 99, body = { circle = 5 } }\n"
    "  state.me:run(action.forever(action.fade_in(1)))\n"
    "end\n"
    "function game.join(bot)\n"
    "  if state.hero.alive then bot:drive(state.hero, { kind = 'top_down', speed = 9 }) end end\n"
    "function game.strike() state.struck = true; VICTIM:remove(); VICTIM:remove() end\n"
    "function game.touch(node, other) is(node.alive and other.alive, true); game.strike() end\n"
    "function game.acted(node) is(node.alive, true); game.strike() end\n"
    "function game.check()\n"
    "  is(state.struck, true); is(VICTIM.alive, false)\n"
    "  is(state.me.alive, VICTIM ~= state.me and VICTIM ~= state.parent)\n"
    "  fails('has been removed', function() return VICTIM.x end)\n"
    "  print('done')\n"
    "end\n"
    "function game.later() match:after(0.5, 'check') end\n"
    "local start = game.start\n"
    "function game.start()\n"
    "  start(); game.later(); local me, other = state.me, state.other; SETUP end\n";

static void replace_all(char *text, size_t capacity, const char *mark, const char *with) {
    for (char *at; (at = strstr(text, mark));) {
        char rest[4096];
        snprintf(rest, sizeof rest, "%s", at + strlen(mark));
        snprintf(at, capacity - (size_t)(at - text), "%s%s", with, rest);
    }
}

static void any_handler_may_remove_any_node(void **state) {
    (void)state;
    static const char *const victims[] = {"state.me", "state.parent", "state.other", "state.hero"};
    static const char *const setups[] = {
        "game.strike()",
        "end local join = game.join function game.join(bot) join(bot); game.strike()",
        "end function game.leave() game.strike()",
        "end function game.bot() game.strike()",
        "end function game.update() game.strike()",
        "end function game.after_actions() game.strike()",
        "end function game.after_physics() game.strike()",
        "match:every(0.001, 'strike')",
        "me:run(action.times(3, action.call('acted')))",
        "me:run(action.group { action.custom('acted', 1), action.move_by(1, 1, 1) })",
        "me:run(action.sequence { action.call('acted'), action.move_by(1, 1, 0) })",
        "me.body.contacts, other.body.contacts = { coin = 'touch' }, { ship = 'touch' }",
        "me.body.separations, other.body.separations = { coin = 'touch' }, { ship = 'touch' }",
        "state.struck = true VICTIM:run(action.sequence { action.remove(), action.call('check') })",
        "match:present({ enter = 'strike', keep = scene:children() }, 'later')",
    };
    for (size_t setup = 0; setup < COUNT_OF(setups); setup++) {
        for (size_t victim = 0; victim < COUNT_OF(victims); victim++) {
            char rules[4096];
            snprintf(rules, sizeof rules, "%s", STAGE);
            replace_all(rules, sizeof rules, "SETUP", setups[setup]);
            replace_all(rules, sizeof rules, "VICTIM", victims[victim]);
            Playing *playing = checking_start(rules);
            const uint32_t bot = playing_join(playing, "Bot", true);
            playing_advance(playing, 20);
            match_leave(playing->match, bot);
            playing_advance(playing, 20);
            assert_string_equal(playing->printed, "done\n");
            playing_hash(playing);
            playing_end(playing);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(nan_and_infinity_are_refused_everywhere),
        cmocka_unit_test(sizes_and_times_of_zero_or_less),
        cmocka_unit_test(a_node_cannot_be_its_own_ancestor),
        cmocka_unit_test(a_loop_of_no_duration_cannot_hang),
        cmocka_unit_test(any_handler_may_remove_any_node),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
