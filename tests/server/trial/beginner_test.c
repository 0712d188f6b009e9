// A beginner's mistakes, as `check` reports them: each with its place, and what to write instead.
#include <string.h>

#include "server/check/check.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

// Each puts its code on line 3.
#define IN_START(code) \
    "function game.start()\n  local ship = scene:add { texture = 'ship' }\n  " code "\nend\n"
#define IN_JOIN(code) \
    "game.inputs = { move = { stick = 'left' } }\nfunction game.join(player)\n  " code "\nend\n"

static const struct {
    const char *rules;
    const char *place;
    const char *remedy;
} MISTAKES[] = {
    {IN_START("ship.rotaton = 1"), "game.lua:3: ", "did you mean 'rotation'?"},
    {IN_START("ship.texture = 'shp'"), "game.lua:3: ", "did you mean \"ship\"?"},
    {IN_START("ship.texture = 'ship.svg'"), "game.lua:3: ", "write \"ship\""},
    {IN_START("ship.texture = 'art/ship'"), "game.lua:3: ", "write \"ship\""},
    {IN_START("ship.health = 3"), "game.lua:3: ", "in its `data`"},
    {IN_START("ship.position = { 1, 2 }"), "game.lua:3: ", "use x and y"},
    {IN_START("ship.visible = false"), "game.lua:3: ", "use hidden"},
    {IN_START("scene:add { opacity = 1 }"), "game.lua:3: ", "use alpha"},
    {IN_START("ship.vx = 3"), "game.lua:3: ", "body.vx"},
    {IN_START("ship.body.vx = 3"), "game.lua:3: ", "body = { circle"},
    {IN_START("ship.body = { radius = 5 }"), "game.lua:3: ", "circle = RADIUS"},
    {IN_START("ship.body = { circle = 5, category = 'ship' }"), "game.lua:3: ", "declare it first"},
    {IN_START("ship:destroy()"), "game.lua:3: ", ":remove()"},
    {IN_START("ship.remove()"), "game.lua:3: ", "write :remove(...)"},
    {IN_START("scene.add { x = 1 }"), "game.lua:3: ", "write :add(...)"},
    {IN_START("ship:run(action:wait(1))"), "game.lua:3: ", "write action.wait(...)"},
    {IN_START("math:random(3)"), "game.lua:3: ", "with a dot"},
    {IN_START("ship.rotation = 90 -- upright"), "game.lua:3: ", "math.rad(90)"},
    {IN_START("scene:add {\n rotation = -45,\n}"), "game.lua:3: ", "math.rad(-45)"},
    {IN_START("ship:run(action.rotate_by(360, 1))"), "game.lua:3: ", "math.rad(360)"},
    {IN_START("ship:run(action.tween({ rotation = 180 }, 1))"), "game.lua:3: ", "math.rad(180)"},
    {IN_START("ship.alpha = 255"), "game.lua:3: ", "from 0 to 1"},
    {IN_START("ship.color = 'red'"), "game.lua:3: ", "\"#ff8000\""},
    {IN_START("score = 0"), "game.lua:3: ", "state.score"},
    {IN_START("state.f = function() end"), "game.lua:3: ", "store its name"},
    {IN_START("match:after(1, function() end)"), "game.lua:3: ", "write function game.my_handler"},
    {IN_START("match:after(1, 'strat')"), "game.lua:3: ", "did you mean 'start'?"},
    {IN_START("state.score = state.score + 1"), "game.lua:3: ", "give it a first value"},
    {IN_START("if state.score > 1 then end"), "game.lua:3: ", "give it a first value"},
    {IN_START("state.list[1] = 2"), "game.lua:3: ", "assign it first"},
    {IN_START("table.insert(state.list, 1)"), "game.lua:3: ", "make the table first"},
    {IN_START("ship.text = 'Score: ' + 1"), "game.lua:3: ", "join texts with .."},
    {IN_START("for _, p in match:players() do end"), "game.lua:3: ", "ipairs(list)"},
    {IN_START("ship.x = match:players()[0].id"), "game.lua:3: ", "lists begin at 1"},
    {IN_START("ship.x = match.players[1].id"), "game.lua:3: ", "match:players()[1]"},
    {IN_START("ship:remove() ship.x = 1"), "game.lua:3: ", "test its `alive`"},
    {IN_START("scene:find('boss').x = 1"), "game.lua:3: ", "test it with 'if'"},
    {IN_START("ship.x = math.Floor(1)"), "game.lua:3: ", "did you mean 'floor'?"},
    {IN_START("ship.x = math.round(1.2)"), "game.lua:3: ", "math.floor(x + 0.5)"},
    {IN_START("ship.x = random(3)"), "game.lua:3: ", "write math.random"},
    {IN_START("os.time()"), "game.lua:3: ", "match.time"},
    {IN_START("wait(1)"), "game.lua:3: ", "match:after("},
    {IN_START("ship:run(action.moveTo(1, 2, 3))"), "game.lua:3: ", "did you mean 'move_to'?"},
    {IN_START("scene.gravity[2] = -10"), "game.lua:3: ", "scene.gravity = {"},
    {IN_START("if ship.x != 1 then end"), "game.lua:3: ", "write ~="},
    {IN_START("if ship.x > 1 && ship.y > 1 then end"), "game.lua:3: ", "write 'and'"},
    {IN_START("if ship.x = 1 then end"), "game.lua:3: ", "write =="},
    {IN_START("ship.x += 1"), "game.lua:3: ", "x = x + 1"},
    {IN_START("ship.x++"), "game.lua:3: ", "x = x + 1"},
    {IN_START("let x = 1"), "game.lua:3: ", "'local'"},
    {IN_START("state.list = [1]"), "game.lua:3: ", "in braces"},
    {IN_START("scene:add { x: 1 }"), "game.lua:3: ", "with ="},
    {IN_START("scene:add { x = 1 y = 2 }"), "game.lua:3: ", "comma"},
    {IN_START("ship.text = 'Score"), "game.lua:3: ", "close it"},
    {IN_START("if ship.x > 1 then\n    ship.x = 0"),
     "game.lua:6: ", "line 3 is never closed: add 'end' before line 5"},
    {IN_START("if a then\n  else if b then\n  end"), "game.lua:7: ", "line 4 has 'else if'"},
    {IN_JOIN("player.score = 0"), "game.lua:3: ", "in their `data`"},
    {IN_JOIN("player.x = 1"), "game.lua:3: ", "player.data.ship.x"},
    {IN_JOIN("print(player.input.mvoe)"), "game.lua:3: ", "did you mean 'move'?"},
    {IN_JOIN("print(player.input.move > 0)"), "game.lua:3: ", "its .x or its .y"},
    {"function game.Update(dt) end", "game.lua:1: ", "did you mean 'update'?"},
    {"function game.onjoin(p) end", "game.lua:1: ", "did you mean 'join'?"},
    {"function game.init() end", "game.lua:1: ", "function game.start()"},
    {"function game.draw() end", "game.lua:1: ", "scene:add"},
    {"function update(dt) end", "game.lua:1: ", "function game.update"},
    {"function game:update(dt) end", "game.lua:1: ", "with a dot"},
    {"function game.start() end\nfunction game.start() end",
     "game.lua:2: ", "the one at game.lua:1"},
    {"local score = 0\nfunction game.update() score = score + 1 end",
     "game.lua:2: ", "state.score"},
    {"scene:add {}", "game.lua:1: ", "into function game.start()"},
    {"game.titel = 'a'", "game.lua:1: ", "did you mean 'title'?"},
    {"// my game", "game.lua:1: ", "begins with --"},
    {"local game = {}\nfunction game.start() end",
     "game.lua: ", "remove the line with 'local game'"},
    {"function game.start() helper() end\nlocal function helper() end",
     "game.lua:1: ", "declare it above this line"},
};

