// Bodies, as rules see them. Each case is Lua that checks itself: `at[n]` runs at the end of tick
// n, and `at[0]` at the start.
#include <stdio.h>
#include <string.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static const char PRELUDE[] =
    "game.categories = {} for i = 1, 32 do game.categories[i] = 'c' .. i end "
    "local function is(a, b) "
    "  if a ~= b then error(tostring(a) .. ' is not ' .. tostring(b), 2) end end "
    "local function near(a, b, by) "
    "  if math.abs(a - b) > (by or 0.01) then error(a .. ' for ' .. b, 2) end end "
    "local function add(x, y, body) return scene:add { x = x, y = y, body = body } end "
    "local function floor() scene.gravity = { 0, -600 } "
    "  return add(0, 0, { edge = { -9000, 0, 9000, 0 }, category = 'c1' }) end "
    "function game.note(node, other, hit) state.notes[#state.notes + 1] = { node = node, "
    "  other = other, x = hit.x, y = hit.y, nx = hit.normal_x, impulse = hit.impulse } end "
    "local at = {} function game.start() state.notes = {} at[0]() end "
    "function game.after_physics() if at[match.tick] then at[match.tick]() end "
    "  if match.tick == 180 then print('checked') end end ";

static void check(const char *script) {
    char rules[8192];
    snprintf(rules, sizeof rules, "%s%s", PRELUDE, script);
    Playing *playing = playing_start(rules);
    playing_advance(playing, 180);
    assert_string_equal(playing->printed, "checked\n");
    playing_hash(playing);
    playing_end(playing);
}

static void every_solid_shape_rests_on_every_shape(void **state) {
    (void)state;
    check("local SOLID = { { circle = 10 }, { rect = { 20, 20 } },\n"
          "  { polygon = { -10, -10, 10, -10, 0, 10 } },\n"
          "  { polygon = { -10, -10, -10, 5, 10, 5, 10, -10, 5, -10, 0, 0, -5, -10 } },\n"
          "  { shapes = { { circle = 4, center = { -9, -6 } }, { rect = { 4, 20 } } ,\n"
          "    { polygon = { 5, -10, 13, -10, 9, 0 } } } } }\n"
          "local GROUND = { { rect = { 90, 8 }, center = { 0, -4 }, dynamic = false },\n"
          "  { polygon = { -50, 9, -40, 0, 40, 0, 50, 9, 50, -9, -50, -9 }, dynamic = false },\n"
          "  { edge = { -50, 0, 50, 0 } }, { chain = { -50, 9, -40, 0, 0, 0, 40, 0, 50, 9 } },\n"
          "  { loop = { -50, 0, 50, 0, 50, 90, -50, 90 } },\n"
          "  { shapes = { { edge = { -50, 0, 0, 0 } }, { edge = { 0, 0, 50, 0 } } } } }\n"
          "at[0] = function() scene.gravity = { 0, -600 }\n"
          "  for i, solid in ipairs(SOLID) do for j, ground in ipairs(GROUND) do\n"
          "    is(add(200 * (6 * i + j), 0, ground).body.dynamic, false)\n"
          "    state[#state + 1] = add(200 * (6 * i + j), 30, solid) end end end\n"
          "at[170] = function() is(#state, 30)\n"
          "  for _, node in ipairs(state) do near(node.y, 10, 0.3) end end");
}

static void shapes_change_while_all_else_stays(void **state) {
    (void)state;
    check("at[0] = function() floor()\n"
          "  state.a = add(0, 10, { circle = 10, density = 2, allows_rotation = false,\n"
          "    contacts = { c1 = 'note' }, separations = { c1 = 'note' } }) end\n"
          "at[60] = function() local body = state.a.body\n"
          "  is(body.circle, 10); is(body.rect, nil); body.circle = body.circle + 5\n"
          "  near(body.mass, 450 * math.pi); is(body.density, 2) end\n"
          "at[100] = function() local body = state.a.body\n"
          "  near(state.a.y, 15, 0.3); is(#state.notes, 1)\n"
          "  body.vx = 7; body.rect = { 4, 30 }; is(body.vx, 7); is(body.rect[2], 30)\n"
          "  body.center = { 1, 0 }; body.rect = { 6, 30 }; is(body.center.x, 1)\n"
          "  is(body.area, 180); is(body.circle, nil)\n"
          "  body.polygon = { 0, 0, 4, 0, 4, 2, 2, 2, 2, 4, 0, 4 }; is(body.area, 12)\n"
          "  is(body.center, nil); is(pcall(function() body.circle = -1 end), false)\n"
          "  is(body.area, 12)\n"
          "  body.shapes = { { rect = { 8, 8 } }, { rect = { 2, 2 }, center = { 0, 5 } } }\n"
          "  is(body.area, 68) end\n"
          "at[170] = function() local body = state.a.body\n"
          "  near(state.a.y, 4, 0.3); is(#state.notes, 3)\n"
          "  body.chain = { 0, 0, 1, 1, 2, 0 }; is(body.dynamic, false); is(body.mass, 0)\n"
          "  body.circle = 1; body.dynamic = true; is(body.dynamic, true) end");
}

