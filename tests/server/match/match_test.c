#include <stdio.h>
#include <string.h>

#include "server/sim/scene.h"
#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static void a_tick_runs_its_steps_in_order(void **state) {
    (void)state;
    Playing *playing = playing_start(
        "game.categories = { 'a' }\n"
        "for _, name in ipairs { 'join', 'leave', 'bot', 'update', 'after_actions', 'timer',\n"
        "                        'called', 'contact', 'after_physics' } do\n"
        "  game[name] = function() print(match.tick .. ' ' .. name) end\n"
        "end\n"
        "function game.start()\n"
        "  print(match.tick .. ' start')\n"
        "  scene:run(action.call('called'))\n"
        "  match:after(0, 'timer')\n"
        "  scene:add { body = { circle = 5, category = 'a' } }\n"
        "  scene:add { x = 1, body = { circle = 5, contacts = { a = 'contact' } } }\n"
        "end\n");
    match_leave(playing->match, playing_join(playing, "Ann", false));
    playing_join(playing, "Bot", true);
    assert_string_equal(playing->printed, "0 start\n");
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "0 start\n1 join\n1 leave\n1 join\n1 bot\n1 update\n"
                                          "1 called\n1 timer\n1 after_actions\n1 contact\n"
                                          "1 after_physics\n");
    playing_end(playing);
}

static void seats_count_those_who_are_still_waiting(void **state) {
    (void)state;
    Playing *playing = playing_start("game.max_players = 2");
    const uint32_t first = playing_join(playing, "Ann", false);
    playing_join(playing, "Bob", false);
    uint32_t third = 0;
    Error error;
    assert_int_equal(match_join(playing->match, "Cy", false, &third, &error), STATUS_FULL);
    match_leave(playing->match, first);
    match_leave(playing->match, first);
    match_leave(playing->match, 99);
    assert_int_equal(match_player_count(playing->match), 1);
    assert_int_equal(playing_join(playing, "Cy", false), 3);
    playing_advance(playing, 1);
    match_leave(playing->match, first);
    assert_int_equal(match_player_count(playing->match), 2);
    playing_end(playing);
}

static void input_and_connection_reach_the_rules(void **state) {
    (void)state;
    Playing *playing = playing_start(
        "game.inputs = { move = { stick = 'left' }, fire = { button = 'space' } }\n"
        "function game.update()\n"
        "  local p = match:players()[1]\n"
        "  print(p.input.move.x, p.input.fire, p:pressed('fire'), p.pointer.y, p.connected)\n"
        "end\n");
    const uint32_t player = playing_join(playing, "Ann", false);
    const InputFrame held = {.sticks = {{INPUT_STICK_FULL, 0}}, .buttons = 1, .pointer = {3, 4}};
    match_set_input(playing->match, player, &held);
    playing_advance(playing, 2);
    match_set_input(playing->match, player, &(InputFrame){0});
    match_set_connected(playing->match, player, false);
    playing_advance(playing, 1);
    match_set_input(playing->match, player, &held);
    match_set_input(playing->match, player, &(InputFrame){0});
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "1.0\ttrue\ttrue\t4.0\ttrue\n"
                                          "1.0\ttrue\tfalse\t4.0\ttrue\n"
                                          "0.0\tfalse\tfalse\t0.0\tfalse\n"
                                          "0.0\tfalse\ttrue\t0.0\tfalse\n");
    playing_end(playing);
}

static void finishing_completes_the_tick_and_then_stops(void **state) {
    (void)state;
    Playing *playing = playing_start("function game.update()\n"
                                     "  if match.tick == 2 then match:finish() end\n"
                                     "end\n"
                                     "function game.after_physics() print(match.tick) end\n");
    playing_advance(playing, 5);
    assert_true(match_finished(playing->match));
    assert_int_equal(match_current_tick(playing->match), 2);
    assert_string_equal(playing->printed, "1\n2\n");
    playing_end(playing);
}

