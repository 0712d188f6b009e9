// Plays real rules through the replicator to a mirror, which the rig checks at every snapshot, and
// counts the snapshots that had anything to say. Samples would need most of the 150.
#include <stdio.h>

#include "protocol/replica.h"
#include "tests/server/replicate/rig.h"
#include "tests/support/testing.h"

enum { SUBJECT = 4, START_TICK = 11, SNAPSHOTS = 150 };

typedef struct {
    const char *code; // Run at START_TICK, with `a` for `action` and `n` for the node.
    uint32_t most;    // One for each step or change of speed.
} Case;

static Rig *begin(const char *code) {
    void *state = NULL;
    rig_setup(&state);
    char rules[2048];
    snprintf(
        rules, sizeof rules,
        "local a, COINS = action, { 'coin1', 'ship', 'coin2', 'coin3' }\n"
        "function game.start() scene:add():add { name = 'n', texture = 'sky', x = 7, y = 3 } end\n"
        "function game.set(object, key, value) object[key] = value end\n"
        "function game.stop(node) node:cancel() end\n"
        "function game.nothing() end\n"
        "function game.update() if match.tick == %d then local n = scene:find('n') %s end end\n",
        START_TICK, code);
    rig_play(state, rules);
    rig_join(state, 1);
    rig_advance(state, START_TICK - 1);
    return state;
}

static bool rests_exactly(Rig *rig) {
    const Appearance *seen = rig_find(&rig->clients[0], SUBJECT, scene_tick(rig->scene));
    const Appearance *truth = node_appearance(rig->scene, SUBJECT);
    for (NumberField field = 0; field < NUMBER_COUNT; field++) {
        const double scale = replica_steps_per_unit(field);
        const double wanted = round((double)truth->numbers[field] * scale);
        if (fabs(replica_difference(field, (double)seen->numbers[field] * scale - wanted)) > 0.01) {
            return false;
        }
    }
    return true;
}

static bool passes(Case test, bool comes_to_rest) {
    Rig *rig = begin(test.code);
    uint32_t updates = 0;
    for (int snapshot = 0; snapshot < SNAPSHOTS; snapshot++) {
        const uint64_t before = rig->clients[0].entry_values;
        rig_advance(rig, 2);
        updates += rig->clients[0].entry_values > before;
    }
    const bool is_off = comes_to_rest && !rests_exactly(rig);
    const bool passed = updates >= 1 && updates <= test.most && !is_off;
    if (!passed) {
        print_error("%u updates for %u%s: %s\n", updates, test.most,
                    is_off ? ", and off its target" : "", test.code);
    }
    rig_teardown(&(void *){rig});
    return passed;
}

static void check(const Case *cases, size_t count, bool come_to_rest) {
    size_t passed = 0;
    for (size_t index = 0; index < count; index++) {
        passed += passes(cases[index], come_to_rest);
    }
    assert_int_equal(passed, count);
}

static void each_easing_is_one_track(void **state) {
    (void)state;
    for (int easing = 0; easing < EASING_COUNT; easing++) {
        char code[256];
        snprintf(code, sizeof code, "n:run(a.tween({ x = 900.3 }, 3.01, { ease = '%s' }))",
                 EASING_NAMES[easing]);
        check(&(Case){code, 1}, 1, true);
    }
}

