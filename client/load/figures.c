#include "client/load/figures.h"

#include <math.h>
#include <stdio.h>

static const FigureName PLAIN[FIGURE_PLAIN_COUNT] = {
    [FIGURE_CLIENTS] = {"clients", "clients", 0},
    [FIGURE_REFUSED] = {"refused", "failed to join", 0},
    [FIGURE_DROPPED] = {"dropped", "dropped", 0},
    [FIGURE_CHURNED] = {"churned", "left by churn", 0},
    [FIGURE_FINISHED] = {"matches_finished", "matches finished", 0},
    [FIGURE_RECONNECTS] = {"reconnects", "reconnects", 0},
    [FIGURE_REDIRECTS] = {"redirects", "redirects in play", 0},
    [FIGURE_SEATS_LOST] = {"seats_lost", "seats lost", 0},
    [FIGURE_SEATED] = {"seated", "seated at the end", 0},
    [FIGURE_CHECKSUMS] = {"checksums", "mirror checksums", 0},
    [FIGURE_MISMATCHES] = {"mismatches", "mirror mismatches", 0},
    [FIGURE_SECONDS] = {"seconds", "seconds measured", 3},
    [FIGURE_SNAPSHOTS] = {"snapshots_per_second", "snapshots a second, each", 2},
    [FIGURE_DOWN] = {"down_bytes_per_second", "bytes a second down, each", 0},
    [FIGURE_UP] = {"up_bytes_per_second", "bytes a second up, each", 0},
    [FIGURE_DATAGRAMS_DOWN] = {"down_datagrams_per_second", "datagrams a second down", 2},
    [FIGURE_DATAGRAMS_UP] = {"up_datagrams_per_second", "datagrams a second up", 2},
    [FIGURE_SPEED] = {"speed_percent", "match speed, %", 1},
    [FIGURE_TESTER_CPU] = {"tester_cpu_percent", "tester CPU, % a thread", 1},
    [FIGURE_TESTER_OVERFLOWS] = {"tester_overflows", "tester socket overflows", 0},
};

static const struct {
    const char *key, *label;
} TIMINGS[TIMING_COUNT] = {
    [TIMING_ROUND_TRIP] = {"rtt", "round trip"},
    [TIMING_INPUT] = {"input", "input to its effect"},
    [TIMING_GAP] = {"snapshot_gap", "snapshot gap"},
    [TIMING_LATE] = {"late", "snapshot lateness"},
    [TIMING_JOIN] = {"join", "time to join"},
    [TIMING_TESTER_LAG] = {"tester_lag", "tester lag"},
};

static const struct {
    const char *key, *label;
    double share;
} RANKS[RANK_COUNT] = {
    {"p50", "p50", 0.5},      {"p90", "p90", 0.9}, {"p99", "p99", 0.99},
    {"p999", "p99.9", 0.999}, {"max", "max", 1},
};

Figures figures_make(const Tally *run, const Tally *window, double seconds) {
    Figures figures = {{
        [FIGURE_CLIENTS] = run->sums[SUM_JOINED],
        [FIGURE_REFUSED] = run->sums[SUM_REFUSED],
        [FIGURE_DROPPED] = run->sums[SUM_DROPPED],
        [FIGURE_CHURNED] = run->sums[SUM_CHURNED],
        [FIGURE_FINISHED] = run->sums[SUM_FINISHED],
        [FIGURE_RECONNECTS] = run->sums[SUM_RECONNECTS],
        [FIGURE_REDIRECTS] = run->sums[SUM_REDIRECTS],
        [FIGURE_SEATS_LOST] = run->sums[SUM_SEATS_LOST],
        [FIGURE_SEATED] = run->sums[SUM_SEATED],
        [FIGURE_CHECKSUMS] = run->sums[SUM_CHECKSUMS],
        [FIGURE_MISMATCHES] = run->sums[SUM_MISMATCHES],
        [FIGURE_SECONDS] = seconds,
        [FIGURE_SNAPSHOTS] = tally_ratio(window, SUM_SNAPSHOTS, SUM_CLIENT_SECONDS),
        [FIGURE_DOWN] = tally_ratio(window, SUM_BYTES_DOWN, SUM_CLIENT_SECONDS),
        [FIGURE_UP] = tally_ratio(window, SUM_BYTES_UP, SUM_CLIENT_SECONDS),
        [FIGURE_DATAGRAMS_DOWN] = tally_ratio(window, SUM_DATAGRAMS_DOWN, SUM_CLIENT_SECONDS),
        [FIGURE_DATAGRAMS_UP] = tally_ratio(window, SUM_DATAGRAMS_UP, SUM_CLIENT_SECONDS),
        [FIGURE_SPEED] = 100 * tally_ratio(window, SUM_MATCH_SECONDS, SUM_GAP_SECONDS),
        [FIGURE_TESTER_CPU] = 100 * tally_ratio(window, SUM_CPU_SECONDS, SUM_THREAD_SECONDS),
        [FIGURE_TESTER_OVERFLOWS] = window->sums[SUM_OVERFLOWS],
    }};
    for (Timing timing = 0; timing < TIMING_COUNT; timing++) {
        const Durations *durations = &(timing == TIMING_JOIN ? run : window)->timings[timing];
        for (Rank rank = 0; rank < RANK_COUNT; rank++) {
            figures.values[figures_percentile(timing, rank)] =
                durations_percentile(durations, RANKS[rank].share);
        }
    }
    return figures;
}

FigureName figures_name(int figure) {
    if (figure < FIGURE_PLAIN_COUNT) {
        return PLAIN[figure];
    }
    const int place = figure - FIGURE_PLAIN_COUNT;
    FigureName name = {.label = TIMINGS[place / RANK_COUNT].label, .decimals = 2};
    snprintf(name.key, sizeof name.key, "%s_ms_%s", TIMINGS[place / RANK_COUNT].key,
             RANKS[place % RANK_COUNT].key);
    return name;
}

const char *figures_rank_label(Rank rank) {
    return RANKS[rank].label;
}

FigureText figures_text(const Figures *figures, int figure) {
    FigureText out = {"-"};
    if (!isnan(figures->values[figure])) {
        snprintf(out.text, sizeof out.text, "%.*f", figures_name(figure).decimals,
                 figures->values[figure]);
    }
    return out;
}

bool figures_blame_tester(const Figures *figures) {
    return figures->values[figures_percentile(TIMING_TESTER_LAG, RANK_P99)] >
               FIGURES_TESTER_LAG_MS ||
           figures->values[FIGURE_TESTER_OVERFLOWS] > 0;
}
