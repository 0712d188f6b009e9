#include <stdlib.h>
#include <string.h>

#include "server/sim/node.h"
#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static void the_next_scene_starts_clean_but_for_players_and_state(void **state) {
    (void)state;
    checking_play(
        "function game.join(bot)\n"
        "  state.score, bot.data.lives = 7, 3\n"
        "  state.old = { scene:add { name = 'a', body = { circle = 5 } }, scene.hud:add(),\n"
        "    bot.hud:add() }\n"
        "  state.runs = { match:every(1, 'never'), scene:run(action.wait(9)),\n"
        "    state.old[1]:run(action.wait(9)), bot.hud:run(action.wait(9)) }\n"
        "  bot:drive(state.old[1], { kind = 'top_down', speed = 9 })\n"
        "  scene.gravity, scene.physics_speed, scene.paused = { 0, -9 }, 0, true\n"
        "  scene.x, scene.name, scene.data.seen, scene.hud.alpha = 5, 'old', true, 0\n"
        "  scene.body, bot.hud.parallax = { loop = { 0, 0, 9, 0, 0, 9 } }, { 'sky' }\n"
        "  match:juggler('j').paused = true\n"
        "  match:present('never')\n"
        "  match:present('second', 1, nil, state)\n"
        "  is(match.scene, 'start')\n"
        "end\n"
        "function game.never() error('called') end\n"
        "function game.after_physics() is(state.old[1].alive, true) end\n"
        "function game.second(a, b, c)\n"
        "  local bot = match:players()[1]\n"
        "  is(a, 1); is(b, nil); is(c, state); is(match.scene, 'second'); is(match.tick, 1)\n"
        "  is(state.score, 7); is(bot.data.lives, 3); is(state.old[1].name, 'a')\n"
        "  for _, node in ipairs(state.old) do is(node.alive, false) end\n"
        "  for _, run in ipairs(state.runs) do is(run.running, false) end\n"
        "  is(scene.gravity.y, 0); is(scene.physics_speed, 1); is(scene.paused, false)\n"
        "  is(scene.x, 0); is(scene.name, nil); is(scene.data.seen, nil); is(scene.body, nil)\n"
        "  is(scene.hud.alpha, 1); is(bot.hud.parallax, nil); is(match:juggler('j').paused, "
        "false)\n"
        "  print('done')\n"
        "end\n");
}

static void what_is_kept_goes_on(void **state) {
    (void)state;
    checking_play("function game.bot(bot) bot.input.move = { 1, 0 } end\n"
                  "function game.join(bot)\n"
                  "  state.room = scene:add { x = 500 }\n"
                  "  state.hero = state.room:add { x = 10, body = { circle = 5 } }\n"
                  "  state.hat = state.hero:add():add()\n"
                  "  state.hat:run(action.move_by(0, 60, 1))\n"
                  "  bot:drive(state.hero, { kind = 'top_down', speed = 60 })\n"
                  "  state.label, bot.hud.data.page = bot.hud:add(), 2\n"
                  "  local gone = scene:add()\n"
                  "  gone:remove()\n"
                  "  local keep = { state.hat, state.hero, state.hero, bot.hud, gone, "
                  "match:after(1, 'check') }\n"
                  "  match:present({ keep = keep }, 'second')\n"
                  "end\n"
                  "function game.second() end\n"
                  "function game.check()\n"
                  "  is(state.room.alive, false); is(state.hero.parent, scene); near(state.hero.x, "
                  "69, 0.01)\n"
                  "  is(state.hat.parent.parent, state.hero); is(state.hat.y, 60)\n"
                  "  is(state.label.alive, true); is(match:players()[1].hud.data.page, 2)\n"
                  "  print('done')\n"
                  "end\n");
}

static void each_player_enters_each_scene_once(void **state) {
    (void)state;
    Playing *playing = checking_start(
        "function game.start() match:present({ enter = 'sit' }, 'menu') end\n"
        "function game.menu() print('menu') end\n"
        "function game.sit(player) print('sit ' .. player.name) end\n"
        "function game.join(player)\n"
        "  print('join ' .. player.name)\n"
        "  if player.name == 'B' then match:present({ enter = 'spawn' }, 'level') end\n"
        "  if player.name == 'C' then match:after(0, 'win') end\n"
        "end\n"
        "function game.level() print('level') end\n"
        "function game.spawn(player) print('spawn ' .. player.name) end\n"
        "function game.win() match:present('credits') end\n"
        "function game.credits() end\n");
    for (char name[] = "A"; name[0] <= 'D'; name[0]++) {
        playing_join(playing, name, false);
        playing_advance(playing, 1);
    }
    assert_string_equal(playing->printed, "menu\njoin A\nsit A\njoin B\nsit B\nlevel\nspawn A\n"
                                          "spawn B\njoin C\nspawn C\njoin D\n");
    const uint32_t flags =
        node_appearance(match_scene(playing->match), SCENE_ROOT)->words[WORD_FLAGS];
    assert_int_equal(flags, 3 << FLAG_SCENE_SHIFT);
    playing_end(playing);
}

