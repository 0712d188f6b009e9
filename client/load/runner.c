#include "client/load/runner.h"

#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/ioctl.h>
#include <unistd.h>
#include <uv.h>

#include "client/load/crew.h"
#include "client/load/summary.h"

enum { PERIOD_MS = 50 };

typedef struct {
    Trial *trial;
    Crew *crew;
    uint64_t began_ns;
    bool shows_progress, is_interrupted, is_asked;
    Tally news;
} Runner;

// A line that wrapped could not be erased, so it is cut to the terminal's width.
static void show_progress(const Trial *trial) {
    char line[160];
    summary_progress(trial, line, sizeof line);
    struct winsize size;
    const bool is_known = ioctl(STDERR_FILENO, TIOCGWINSZ, &size) == 0 && size.ws_col > 0;
    fprintf(stderr, "%.*s", (is_known ? size.ws_col : 80) - 1, line);
}

static void on_timer(uv_timer_t *timer) {
    Runner *runner = timer->loop->data;
    Trial *trial = runner->trial;
    const double now = (double)(uv_hrtime() - runner->began_ns) * 1e-9;
    memset(&runner->news, 0, sizeof runner->news);
    crew_collect(runner->crew, trial_is_closing(trial, now), &runner->news, &trial->client_failure);
    if (runner->shows_progress) {
        fputs("\r\033[K", stderr); // Before the trial logs anything.
    }
    trial_advance(trial, &runner->news, now);
    if (runner->is_asked) {
        runner->is_asked = false;
        log_write(trial->options.log, LOG_INFO, "seated now: %.0f of %u",
                  trial->run.sums[SUM_SEATED], trial->wanted);
    }
    if (runner->is_interrupted && trial->phase != PHASE_DONE) {
        trial_interrupt(trial);
    }
    if (trial->phase == PHASE_DONE) {
        uv_timer_stop(timer);
        uv_stop(timer->loop);
        return;
    }
    crew_want(runner->crew, trial->wanted);
    if (runner->shows_progress) {
        show_progress(trial);
    }
}

static void on_signal(uv_signal_t *watcher, int number) {
    Runner *runner = watcher->loop->data;
    runner->is_asked |= number == SIGUSR1;
    runner->is_interrupted |= number != SIGUSR1;
}

static void close_handle(uv_handle_t *handle, void *unused) {
    (void)unused;
    uv_close(handle, NULL);
}

Status runner_run(Trial *trial, const FleetOptions *options, Error *error) {
    uv_loop_t loop;
    const int result = uv_loop_init(&loop);
    if (result != 0) {
        return error_set(error, STATUS_SYSTEM, "cannot start: %s", uv_strerror(result));
    }
    const char *terminal = getenv("TERM");
    Runner runner = {
        .trial = trial,
        .began_ns = uv_hrtime(),
        .shows_progress = isatty(STDERR_FILENO) && !(terminal && strcmp(terminal, "dumb") == 0),
    };
    const Status status = crew_create(options, &runner.crew, error);
    if (status == STATUS_OK) {
        loop.data = &runner;
        uv_timer_t timer;
        uv_signal_t interrupt, terminate, question;
        uv_timer_init(&loop, &timer);
        uv_signal_init(&loop, &interrupt);
        uv_signal_init(&loop, &terminate);
        uv_signal_init(&loop, &question);
        uv_timer_start(&timer, on_timer, 0, PERIOD_MS);
        uv_signal_start(&interrupt, on_signal, SIGINT);
        uv_signal_start(&terminate, on_signal, SIGTERM);
        uv_signal_start(&question, on_signal, SIGUSR1);
        uv_run(&loop, UV_RUN_DEFAULT);
        crew_destroy(runner.crew);
        uv_walk(&loop, close_handle, NULL);
        uv_run(&loop, UV_RUN_DEFAULT);
    }
    uv_loop_close(&loop);
    return status;
}
