// Each case is Lua that checks itself. It runs when a bot joins, as `bot`, and may leave a check in
// the handler `game.later`, which runs at the end of tick 60, when one second has passed.
#include <stdio.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static const char PRELUDE[] =
    "game.categories = { 'ship', 'coin' } "
    "game.inputs = { move = { stick = 'left' }, fire = { button = 'space' } } "
    "local function is(a, b) "
    "  if a ~= b then error(tostring(a) .. ' is not ' .. tostring(b), 2) end end "
    "local function near(a, b) if math.abs(a - b) > 0.01 then error(a .. ' for ' .. b, 2) end end "
    "function game.note(...) state[#state + 1] = table.pack(...) end "
    "function game.bot() end "
    "function game.after_physics() if match.tick == 60 then game.later() print('checked') end end";

static void check(const char *now, const char *later) {
    char rules[8192];
    snprintf(rules, sizeof rules,
             "%s function game.join(bot) %s end\nfunction game.later() %s end\n", PRELUDE, now,
             later);
    Playing *playing = playing_start(rules);
    playing_join(playing, "Bot", true);
    playing_advance(playing, 60);
    assert_string_equal(playing->printed, "checked\n");
    playing_hash(playing);
    playing_end(playing);
}

static void fields_read_back_what_was_assigned(void **state) {
    (void)state;
    check("local fields = { x = 1.5, y = -2, z = 3, rotation = 0.25, scale_x = 2, scale_y = 4,\n"
          "  width = 10, height = 20, alpha = 0.5, color = '#12abef', color_blend = 0.75,\n"
          "  blend = 'add', hidden = true, text = 'é', font_size = 30, align = 'left',\n"
          "  bold = true, texture = 'ship', name = 'n', time_scale = 2, paused = true,\n"
          "  data = {}, parent = scene:add {} }\n"
          "local a, b = scene:add(fields), scene:add()\n"
          "for key, value in pairs(fields) do b[key] = value; is(a[key], value) end\n"
          "for key, value in pairs(fields) do is(b[key], value) end\n"
          "for _, size in ipairs { 0, 31, 32, 255, 256, 1021 } do\n"
          "  a.text = ('x'):rep(size); is(#a.text, size) end\n"
          "a.text = 42; is(a.text, '42')\n"
          "a.text, a.texture, a.name = nil; is(a.text or a.texture or a.name, nil)\n"
          "a.x = 0.1; is(a.x, string.unpack('f', string.pack('f', 0.1)))\n"
          "local c = scene:add { texture = 'ship', height = 8, scale = 3, scale_y = 5 }\n"
          "is(c.width, 64); is(c.height, 8); is(c.scale_x, 3); is(c.scale_y, 5)\n"
          "c.texture = 'coin1'; is(c.width, 64)",
          "");
}

static void copies_can_be_read_walked_and_assigned(void **state) {
    (void)state;
    check("scene.gravity = { x = 1, y = -9 }\n"
          "local x, y = table.unpack(scene.gravity); is(x, 1); is(y, -9); is(scene.gravity.y, -9)\n"
          "local a = scene:add { anchor = scene.gravity, parallax = { 'sky', '' },\n"
          "  scroll = { -20, 0 }, emitter = { total = 3, scale_sequence = { { 0, 0.5 } } } }\n"
          "is(a.anchor[2], -9); is(#a.parallax, 2); is(a.parallax[1], 'sky'); is(a.scroll.x, -20)\n"
          "local b = scene:add { emitter = a.emitter }\n"
          "is(b.emitter.scale_sequence[1][2], 0.5)\n"
          "local keys = '' for key in pairs(b.emitter) do keys = keys .. key .. ' ' end\n"
          "is(keys, 'scale_sequence total ')\n"
          "state.kept = a.emitter; a.emitter = nil; is(a.emitter, nil)",
          "is(state.kept.total, 3)");
}

