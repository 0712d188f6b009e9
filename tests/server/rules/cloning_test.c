#include <string.h>

#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static void a_clone_has_the_fields_and_the_children(void **state) {
    (void)state;
    checking_play(
        "function game.join(bot)\n"
        "  local fields = { x = 1.5, y = -2, z = 3, rotation = 0.25, scale_x = 2, alpha = 0.5,\n"
        "    color = '#12abef', blend = 'add', hidden = true, text = 'é', bold = true,\n"
        "    texture = 'ship', name = 'n', time_scale = 2, paused = true, parent = bot.hud:add() "
        "}\n"
        "  local a = scene:add(fields)\n"
        "  a:add { name = 'first', parallax = { 'sky' }, scroll = { 3, 0 } }:add { name = 'deep' "
        "}\n"
        "  a:add { name = 'second', emitter = { total = 3, target = a } }\n"
        "  local b = a:clone()\n"
        "  for key, value in pairs(fields) do is(b[key], value) end\n"
        "  is(a.parent:children()[2], b); is(b:find('deep').parent.parent, b)\n"
        "  local first, second = table.unpack(b:children())\n"
        "  is(first.parallax[1], 'sky'); is(first.scroll.x, 3); is(second.emitter.target, b.id)\n"
        "  is(a:clone { x = 9, parent = scene }.x, 9); is(a.x, 1.5)\n"
        "  a:remove(); is(b.text, 'é')\n"
        "  print('done')\n"
        "end\n");
}

static void data_is_copied_deeply_and_points_into_the_copy(void **state) {
    (void)state;
    checking_play(
        "local KIND = { speed = 3 }\n"
        "local Class = { __index = { hello = 1 } }\n"
        "function game.join(bot)\n"
        "  local a, outside = scene:add { body = { circle = 3 } }, scene:add()\n"
        "  local gun, shared, chain = a:add(), { 1, 2.0 }, {}\n"
        "  for _ = 1, 5000 do chain = { chain } end\n"
        "  a.data = { gun = gun, outside = outside, bot = bot, kind = KIND, one = shared,\n"
        "    [gun] = 'key', body = a.body, run = gun:run(action.wait(1)), state = state,\n"
        "    thing = setmetatable({}, Class) }\n"
        "  a.data.me, gun.data.two, gun.data.up = a.data, shared, a.data\n"
        "  outside.data.chain = chain\n"
        "  local b = a:clone()\n"
        "  local data, new_gun = b.data, b:children()[1]\n"
        "  is(data.gun, new_gun); is(data[new_gun], 'key'); is(data[gun], nil); is(data.body, "
        "b.body)\n"
        "  is(data.outside, outside); is(data.bot, bot); is(data.kind, KIND); is(data.state, "
        "state)\n"
        "  is(data.me, data); is(new_gun.data.up, data); is(data.one, new_gun.data.two)\n"
        "  is(data.one == shared, false); is(math.type(data.one[2]), 'float'); "
        "is(data.thing.hello, 1)\n"
        "  data.run:cancel(); is(data.run.running, false); is(a.data.run.running, true)\n"
        "  local depth, link = 0, outside:clone().data.chain\n"
        "  while link[1] do depth, link = depth + 1, link[1] end\n"
        "  is(depth, 5000)\n"
        "  print('done')\n"
        "end\n");
}

static void actions_and_bodies_go_on_in_step(void **state) {
    (void)state;
    checking_play(
        "function game.join()\n"
        "  scene.gravity, state.hits = { 0, -100 }, 0\n"
        "  scene:add { y = -40, body = { edge = { -900, 0, 900, 0 }, category = 'coin' } }\n"
        "  state.a = scene:add()\n"
        "  state.a:run(action.move_to(100, 0, 2, { ease = 'out' }), { key = 'go' })\n"
        "  state.a:run(action.forever(action.rotate_by(1, 0.3)), { juggler = 'j' })\n"
        "  state.rock = scene:add { body = { vx = 5, spin = 1, density = 2, collides = {},\n"
        "    shapes = { { circle = 2 }, { polygon = { 0, 0, 9, 0, 0, 9 } } },\n"
        "    contacts = { coin = 'land' } } }\n"
        "end\n"
        "function game.land() state.hits = state.hits + 1 end\n"
        "function game.update()\n"
        "  local a, b, rock, twin = state.a, state.b, state.rock, state.twin\n"
        "  if match.tick == 20 then state.b, state.twin = a:clone(), rock:clone() end\n"
        "  if match.tick == 40 then match:juggler('j').speed = 2 end\n"
        "  if match.tick == 90 then\n"
        "    is(b.x, a.x); is(b.rotation, a.rotation); is(state.hits, 2)\n"
        "    is(twin.y, rock.y); is(twin.rotation, rock.rotation); is(twin.body.mass, "
        "rock.body.mass)\n"
        "    b:cancel('go'); state.x = b.x\n"
        "  end\n"
        "  if match.tick == 130 then is(a.x, 100); is(b.x, state.x); print('done') end\n"
        "end\n");
}