static void fields_take_effect_on_a_body_that_has_been_at_rest(void **state) {
    (void)state;
    check("at[0] = function() floor().body.friction = 1\n"
          "  for i = 1, 9 do state[i] = add(900 * i, 5, { rect = { 10, 10 } }) end\n"
          "  state[1].y, state[1].body.dynamic = 999, false\n"
          "  state[2].y, state[2].body.affected_by_gravity = 999, false end\n"
          "at[110] = function() is(state[1].y, 999); is(state[2].y, 999)\n"
          "  local b = {} for i = 1, 9 do b[i] = state[i].body end\n"
          "  b[1].dynamic = true; b[2].affected_by_gravity = true; b[3].collides = {}\n"
          "  b[4].friction, b[4].vx = 0, 50\n"
          "  b[5].friction, b[5].vx, b[5].linear_damping = 0, 50, 1\n"
          "  b[6].collides, b[6].spin, b[6].angular_damping = {}, 5, 1\n"
          "  b[7].collides, b[7].max_speed = {}, 20\n"
          "  b[8].restitution, b[8].vy = 1, 200\n"
          "  b[9].collides, b[9].allows_rotation = {}, false; b[9]:angular_impulse(1e4) end\n"
          "at[170] = function() for i = 1, 3 do near(state[i].body.vy, -600, 0.1) end\n"
          "  near(state[4].body.vx, 50); near(state[5].body.vx, 50 / math.exp(1), 0.1)\n"
          "  near(state[6].body.spin, 5 / math.exp(1), 0.02); near(state[7].body.vy, -20)\n"
          "  near(state[8].y, 38, 3); near(state[9].rotation, 0) end");
}

static void pushes_act_at_a_point_in_scene_space(void **state) {
    (void)state;
    check("at[0] = function() for i = 1, 4 do\n"
          "    state[i] = add(99 * i, 7, { rect = { 1, 1 }, collides = {} }) end\n"
          "  state[1].body:impulse(2, 0, 99, 7.5)\n"
          "  near(state[1].body.vx, 2); near(state[1].body.spin, -6)\n"
          "  state[2].body:force(120, 0, 198, 7.5); state[3].body:torque(10)\n"
          "  state[4].body:angular_impulse(1) end\n"
          "at[60] = function() near(state[2].body.vx, 2); near(state[2].body.spin, -6)\n"
          "  near(state[3].body.spin, 1); near(state[4].rotation, 6) end");
}

static void physics_speed_scales_time_for_bodies(void **state) {
    (void)state;
    check("at[0] = function() is(scene.physics_speed, 1); is(scene.gravity.y, 0)\n"
          "  scene.gravity, scene.physics_speed = { 10, 0 }, 0.5\n"
          "  state.a = add(0, 0, { circle = 1, vy = 10 }) end\n"
          "at[60] = function() near(state.a.body.vx, 5); near(state.a.y, 5)\n"
          "  scene.physics_speed = 0 end\n"
          "at[90] = function() near(state.a.y, 5); scene.physics_speed = 4 end\n"
          "at[120] = function() near(state.a.body.vx, 25); near(state.a.y, 25) end");
}

static void bodies_on_nested_turned_and_scaled_nodes_move_in_scene_space(void **state) {
    (void)state;
    check("at[0] = function()\n"
          "  state.top = scene:add { x = 100, rotation = math.pi / 2, scale = 2 }\n"
          "  local middle = state.top:add { x = 10, rotation = math.pi / 2 }\n"
          "  state.free = middle:add { y = 250, body = { circle = 3, vx = 60 } }\n"
          "  middle:add { body = { rect = { 10, 90 }, center = { 20, 0 }, dynamic = false } }\n"
          "  state.ball = add(0, 20, { circle = 5, vx = 100 }) end\n"
          "at[60] = function() near(state.ball.x, 70, 0.3); near(state.free.x, -30)\n"
          "  state.top:run(action.move_by(-60, 0, 1)) end\n"
          "at[120] = function() near(state.ball.x, 10, 1); near(state.ball.body.vx, -60, 1)\n"
          "  local x, y = state.free:convert(0, 0, scene); near(x, 220); near(y, -480)\n"
          "  state.free.parent = scene; near(state.free.y, 250); near(state.free.body.vx, 60) end\n"
          "at[150] = function() near(state.free.y, 250); near(state.free.x, -60) end");
}