static void an_error_ends_that_match_alone(void **state) {
    (void)state;
    Playing *playing = playing_start("local function inner(player)\n"
                                     "  return player.data.missing.x\n"
                                     "end\n"
                                     "function game.join(player)\n"
                                     "  inner(player)\n"
                                     "end\n");
    Match *other = NULL;
    Error error;
    const MatchOptions options = match_default_options();
    assert_ok(match_create(playing->game, &options, &other, &error), &error);
    playing_join(playing, "Ann", false);
    for (int attempt = 0; attempt < 2; attempt++) {
        error.message[0] = '\0';
        assert_int_equal(match_tick(playing->match, &error), STATUS_INVALID);
        assert_contains(error.message, "game.lua:2: ");
        assert_contains(error.message, "game.lua:5");
    }
    assert_true(match_finished(playing->match));
    assert_ok(match_tick(other, &error), &error);
    assert_false(match_finished(other));
    match_destroy(other);
    playing_end(playing);
}

static uint64_t hash_of_bundled(const Game *game, uint64_t seed, MatchWorkspace *workspace,
                                bool hashes_often) {
    Error error;
    Match *match = NULL;
    assert_ok(
        match_create(game, &(MatchOptions){.seed = seed, .workspace = workspace}, &match, &error),
        &error);
    for (int bot = 0; bot < 3; bot++) {
        assert_ok(match_join(match, "Bot", true, &(uint32_t){0}, &error), &error);
    }
    uint64_t hash = 0;
    for (int tick = 1; tick <= 300; tick++) {
        assert_ok(match_tick(match, &error), &error);
        if (tick == 300 || (hashes_often && tick % 20 == 0)) {
            assert_ok(match_hash(match, &hash, &error), &error);
        }
    }
    match_destroy(match);
    return hash;
}

static void a_match_depends_on_its_seed_and_not_on_being_watched(void **state) {
    (void)state;
    const char *const games[] = {"games/arena", "games/spaceship"};
    MatchWorkspace *workspace = match_workspace_create();
    for (size_t index = 0; index < COUNT_OF(games); index++) {
        Game *game = NULL;
        Error error;
        assert_ok(game_load(games[index], &game, &error), &error);
        const uint64_t hash = hash_of_bundled(game, 7, NULL, false);
        assert_int_not_equal(hash, hash_of_bundled(game, 8, workspace, false));
        assert_int_equal(hash, hash_of_bundled(game, 7, workspace, true));
        game_destroy(game);
    }
    match_workspace_destroy(workspace);
}

// Runs `code` in a join, so that it can use `player`.
static uint64_t hash_after(const char *code) {
    char rules[1024];
    snprintf(rules, sizeof rules,
             "local LOADED, OTHER = { 1 }, { 1 }\nfunction game.f() end\n"
             "function game.join(player) local _ = { LOADED, OTHER }; %s end",
             code);
    Playing *playing = playing_start(rules);
    playing_join(playing, "Ann", false);
    playing_advance(playing, 1);
    const uint64_t hash = playing_hash(playing);
    playing_end(playing);
    return hash;
}

static void the_hash_sees_every_part_of_the_state(void **state) {
    (void)state;
    static const char *const variants[] = {
        "",
        "state.a = 1",
        "state.a = 1.0",
        "state.a = '1'",
        "state.a = '\\xff'",
        "state.a, state.b = {}, {}",
        "state.a = {}; state.b = state.a",
        "state.a = state",
        "state.a = { 1 }",
        "state.a = LOADED",
        "state.a = OTHER",
        "state.a = setmetatable({ 1 }, LOADED)",
        "state[player] = scene",
        "state.a = action.wait(1)",
        "state.a = action.wait(2)",
        "state.a = action.call('f', { 1 })",
        "state.a = action.call('f', { 2 })",
        "state.a = scene.gravity",
        "state.a = scene.anchor",
        "player.data.a = 1",
        "scene.data.a = 1",
        "scene.data.a = 2",
        "scene:add { data = { a = 1 } }",
        "scene:add { data = { a = 2 } }",
        "state.a = scene:add { data = { a = 1 } }; state.a:remove()",
        "state.a = scene:add { data = { a = 2 } }; state.a:remove()",
        "match:after(9, 'f', 1)",
        "match:after(9, 'f', 2)",
        "math.random()",
    };
    uint64_t hashes[COUNT_OF(variants)];
    for (size_t index = 0; index < COUNT_OF(variants); index++) {
        hashes[index] = hash_after(variants[index]);
        for (size_t earlier = 0; earlier < index; earlier++) {
            if (hashes[earlier] == hashes[index]) {
                fail_msg("`%s` hashes like `%s`", variants[index], variants[earlier]);
            }
        }
    }
}

