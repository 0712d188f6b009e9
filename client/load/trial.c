#include "client/load/trial.h"

#include <uv.h>

// One wake serves many clients, which is far cheaper than a wake for each datagram. The price is
// that times of arrival are known only this closely.
enum { PERIOD_MS = 2 };
#define GOODBYE_SECONDS 0.7

typedef enum { PHASE_JOINING, PHASE_SETTLING, PHASE_MEASURING, PHASE_LEAVING } Phase;

typedef struct {
    const TrialOptions *options;
    TrialOutcome *outcome;
    Fleet *fleet;
    Phase phase;
    double phase_ends;
} Trial;

static void enter(Trial *trial, Phase phase, double ends) {
    trial->phase = phase;
    trial->phase_ends = ends;
}

static void finish(Trial *trial, double now) {
    trial->outcome->progress = *fleet_progress(trial->fleet);
    trial->outcome->result = fleet_result(trial->fleet, now);
    if (trial->phase == PHASE_MEASURING) {
        log_write(trial->options->log, LOG_INFO, "measured; leaving");
    }
    fleet_leave(trial->fleet);
    enter(trial, PHASE_LEAVING, now + GOODBYE_SECONDS);
}

static void on_timer(uv_timer_t *timer) {
    Trial *trial = timer->loop->data;
    const TrialOptions *options = trial->options;
    const double now = (double)uv_hrtime() * 1e-9;
    fleet_advance(trial->fleet, now);

    const FleetProgress *progress = fleet_progress(trial->fleet);
    const uint32_t clients = options->fleet.matches * options->fleet.players;
    const bool due = now >= trial->phase_ends;
    if (trial->phase == PHASE_LEAVING) {
        if (due || !fleet_is_leaving(trial->fleet)) {
            uv_stop(timer->loop);
        }
    } else if (progress->refused > 0 || progress->dropped == clients ||
               trial->outcome->interrupted || (trial->phase == PHASE_MEASURING && due)) {
        finish(trial, now);
    } else if (trial->phase == PHASE_JOINING && progress->joined == clients) {
        enter(trial, PHASE_SETTLING, now + options->settle_seconds);
    } else if (trial->phase == PHASE_SETTLING && due) {
        log_write(options->log, LOG_INFO, "measuring for %g s; clients: %u", options->seconds,
                  clients);
        fleet_start_measuring(trial->fleet, now);
        enter(trial, PHASE_MEASURING, now + options->seconds);
    }
}

static void on_signal(uv_signal_t *watcher, int number) {
    (void)number;
    const Trial *trial = watcher->loop->data;
    trial->outcome->interrupted |= trial->phase != PHASE_LEAVING;
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

Status trial_run(const TrialOptions *options, TrialOutcome *out, Error *error) {
    *out = (TrialOutcome){0};
    uv_loop_t loop;
    const int result = uv_loop_init(&loop);
    if (result != 0) {
        return error_set(error, STATUS_SYSTEM, "cannot start: %s", uv_strerror(result));
    }
    Trial trial = {.options = options, .outcome = out};
    const Status status = fleet_create(&options->fleet, &trial.fleet, error);
    if (status == STATUS_OK) {
        loop.data = &trial;
        uv_timer_t timer;
        uv_signal_t interrupt, terminate;
        uv_timer_init(&loop, &timer);
        uv_signal_init(&loop, &interrupt);
        uv_signal_init(&loop, &terminate);
        uv_timer_start(&timer, on_timer, 0, PERIOD_MS);
        uv_signal_start(&interrupt, on_signal, SIGINT);
        uv_signal_start(&terminate, on_signal, SIGTERM);
        uv_run(&loop, UV_RUN_DEFAULT);
        uv_walk(&loop, close_handle, NULL);
        uv_run(&loop, UV_RUN_DEFAULT);
    }
    uv_loop_close(&loop);
    fleet_destroy(trial.fleet);
    return status;
}
