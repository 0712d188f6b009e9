// Each mistake must be reported with its line, and with what to write instead.
#include <stdio.h>
#include <string.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

typedef struct {
    const char *code;
    const char *message;
} Mistake;

static const Mistake WHILE_LOADING[] = {
    {"game.title = ", "near"},
    {"game.titel = 'x'", "did you mean 'title'?"},
    {"game.score = 0", "what changes in `state`"},
    {"game.title = 5", "game.title must be a string in quotes, but it is 5"},
    {"game.size = { 960 }", "such as { 960, 540 }"},
    {"game.size = { 960, 0 }", "from 16 to 8192"},
    {"game.max_players = 65", "from 1 to 64"},
    {"game.snapshot_rate = 25", "try 20"},
    {"game.categories = { 'a', 'a' }", "'a' twice"},
    {"local c = {} for i = 1, 33 do c[i] = 'c' .. i end game.categories = c", "at most 32"},
    {"game.inputs = { move = { stik = 'left' } }", "did you mean 'stick'?"},
    {"game.inputs = { move = { stick = 'lfet' } }", "did you mean 'left'?"},
    {"game.inputs = { fire = { button = 'spcae' } }", "did you mean \"space\"?"},
    {"game.inputs = { fire = {} }", "either { stick"},
    {"function game.updaet() end", "did you mean 'update'?"},
    {"function game.on_join() end", "did you mean 'join'?"},
    {"function update() end", "write function game.update("},
    {"function game:join(player) end", "with a dot"},
    {"scene:add {}", "move this into function game.start()"},
    {"print(match.tick)", "move this into function game.start()"},
    {"local a = action.call('colect') function game.collect() end", "did you mean 'collect'?"},
};

static const Mistake WHILE_RUNNING[] = {
    {"scene:add { textrue = 'ship' }", "did you mean 'texture'?"},
    {"scene:add { texture = 'shpi' }", "did you mean \"ship\"?"},
    {"scene:add { 'ship' }", "takes a name for each field"},
    {"scene:add(node)", "assign its `parent`"},
    {"node.hitpoints = 3", "in its `data`"},
    {"print(node.rotaton)", "did you mean 'rotation'?"},
    {"node:remvoe()", "did you mean 'remove'?"},
    {"node.remove()", "write :remove(...), not .remove(...)"},
    {"scene.add { x = 1 }", "write :add(...)"},
    {"match.after(1, 'collect')", "write :after(...)"},
    {"action:wait(1)", "write action.wait(...), with a dot"},
    {"action:sequence { action.wait(1) }", "write action.sequence(...), with a dot"},
    {"node.remove = true", "call it as node:remove("},
    {"node.id = 3", "can be read, but not assigned"},
    {"node.x = '5'", "x must be a number, but it is the string \"5\""},
    {"node.x = 0/0", "NaN"},
    {"node.x = 1/0", "infinite"},
    {"node.x = nil", "but it is nil"},
    {"node.x = 1e30", "x"},
    {"node.hidden = 1", "true or false"},
    {"node.color = 'red'", "\"#rrggbb\""},
    {"node.blend = 'ad'", "did you mean 'add'?"},
    {"node.text = '\\xff'", "UTF-8"},
    {"node.text = ('x'):rep(2000)", "split it"},
    {"node.emitter = { birth_rat = 1 }", "birth_rate"},
    {"node.emitter = { speed = 0/0 }", "speed must be a number"},
    {"local e = {} e.speed = e node.emitter = e", "too big"},
    {"node.parent = node", "its own ancestor"},
    {"node.gravity = { 0, 1 }", "write scene.gravity"},
    {"scene.gravity[2] = -9", "only a copy"},
    {"node.anchor.x = 0", "only a copy"},
    {"node.body.contacts.coin = 'collect'", "only a copy"},
    {"scene.gravity = { 1 }", "exactly two numbers"},
    {"scene:remove()", "cannot be removed"},
    {"node:remove() print(node.x)", "('rock') has been removed"},
    {"local body = node.body node:remove() body.vx = 1", "has been removed"},
    {"local body = node.body node.body = nil body:force(1, 1)", "no longer has a body"},
    {"node.body = { cirle = 5 }", "did you mean 'circle'?"},
    {"node.body = { friction = 0 }", "needs a shape"},
    {"node.body = { circle = 5, rect = { 1, 1 } }", "shapes = {"},
    {"node.body = { circle = -5 }", "radius"},
    {"node.body = { polygon = { { 0, 0 }, { 1, 1 } } }", "{ x1, y1, x2, y2, ... }"},
    {"node.body.category = 'cion'", "did you mean 'coin'?"},
    {"node.body.contacts = { coin = 'colect' }", "did you mean 'collect'?"},
    {"node.body.contacts = { coin = game.collect }", "handlers are named"},
    {"node.body.contacts = { 'coin' }", "{ coin = \"collect\" }"},
    {"match:after(1, function() end)", "handlers are named"},
    {"match:after(1, 'explode')", "write function game.explode("},
    {"match:after(1, 'collect', print)", "pass its name"},
    {"match.score = 1", "in `state`"},
    {"action.moveto(1, 1, 1)", "did you mean 'move_to'?"},
    {"action.move_to(1, 1)", "move_to: the number of seconds must be a number, but it is missing"},
    {"action.fade_in(1, { eas = 'in' })", "did you mean 'ease'?"},
    {"action.fade_in(1, { ease = 'out_bonce' })", "did you mean 'out_bounce'?"},
    {"action.tween({ alfa = 1, apha = 1, zz = 1 }, 1)", "'alfa'"},
    {"action.sequence(action.wait(1), action.wait(1))", "a list in braces"},
    {"action.sequence { action.wait(1), nil, action.wait(1) }", "no nil"},
    {"action.sequence { action.remove }", "action.remove()"},
    {"node:run(action.wait(1), { kye = 'a' })", "did you mean 'key'?"},
    {"print(player.input.mvoe)", "did you mean 'move'?"},
    {"player:pressed('move')", "is a stick"},
    {"player.input.move.x = 1", "only a bot's"},
    {"player:drive(node, { kind = 'topdown', speed = 1 })", "did you mean 'top_down'?"},
    {"player:drive(node, { kind = 'top_down', speed = 'fast' })", "speed must be a number"},
    {"player.score = 1", "in their `data`"},
    {"score = 1", "state"},
    {"game.score = 1", "state.score"},
    {"state.list = { { f = function() end } }", "state.list[1].f holds a function"},
    {"node.data.f = function() end", "node 3's data.f holds a function"},
    {"while true do pcall(scene.find, scene, 'x') end", "loop"},
};