static void the_hash_ignores_history_and_garbage(void **state) {
    (void)state;
    assert_int_equal(hash_after("state.a, state.b, state[1] = 1, 2, 0/0"),
                     hash_after("for i = 1, 99 do state['k' .. i] = {} end\n"
                                "state[1], state.b, state.a = -(0/0), 2, 1\n"
                                "for i = 1, 99 do state['k' .. i] = nil end\n"
                                "action.call('f', {})"));
}

static void a_long_chain_of_tables_can_be_hashed(void **state) {
    (void)state;
    assert_int_not_equal(hash_after("for i = 1, 20000 do state.a = { state.a } end"),
                         hash_after("for i = 1, 20001 do state.a = { state.a } end"));
}

static void memory_stays_level_while_nodes_and_timers_come_and_go(void **state) {
    (void)state;
    Playing *playing = playing_start(
        "function game.done() end\n"
        "function game.update()\n"
        "  local node = scene:add { data = { ('x'):rep(1000) }, emitter = { total = 1 } }\n"
        "  node:run(action.sequence { action.call('done', node.data), action.remove() })\n"
        "  match:after(0, 'done', node.data)\n"
        "end\n");
    playing_advance(playing, 3000);
    assert_int_equal(match_node_count(playing->match), 0);
    assert_in_range(match_memory_bytes(playing->match), 1, 400 * 1024);
    playing_end(playing);
}

static void nodes_that_lua_does_not_hold_cost_it_nothing(void **state) {
    (void)state;
    Playing *playing = playing_start(
        "function game.update() for _ = 1, 100 do scene:add { x = 1, name = 'n' } end end");
    playing_advance(playing, 200);
    assert_int_equal(match_node_count(playing->match), 20000);
    // Keeping an object for each would take about 2 MB.
    assert_in_range(match_memory_bytes(playing->match) - scene_bytes(match_scene(playing->match)),
                    1, 300 * 1024);
    playing_end(playing);
}

static size_t bytes_after_a_join(const char *rules) {
    Playing *playing = playing_start(rules);
    playing_join(playing, "Ann", false);
    playing_advance(playing, 1);
    const size_t bytes = match_memory_bytes(playing->match);
    playing_end(playing);
    return bytes;
}

static void the_garbage_of_starting_and_joining_is_not_kept(void **state) {
    (void)state;
    const size_t most = bytes_after_a_join("function game.join() end") + 2048;
    // Each list takes 16 KiB.
    assert_in_range(bytes_after_a_join("function game.start() local list = {}\n"
                                       "  for i = 1, 1000 do list[i] = i end end"),
                    1, most);
    assert_in_range(bytes_after_a_join("function game.join() local list = {}\n"
                                       "  for i = 1, 1000 do list[i] = i end end"),
                    1, most);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_tick_runs_its_steps_in_order),
        cmocka_unit_test(seats_count_those_who_are_still_waiting),
        cmocka_unit_test(input_and_connection_reach_the_rules),
        cmocka_unit_test(finishing_completes_the_tick_and_then_stops),
        cmocka_unit_test(an_error_ends_that_match_alone),
        cmocka_unit_test(a_match_depends_on_its_seed_and_not_on_being_watched),
        cmocka_unit_test(the_hash_sees_every_part_of_the_state),
        cmocka_unit_test(the_hash_ignores_history_and_garbage),
        cmocka_unit_test(a_long_chain_of_tables_can_be_hashed),
        cmocka_unit_test(memory_stays_level_while_nodes_and_timers_come_and_go),
        cmocka_unit_test(nodes_that_lua_does_not_hold_cost_it_nothing),
        cmocka_unit_test(the_garbage_of_starting_and_joining_is_not_kept),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
