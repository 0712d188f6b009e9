// Each case is a match with one bot. `each` runs after the physics of every tick `t`, so input that
// it assigns acts in the next. Gravity is 1,800, so a jump of 100 leaves at 600 and takes 40 ticks.
#include <stdio.h>
#include <stdlib.h>

#include "tests/server/match/playing.h"
#include "tests/support/testing.h"

static const char PRELUDE[] =
    "game.inputs = { move = { stick = 'left' }, jump = { button = 'space' } } "
    "local function near(a, b, within) if not (math.abs(a - b) <= within) then "
    "  error(('tick %d: %s for %s'):format(match.tick, a, b), 2) end end "
    "local function is(a, b) if a ~= b then "
    "  error(('tick %d: %s is not %s'):format(match.tick, a, b), 2) end end "
    "local function block(left, right, top, one_way) return scene:add { x = (left + right) / 2, "
    "  y = top - 5, body = { rect = { right - left, 10 }, dynamic = false, one_way = one_way } } "
    "end "
    "local function hero(bot, x, feet, options) scene.gravity = { 0, -1800 } "
    "  state.hero = scene:add { x = x, y = feet + 10, "
    "    body = ROUND and { circle = 10 } or { rect = { 20, 20 } } } "
    "  options = options or {}; options.kind, options.jump = 'platformer', 'jump' "
    "  bot:drive(state.hero, options) end "
    "function game.bot() end ";

static Playing *start(bool round, const char *setup, const char *each) {
    char rules[8192];
    snprintf(rules, sizeof rules,
             "local ROUND = %s %s\nfunction game.join(bot) %s end\nfunction game.after_physics() "
             "local bot, t, h = match:players()[1], match.tick, state.hero\n%s end\n",
             round ? "true" : "false", PRELUDE, setup, each);
    Playing *playing = playing_start(rules);
    playing_join(playing, "Bot", true);
    return playing;
}

// With a square figure, then a round one.
static void play(const char *setup, uint32_t ticks, const char *each) {
    for (int round = 0; round < 2; round++) {
        Playing *playing = start(round, setup, each);
        playing_advance(playing, ticks);
        playing_end(playing);
    }
}

static void it_speeds_up_and_stops_on_tiles(void **state) {
    (void)state;
    play("for x = -32, 400, 16 do block(x, x + 16, 0) end hero(bot, 0, 0)", 90,
         "is(bot.grounded, true); near(h.y, 10, 0.1); is(h.body.allows_rotation, true)\n"
         "near(h.body.vx, math.max(0, math.min(240, 40 * (t - 5), 240 - 40 * (t - 70))), 0.5)\n"
         "bot.input.move = { t >= 5 and t < 70 and 1 or 0, 0 }");
}

static void a_jump_is_as_high_as_asked_and_a_tap_is_lower(void **state) {
    (void)state;
    // The tap rises 9.75 in its one tick, then (570 / 2)^2 / 3600 more.
    play(
        "block(-99, 99, 0); hero(bot, 0, 0); state.top = 0", 130,
        "state.top = math.max(state.top, h.y - 10); bot.input.jump = t >= 5 and t < 70 or t == 80\n"
        "if t > 5 and t < 45 then is(bot.grounded, false) end\n"
        "if t == 79 then near(state.top, 100, 0.2); is(bot.grounded, true); state.top = 0 end\n"
        "if t > 47 and t < 80 then near(h.y, 10, 0.3) end\n"
        "if t == 130 then near(state.top, 32.3, 0.2) end");
}

static void a_press_shortly_before_landing_jumps(void **state) {
    (void)state;
    // A fall of 95 lands in tick 20, so the jump can be in tick 21: six after a press in tick 15.
    const char *setup = "block(-99, 99, 0); hero(bot, 0, 95)";
    play(setup, 41, "bot.input.jump = t >= 14; if t == 41 then near(h.y, 110, 1) end");
    play(setup, 41, "bot.input.jump = t >= 13; if t == 41 then near(h.y, 10, 0.2) end");
}

static void a_press_shortly_after_a_ledge_jumps(void **state) {
    (void)state;
    for (int late = 5; late <= 6; late++) {
        char each[512];
        snprintf(each, sizeof each,
                 "if not bot.grounded then state.left = state.left or t end\n"
                 "local since = t - (state.left or 999); bot.input.jump = since >= %d\n"
                 "if since == 8 then is(h.body.vy > 0, %s); state.seen = true end\n"
                 "if t == 60 then is(state.seen, true) end",
                 late, late == 5 ? "true" : "false");
        play("block(-99, 50, 0); hero(bot, 0, 0); bot.input.move = { 1, 0 }", 60, each);
    }
}