static int count_misreported(const char *before, const Mistake *mistakes, size_t count,
                             const char *after) {
    int wrong = 0;
    for (size_t index = 0; index < count; index++) {
        char rules[1024];
        snprintf(rules, sizeof rules, "%s\n%s%s", before, mistakes[index].code, after);
        Error error = playing_failure(rules, 1);
        error.message[strcspn(error.message, "\n")] = '\0';
        if (strncmp(error.message, "game.lua:2: ", 12) != 0 ||
            !strstr(error.message, mistakes[index].message)) {
            print_error("%s\n  gave: %s\n  not: %s\n", mistakes[index].code, error.message,
                        mistakes[index].message);
            wrong++;
        }
    }
    return wrong;
}

static void mistakes_while_loading_are_explained(void **state) {
    (void)state;
    assert_int_equal(count_misreported("", WHILE_LOADING, COUNT_OF(WHILE_LOADING), ""), 0);
}

static void mistakes_while_running_are_explained(void **state) {
    (void)state;
    const char *before = "game.categories = { 'coin' } game.inputs = { move = { stick = 'left' } } "
                         "function game.collect() end function game.join(player) "
                         "local node = scene:add { name = 'rock', body = { circle = 5 } }";
    assert_int_equal(count_misreported(before, WHILE_RUNNING, COUNT_OF(WHILE_RUNNING), "\nend"), 0);
}

static void state_that_a_save_would_lose_is_refused(void **state) {
    (void)state;
    Error error = playing_failure("local n = 0 function game.update() n = n + 1 end", 1);
    assert_contains(error.message, "'n'");
    error = playing_failure("function game.start() state.seen = { [{}] = true } end", 1);
    assert_contains(error.message, "state.seen has a key that cannot be saved");
}

static void a_handler_that_is_used_may_be_named_like_a_stage(void **state) {
    (void)state;
    Playing *playing = playing_start("function game.coin() print('coin') end\n"
                                     "function game.start() match:after(0, 'coin') end\n");
    playing_advance(playing, 1);
    assert_string_equal(playing->printed, "coin\n");
    playing_end(playing);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(mistakes_while_loading_are_explained),
        cmocka_unit_test(mistakes_while_running_are_explained),
        cmocka_unit_test(state_that_a_save_would_lose_is_refused),
        cmocka_unit_test(a_handler_that_is_used_may_be_named_like_a_stage),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
