#include <stdio.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static const char *game_of(char rules[4096], const char *start, const char *rest) {
    snprintf(rules, 4096,
             "game.categories = { 'ship', 'rock' }\n"
             "local function ball(x, category) return scene:add { x = x, body = { circle = 10,\n"
             "  dynamic = false, category = category } } end\n"
             "function game.start() %s end\n%s",
             start, rest);
    return rules;
}

static void expect(const char *start, const char *rest, const char *printed) {
    char rules[4096];
    Playing *playing = playing_start(game_of(rules, start, rest));
    playing_advance(playing, 30);
    assert_string_equal(playing->printed, printed);
    playing_hash(playing);
    playing_end(playing);
}

static void rays_give_a_node_and_a_hit_or_a_list(void **state) {
    (void)state;
    expect("local far, near, plain = ball(200, 'ship'), ball(100, 'rock'), ball(300)\n"
           "local node, hit = scene:ray(0, 0, 400, 0)\n"
           "print(node == near, hit.node == near, hit.x, hit.y, hit.normal_x, hit.normal_y)\n"
           "state.hit = hit\n"
           "assert(scene:ray(0, 0, 400, 0, { category = 'ship' }) == far)\n"
           "assert(scene:ray(0, 0, 400, 0, { ignore = near }) == far)\n"
           "assert(scene:ray(0, 0, 400, 0, { except = { 'ship', 'rock' } }) == plain)\n"
           "assert(not scene:ray(0, 0, 400, 0, { category = {} }) and not scene:ray(0, 0, 0, 0))\n"
           "for _, each in ipairs(scene:ray(0, 0, 400, 0, { all = true })) do\n"
           "  print(each.distance) end\n"
           "near:remove(); assert(scene:ray(0, 0, 400, 0, { ignore = near }) == far)",
           "", "true\ttrue\t90.0\t0.0\t-1.0\t0.0\n90.0\n190.0\n290.0\n");
}

static void areas_list_nodes_in_order_of_id(void **state) {
    (void)state;
    expect("local a, b = ball(15, 'ship'), ball(0, 'rock')\n"
           "local both = scene:at(8, 0); print(both[1] == a, both[2] == b)\n"
           "print(#scene:within(24, -1, 5, 5), #scene:within(24, 9, 5, 5), #scene:near(40, 0, 15),"
           " #scene:near(0, 0, 99, { category = 'rock' }))",
           "", "true\ttrue\n1\t0\t1\t1\n");
}

static void queries_are_right_in_the_middle_of_a_tick(void **state) {
    (void)state;
    expect("state.door = ball(500); state.door:run(action.move_by(0, 3000, 1)); ball(100, 'rock')\n"
           "scene:add { body = { circle = 5, vx = 600, contacts = { rock = 'crash' } } }",
           "function game.after_actions()\n"
           "  assert(scene:at(state.door.x, state.door.y)[1] == state.door) end\n"
           "function game.crash(shot, rock)\n"
           "  print(scene:at(shot.x, shot.y)[1] == shot); rock:remove(); print(#scene:at(105, 0))\n"
           "  shot.y = 900; print(scene:at(shot.x, 900)[1] == shot) end",
           "true\n0\ntrue\n");
}

static void nodes_intersect_as_their_bodies_or_rectangles(void **state) {
    (void)state;
    expect("local arm = scene:add { x = 100, rotation = math.pi / 2, scale = 2 }\n"
           "local bar = arm:add { width = 50, height = 2, anchor = { 0, 0.5 } }\n"
           "print(bar:intersects(scene:add { x = 100, y = 99 }),\n"
           "  bar:intersects(scene:add { x = 100, y = 101 }),\n"
           "  bar:intersects(ball(111.9)), ball(112.1):intersects(bar))\n"
           "local big = ball(0); big.width, big.height = 500, 500\n"
           "print(big:intersects(bar), big:intersects(ball(20)),\n"
           "  big:intersects(scene.hud:add { width = 9, height = 9 }))",
           "", "true\tfalse\ttrue\tfalse\nfalse\ttrue\tfalse\n");
}

static void mistakes_say_what_to_do(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"scene:ray(0, 0, 0 / 0, 1)", "x2 must be a number"},
        {"scene:within(0, 0, -1, 1)", "the width must be zero or more"},
        {"scene:near(0, 0)", "the radius must be a number"},
        {"scene:at(0, 0, { category = 'rok' })", "'rock'"},
        {"scene:at(0, 0, { all = true })", "no option 'all'"},
        {"scene:at(0, 0, { ignore = 3 })", "ignore must be a node"},
        {"ball(0):at(0, 0)", "write scene:at("},
        {"local a = ball(0); a:remove(); ball(0):intersects(a)", "removed"},
        {"for _ = 1, 99 do ball(0) end while true do scene:at(0, 0) end", "game.lua:4"},
    };
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char rules[4096];
        const Error error = playing_failure(game_of(rules, cases[i][0], ""), 1);
        assert_contains(error.message, cases[i][1]);
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(rays_give_a_node_and_a_hit_or_a_list),
        cmocka_unit_test(areas_list_nodes_in_order_of_id),
        cmocka_unit_test(queries_are_right_in_the_middle_of_a_tick),
        cmocka_unit_test(nodes_intersect_as_their_bodies_or_rectangles),
        cmocka_unit_test(mistakes_say_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
