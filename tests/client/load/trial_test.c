// Measuring and judging, on a virtual clock and against a modelled server.
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "client/load/bot.h"
#include "client/load/gauge.h"
#include "client/load/report.h"
#include "client/load/summary.h"
#include "tests/support/testing.h"

typedef struct {
    uint32_t server_holds, tester_holds; // Clients, past which snapshots are late.
    double hiccup_at;
} Model;

static Trial *search_from(uint32_t matches, Model model) {
    TrialOptions options = {.matches = matches,
                            .players = 4,
                            .seconds = 1,
                            .settle_seconds = 0.5,
                            .finds_capacity = true,
                            .max_matches = 40};
    Error error;
    assert_ok(level_parse("late_ms_p99<=50", &options.level, &error), &error);
    Trial *trial = calloc(1, sizeof *trial);
    assert_that(trial);
    trial_start(trial, &options);
    for (int turn = 1; trial->phase != PHASE_DONE; turn++) {
        const bool lags = trial->wanted > model.tester_holds;
        const bool is_late =
            lags || trial->wanted > model.server_holds || turn == model.hiccup_at * 8;
        Tally news = {.sums[SUM_JOINED] = trial->wanted - trial->run.sums[SUM_JOINED]};
        durations_add(&news.timings[TIMING_LATE], is_late ? 200 : 3);
        durations_add(&news.timings[TIMING_TESTER_LAG], lags ? 200 : 1);
        trial_advance(trial, &news, turn / 8.0);
    }
    return trial;
}

static Trial *search(Model model) {
    return search_from(1, model);
}

static void expect_search(Model model, uint32_t capacity, Limit limit, const char *words) {
    Trial *trial = search(model);
    Error verdict;
    summary_verdict(trial, &verdict);
    assert_int_equal(trial->capacity, capacity);
    assert_int_equal(trial->limit, limit);
    assert_int_equal(trial->passed, capacity > 0);
    assert_contains(verdict.message, words);
    free(trial);
}

static void a_search_gives_the_last_good_step_and_whose_limit_it_met(void **state) {
    (void)state;
    expect_search((Model){50, 999, 0}, 12, LIMIT_SERVER, "Capacity: 12 matches, 48 clients");
    expect_search((Model){50, 30, 0}, 7, LIMIT_TESTER, "The tester was the limit");
    expect_search((Model){999, 999, 0}, 40, LIMIT_CEILING, "at least 40 matches");
    expect_search((Model){3, 999, 0}, 0, LIMIT_SERVER, "late_ms_p99 is 200.00, not <= 50");
}

static void a_search_narrows_down_to_one_match_from_below_or_above(void **state) {
    (void)state;
    for (uint32_t holds = 1; holds < 40; holds++) {
        for (uint32_t start = 1; start <= 40; start += 39) {
            Trial *trial = search_from(start, (Model){4 * holds + 1, 999, 0});
            assert_int_equal(trial->capacity, holds);
            assert_int_equal(trial->too_many, holds + 1);
            assert_contains(trial->reason.message, "late_ms_p99");
            assert_in_range(trial->step_count, 1, 18);
            free(trial);
        }
    }
}

static void one_hiccup_does_not_end_a_search(void **state) {
    (void)state;
    Trial *trial = search((Model){50, 999, 1});
    assert_false(trial->steps[0].passed);
    assert_int_equal(trial->capacity, 12);
    free(trial);
}

static void a_ramp_is_even_and_a_long_run_keeps_its_spike(void **state) {
    (void)state;
    Trial *trial = calloc(1, sizeof *trial);
    assert_that(trial);
    trial_start(trial, &(TrialOptions){.matches = 16, .players = 4, .ramp_seconds = 1024});
    for (int second = 1; second <= 1024; second++) {
        Tally news = {0};
        durations_add(&news.timings[TIMING_LATE], second == 77 ? 900 : 1);
        trial_advance(trial, &news, second);
        assert_int_equal(trial->wanted, (second + 15) / 16);
    }
    assert_int_equal(trial->timeline.halvings, 2);
    const Moment *spike = &trial->timeline.moments[76 / 4];
    assert_near(spike->figures.values[figures_percentile(TIMING_LATE, RANK_P99)], 900, 0);
    free(trial);
}

static void merged_percentiles_are_within_a_bin(void **state) {
    (void)state;
    Durations halves[2] = {0};
    assert_true(isnan(durations_percentile(&halves[0], 0.5)));
    for (int ms = 1; ms <= 100000; ms++) {
        durations_add(&halves[ms % 2], ms);
    }
    durations_merge(&halves[0], &halves[1]);
    for (int ms = 1; ms <= 100000; ms += ms / 3 + 1) {
        const double found = durations_percentile(&halves[0], (ms - 0.5) / 100000);
        assert_true(found >= ms && found <= ms * 1.01);
    }
    durations_add(&halves[0], 1e12);
    assert_near(durations_percentile(&halves[0], 1), 1e12, 0);
}

