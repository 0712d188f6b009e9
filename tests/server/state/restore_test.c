#include <stdio.h>
#include <stdlib.h>

#include "tests/server/state/twins.h"
#include "tests/support/process.h"
#include "tests/support/testing.h"

// `before` runs in tick 1, with a person and a bot, who then leaves. `after` runs in tick 3, in a
// restored match.
static void expect_kept(const char *top, const char *before, const char *after) {
    char rules[4096];
    snprintf(rules, sizeof rules,
             "%s\nfunction game.update()\n local ann, bot = table.unpack(match:players())\n"
             " if match.tick == 1 then %s elseif match.tick == 3 then %s print('kept') end\nend",
             top, before, after);
    Playing *playing = playing_start(rules);
    playing_join(playing, "Ann", false);
    const uint32_t bot = playing_join(playing, "Bot", true);
    playing_advance(playing, 1);
    match_leave(playing->match, bot);
    playing_advance(playing, 1);
    twins_swap(playing);
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "kept\n");
    playing_end(playing);
}

static void numbers_and_strings_are_exact(void **state) {
    (void)state;
    expect_kept("",
                "state.v = { 1, 1.0, -0.0, 0/0, -1/0, math.mininteger, '\\255\\0', [2^53] = 1 }",
                "local v = state.v assert(math.type(v[1]) == 'integer' and math.type(v[2]) == "
                "'float' and 1 / v[3] < 0 and v[4] ~= v[4] and v[5] == -math.huge and v[6] == "
                "math.mininteger and v[7] == '\\255\\0' and v[1 << 53] == 1)");
}

static void shared_references_cycles_and_long_chains_survive(void **state) {
    (void)state;
    expect_kept("",
                "local t = { state } t.t = t state.a, ann.data.b, scene.data.c = t, t, t "
                "for i = 1, 5000 do state.chain = { state.chain } end",
                "local t = state.a assert(t == ann.data.b and t == scene.data.c and t.t == t and "
                "t[1] == state) local n, link = 0, state.chain "
                "while link do n, link = n + 1, link[1] end assert(n == 5000)");
}

static void what_was_loaded_keeps_its_identity(void **state) {
    (void)state;
    expect_kept("local Bat = {} Bat.__index = Bat function Bat:cry() return self.sound end "
                "local SPIN = action.rotate_by(1, 1) local same = state state.early = 1",
                "state.bat, state.spin, state.early = setmetatable({ sound = 'eek' }, Bat), SPIN "
                "state.kid = setmetatable({}, { __index = state.bat })",
                "assert(getmetatable(state.bat) == Bat and state.kid:cry() == 'eek' and "
                "state.spin == SPIN and same == state and state.early == nil)");
}

static void nodes_and_players_survive_their_end_and_serve_as_keys(void **state) {
    (void)state;
    expect_kept("game.inputs = { go = { button = 'space' } }",
                "local gone = scene:add { name = 'gone', data = { n = 1 } } gone:remove() "
                "local ball = scene:add { name = 'ball', body = { circle = 5 } } bot.data.n = 2 "
                "state.by = { [gone] = 1, [ball] = 2, [ann] = 3, [bot] = 4 } "
                "state.gone, state.bot, state.body, state.input = gone, bot, ball.body, ann.input",
                "local by, ball = state.by, scene:find('ball') assert(by[state.gone] == 1 and "
                "by[ball] == 2 and by[ann] == 3 and by[state.bot] == 4) "
                "assert(not state.gone.alive and state.gone.name == 'gone' and "
                "state.gone.data.n == 1 and not state.bot.alive and state.bot.name == 'Bot' and "
                "state.bot.data.n == 2 and state.body == ball.body and state.input == ann.input)");
}