static void it_crosses_hills_at_full_speed_with_its_feet_down(void **state) {
    (void)state;
    static const char *const hills[] = {
        "scene:add { body = { chain = { -99,0, 101,0, 201,100, 302,100, 402,50, 450,80, 530,0, "
        "  900,0 } } }",
        "local p = { -99,0, 101,0, 201,100, 302,100, 402,50, 450,80, 530,0, 900,0 } "
        "for i = 1, #p - 2, 2 do scene:add { body = { dynamic = false, polygon = "
        "  { p[i],p[i+1], p[i+2],p[i+3], p[i+2],-20, p[i],-20 } } } end",
        "block(-99, 900, 0); block(201, 302, 100) "
        "scene:add { body = { dynamic = false, polygon = { 101,0, 201,0, 201,100 } } } "
        "scene:add { body = { dynamic = false, polygon = { 302,0, 502,0, 302,100 } } }"};
    for (size_t i = 0; i < COUNT_OF(hills); i++) {
        char setup[1024];
        snprintf(setup, sizeof setup, "%s hero(bot, 0, 0, { acceleration = 0 })", hills[i]);
        play(setup, 320,
             "is(bot.grounded, true); bot.input.move = { t < 160 and 1 or -1, 0 }\n"
             "if t > 2 and t ~= 161 then near(math.abs(h.x - state.x), 4, 2.1) end state.x = h.x\n"
             "if t == 160 then near(h.x, 159 * 4, 8); near(h.y, 10, 0.2) end\n"
             "if h.x > 215 and h.x < 290 then near(h.y, 110, 0.3) end");
    }
}

static void it_stands_on_a_slope_and_cannot_climb_a_steep_one(void **state) {
    (void)state;
    play("scene:add { body = { edge = { -200, -200, 200, 200 } } }; hero(bot, 0, 12)", 200,
         "if t == 30 then state.x = h.x end\n"
         "if t > 30 then near(h.x, state.x, 0.02); is(bot.grounded, true) end");
    play("scene:add { body = { chain = { -99,0, 50,0, 150,100 } } }\n"
         "hero(bot, 0, 0, { max_slope = math.rad(30) }); bot.input.move = { 1, 0 }",
         90, "near(h.y, 10, 0.5); is(bot.grounded, true)");
}

static void it_falls_freely_while_pushing_at_a_wall(void **state) {
    (void)state;
    play("for y = -400, 40, 10 do block(10, 30, y).body.friction = 5 end\n"
         "hero(bot, 0, 0); bot.input.move = { 1, 0 }",
         60,
         "is(bot.grounded, false); if t <= 35 then near(h.body.vy, -30 * t, 1) end\n"
         "if t == 60 then near(h.body.vy, -1200, 1) end");
}

static void it_rides_platforms(void **state) {
    (void)state;
    static const char *const movers[] = {
        "p:run(action.forever(action.sequence { action.wait(0.2), action.move_by(150, 0, 0.5), "
        "  action.move_by(0, 200, 0.5), action.move_by(-150, -200, 0.4) }))",
        "p.body.one_way = true; p:run(action.forever(action.sequence { action.wait(0.2), "
        "  action.move_by(0, 200, 0.5), action.move_by(90, -200, 0.4) }))",
        "p.body.vx, p.body.vy = 80, -60",
        "p.body.dynamic, p.body.friction, p.body.vx = true, 0, 100; block(-999, 999, -10)"};
    for (size_t i = 0; i < COUNT_OF(movers); i++) {
        char setup[1024];
        snprintf(setup, sizeof setup,
                 "local p = block(-50, 50, 0); state.p = p; hero(bot, 0, 0) %s", movers[i]);
        play(setup, 200,
             "if t == 10 then state.x = h.x - state.p.x end\n"
             "if t > 10 then is(bot.ground, state.p); near(h.x - state.p.x, state.x, 0.1)\n"
             "  near(h.y - state.p.y, 15, 0.3) end");
    }
}

static void a_jump_from_a_moving_platform_lands_where_it_began(void **state) {
    (void)state;
    play("state.p = block(-50, 50, 0); state.p.body.vx = 120; hero(bot, 0, 0)", 80,
         "bot.input.jump = t >= 20; if t == 20 then state.x = h.x - state.p.x end\n"
         "if t > 20 then near(h.x - state.p.x, state.x, 0.1) end\n"
         "if t == 40 then near(h.y, 110, 0.3) end");
}