static void nodes_keep_their_identity_and_outlive_removal(void **state) {
    (void)state;
    check("state.order = {}\n"
          "for i = 1, 20 do state.order[scene:add { name = 'n' }] = i end\n"
          "scene:add { name = 'parent' }:add { name = 'child', data = { gold = 3 } }\n"
          "for _ = 1, 20000 do local _ = {} end",
          "local count = 0\n"
          "for _, i in pairs(state.order) do count = count + 1; is(i, count) end\n"
          "for i, node in ipairs(scene:find_all('n')) do is(state.order[node], i) end\n"
          "local child = scene:find('child'); local id = child.id\n"
          "is(child.parent:children()[1], child)\n"
          "child.parent:remove(); child:remove()\n"
          "is(child.alive, false); is(child.id, id); is(child.name, 'child')\n"
          "is(child.data.gold, 3); is(scene:find('child'), nil); is(scene:add {}.id > id, true)");
}

static void a_refused_node_is_not_left_in_the_scene(void **state) {
    (void)state;
    check("is(pcall(scene.add, scene, { x = 1, color = 'red' }), false)\n"
          "is(#scene:children(), 0)",
          "");
}

static void geometry_follows_the_tree(void **state) {
    (void)state;
    check("local a = scene:add { x = 100, y = 50, scale = 2 }\n"
          "local b = a:add { x = 10, width = 4, height = 6 }\n"
          "is(table.concat({ b:frame() }, ' '), '8.0 -3.0 4.0 6.0')\n"
          "is(table.concat({ b:bounds_in(scene) }, ' '), '116.0 44.0 8.0 12.0')\n"
          "is(table.concat({ b:convert(1, 1, scene) }, ' '), '122.0 52.0')\n"
          "is(select(4, a:accumulated_frame()), 12)\n"
          "is(b:contains(11, 0), true); is(b:contains(13, 0), false)\n"
          "b:teleport(7, 8); b.parent = scene; is(b.x, 7); is(b.y, 8)",
          "");
}

static void every_constructor_makes_its_change(void **state) {
    (void)state;
    check(
        "for name, made in pairs {\n"
        "  tween = action.tween({ z = 8, scale = 3, color = '#000000' }, 2),\n"
        "  door = action.move_to(10, 20, 1, { delay = 0.5, ease = 'in' }),\n"
        "  by = action.times(2, action.group { action.move_by(1, 2, 0.25),\n"
        "    action.reversed(action.rotate_by(1, 0.25)) }),\n"
        "  to = action.sequence { action.rotate_to(2, 0), action.scale_to(4, 0),\n"
        "    action.fade_to(0.25, 0), action.colorize('#ff0000', 1, 0), action.resize(5, 6, 0) },\n"
        "  fade = action.sequence { action.fade_out(0.5), action.fade_in(1) },\n"
        "  follow = action.follow({ 10, 0, 10, 30 }, 2),\n"
        "  spin = action.forever(action.animate({ 'coin1', 'coin2', 'coin3' }, 0.22)),\n"
        "  gone = action.sequence { action.wait(0.5), action.remove() },\n"
        "} do state[name] = scene:add {}; state[name]:run(made) end\n"
        "is(action.wait(2).seconds, 2)",
        "local s = state\n"
        "is(s.tween.z, 4); is(s.tween.scale_y, 2); is(s.tween.color, '#808080')\n"
        "is(s.door.x, 1.25); is(s.door.y, 2.5); near(s.by.y, 4); near(s.by.rotation, -2)\n"
        "is(s.to.rotation, 2); is(s.to.scale, 4); is(s.to.alpha, 0.25); is(s.to.height, 6)\n"
        "is(s.to.color, '#ff0000'); is(s.to.color_blend, 1); is(s.fade.alpha, 0.5)\n"
        "near(s.follow.y, 10); is(s.spin.texture, 'coin2'); is(s.gone.alive, false)");
}

