#include <string.h>

#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static void a_players_settings_lie_over_the_scenes(void **state) {
    (void)state;
    checking_play(
        "function game.join(bot)\n"
        "  local camera = bot.camera\n"
        "  is(camera.x, 480); is(camera.y, 270); is(camera.zoom, 1); is(camera.bounds, nil)\n"
        "  scene.camera = { x = 5, zoom = 2, bounds = { 0, 0, 4000, 2000 } }\n"
        "  is(camera.x, 240); is(camera.y, 270); is(camera.bounds[3], 4000)\n"
        "  camera.zoom, camera.bounds = 4, false\n"
        "  is(camera.x, 5); is(camera.zoom, 4); is(scene.camera.zoom, 2)\n"
        "  camera.zoom = nil; is(camera.zoom, 2)\n"
        "  bot.camera = nil; is(camera.x, 240)\n"
        "  is(camera, bot.camera); is(camera == scene.camera, false)\n"
        "  camera.bounds = scene.camera.bounds; is(camera.bounds[4], 2000)\n"
        "  print('done')\n"
        "end\n");
}

static void it_follows_and_stays_where_a_removed_target_was(void **state) {
    (void)state;
    checking_play("function game.join(bot)\n"
                  "  local raft = scene:add { x = 1000 }\n"
                  "  local ship = raft:add { y = 500 }\n"
                  "  bot:follow(ship, { offset = { 0, 60 }, zoom = 2 })\n"
                  "  ship.x = 40\n"
                  "  is(bot.camera.target, ship); is(scene.camera.target, nil)\n"
                  "  is(table.concat({ bot.camera:view() }, ' '), '800.0 425.0 480.0 270.0')\n"
                  "  bot:follow(); ship.x = 50; is(bot.camera.x, 1040)\n"
                  "  bot:follow(ship); ship.x = 70; raft:remove()\n"
                  "  is(bot.camera.target, nil); is(bot.camera.x, 1070); is(bot.camera.y, 560)\n"
                  "  print('done')\n"
                  "end\n");
}

static void a_glide_goes_on_from_where_the_last_had_got(void **state) {
    (void)state;
    checking_play(
        "function game.start()\n"
        "  scene.camera:zoom_to(4, 1); scene.camera:move_to(680, 270, 1)\n"
        "end\n"
        "function game.update()\n"
        "  local camera = scene.camera\n"
        "  if match.tick == 30 then\n"
        "    camera:zoom_to(8, 1); camera:move_to(0, 0, 1)\n"
        "    near(camera.zoom, 2, 1e-5); is(camera.x, 580)\n"
        "  elseif match.tick == 60 then near(camera.zoom, 4, 1e-5); is(camera.x, 290)\n"
        "  elseif match.tick == 90 then is(camera.zoom, 8); is(camera.x, 0); print('done') end\n"
        "end\n");
}

static void a_new_scene_clears_all_but_the_following_of_what_is_kept(void **state) {
    (void)state;
    checking_play("function game.join(bot)\n"
                  "  state.hero = scene:add { x = 900 }\n"
                  "  scene.camera = { target = scene:add { x = 7 }, zoom = 3 }\n"
                  "  bot:follow(state.hero, { smoothing = 1, bounds = { 0, 0, 9, 9 } })\n"
                  "  match:present({ keep = { state.hero, scene.hud } }, 'second', bot)\n"
                  "end\n"
                  "function game.second(bot)\n"
                  "  is(scene.camera.x, 480); is(bot.camera.zoom, 1); is(bot.camera.bounds, nil)\n"
                  "  is(bot.camera.x, 900); is(bot.camera.smoothing, 1)\n"
                  "  match:present('third', bot)\n"
                  "end\n"
                  "function game.third(bot)\n"
                  "  is(bot.camera.x, 480); is(bot.camera.smoothing, 0); print('done')\n"
                  "end\n");
}

