#include "client/mirror/playout.h"

#include <math.h>

#include "shared/base/random.h"
#include "tests/support/testing.h"

enum { RATE = 60, STEP = 2, FLIGHTS = 128 };

// A server at 60 ticks and 30 snapshots a second, a path, and a client that draws frames.
typedef struct {
    Playout playout;
    Random random;
    double now;
    double server_start; // Moves later when the server drops time.
    double jitter;
    double loss;
    uint32_t sent_tick;
    struct {
        uint32_t tick; // Zero when free.
        double arrival;
    } flights[FLIGHTS];
} Path;

typedef struct {
    double slowest; // The clock's speed over a frame, where 1 is true.
    double fastest;
    double extrapolated; // The share of frames.
    double mean_age;     // Of what is drawn, less the path's 75 ms.
} Viewing;

static Path make_path(double jitter, double loss) {
    return (Path){.playout = playout_make(RATE, STEP),
                  .random = {5},
                  .now = 1000,
                  .server_start = 1000,
                  .jitter = jitter,
                  .loss = loss};
}

static void draw_frame(Path *path, double seconds) {
    path->now += seconds;
    while (path->server_start + (double)(path->sent_tick + STEP) / RATE <= path->now) {
        path->sent_tick += STEP;
        if (random_unit(&path->random) >= path->loss) {
            const uint32_t index = path->sent_tick / STEP % FLIGHTS;
            path->flights[index].tick = path->sent_tick;
            path->flights[index].arrival = path->server_start + (double)path->sent_tick / RATE +
                                           0.075 + path->jitter * random_unit(&path->random);
        }
    }
    for (uint32_t i = 1; i <= FLIGHTS; i++) {
        const uint32_t index = (path->sent_tick / STEP + i) % FLIGHTS;
        if (path->flights[index].tick && path->flights[index].arrival <= path->now) {
            playout_note(&path->playout, path->flights[index].tick, path->now);
            path->flights[index].tick = 0;
        }
    }
    const double before = playout_tick(&path->playout);
    playout_advance(&path->playout, path->now);
    assert_true(playout_tick(&path->playout) >= before);
}

static Viewing watch(Path *path, double seconds, double frame_rate) {
    Viewing viewing = {.slowest = INFINITY};
    const int frames = (int)(seconds * frame_rate);
    for (int i = 0; i < frames; i++) {
        const double before = playout_tick(&path->playout);
        draw_frame(path, 1 / frame_rate);
        const double tick = playout_tick(&path->playout);
        viewing.slowest = fmin(viewing.slowest, (tick - before) / RATE * frame_rate);
        viewing.fastest = fmax(viewing.fastest, (tick - before) / RATE * frame_rate);
        viewing.extrapolated += (double)playout_is_extrapolating(&path->playout) / frames;
        viewing.mean_age += (path->now - path->server_start - tick / RATE - 0.075) / frames;
    }
    return viewing;
}

static void clean_path_is_smooth_and_prompt_at_any_frame_rate(void **state) {
    (void)state;
    const double frame_rates[] = {24, 30, 59.94, 60, 75, 144, 500};
    for (size_t i = 0; i < COUNT_OF(frame_rates); i++) {
        Path path = make_path(0, 0);
        watch(&path, 3, frame_rates[i]);
        const Viewing viewing = watch(&path, 30, frame_rates[i]);
        assert_near(viewing.slowest, 1, 0.03);
        assert_near(viewing.fastest, 1, 0.03);
        assert_true(viewing.extrapolated == 0);
        assert_true(viewing.mean_age < 0.04 + 1 / frame_rates[i]);
    }
}

static void delay_follows_jitter_and_loss_up_and_down(void **state) {
    (void)state;
    Path path = make_path(0.03, 0.05);
    watch(&path, 3, 60);
    const Viewing rough = watch(&path, 300, 60);
    assert_true(rough.extrapolated < 0.01);
    assert_near(rough.slowest, 1, 0.1);
    assert_near(rough.fastest, 1, 0.1);
    assert_near(rough.mean_age, 0.1, 0.02);

    path.jitter = path.loss = 0;
    watch(&path, 7, 60);
    assert_true(watch(&path, 1, 60).mean_age < 0.06);
    assert_near(playout_delay_seconds(&path.playout), 0.04, 0.01);
}

static void first_seconds_on_a_poor_path_seldom_run_out_either(void **state) {
    (void)state;
    for (uint64_t seed = 1; seed <= 50; seed++) {
        Path path = make_path(0.03, 0.05);
        path.random = (Random){seed};
        const double share = watch(&path, 20, 60).extrapolated;
        if (share >= 0.01) {
            fail_msg("seed %d: %g of the frames ran out", (int)seed, share);
        }
    }
}

static void client_freeze_costs_nothing_afterwards(void **state) {
    (void)state;
    Path path = make_path(0.01, 0);
    watch(&path, 5, 60);
    const double age = watch(&path, 1, 60).mean_age;
    draw_frame(&path, 1);
    const Viewing after = watch(&path, 1, 60);
    assert_near(after.slowest, 1, 0.03);
    assert_near(after.fastest, 1, 0.03);
    assert_near(after.mean_age, age, 0.01);
}

