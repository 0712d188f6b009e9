// Each case sets a scene up, and checks how things stand some seconds later.
#include <stdio.h>

#include "tests/server/rules/checking.h"
#include "tests/support/testing.h"

static const char HELPERS[] =
    "local function ball(x, y, category) return scene:add { x = x, y = y,\n"
    "  body = { circle = 5, category = category, collides = {} } } end\n"
    "local function gap(a, b) return math.sqrt((a.x - b.x) ^ 2 + (a.y - b.y) ^ 2) end\n"
    "local function pace(a) return math.sqrt(a.body.vx ^ 2 + a.body.vy ^ 2) end\n";

static void check(const char *start, const char *each_tick, int ticks, const char *end) {
    char rules[8192];
    snprintf(rules, sizeof rules,
             "%s function game.start() local s = state %s end\n"
             "function game.after_physics() local s = state %s\n"
             "  if match.tick == %d then %s print('done') end end",
             HELPERS, start, each_tick, ticks, end);
    checking_play(rules);
}

static void seek_and_flee_keep_to_their_speed_and_acceleration(void **state) {
    (void)state;
    check("s.a, s.b, s.c = ball(0, 0), ball(0, 0), ball(0, 0); s.a.body.mass = 5000\n"
          "s.a:steer { seek = { 3000, 4000 }, speed = 100, acceleration = 50 }\n"
          "s.b:steer { flee = { -10, 0, within = 110 }, speed = 100 }\n"
          "s.c:steer { flee = { x = 0, y = 0 }, speed = 100 }",
          "near(pace(s.a), math.min(100, 50 * match.time), 0.01)", 180,
          "near(s.a.body.vx, 60, 0.01); near(s.a.body.vy, 80, 0.01)\n"
          "near(s.b.x, 112.5, 2); is(pace(s.b), 0); near(pace(s.c), 100, 0.01)");
}

static void arrive_stops_on_its_mark_whatever_the_node(void **state) {
    (void)state;
    check("local arm = scene:add { rotation = 1, scale_x = -2, x = 7 }\n"
          "s.all = { ball(0, 0), ball(0, 0), scene:add {}, arm:add {} }\n"
          "s.all[2].body.dynamic = false\n"
          "for i, n in ipairs(s.all) do n:steer { arrive = { 300, 100, weight = i }, speed = 200 } "
          "end\n"
          "s.shy = ball(0, 0); s.shy:steer { arrive = { ball(300, 0), stop = 50 }, speed = 200 }",
          "for _, n in ipairs(s.all) do assert(n:convert(0, 0, scene) < 300.01) end", 240,
          "for _, n in ipairs(s.all) do local x, y = n:convert(0, 0, scene)\n"
          "  near(x, 300, 0.06); near(y, 100, 0.06) end\n"
          "is(pace(s.all[1]), 0); near(s.shy.x, 250, 0.06)");
}

static void pursue_catches_sooner_than_seek(void **state) {
    (void)state;
    check("local prey, ghost = ball(0, 200), scene:add { y = 200 }\n"
          "prey.body.vx = 100; ghost:run(action.move_by(1000, 0, 10)); s.prey = prey\n"
          "s.all, s.when = { ball(0, 0), ball(0, 0), ball(0, 0) }, {}\n"
          "s.all[1]:steer { seek = prey, speed = 140 }\n"
          "s.all[2]:steer { pursue = prey, speed = 140 }\n"
          "s.all[3]:steer { pursue = ghost, speed = 140 }",
          "for i, n in ipairs(s.all) do\n"
          "  if gap(n, s.prey) < 8 then s.when[i] = s.when[i] or match.time end end",
          300, "assert(s.when[2] < s.when[1] - 0.4); near(s.when[3], s.when[2], 0.1)");
}

static void evade_gives_a_threat_a_wider_berth_than_flee(void **state) {
    (void)state;
    check("s.threat = ball(-300, 0); s.threat.body.vx = 200\n"
          "s.all, s.least = { ball(0, 10), ball(0, 10) }, { 999, 999 }\n"
          "s.all[1]:steer { flee = s.threat, speed = 60 }\n"
          "s.all[2]:steer { evade = s.threat, speed = 60 }",
          "for i, n in ipairs(s.all) do s.least[i] = math.min(s.least[i], gap(n, s.threat)) end",
          300, "assert(s.least[2] > 1.3 * s.least[1], s.least[2] .. ' ' .. s.least[1])");
}

static void wander_roams_smoothly_and_survives_being_replaced(void **state) {
    (void)state;
    check("s.a, s.b, s.left, s.right = ball(0, 0), ball(0, 0), 0, 0\n"
          "s.b:steer { wander = 0.5, speed = 100 }",
          "s.a:steer { wander = true, speed = 100, face = true }\n"
          "if match.tick > 60 then local turn = s.a.rotation - s.last\n"
          "  assert(math.abs(turn) < 0.06); near(pace(s.a), 100, 1); near(pace(s.b), 50, 1)\n"
          "  s.left, s.right = s.left + math.max(turn, 0), s.right - math.min(turn, 0) end\n"
          "s.last = s.a.rotation",
          900, "assert(s.left > 1 and s.right > 1 and gap(s.a, s.b) > 20)");
}

static void align_brings_one_category_to_one_heading(void **state) {
    (void)state;
    check("s.a, s.b, s.c = ball(0, 0, 'ship'), ball(20, 0, 'ship'), ball(10, 0, 'coin')\n"
          "s.a.body.vx, s.b.body.vy, s.c.body.vx = 50, 50, -50\n"
          "for _, n in ipairs { s.a, s.b, s.c } do n:steer { align = true, speed = 50 } end",
          "", 120,
          "near(s.a.body.vx, 35.36, 0.1); near(s.b.body.vx, 35.36, 0.1); is(s.c.body.vx, -50)");
}