static void stacks_and_edges_read_back_and_are_cloned(void **state) {
    (void)state;
    checking_play(
        "function game.start()\n"
        "  local a, b = scene:add(), scene:add()\n"
        "  local tree = scene:add { stack = { offset = { 3, 4 }, fade_near = { a, b } } }\n"
        "  a:remove()\n"
        "  b.stack = tree:clone().stack\n"
        "  is(b.stack.offset.y, 4); is(b.stack.opaque_distance, 200)\n"
        "  is(#b.stack.fade_near, 1); is(b.stack.fade_near[1], b)\n"
        "  b.stack = 9; is(b.stack.offset.x, 9); b.stack = nil; is(b.stack, nil)\n"
        "  b.stack = { fade_near = tree }; is(b.stack.fade_near[1], tree)\n"
        "  scene.camera.zoom = 2; is(scene.hud.stack, nil)\n"
        "  local label = scene.hud:add { edge = 'top_right' }\n"
        "  is(label:clone().edge, 'top_right'); label.edge = nil; is(label.edge, nil)\n"
        "  print('done')\n"
        "end\n");
}

static void mistakes_say_what_is_wanted(void **state) {
    (void)state;
    checking_play("local function set(object, key, value) object[key] = value end\n"
                  "function game.join(bot)\n"
                  "  local camera, node = bot.camera, scene:add()\n"
                  "  fails('zoom cannot be 0; use 0.01 to 100', set, camera, 'zoom', 0)\n"
                  "  fails('smoothing cannot be -1', set, camera, 'smoothing', -1)\n"
                  "  fails('{ x, y, width, height }', set, camera, 'bounds', { 9, 9 })\n"
                  "  fails('above 0', set, camera, 'bounds', { 9, 9, -1, 9 })\n"
                  "  fails('smoothing', bot.follow, bot, node, { smothing = 1 })\n"
                  "  fails('node of a hud', bot.follow, bot, bot.hud:add())\n"
                  "  fails('shake cannot be -1', camera.shake, camera, -1)\n"
                  "  fails('seconds cannot be -1', camera.zoom_to, camera, 2, -1)\n"
                  "  fails('only the scene and players', set, node, 'camera', {})\n"
                  "  fails('cannot be a stack', set, scene.hud, 'stack', 1)\n"
                  "  fails('must be a node', set, node, 'stack', { fade_near = { 5 } })\n"
                  "  fails('above 0', set, node, 'stack', { opaque_distance = 0 })\n"
                  "  fails('top_left', set, node, 'edge', 'topleft')\n"
                  "  is(camera.zoom, 1); print('done')\n"
                  "end\n");
    assert_non_null(strstr(playing_failure("game.scale_mode = 'strech'", 0).message, "stretch"));
}

static void a_cloned_stack_fades_near_the_copies_of_what_was_cloned_with_it(void **state) {
    (void)state;
    checking_play("function game.start()\n"
                  "  local grove, hero = scene:add(), scene:add()\n"
                  "  local tree, owl = grove:add(), grove:add()\n"
                  "  tree.stack = { fade_near = { owl, hero } }\n"
                  "  local copies = grove:clone():children()\n"
                  "  local near = copies[1].stack.fade_near\n"
                  "  is(near[1], copies[2]); is(near[2], hero); is(tree.stack.fade_near[1], owl)\n"
                  "  print('done')\n"
                  "end\n");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_players_settings_lie_over_the_scenes),
        cmocka_unit_test(it_follows_and_stays_where_a_removed_target_was),
        cmocka_unit_test(a_glide_goes_on_from_where_the_last_had_got),
        cmocka_unit_test(a_new_scene_clears_all_but_the_following_of_what_is_kept),
        cmocka_unit_test(stacks_and_edges_read_back_and_are_cloned),
        cmocka_unit_test(mistakes_say_what_is_wanted),
        cmocka_unit_test(a_cloned_stack_fades_near_the_copies_of_what_was_cloned_with_it),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