static void clock_recovers_within_a_second_of_the_server_dropping_time(void **state) {
    (void)state;
    const double stalls[] = {0.1, 0.3, 2};
    for (size_t i = 0; i < COUNT_OF(stalls); i++) {
        Path path = make_path(0, 0);
        watch(&path, 5, 60);
        path.server_start += stalls[i];
        watch(&path, stalls[i] + 0.075 + 1, 60);
        const Viewing after = watch(&path, 1, 60);
        assert_true(after.extrapolated < 0.05);
        assert_near(after.slowest, 1, 0.05);
        assert_true(after.mean_age < 0.06);
    }
}

static void silence_stops_the_clock_just_past_the_newest_snapshot(void **state) {
    (void)state;
    Path path = make_path(0, 0);
    watch(&path, 2, 60);
    path.loss = 1;
    watch(&path, 2, 60);
    assert_near(playout_tick(&path.playout),
                path.playout.newest_tick + PLAYOUT_EXTRAPOLATION_MS / 1000.0 * RATE, 1e-6);

    path.loss = 0;
    watch(&path, 0.25, 60);
    const Viewing after = watch(&path, 1, 60);
    assert_near(after.slowest, 1, 0.03);
    assert_true(after.mean_age < 0.06);
}

static void heartbeats_of_a_quiet_match_neither_stop_the_clock_nor_add_delay(void **state) {
    (void)state;
    Playout playout = playout_make(RATE, STEP);
    for (uint32_t tick = STEP; tick <= 20 * RATE; tick++) {
        const double now = 1000 + (double)tick / RATE;
        const bool is_quiet = tick >= 4 * RATE && tick < 18 * RATE;
        const bool is_lost = tick > 10 * RATE && tick <= 11 * RATE;
        if (tick % (is_quiet ? RATE / 2 : STEP) == 0 && !is_lost) {
            playout_note(&playout, tick, now);
            playout_set_quiet(&playout, is_quiet);
        }
        playout_advance(&playout, now);
        if (tick > 3 * RATE) {
            assert_near(tick - playout_tick(&playout), 2.25, 0.25);
            assert_false(playout_is_extrapolating(&playout));
        }
    }
    playout_set_quiet(&playout, true);
    playout_advance(&playout, 2000);
    assert_near(playout_tick(&playout), (20 + PLAYOUT_QUIET_MS / 1000.0) * RATE, 1e-6);
}

static void clock_keeps_up_with_a_server_whose_own_runs_fast(void **state) {
    (void)state;
    Path path = make_path(0, 0);
    for (int second = 0; second < 300; second++) {
        path.server_start -= 0.001;
        watch(&path, 1, 60);
    }
    assert_true(watch(&path, 1, 60).mean_age < 0.065);
}

// Sends every tick from the clock's newest on, at this speed, and gives the ticks drawn a second.
static double follow(Playout *playout, double *now, double speed, double seconds) {
    const double start = *now, first = playout->newest_tick;
    double halfway = 0;
    for (int frame = 1; frame <= seconds * 100; frame++) {
        *now = start + frame / 100.0;
        playout_note(playout, (uint32_t)(first + (*now - start) * RATE * speed), *now);
        const double before = playout_tick(playout);
        playout_advance(playout, *now);
        if (frame > seconds * 50) {
            assert_near(playout_tick(playout) - before, speed * RATE / 100, speed * 0.1);
            assert_false(playout_is_extrapolating(playout));
        } else {
            halfway = playout_tick(playout);
        }
    }
    return (playout_tick(playout) - halfway) / (seconds / 2);
}

static void clock_follows_pauses_steps_and_slow_motion(void **state) {
    (void)state;
    Playout playout = playout_make(RATE, 1);
    double now = 1000;
    assert_near(follow(&playout, &now, 1, 2), RATE, 1);

    playout_set_speed(&playout, 0);
    for (uint32_t tick = playout.newest_tick, last = tick + 200; tick < last; tick++) {
        playout_note(&playout, tick, now);
        playout_advance(&playout, now += 0.5);
        assert_true(playout_tick(&playout) == tick);
    }
    playout_set_speed(&playout, 1.0 / 8);
    assert_near(follow(&playout, &now, 1.0 / 8, 4), RATE / 8.0, 0.2);
    playout_set_speed(&playout, 1);
    assert_near(follow(&playout, &now, 1, 1), RATE, 2);
    assert_true(playout_delay_seconds(&playout) < 0.05);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(clock_follows_pauses_steps_and_slow_motion),
        cmocka_unit_test(clean_path_is_smooth_and_prompt_at_any_frame_rate),
        cmocka_unit_test(delay_follows_jitter_and_loss_up_and_down),
        cmocka_unit_test(first_seconds_on_a_poor_path_seldom_run_out_either),
        cmocka_unit_test(client_freeze_costs_nothing_afterwards),
        cmocka_unit_test(clock_recovers_within_a_second_of_the_server_dropping_time),
        cmocka_unit_test(silence_stops_the_clock_just_past_the_newest_snapshot),
        cmocka_unit_test(heartbeats_of_a_quiet_match_neither_stop_the_clock_nor_add_delay),
        cmocka_unit_test(clock_keeps_up_with_a_server_whose_own_runs_fast),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