// The first line of the first problem, or "", in a game of this one file and a picture.
static Error check_file(const char *name, const char *text) {
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, name, text);
    scratch_write(&folder, "ship.svg",
                  "<svg xmlns='http://www.w3.org/2000/svg' width='8' height='8'/>");
    CheckResult result = {0};
    check_game(folder.text, &(CheckOptions){.ticks = 5, .bots = 1}, &result);
    Error first = result.findings.list.count ? result.findings.list.items[0].error : (Error){""};
    first.message[strcspn(first.message, "\n")] = '\0';
    findings_free(&result.findings);
    findings_free(&result.warnings);
    scratch_destroy(&folder);
    return first;
}

static void each_mistake_gets_its_place_and_a_remedy(void **state) {
    (void)state;
    int poor = 0;
    for (size_t index = 0; index < COUNT_OF(MISTAKES); index++) {
        const Error got = check_file("game.lua", MISTAKES[index].rules);
        if (strncmp(got.message, MISTAKES[index].place, strlen(MISTAKES[index].place)) != 0 ||
            !strstr(got.message, MISTAKES[index].remedy)) {
            print_error("%s\ngot: %s\nwanted: %s... %s\n\n", MISTAKES[index].rules, got.message,
                        MISTAKES[index].place, MISTAKES[index].remedy);
            poor++;
        }
    }
    assert_int_equal(poor, 0);
}

static void a_missing_game_lua_gets_the_likely_reason(void **state) {
    (void)state;
    assert_contains(check_file("game.lua.txt", "").message,
                    "if \"game.lua.txt\" holds the rules, rename it to game.lua");
    assert_contains(check_file("main.lua", "").message, "if \"main.lua\" holds the rules");
    assert_contains(check_file("inner/game.lua", "").message, "/inner\"?");
    assert_contains(check_file("notes.txt", "").message, "juggler new");
}

static void what_only_resembles_a_mistake_is_left_alone(void **state) {
    (void)state;
    static const char *const SOUND[] = {
        IN_START("ship.rotation = 90.0"),
        IN_START("ship.rotation = 90 * math.pi / 180"),
        IN_START("for turn = 1, 100 do ship.rotation, ship.alpha = turn, turn end"),
        IN_START("ship.rotation = 30 * 1"),
        "function game.init() end\nfunction game.start() game.init() end",
        "--[[\nfunction game.start() end\n]]\nfunction game.start() end",
        "function game.start() end\nlocal old = game.start\nfunction game.start() old() end",
    };
    for (size_t index = 0; index < COUNT_OF(SOUND); index++) {
        assert_string_equal(check_file("game.lua", SOUND[index]).message, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_mistake_gets_its_place_and_a_remedy),
        cmocka_unit_test(a_missing_game_lua_gets_the_likely_reason),
        cmocka_unit_test(what_only_resembles_a_mistake_is_left_alone),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