static void cohere_gathers_those_in_reach(void **state) {
    (void)state;
    check("s.a, s.b, s.far = ball(-40, 0, 'ship'), ball(40, 0, 'ship'), ball(0, 150, 'ship')\n"
          "for _, n in ipairs { s.a, s.b, s.far } do n:steer { cohere = 'ship', speed = 50 } end",
          "is(s.a.x, -s.b.x) -- Neither has the advantage of going first.", 240,
          "assert(gap(s.a, s.b) < 2); is(s.far.y, 150)");
}

static void separate_parts_even_those_in_one_place(void **state) {
    (void)state;
    check("for i = 1, 30 do s[i] = ball(0, 0, 'ship')\n"
          "  s[i]:steer { separate = { 'ship', 'coin', within = 30 }, speed = 80 } end",
          "", 300, "for i = 1, 30 do for j = 1, i - 1 do assert(gap(s[i], s[j]) > 28) end end");
}

static void weights_settle_arguments(void **state) {
    (void)state;
    check("s.a = ball(0, 0)\n"
          "s.a:steer { seek = { 1e6, 0, weight = 3 }, flee = { { 0, -1e6 }, weight = 4 }, speed = "
          "100 }",
          "", 60, "near(s.a.body.vx, 60, 0.1); near(s.a.body.vy, 80, 0.1)");
}

static void facing_follows_travel(void **state) {
    (void)state;
    check("s.all = { ball(0, 0), ball(0, 0), scene:add { rotation = 4 * math.pi } }\n"
          "s.all[1].body.spin = 9; s.all[2].body.allows_rotation = false\n"
          "s.all[1]:steer { seek = { 0, 1e4 }, speed = 100, face = true }\n"
          "s.all[2]:steer { seek = { 1e4, 0 }, speed = 100, face = math.pi / 2 }\n"
          "s.all[3]:steer { seek = { 0, -1e4 }, speed = 100, face = true }",
          "", 60,
          "near(s.all[1].rotation, math.pi / 2, 0.001); near(s.all[2].rotation, -math.pi / 2, "
          "0.001)\n"
          "near(s.all[3].rotation, 3.5 * math.pi, 0.001); near(s.all[1].y, 88, 1)");
}

static void stopping_and_removal_have_defined_results(void **state) {
    (void)state;
    check("s.goal = ball(1e4, 0); s.all = { ball(0, 0), ball(0, 0), ball(0, 0), ball(0, 0) }\n"
          "s.all[2].body.dynamic = false\n"
          "for _, n in ipairs(s.all) do n:steer { pursue = s.goal, speed = 100 } end",
          "if match.tick == 30 then s.all[1]:steer(); s.all[2]:steer(); s.all[4]:remove()\n"
          "  s.goal:remove(); ball(0, 0):steer { seek = s.goal, speed = 1 } end",
          60, "near(pace(s.all[1]), 100, 0.01); is(pace(s.all[2]), 0); is(pace(s.all[3]), 0)");
    check("s.a = scene:add {}; s.a:steer { wander = true, speed = 9 }; scene.physics_speed = 0", "",
          9, "is(s.a.x, 0)");
}

static void mistakes_say_what_to_do(void **state) {
    (void)state;
    check("local n = ball(0, 0)\n"
          "fails('speed must be a number', n.steer, n, { wander = true })\n"
          "fails('speed is -1', n.steer, n, { speed = -1 })\n"
          "fails(\"'separate'\", n.steer, n, { speed = 1, seperate = true })\n"
          "fails('a node, or a point', n.steer, n, { speed = 1, seek = 'hero' })\n"
          "fails('needs its target first', n.steer, n, { speed = 1, seek = { nil, weight = 2 } })\n"
          "fails(\"'weight'\", n.steer, n, { speed = 1, seek = { n, wieght = 2 } })\n"
          "fails('flee: weight is -2', n.steer, n, { speed = 1, flee = { n, weight = -2 } })\n"
          "fails('must be a number', n.steer, n, { speed = 1, seek = { 0 / 0, 1 } })\n"
          "fails('it has none', n.steer, n, { speed = 1, align = true })\n"
          "fails(\"'ship'\", n.steer, n, { speed = 1, align = 'shp' })\n"
          "fails('1 to 32', n.steer, n, { speed = 1, neighbors = 33 })\n"
          "fails('cannot move', n.steer, scene, { speed = 1 })",
          "", 1, "");
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(seek_and_flee_keep_to_their_speed_and_acceleration),
        cmocka_unit_test(arrive_stops_on_its_mark_whatever_the_node),
        cmocka_unit_test(pursue_catches_sooner_than_seek),
        cmocka_unit_test(evade_gives_a_threat_a_wider_berth_than_flee),
        cmocka_unit_test(wander_roams_smoothly_and_survives_being_replaced),
        cmocka_unit_test(align_brings_one_category_to_one_heading),
        cmocka_unit_test(cohere_gathers_those_in_reach),
        cmocka_unit_test(separate_parts_even_those_in_one_place),
        cmocka_unit_test(weights_settle_arguments),
        cmocka_unit_test(facing_follows_travel),
        cmocka_unit_test(stopping_and_removal_have_defined_results),
        cmocka_unit_test(mistakes_say_what_to_do),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
