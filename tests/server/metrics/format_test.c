// The page of metrics, and the files and docs that depend on its names.
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "server/ops/metrics.h"
#include "server/ops/metrics_page.h"
#include "shared/base/random.h"
#include "tests/server/metrics/promtool.h"
#include "tests/support/testing.h"

static int set_up(void **state) {
    WorkerStatistics workers[2] = {
        {.lobby = {.matches = 3, .clients = 20, .matches_failed = 1}, .load = 0.25},
        {.lobby = {.matches = 4, .snapshots_lost = 9}, .link.bytes_out = 123456789012345},
    };
    workers[0].lobby.refusals[REFUSAL_DRAINING] = 5;
    workers[1].phase_seconds[PHASE_PHYSICS] = 1.5;
    histogram_add(&workers[0].tick_time, HISTOGRAM_BOUND_SECONDS[0]);
    histogram_add(&workers[1].tick_time, HISTOGRAM_BOUND_SECONDS[1]);
    histogram_add(&workers[1].tick_time, 100);
    ControlStatus status = {.workers = 2, .is_draining = true};
    statistics_add(&status.total, &workers[0]);
    statistics_add(&status.total, &workers[1]);
    Game *game;
    Error error;
    assert_ok(game_load("games/arena", &game, &error), &error);
    status.games = (const Game *const[]){game};
    status.game_count = 1;

    const SafekeepingFigures figures = {.store = {.errors = 6, .failing = true}, .moves.sent = 2};
    size_t size;
    *state = metrics_format(&status, workers, &figures,
                            &(ProcessUsage){.start_seconds = 1798190000.25}, &size);
    assert_that(*state);
    assert_int_equal(strlen(*state), size);
    game_destroy(game);
    return 0;
}

static int tear_down(void **state) {
    free(*state);
    return 0;
}

static void figures_come_out_whole_under_their_names(void **state) {
    static const struct {
        const char *series;
        double value;
    } expected[] = {
        {"juggler_build_info{version=\"" JUGGLER_VERSION "\"}", 1},
        {"juggler_game_info{game=\"arena\"}", 1},
        {"juggler_draining", 1},
        {"juggler_full", 0},
        {"juggler_storage_failing", 1},
        {"juggler_storage_errors_total", 6},
        {"juggler_moves_total{outcome=\"sent\"}", 2},
        {"juggler_matches", 7},
        {"juggler_worker_matches{worker=\"1\"}", 4},
        {"juggler_worker_load_ratio{worker=\"0\"}", 0.25},
        {"juggler_clients", 20},
        {"juggler_rule_errors_total", 1},
        {"juggler_snapshots_lost_total", 9},
        {"juggler_sent_bytes_total", 123456789012345},
        {"juggler_refusals_total{reason=\"draining\"}", 5},
        {"juggler_refusals_total{reason=\"overloaded\"}", 0}, // So that rate() sees the first.
        {"juggler_refusals_total{reason=\"server_full\"}", 0},
        {"juggler_phase_seconds_total{phase=\"physics\"}", 1.5},
        {"process_start_time_seconds", 1798190000.25},
    };
    for (size_t i = 0; i < COUNT_OF(expected); i++) {
        assert_near(promtool_sample(*state, expected[i].series), expected[i].value, 0);
    }
}

static void buckets_are_cumulative(void **state) {
    for (size_t i = 0; i < HISTOGRAM_BOUNDS; i++) {
        char series[96];
        snprintf(series, sizeof series, "juggler_tick_duration_seconds_bucket{le=\"%g\"}",
                 HISTOGRAM_BOUND_SECONDS[i]);
        assert_near(promtool_sample(*state, series), i == 0 ? 1 : 2, 0);
    }
    assert_near(promtool_sample(*state, "juggler_tick_duration_seconds_bucket{le=\"+Inf\"}"), 3, 0);
    assert_near(promtool_sample(*state, "juggler_tick_duration_seconds_count"), 3, 0);
    assert_near(promtool_sample(*state, "juggler_tick_duration_seconds_sum"),
                100 + HISTOGRAM_BOUND_SECONDS[0] + HISTOGRAM_BOUND_SECONDS[1], 1e-9);
    assert_near(promtool_sample(*state, "juggler_tick_lateness_seconds_count"), 0, 0);
}