static void a_machine_is_cloned_with_its_joints_and_moves_as_one(void **state) {
    (void)state;
    checking_play(
        "function game.join()\n"
        "  local car = scene:add { body = { rect = { 100, 20 } } }\n"
        "  local wheel = car:add { x = 40, y = -30, body = { circle = 16 } }\n"
        "  local post = scene:add { y = 900, body = { circle = 1, dynamic = false } }\n"
        "  car.data.axle = scene:joint { kind = 'pin', a = wheel, b = car, motor_speed = 2 }\n"
        "  car.data.rope = scene:joint { kind = 'limit', a = car, b = post, max = 5000 }\n"
        "  state.car, state.copy = car, car:clone { x = 500 }\n"
        "  local data, new_wheel = state.copy.data, state.copy:children()[1]\n"
        "  is(data.axle.a, new_wheel); is(data.axle.b, state.copy); is(data.rope, car.data.rope)\n"
        "  is(new_wheel.x, 40); is(data.axle.anchor.x, 540)\n"
        "  match:after(1, 'check')\n"
        "end\n"
        "function game.check()\n"
        "  near(state.copy.data.axle.position, 2, 0.1); near(state.copy.x - 500, state.car.x, "
        "0.05)\n"
        "  print('done')\n"
        "end\n");
}

static void a_clone_steers_for_its_own_target(void **state) {
    (void)state;
    checking_play(
        "function game.join()\n"
        "  local pair = scene:add()\n"
        "  pair:add { name = 'dog' }:steer { speed = 300, arrive = pair:add { x = 100 } }\n"
        "  state.copy = pair:clone { y = 500 }\n"
        "  match:after(5, 'check')\n"
        "end\n"
        "function game.check()\n"
        "  local dog = state.copy:find('dog')\n"
        "  near(dog.x, 100, 2); near(dog.y, 0, 2); print('done')\n"
        "end\n");
}

static void an_action_that_clones_its_node_is_not_cloned(void **state) {
    (void)state;
    checking_play("function game.join()\n"
                  "  local shed = action.sequence { action.wait(0.1), action.call('shed') }\n"
                  "  is(shed:clone().seconds, 0.1)\n"
                  "  scene:add():run(action.times(5, shed:clone()))\n"
                  "  match:after(2, 'check')\n"
                  "end\n"
                  "function game.shed(node) node:clone() end\n"
                  "function game.check() is(#scene:children(), 6); print('done') end\n");
}

static void a_refused_clone_leaves_nothing(void **state) {
    (void)state;
    checking_play("function game.join()\n"
                  "  local a = scene:add { body = { circle = 1 } }\n"
                  "  fails('cannot be cloned', scene.clone, scene)\n"
                  "  fails(\"did you mean 'texture'?\", a.clone, a, { textrue = 'ship' })\n"
                  "  is(#scene:children(), 1)\n"
                  "  a:remove()\n"
                  "  fails('has been removed', a.clone, a)\n"
                  "  state.big = scene:add()\n"
                  "  for _ = 1, 22000 do state.big:add() end\n"
                  "end\n"
                  "function game.update()\n"
                  "  if match.tick == 2 then state.big:clone() end\n"
                  "  if match.tick == 3 then\n"
                  "    fails('limit of 65536 nodes', state.big.clone, state.big)\n"
                  "    is(#scene:children(), 2); print('done')\n"
                  "  end\n"
                  "end\n");
}

static void cloning_spends_the_budget(void **state) {
    (void)state;
    const Error error = playing_failure("function game.update()\n"
                                        "  local points = {}\n"
                                        "  for i = 1, 20000 do points[i] = i end\n"
                                        "  local a = scene:add { body = { chain = points } }\n"
                                        "  for _ = 1, 1000 do a:clone():remove() end\n"
                                        "end\n",
                                        1);
    assert_non_null(strstr(error.message, "game.lua:5:"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_clone_has_the_fields_and_the_children),
        cmocka_unit_test(data_is_copied_deeply_and_points_into_the_copy),
        cmocka_unit_test(actions_and_bodies_go_on_in_step),
        cmocka_unit_test(a_machine_is_cloned_with_its_joints_and_moves_as_one),
        cmocka_unit_test(a_clone_steers_for_its_own_target),
        cmocka_unit_test(an_action_that_clones_its_node_is_not_cloned),
        cmocka_unit_test(a_refused_clone_leaves_nothing),
        cmocka_unit_test(cloning_spends_the_budget),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