static void each_step_is_one_track_and_ends_on_its_target(void **state) {
    (void)state;
    static const Case cases[] = {
        {"n:run(a.move_to(300, -200, 2))", 1},
        {"n:run(a.rotate_to(20, 2))", 1},
        {"n:run(a.scale_to(3, 2))", 1},
        {"n:run(a.fade_to(0.3, 2))", 1},
        {"n:run(a.sequence { a.fade_out(1), a.fade_in(1) })", 2},
        {"n:run(a.colorize('#203040', 0.8, 1))", 1},
        {"n:run(a.resize(30, 700, 2))", 1},
        {"n:run(a.tween({ z = 5, anchor = { 0, 1 }, scale_y = -1 }, 2))", 1},
        {"n:run(a.move_by(300, -200, 2, { ease = 'out_bounce' }))", 1},
        {"n:run(a.rotate_by(-30.0, 2, { ease = 'in_out' }))", 1},
        {"n:run(a.move_to(300, 200, 2, { delay = 1.234 }))", 1},
        {"n:run(a.follow({ 200, 100, 300, -100, 0, -300 }, 3))", 3},
        {"n:run(a.follow({ 200, 100, 300, -100, 0, -300 }, 3, { ease = 'out' }))", 3},
        {"n:run(a.follow({ 200, 100, 300, -100 }, 3, { ease = 'out_back' }))", 2},
        {"n:run(a.reversed(a.move_by(300, 200, 2, { ease = 'in', delay = 1 })))", 1},
        {"n:run(a.times(4, a.move_by(50, 30, 0.77)))", 2},
        {"n:run(a.times(4, a.move_by(50, 30, 0.77, { ease = 'out' })))", 4},
        {"n:run(a.group { a.move_to(300, 99, 2), a.sequence { a.fade_out(1), a.wait(0.5),"
         "  a.call('nothing'), a.group { a.fade_in(1), a.scale_to(2, 2) } } })",
         2},
        {"n:run(a.move_by(300, 0, 3)) n:run(a.move_by(-90, 50, 1))", 4},
        {"n:run(a.move_to(300, 0, 3)) n:run(a.move_by(-90, 0, 1))", 3},
        {"n:run(a.move_to(300, 3, 3)) n:run(a.move_to(-90, 50, 1, { delay = 1 }))", 2},
        {"n:run(a.move_to(7.1, 3.05, 1))", 1},
        {"n:run(a.sequence { a.move_to(100, 3, 1), a.move_by(0.09, 0, 0) })", 2},
        {"n:run(a.sequence { a.fade_to(0.001, 1), a.fade_out(1) })", 2},
        {"n:run(a.times(3, a.move_by(0.7, 0, 1)))", 3},
        {"n:run(a.move_to(300, 200, 0.01))", 1},
    };
    check(cases, COUNT_OF(cases), true);
}

static void clocks_and_places_make_no_difference(void **state) {
    (void)state;
    static const Case cases[] = {
        {"n.time_scale = 0.7 n:run(a.move_to(900, 99, 2, { ease = 'out', delay = 0.3 }))", 1},
        {"n.parent.time_scale = 3 n:run(a.move_by(900, 99, 9, { ease = 'out' }))", 1},
        {"n:run(a.move_to(900, 99, 3, { ease = 'out' })) match:after(1, 'set', n, 'time_scale', 2)",
         2},
        {"n:run(a.move_to(900, 99, 3, { ease = 'out' })) match:after(1, 'set', n, 'paused', true)"
         "match:after(2, 'set', n, 'paused', false)",
         4},
        {"local j = match:juggler('j') j.speed = 1.5 n:run(a.move_to(900, 99, 3), { juggler = j })"
         "match:after(1, 'set', j, 'paused', true) match:after(2, 'set', j, 'paused', false)",
         4},
        {"n.parent:run(a.rotate_by(3, 2)) n:run(a.move_to(300, 200, 2))", 1},
        {"n.body = { circle = 5, dynamic = false } n:run(a.move_to(300, 200, 2))", 1},
        {"n.body = { circle = 5 } n:run(a.move_by(300, 200, 2, { ease = 'out' }))", 1},
        {"n.body = { circle = 5, dynamic = false } n.parent:run(a.move_by(300, 200, 2))", 1},
        {"n:run(a.move_to(300, 200, 2)) n:clone()", 1},
    };
    check(cases, COUNT_OF(cases), true);
}