static void promtool_accepts_the_page_but_not_a_misnamed_counter(void **state) {
    assert_true(promtool_accepts_metrics(*state));
    assert_false(promtool_accepts_metrics("# HELP ticks Ticks.\n# TYPE ticks counter\nticks 1\n"));
}

static void any_bytes_stay_inside_their_label(void **state) {
    (void)state;
    char *text = NULL;
    size_t size;
    MetricsPage page = {.file = open_memstream(&text, &size)};
    metrics_page_gauges(&page, "toy", "Toys.");
    metrics_page_sample(&page, "name", "Zoë\\\"} 1\nforged 2\xFF", 3);
    Random random = {7};
    for (int round = 0; round < 500; round++) {
        char name[24] = "";
        for (size_t i = 0; i < sizeof name - 1; i++) {
            name[i] = (char)(1 + random_below(&random, 255));
        }
        metrics_page_sample(&page, "name", name, round);
    }
    fclose(page.file);
    assert_contains(text, "\ntoy{name=\"Zoë\\\\\\\"} 1\\nforged 2\uFFFD\"} 3\n");
    assert_true(promtool_accepts_metrics(text));
    free(text);
}

static void process_figures_follow_the_process(void **state) {
    (void)state;
    ProcessUsage before, after;
    assert_true(metrics_process_read(&before));
    const int file = open("/dev/null", O_RDONLY | O_CLOEXEC);
    assert_true(metrics_process_read(&after));
    close(file);
    assert_int_equal(after.open_files, before.open_files + 1);
    assert_true(after.max_files > after.open_files);
    assert_int_equal(after.threads, 1);
    assert_in_range(after.resident_bytes, 1 << 20, after.virtual_bytes);
    assert_near(after.cpu_seconds, (double)clock() / CLOCKS_PER_SEC, 0.1);
    assert_near(after.start_seconds, before.start_seconds, 1);
    assert_near(after.start_seconds, time(NULL), 300);
}

static void expect_on_page(const char *name, const char *page) {
    char plain[128], labelled[128], family[128];
    snprintf(plain, sizeof plain, "\n%s ", name);
    snprintf(labelled, sizeof labelled, "\n%s{", name);
    snprintf(family, sizeof family, "TYPE %s ", name);
    if (!strstr(page, plain) && !strstr(page, labelled) && !strstr(page, family)) {
        fail_msg("there is no metric %s", name);
    }
}

static void alerts_and_docs_name_only_metrics_that_exist(void **state) {
    static const char *const paths[] = {"deploy/prometheus/alerts.yml", "docs/hosting.md"};
    for (size_t i = 0; i < COUNT_OF(paths); i++) {
        char *text = promtool_read_file(paths[i]);
        assert_contains(text, "juggler_");
        for (const char *at = strstr(text, "juggler_"); at; at = strstr(at + 1, "juggler_")) {
            char name[96];
            snprintf(name, sizeof name, "%.*s", (int)strspn(at, "abcdefghijklmnopqrstuvwxyz_"), at);
            expect_on_page(name, *state);
        }
        free(text);
    }
}

static void alerts_fire_past_their_thresholds_only(void **state) {
    (void)state;
    promtool_expect_success(
        PROMTOOL("check", "rules", "--lint-fatal", "deploy/prometheus/alerts.yml"));
    promtool_expect_success(PROMTOOL("test", "rules", "deploy/prometheus/alerts_test.yml"));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(figures_come_out_whole_under_their_names),
        cmocka_unit_test(buckets_are_cumulative),
        cmocka_unit_test(promtool_accepts_the_page_but_not_a_misnamed_counter),
        cmocka_unit_test(any_bytes_stay_inside_their_label),
        cmocka_unit_test(process_figures_follow_the_process),
        cmocka_unit_test(alerts_and_docs_name_only_metrics_that_exist),
        cmocka_unit_test(alerts_fire_past_their_thresholds_only),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