static void it_jumps_up_through_a_platform_and_drops_back(void **state) {
    (void)state;
    play("block(-99, 99, 0); state.p = block(-50, 50, 60, true); hero(bot, 0, 0)", 150,
         "bot.input.jump = t >= 5 and t < 50 or t == 60 or t >= 100\n"
         "bot.input.move = { 0, t >= 60 and -1 or 0 }\n"
         "if t == 59 then is(bot.ground, state.p); near(h.y, 70, 0.1) end\n"
         "if t == 99 then near(h.y, 10, 0.1); is(h.body:drop_through(), false) end\n"
         "if t == 120 then near(h.y, 110, 0.3) end\n"
         "if t == 145 then is(h.body:drop_through(), true) end\n"
         "if t == 150 then is(h.y < 65, true); is(state.p.body.one_way, true)\n"
         "  state.p.body.one_way = { -3, 0 }; is(state.p.body.one_way.x, -1) end");
}

static void rules_can_launch_it_and_it_pushes_crates(void **state) {
    (void)state;
    play("block(-99, 999, 0); hero(bot, 0, 0)\n"
         "state.crate = scene:add { x = 40, y = 15, body = { rect = { 30, 30 }, density = 0.2 } }",
         150,
         "if t == 5 then h.body.vy = 900 end if t == 35 then near(h.y, 235, 0.3) end\n"
         "if t == 70 then bot.input.move = { 1, 0 } end\n"
         "if t == 150 then is(state.crate.x > 200, true); near(h.y, 10, 0.3) end");
}

static void losing_its_ground_or_its_body_is_harmless(void **state) {
    (void)state;
    play("state.p = block(-99, 99, 0); hero(bot, 0, 0)", 30,
         "if t == 5 then state.p:remove(); is(bot.ground, nil) end\n"
         "if t == 10 then h.body = nil end if t == 20 then h:remove() end\n"
         "is(bot.grounded, t <= 5)");
}

static void a_ship_turns_and_thrusts(void **state) {
    (void)state;
    play("state.hero = scene:add { body = ROUND and { circle = 9 } or nil }\n"
         "bot:drive(state.hero, { kind = 'thrust', turn_speed = math.pi, speed = 200 })\n"
         "bot.input.move = { -1, 0 }",
         120,
         "if t == 30 then near(h.rotation, math.pi / 2, 1e-4); bot.input.move = { 0, 1 } end\n"
         "if t == 60 then near(h.y, 400 / 3600 * 465, 0.01) end\n"
         "if t == 90 then bot.input.move = { 0, 0 } end\n"
         "if t == 120 then near(h.y, 400 / 3600 * 465 + 200, 0.05); near(h.x, 0, 0.01) end");
}

static void a_follower_stops_on_the_pointer_and_faces_it(void **state) {
    (void)state;
    play("state.hero = scene:add { body = ROUND and { circle = 9 } or nil }\n"
         "bot:drive(state.hero, { kind = 'toward_pointer', acceleration = 1200, turn_speed = 9,\n"
         "  stop_distance = 50, hold = 'jump' }); bot.pointer = { 180, 240 }",
         120,
         "bot.input.jump = t >= 10; is(h.x < 150.2, true); if t == 10 then is(h.x, 0) end\n"
         "if t == 120 then near(h.x, 150, 0.2); near(h.y, 200, 0.2)\n"
         "  near(h.rotation, math.atan(4, 3), 0.001) end");
}

// The bot's controls change at random, on ground of every kind.
static void a_restored_match_plays_on_as_the_unbroken_one(void **state) {
    (void)state;
    const char *setup =
        "scene:add { body = { loop = { -200,0, 60,0, 120,40, 150,40, 200,200, 200,900, -200,900 } "
        "} } block(-150, 0, 50, true):run(action.forever(action.sequence { "
        "  action.move_by(30, 20, 0.5), action.move_by(-30, -20, 0.5) })) "
        "scene:add { x = -120, y = 10, body = { rect = { 20, 20 } } } hero(bot, 0, 0)";
    const char *each =
        "if math.random(6) == 1 then bot.input.jump = not bot.input.jump end\n"
        "if math.random(20) == 1 then bot.input.move = { math.random(-1, 1), -math.random() } end\n"
        "is(h.y > 9 and h.y < 400 and math.abs(h.x) < 191, true)";
    for (int round = 0; round < 2; round++) {
        Playing *whole = start(round, setup, each);
        Playing *broken = start(round, setup, each);
        for (int part = 0; part < 60; part++) {
            Error error;
            Writer writer = writer_growing(1 << 20);
            assert_ok(match_encode(broken->match, &writer, &error), &error);
            match_destroy(broken->match);
            assert_ok(match_restore(broken->game, &(MatchOptions){0}, writer.bytes, writer.size,
                                    &broken->match, &error),
                      &error);
            free(writer.bytes);
            playing_advance(whole, 13);
            playing_advance(broken, 13);
            assert_int_equal(playing_hash(broken), playing_hash(whole));
        }
        playing_end(broken);
        playing_end(whole);
    }
}