static void handles_jugglers_and_copies_still_work(void **state) {
    (void)state;
    expect_kept("function game.never() error() end",
                "state.timer, state.clock = match:after(9, 'never'), match:juggler('slow') "
                "scene.gravity = { 3, 4 } state.pair = scene.gravity "
                "state.node = scene:add { parallax = { 'sky' } } state.copy = state.node.parallax",
                "assert(state.timer.running) state.timer:cancel() assert(not state.timer.running) "
                "assert(state.clock == match:juggler('slow') and state.pair[2] == 4 and "
                "state.copy[1] == 'sky' and state.node.parallax[1] == 'sky') "
                "assert(not pcall(function() state.pair[1] = 0 end))");
}

static void a_calls_arguments_keep_their_identity(void **state) {
    (void)state;
    expect_kept("local LATE = action.sequence { action.wait(0.04), action.call('meet', {}) } "
                "function game.meet(_, t) state.met[#state.met + 1] = t end "
                "function game.tell(...) state.told = table.pack(...) end "
                "function game.after_actions() if match.tick == 3 then "
                "assert(#state.met == 2 and state.met[1] == state.met[2]) "
                "assert(state.told.n == 3 and state.told[2] == state.met) end end",
                "state.met = {} scene:run(LATE) match:after(0.04, 'tell', nil, state.met, nil)",
                "local node = scene:add { time_scale = 9 } node:run(LATE)");
}

static void a_string_that_is_held_in_many_places_is_restored_once(void **state) {
    (void)state;
    expect_kept("", "local s = ('a'):rep(200000) for i = 1, 100 do state[i] = s end",
                "assert(#state[100] == 200000)");
}

static void rules_that_lack_a_loaded_table_refuse_the_save(void **state) {
    (void)state;
    Playing *old = playing_start("BOSS = {} function game.start() state.next = BOSS end");
    Playing *new = playing_start("KING = {}");
    const Writer saved = twins_save(old->match);
    Match *match = NULL;
    Error error;
    assert_int_equal(
        match_restore(new->game, &(MatchOptions){0}, saved.bytes, saved.size, &match, &error),
        STATUS_NOT_FOUND);
    assert_contains(error.message, "the match holds BOSS");
    free(saved.bytes);
    playing_end(new);
    playing_end(old);
}

static void expect_spawns(Process *run) {
    assert_int_equal(process_wait(run), 0);
    assert_contains(process_output(run), "ann 3\nbob 4\ncy 5\n");
    process_destroy(run);
}

static void pairs_has_one_order_in_two_processes_and_across_a_restore(void **state) {
    (void)state;
    const ScratchPath folder = playing_write_game(
        "function game.start() state.crew = { cy = 1, ann = 1, bob = 1 } end\n"
        "function game.update() if match.tick == 2 then\n"
        "  for name in pairs(state.crew) do print(name .. ' ' .. scene:add {}.id) end\n"
        "end end");
    const ScratchPath save = scratch_path(&folder, "match.save");
    Process *first =
        PROCESS_START("juggler-server", "run", folder.text, "--ticks=1", "--save", save.text);
    assert_int_equal(process_wait(first), 0);
    process_destroy(first);
    expect_spawns(PROCESS_START("juggler-server", "run", folder.text, "--ticks=2"));
    expect_spawns(PROCESS_START("juggler-server", "run", folder.text, "--ticks=2"));
    expect_spawns(
        PROCESS_START("juggler-server", "run", folder.text, "--ticks=1", "--load", save.text));
    scratch_destroy(&folder);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(numbers_and_strings_are_exact),
        cmocka_unit_test(shared_references_cycles_and_long_chains_survive),
        cmocka_unit_test(what_was_loaded_keeps_its_identity),
        cmocka_unit_test(nodes_and_players_survive_their_end_and_serve_as_keys),
        cmocka_unit_test(handles_jugglers_and_copies_still_work),
        cmocka_unit_test(a_calls_arguments_keep_their_identity),
        cmocka_unit_test(a_string_that_is_held_in_many_places_is_restored_once),
        cmocka_unit_test(rules_that_lack_a_loaded_table_refuse_the_save),
        cmocka_unit_test(pairs_has_one_order_in_two_processes_and_across_a_restore),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