static void handlers_get_their_arguments(void **state) {
    (void)state;
    check("state.shared = {}\n"
          "scene:run(action.call('note', nil, state.shared, nil))\n"
          "match:after(0.1, 'note', bot)\n"
          "match:every(0.4, 'note')\n"
          "scene:run(action.sequence { action.wait(0.9), action.custom('note', 0.05) })",
          "is(state[1].n, 4); is(state[1][1], scene); is(state[1][3], state.shared)\n"
          "is(state[2].n, 1); is(state[2][1].name, 'Bot'); is(state[3].n, 0); is(state[4].n, 0)\n"
          "is(state[#state][1], scene); is(state[#state][2], 0.05); is(match.time, 1)");
}

static void runs_can_be_cancelled_slowed_and_paused(void **state) {
    (void)state;
    check("local move = action.move_by(60, 0, 1)\n"
          "for i = 1, 6 do state[i] = scene:add {} end\n"
          "local handle = state[1]:run(move); is(handle.running, true)\n"
          "handle:cancel(); is(handle.running, false)\n"
          "state[2]:run(move, { key = 'a' }); state[2]:run(move); state[2]:cancel('a')\n"
          "state[3]:run(move); state[3]:cancel()\n"
          "state[4]:run(move, { juggler = 'ui' }); match:juggler('ui'):clear()\n"
          "state[5]:run(move, { juggler = match:juggler('slow') })\n"
          "match:juggler('slow').speed = 0.5\n"
          "state[6]:run(move, { juggler = 'still' }); match:juggler('still').paused = true\n"
          "is(match:juggler('ui'), match:juggler('ui')); state.handle = handle",
          "for i, x in ipairs { 0, 60, 0, 0, 30, 0 } do near(state[i].x, x) end");
}

static void bodies_have_their_fields_and_take_pushes(void **state) {
    (void)state;
    check(
        "local fields = { dynamic = true, density = 2, friction = 0.5, restitution = 0.25,\n"
        "  linear_damping = 1, angular_damping = 2, affected_by_gravity = false, vx = 1, vy = 2,\n"
        "  spin = 3, max_speed = 50, precise = true, category = 'ship' }\n"
        "local node = scene:add { x = 900, body = { rect = { 2, 5 } } }\n"
        "local body = node.body; is(node.body, body); is(scene.body, nil)\n"
        "is(body.max_speed or body.category or body.collides, nil); is(body.area, 10)\n"
        "for key, value in pairs(fields) do body[key] = value; is(body[key], value) end\n"
        "is(body.mass, 20); body.mass = 5; is(body.density, 0.5)\n"
        "body.collides = { 'coin' }; is(body.collides[1], 'coin')\n"
        "body.contacts = { coin = 'note' }; is(body.contacts.coin, 'note')\n"
        "body.contacts = nil; is(body.contacts.coin, nil)\n"
        "body:impulse(10, 0); near(body.vx, 3)\n"
        "body:angular_impulse(100); is(body.spin > 3, true)\n"
        "state.pushed = scene:add { body = { mass = 2, shapes = {\n"
        "  { circle = 1, center = { 5, 0 } }, { polygon = { 0, 0, 2, 0, 0, 2 } } } } }\n"
        "near(state.pushed.body.area, math.pi + 2)\n"
        "state.pushed.body:force(120, 0); state.pushed.body:torque(100)\n"
        "scene.gravity = { 0, -10 }",
        "local body = state.pushed.body\n"
        "near(body.vx, 1); near(body.vy, -10); is(body.spin > 0, true)");
}

static void a_contact_tells_where_and_how_hard(void **state) {
    (void)state;
    check("state.wall = scene:add { body = { edge = { 50, -99, 50, 99 }, category = 'coin' } }\n"
          "state.ball = scene:add { body = { circle = 10, vx = 100, mass = 1, restitution = 1,\n"
          "  contacts = { coin = 'note' }, separations = { coin = 'note' } } }",
          "is(#state, 2); is(state[1][1], state.ball); is(state[1][2], state.wall)\n"
          "local hit = state[1][3]\n"
          "near(hit.normal_x, -1); near(hit.normal_y, 0); near(hit.y, 0)\n"
          "is(math.abs(hit.x - 50) < 2, true); is(math.abs(hit.impulse - 200) < 2, true)");
}