static void mistakes_are_explained(void **state) {
    (void)state;
    static const char *const cases[][2] = {
        {"p:drive(n, { kind = 'platformer' })", "needs `jump`"},
        {"p:drive(scene:add {}, { kind = 'platformer', jump = 'jump' })", "needs a dynamic body"},
        {"p:drive(n, { kind = 'platformer', jump = 'jump', max_slope = 45 })", "in radians"},
        {"p:drive(n, { kind = 'platformer', jump_heigth = 4 })", "did you mean 'jump_height'"},
        {"p:drive(n, { kind = 'thrust', coyote_time = 1 })", "a thrust drive"},
        {"p:drive(n, { kind = 'thrust', drag = -1 })", "drag must be a number from 0 to 1000"},
        {"p:drive(n, { kind = 'thrust', speed = 0 / 0 })", "speed must be"},
        {"n.body.one_way = 'up'", "true, false or a direction"},
        {"n.body.one_way = { 0, 0 }", "has no direction"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        char rules[2048];
        snprintf(rules, sizeof rules,
                 "%s function game.join(p) local n = scene:add { body = { circle = 5 } } %s end",
                 PRELUDE, cases[i][0]);
        const Error error = playing_failure(rules, 1);
        assert_contains(error.message, cases[i][1]);
    }
}

static void it_stands_in_a_wedge_and_jumps_out(void **state) {
    (void)state;
    static const char *const wedges[] = {"-100,200, 0,0, 100,200", "-40,300, 0,0, 120,200",
                                         "-12,200, -12,0, 88,200"};
    for (size_t i = 0; i < COUNT_OF(wedges); i++) {
        char setup[256];
        snprintf(setup, sizeof setup, "scene:add { body = { chain = { %s } } }; hero(bot, 3, 70)",
                 wedges[i]);
        play(setup, 200,
             "if t == 50 then state.y = h.y end\n"
             "if t > 50 and t <= 100 or t > 190 then is(bot.grounded, true); "
             "  near(h.y, state.y, 0.7) end\n"
             "bot.input.move = { t > 60 and t < 75 and 1 or t >= 75 and t < 90 and -1 or 0, 0 }\n"
             "bot.input.jump = t >= 100\n"
             "if t > 100 and t < 135 then is(bot.grounded, false) end\n"
             "if t == 120 then near(h.y, state.y + 100, 1) end");
    }
}

static void one_steep_slope_or_a_shaft_is_no_ground(void **state) {
    (void)state;
    const char *each = "is(bot.grounded, false); bot.input.jump = t % 2 == 0\n"
                       "if t == 40 then is(h.y < -100, true) end";
    play("scene:add { body = { edge = { -500,-1000, 50,100 } } }; hero(bot, -16, 0)", 40, each);
    play("scene:add { body = { chain = { -10,99, -10,-999, 10,-999, 10,99 } } }; hero(bot, 0, 0)",
         40, each);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(it_speeds_up_and_stops_on_tiles),
        cmocka_unit_test(a_jump_is_as_high_as_asked_and_a_tap_is_lower),
        cmocka_unit_test(a_press_shortly_before_landing_jumps),
        cmocka_unit_test(a_press_shortly_after_a_ledge_jumps),
        cmocka_unit_test(it_crosses_hills_at_full_speed_with_its_feet_down),
        cmocka_unit_test(it_stands_on_a_slope_and_cannot_climb_a_steep_one),
        cmocka_unit_test(it_falls_freely_while_pushing_at_a_wall),
        cmocka_unit_test(it_rides_platforms),
        cmocka_unit_test(a_jump_from_a_moving_platform_lands_where_it_began),
        cmocka_unit_test(it_jumps_up_through_a_platform_and_drops_back),
        cmocka_unit_test(rules_can_launch_it_and_it_pushes_crates),
        cmocka_unit_test(losing_its_ground_or_its_body_is_harmless),
        cmocka_unit_test(a_ship_turns_and_thrusts),
        cmocka_unit_test(a_follower_stops_on_the_pointer_and_faces_it),
        cmocka_unit_test(a_restored_match_plays_on_as_the_unbroken_one),
        cmocka_unit_test(mistakes_are_explained),
        cmocka_unit_test(it_stands_in_a_wedge_and_jumps_out),
        cmocka_unit_test(one_steep_slope_or_a_shaft_is_no_ground),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