static void each_of_32_categories_collides_and_reports_on_its_own(void **state) {
    (void)state;
    check("at[0] = function() for i, name in ipairs(game.categories) do\n"
          "  local next_name, y = game.categories[i % 32 + 1], 50 * i\n"
          "  add(30, y, { circle = 5, dynamic = false, category = next_name })\n"
          "  is(add(60, y, { circle = 5, dynamic = false, category = name }).body.category, name)\n"
          "  state[i] = add(0, y, { circle = 5, vx = 60, collides = { name },\n"
          "    contacts = { [name] = 'note' } }) end end\n"
          "at[120] = function() is(#state.notes, 32)\n"
          "  for i, note in ipairs(state.notes) do near(state[i].x, 50, 0.3)\n"
          "    is(note.node, state[i]); is(note.other.x, 60) end\n"
          "  state[1].body.category = game.categories; is(#state[1].body.category, 32) end");
}

static void a_one_way_push_leaves_the_pusher_alone(void **state) {
    (void)state;
    check("at[0] = function()\n"
          "  state.a = add(0, 0, { circle = 5, vx = 60, category = 'c1', collides = {},\n"
          "    contacts = { c2 = 'note' } })\n"
          "  state.b = add(40, 0, { circle = 5, mass = 9e3, category = 'c2', collides = 'c1',\n"
          "    contacts = { c1 = 'note' } }) end\n"
          "at[60] = function() is(state.a.body.vx, 60); near(state.b.body.vx, 60, 1)\n"
          "  local first, second = table.unpack(state.notes); is(#state.notes, 2)\n"
          "  is(first.node, state.a); near(first.nx, -1); near(second.nx, 1)\n"
          "  near(first.x, 35, 1.1); near(first.y, 0); near(first.impulse / 9e3, 60, 1) end");
}

static void compound_bodies_touch_and_part_once_and_removal_is_silent(void **state) {
    (void)state;
    check("at[0] = function() for i = 1, 2 do\n"
          "  add(50, 99 * i, { polygon = { 0, -9, 20, -9, 9, 0, 20, 9, 0, 9 },\n"
          "    dynamic = false, category = { 'c1', 'c32' } })\n"
          "  state[i] = add(0, 99 * i, { dynamic = false,\n"
          "    shapes = { { circle = 4 }, { circle = 4, center = { 6, 0 } } },\n"
          "    contacts = { c1 = 'note', c32 = 'note' }, separations = { c32 = 'note' } })\n"
          "  state[i]:run(action.move_by(120, 0, 2)) end end\n"
          "at[55] = function() is(#state.notes, 2); state[2]:remove() end\n"
          "at[170] = function() is(#state.notes, 3); is(state.notes[3].node, state[1])\n"
          "  is(state.notes[1].impulse, 0); near(state.notes[1].x, 50, 1) end");
}

static void mistakes_are_explained(void **state) {
    (void)state;
    const char *cases[][2] = {
        {"body.polygon = { 0, 0, 9, 9, 9, 0, 0, 9 }", "crosses itself"},
        {"body.circle = nil", "assign another"},
        {"body.rect = { 0 / 0, 1 }", "rect"},
        {"body.shapes = {}", "0 shapes"},
        {"body.edge = { 0, 0, 1, 1 } body.center = { 1, 1 }", "one circle or rect"},
        {"print(body.polygon)", "assigned, but not read"},
        {"body.center.x = 1", "only a copy"},
        {"scene.body = { circle = 5, dynamic = true }", "the scene cannot move"},
        {"scene.body = { circle = 5 } scene.body.vx = 1", "the scene cannot move"},
        {"scene.body = { circle = 5, spin = 1 }", "the scene cannot move"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        char rules[256];
        snprintf(rules, sizeof rules,
                 "function game.start() local body = scene:add { body = { circle = 5 } }.body\n"
                 "%s end",
                 cases[i][0]);
        const Error error = playing_failure(rules, 1);
        if (!strstr(error.message, cases[i][1]) || !strstr(error.message, "game.lua:2")) {
            fail_msg("%s: %s", cases[i][0], error.message);
        }
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_solid_shape_rests_on_every_shape),
        cmocka_unit_test(shapes_change_while_all_else_stays),
        cmocka_unit_test(fields_take_effect_on_a_body_that_has_been_at_rest),
        cmocka_unit_test(pushes_act_at_a_point_in_scene_space),
        cmocka_unit_test(physics_speed_scales_time_for_bodies),
        cmocka_unit_test(bodies_on_nested_turned_and_scaled_nodes_move_in_scene_space),
        cmocka_unit_test(each_of_32_categories_collides_and_reports_on_its_own),
        cmocka_unit_test(a_one_way_push_leaves_the_pusher_alone),
        cmocka_unit_test(compound_bodies_touch_and_part_once_and_removal_is_silent),
        cmocka_unit_test(mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