static void a_bot_drives_by_assigning_its_input(void **state) {
    (void)state;
    check("is(bot.is_bot, true); is(match:players()[1], bot); is(bot.hud, bot.hud)\n"
          "bot.input = { move = { 0, -5 }, fire = true }\n"
          "is(bot.input.move.y, -1); is(bot.input.fire, true); is(bot:pressed('fire'), true)\n"
          "state.before = bot.input.move\n"
          "bot.input.move.x, bot.input.move.y, bot.input.fire = 1, 0, false\n"
          "is(state.before.y, -1); bot.pointer = { 3, 4 }; is(bot.pointer[2], 4)\n"
          "state.ship = scene:add { body = { circle = 5 } }\n"
          "bot:drive(state.ship, { kind = 'top_down', input = 'move', speed = 300 })",
          "near(state.ship.x, 300); near(state.ship.y, 0)");
}

static void a_player_who_has_left_keeps_name_and_data(void **state) {
    (void)state;
    Playing *playing = playing_start(
        "function game.join(p) state.p, state.label = p, p.hud:add {}; p.data.n = 4 end\n"
        "function game.update()\n"
        "  local p = state.p\n"
        "  local usable = pcall(function() return p.hud end)\n"
        "  print(p.alive, p.id, p.name, p.data.n, state.label.alive, usable, #match:players())\n"
        "end\n");
    const uint32_t player = playing_join(playing, "Ann", false);
    playing_advance(playing, 1);
    assert_int_equal(match_node_count(playing->match), 1);
    match_leave(playing->match, player);
    playing_advance(playing, 1);
    assert_string_equal(playing->printed,
                        "true\t1\tAnn\t4\ttrue\ttrue\t1\nfalse\t1\tAnn\t4\tfalse\tfalse\t0\n");
    playing_hash(playing);
    playing_end(playing);
}

static void with_no_handler_bots_work_the_declared_inputs(void **state) {
    (void)state;
    Playing *playing =
        playing_start("game.inputs = { move = { stick = 'left' }, fire = { button = 'space' } }\n"
                      "local SPIN = action.call('spun', 7)\n"
                      "function game.spun(_, number) state.spun = number end\n"
                      "function game.update()\n"
                      "  local bot = match:players()[1]\n"
                      "  state.moved = state.moved or bot.input.move.x ~= 0\n"
                      "  if bot:pressed('fire') then scene:run(SPIN) end\n"
                      "  if match.tick == 1200 then print(state.moved, state.spun) end\n"
                      "end\n");
    playing_join(playing, "Bot", true);
    playing_advance(playing, 1200);
    assert_string_equal(playing->printed, "true\t7\n");
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(fields_read_back_what_was_assigned),
        cmocka_unit_test(copies_can_be_read_walked_and_assigned),
        cmocka_unit_test(nodes_keep_their_identity_and_outlive_removal),
        cmocka_unit_test(a_refused_node_is_not_left_in_the_scene),
        cmocka_unit_test(geometry_follows_the_tree),
        cmocka_unit_test(every_constructor_makes_its_change),
        cmocka_unit_test(handlers_get_their_arguments),
        cmocka_unit_test(runs_can_be_cancelled_slowed_and_paused),
        cmocka_unit_test(bodies_have_their_fields_and_take_pushes),
        cmocka_unit_test(a_contact_tells_where_and_how_hard),
        cmocka_unit_test(a_bot_drives_by_assigning_its_input),
        cmocka_unit_test(a_player_who_has_left_keeps_name_and_data),
        cmocka_unit_test(with_no_handler_bots_work_the_declared_inputs),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