static void an_animation_is_one_flip_book(void **state) {
    (void)state;
    static const Case cases[] = {
        {"n:run(a.animate(COINS, 0.1))", 1},
        {"n:run(a.animate(COINS, 0.1, { delay = 1 }))", 1},
        {"n:run(a.animate(COINS, 0.1, { resize = true }))", 2},
        {"n:run(a.animate(COINS, 0.1, { restore = true }))", 2},
        {"n:run(a.animate(COINS, 0.1, { restore = true, resize = true }))", 2},
        {"n:run(a.reversed(a.animate(COINS, 0.1)))", 1},
        {"n:run(a.times(5, a.animate(COINS, 0.1)))", 2},
        {"n:run(a.forever(a.animate(COINS, 1 / 12)))", 1},
        {"n:run(a.forever(a.animate(COINS, 0.1, { restore = true, resize = true })))", 1},
        {"n:run(a.forever(a.times(2, a.animate(COINS, 0.07))))", 1},
        {"n:run(a.forever(a.group { a.animate(COINS, 0.1), a.wait(0.4) }))", 1},
        {"n:run(a.forever(a.sequence { a.call('nothing'), a.animate(COINS, 0.1) }))", 1},
        {"n:run(a.forever(a.animate(COINS, 0.1, { delay = 0.6 })))", 5},
        {"n.time_scale = 0.37 n:run(a.forever(a.animate(COINS, 0.05)))", 1},
        {"n:run(a.forever(a.animate(COINS, 0.1))) match:after(1, 'set', n, 'paused', true)"
         "match:after(2, 'set', n, 'paused', false)",
         3},
        {"n:run(a.forever(a.animate(COINS, 0.1))) match:after(1, 'stop', n)", 2},
    };
    check(cases, COUNT_OF(cases), false);
}

// A line's speed is rounded, so a long one may need putting right once.
static void endless_motion_is_a_track_too(void **state) {
    (void)state;
    static const Case cases[] = {
        {"n:run(a.forever(a.rotate_by(1, 0.13)))", 1},
        {"n:run(a.forever(a.move_by(10, -7, 0.13)))", 2},
        {"n:run(a.forever(a.sequence { a.scale_to(2, 0.5), a.scale_to(1, 0.5) }))", 10},
        {"local m = a.move_by(0, 90, 1, { ease = 'out' }) n:run(a.forever(a.sequence { m, "
         "a.reversed(m) }))",
         5},
        {"n:run(a.forever(a.move_by(10, 0, 0.1))) match:after(1, 'stop', n)", 2},
        {"n:run(a.forever(a.move_by(10, 0, 0.1))) match:after(1.02, 'stop', n)", 2},
    };
    check(cases, COUNT_OF(cases), false);
}

static void a_thrown_body_is_a_parabola(void **state) {
    (void)state;
    static const Case cases[] = {
        {"n.body = { circle = 5, vx = 130, vy = -70, spin = 3 }", 2},
        {"scene.gravity = { 0, -400 } n.body = { circle = 5, vx = 130, vy = 900 }", 3},
        {"scene.gravity = { 0, -400 } n.body = { circle = 5 }", 3},
        {"scene.gravity = { 0, -900 } scene.physics_speed = 0.5 n.body = { circle = 5, vy = 900 }",
         3},
        {"scene.gravity = { 0, -400 } n.parent.rotation, n.parent.scale = 1, 2 "
         "n.body = { circle = 5, vx = 130, vy = 900 }",
         4},
        {"scene.gravity = { 0, -400 } n.body = { circle = 5, vy = 900 } n:run(a.rotate_by(9, 3))",
         3},
    };
    check(cases, COUNT_OF(cases), false);
}

static void clients_see_a_new_scene_whole_and_counted(void **state) {
    (void)state;
    Rig *rig = begin("scene.x = 50 match:present('start')");
    rig_advance(rig, 2);
    RigClient *client = &rig->clients[0];
    assert_null(rig_find(client, SUBJECT, START_TICK + 1));
    assert_non_null(rig_find(client, SUBJECT + 2, START_TICK + 1));
    assert_int_equal(rig_find(client, SCENE_ROOT, START_TICK + 1)->words[WORD_FLAGS],
                     1 << FLAG_SCENE_SHIFT);
    rig_teardown(&(void *){rig});
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_easing_is_one_track),
        cmocka_unit_test(each_step_is_one_track_and_ends_on_its_target),
        cmocka_unit_test(clocks_and_places_make_no_difference),
        cmocka_unit_test(an_animation_is_one_flip_book),
        cmocka_unit_test(endless_motion_is_a_track_too),
        cmocka_unit_test(a_thrown_body_is_a_parabola),
        cmocka_unit_test(clients_see_a_new_scene_whole_and_counted),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
