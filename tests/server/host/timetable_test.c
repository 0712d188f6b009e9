#include "server/host/timetable.h"
#include "tests/support/testing.h"

static const GameInfo USUAL = {.tick_rate = 60, .ticks_per_snapshot = 2};

static uint32_t place_match(PhaseLoads *loads, double seconds_per_tick) {
    const Timetable timetable = timetable_make(loads->game, timetable_choose_phase(loads));
    timetable_add_load(loads, &timetable, seconds_per_tick);
    return timetable.phase;
}

static void light_matches_share_a_phase_and_heavy_ones_do_not(void **unused) {
    (void)unused;
    PhaseLoads light = {.game = &USUAL};
    for (int i = 0; i < 30; i++) {
        assert_int_equal(place_match(&light, 0), 0);
    }
    PhaseLoads heavy = {.game = &USUAL};
    for (uint32_t i = 0; i < 24; i++) {
        assert_int_equal(place_match(&heavy, 0.003), i % 8);
    }
}

static void the_phases_snapshots_are_spread_evenly(void **unused) {
    (void)unused;
    uint32_t eighths = 0;
    for (uint32_t phase = 0; phase < 8; phase++) {
        const Timetable timetable = timetable_make(&USUAL, phase);
        const int64_t slot = timetable_has_snapshot(&timetable, 0) ? 0 : 1;
        const double time = timetable_time_of(&timetable, slot);
        assert_int_equal(timetable_slot_at(&timetable, time + 1e-6), slot);
        eighths |= 1U << (int)(time * 240 + 0.5);
    }
    assert_int_equal(eighths, 255);
}

static void ticks_run_ahead_up_to_a_snapshot_but_never_far(void **unused) {
    (void)unused;
    const Timetable usual = timetable_make(&USUAL, 0);
    assert_true(timetable_follows_on(&usual, 2, 1 / 60.0));
    assert_false(timetable_follows_on(&usual, 3, 1 / 60.0));

    const Timetable sparse =
        timetable_make(&(GameInfo){.tick_rate = 60, .ticks_per_snapshot = 12}, 0);
    assert_true(timetable_follows_on(&sparse, 3, 1 / 60.0));
    assert_false(timetable_follows_on(&sparse, 4, 1 / 60.0));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(light_matches_share_a_phase_and_heavy_ones_do_not),
        cmocka_unit_test(the_phases_snapshots_are_spread_evenly),
        cmocka_unit_test(ticks_run_ahead_up_to_a_snapshot_but_never_far),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