static double lateness_p99(bool is_quiet, uint32_t ticks_apart, double last_silence) {
    const GameInfo game = {.tick_rate = 60, .ticks_per_snapshot = 2};
    ConnectionStats stats = {.is_quiet = is_quiet};
    Tally tally = {0};
    Gauge gauge = {0};
    while (stats.snapshots++ < 300) {
        stats.snapshot_tick += ticks_apart;
        gauge_read(&gauge, &stats, &game, stats.snapshot_tick / 60.0, &tally);
    }
    gauge_close(&gauge, stats.snapshot_tick / 60.0 + last_silence, &tally);
    assert_near(tally_ratio(&tally, SUM_MATCH_SECONDS, SUM_GAP_SECONDS), 1, 1e-6);
    return durations_percentile(&tally.timings[TIMING_LATE], 0.99);
}

static void a_stall_is_late_and_a_quiet_match_is_not(void **state) {
    (void)state;
    assert_near(lateness_p99(false, 2, 0), 0, 0.3);
    assert_near(lateness_p99(true, 30, 0), 0, 0.3);
    assert_near(lateness_p99(false, 30, 0), 467, 3);
    assert_near(lateness_p99(false, 2, 1), 867, 40);
}

static void thresholds_are_read_as_typed_or_refused(void **state) {
    (void)state;
    Level level;
    Error error;
    assert_ok(level_parse(" Clients >= 8 ,dropped<1,seconds<=2.5,churned>0", &level, &error),
              &error);
    Figures figures = {{[FIGURE_CLIENTS] = 8, [FIGURE_SECONDS] = 2.5, [FIGURE_CHURNED] = 1}};
    assert_true(level_holds(&level, &figures, &error));
    figures = (Figures){{[FIGURE_CLIENTS] = 8, [FIGURE_DROPPED] = 1, [FIGURE_SECONDS] = NAN}};
    assert_false(level_holds(&level, &figures, &error));
    assert_string_equal(error.message, "dropped is 1, not < 1; seconds is unmeasured, not <= 2.5; "
                                       "churned is 0, not > 0");
    const char *const wrong[] = {"",          "clients",     "clients<",
                                 "clients=3", "clients<3ms", "clients<nan",
                                 "<3",        "clients<3,",  "ping<3"};
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_not_equal(level_parse(wrong[i], &level, &error), STATUS_OK);
    }
    assert_contains(error.message, "no figure \"ping\"");
}

static void a_bot_works_every_declared_input_and_no_other(void **state) {
    (void)state;
    const GameInfo game = {
        .width = 800, .height = 600, .uses_pointer = true, .stick_count = 2, .button_count = 3};
    Bot bot = bot_make(5);
    uint32_t pressed = 0, released = 0, held = 0;
    int rightmost = 0, lowest = 0;
    for (int step = 0; step < 600; step++) {
        const InputFrame frame = bot_step(&bot, &game);
        pressed |= frame.buttons;
        released |= held & ~frame.buttons;
        held = frame.buttons;
        rightmost = (int)fmax(rightmost, frame.pointer[0]);
        lowest = (int)fmin(lowest, frame.sticks[1][1]);
        assert_in_range(frame.pointer[1], 0, 600);
        assert_int_equal(frame.sticks[2][0], 0);
    }
    assert_true(pressed == 7 && released == 7 && rightmost > 790 && lowest == -127);
}

static void a_servers_words_stay_text(void **state) {
    (void)state;
    Trial *trial = search((Model){50, 999, 0});
    error_format(&trial->reason, "<img src=\"x\">\\\n\xff\033é");
    char *text;
    size_t size;
    FILE *file = open_memstream(&text, &size);
    report_print(trial, (const char *const[]){"juggler-load", "--game=<img>", NULL}, file);
    fflush(file);
    assert_null(strstr(text, "<img"));
    assert_null(strstr(text, "nan"));
    assert_contains(text, "&#60;img src=&#34;x&#34;&#62;");
    summary_print_json(trial, file);
    fclose(file);
    assert_contains(text, "\"reason\": \"<img src=\\\"x\\\">\\\\ ??é\"");
    free(text);
    free(trial);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_search_gives_the_last_good_step_and_whose_limit_it_met),
        cmocka_unit_test(a_search_narrows_down_to_one_match_from_below_or_above),
        cmocka_unit_test(one_hiccup_does_not_end_a_search),
        cmocka_unit_test(a_ramp_is_even_and_a_long_run_keeps_its_spike),
        cmocka_unit_test(merged_percentiles_are_within_a_bin),
        cmocka_unit_test(a_stall_is_late_and_a_quiet_match_is_not),
        cmocka_unit_test(thresholds_are_read_as_typed_or_refused),
        cmocka_unit_test(a_bot_works_every_declared_input_and_no_other),
        cmocka_unit_test(a_servers_words_stay_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