static void a_restored_match_is_in_the_same_scene(void **state) {
    (void)state;
    Playing *playing =
        checking_start("function game.start() match:after(0.1, 'next') end\n"
                       "function game.next() match:present({ enter = 'spawn', keep = { state.hero "
                       "} }, 'level') end\n"
                       "function game.level()\n"
                       "  state.model = scene:add { body = { circle = 5, vx = 9 }, data = { 1 } }\n"
                       "  state.model:run(action.fade_out(2))\n"
                       "  match:after(1, 'next')\n"
                       "end\n"
                       "function game.spawn()\n"
                       "  is(match.scene, 'level')\n"
                       "  state.hero = state.model:clone { y = 50 }\n"
                       "end\n");
    playing_join(playing, "Ann", false);
    playing_advance(playing, 30);
    Error error;
    Writer save = writer_growing(1 << 20);
    assert_ok(match_encode(playing->match, &save, &error), &error);
    uint64_t hashes[2];
    for (int run = 0; run < 2; run++) {
        playing_join(playing, "Bob", false);
        playing_advance(playing, 100);
        hashes[run] = playing_hash(playing);
        assert_int_equal(match_node_count(playing->match), 4);
        match_destroy(playing->match);
        const MatchOptions options = match_default_options();
        assert_ok(
            match_restore(playing->game, &options, save.bytes, save.size, &playing->match, &error),
            &error);
    }
    assert_int_equal(hashes[0], hashes[1]);
    free(save.bytes);
    playing_end(playing);
}

static void a_hundred_scenes_take_the_memory_of_a_few(void **state) {
    (void)state;
    Playing *playing = checking_start(
        "function game.start()\n"
        "  for i = 1, 50 do\n"
        "    scene:add { x = 20 * i, data = { i }, body = { circle = 5 } }:run(action.wait(9))\n"
        "  end\n"
        "  match:every(9, 'update', {})\n"
        "end\n"
        "function game.update() match:present('start') end\n");
    size_t most[2] = {0}; // Garbage comes and goes, so compare the peaks.
    for (int tick = 0; tick < 300; tick++) {
        playing_advance(playing, 1);
        const size_t bytes = match_memory_bytes(playing->match);
        most[tick >= 30] = bytes > most[tick >= 30] ? bytes : most[tick >= 30];
    }
    assert_int_equal(match_node_count(playing->match), 50);
    assert_in_range(most[1], 1, most[0] * 5 / 4);
    playing_end(playing);
}

static void a_level_may_take_long_to_build_but_not_on_every_tick(void **state) {
    (void)state;
    const Error error = playing_failure("function game.update() match:present('level') end\n"
                                        "function game.level() if match.tick == 2 then\n"
                                        "  for _ = 1, 6e6 do end else\n"
                                        "  for _ = 1, 6e6 do end end end\n",
                                        2);
    assert_non_null(strstr(error.message, "game.lua:3:"));
}

static void mistakes_are_explained(void **state) {
    (void)state;
    checking_play(
        "function game.level() end\n"
        "function game.join()\n"
        "  fails(\"did you mean 'level'?\", match.present, match, 'levle')\n"
        "  fails('handlers are named', match.present, match, game.level)\n"
        "  fails('in quotes', match.present, match, {})\n"
        "  fails(\"did you mean 'keep'?\", match.present, match, { kepe = {} }, 'level')\n"
        "  fails('a node or a timer', match.present, match, { keep = { 5 } }, 'level')\n"
        "  fails('cannot be kept', match.present, match, { keep = { scene } }, 'level')\n"
        "  fails('no handler', match.present, match, { enter = 'zzz' }, 'level')\n"
        "end\n"
        "function game.update() if match.tick == 2 then is(match.scene, 'start'); print('done') "
        "end end\n");
    const Error error = playing_failure("function game.start()\nmatch:present('start') end", 0);
    assert_non_null(strstr(error.message, "game.lua:2: scenes have presented one another 8 times"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(the_next_scene_starts_clean_but_for_players_and_state),
        cmocka_unit_test(what_is_kept_goes_on),
        cmocka_unit_test(each_player_enters_each_scene_once),
        cmocka_unit_test(a_restored_match_is_in_the_same_scene),
        cmocka_unit_test(a_hundred_scenes_take_the_memory_of_a_few),
        cmocka_unit_test(a_level_may_take_long_to_build_but_not_on_every_tick),
        cmocka_unit_test(mistakes_are_explained),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
