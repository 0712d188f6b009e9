#include "client/load/trial.h"

#include <math.h>
#include <string.h>

enum { PRECISION_PERCENT = 2 };

static uint32_t clients_of(const Trial *trial) {
    return trial->matches * trial->options.players;
}

static void enter(Trial *trial, Phase phase) {
    trial->phase = phase;
    trial->phase_began = trial->now;
    memset(&trial->window, 0, sizeof trial->window);
}

static void ramp(Trial *trial) {
    const double spent = trial->now - trial->phase_began, length = trial->options.ramp_seconds;
    const uint32_t before = trial->capacity * trial->options.players;
    const double share = spent < length ? spent / length : 1;
    trial->wanted = before + (uint32_t)ceil(share * (clients_of(trial) - before));
}

void trial_start(Trial *trial, const TrialOptions *options) {
    trial->options = *options;
    trial->matches = options->matches;
    ramp(trial);
}

bool trial_is_closing(const Trial *trial, double now) {
    return trial->phase == PHASE_MEASURING && now >= trial->phase_began + trial->options.seconds;
}

// No service level excuses these.
static bool find_fault(const Trial *trial, Error *why) {
    const double *sums = trial->run.sums;
    const char *failure = trial->client_failure.message;
    if (sums[SUM_REFUSED] > 0) {
        error_format(why, "%.0f of %u clients joined%s: %s", sums[SUM_JOINED], clients_of(trial),
                     sums[SUM_JOINED] == clients_of(trial) ? ", but a newcomer could not" : "",
                     failure);
    } else if (sums[SUM_DROPPED] > 0) {
        error_format(why, "%.0f of %u clients were dropped: %s", sums[SUM_DROPPED],
                     clients_of(trial), failure);
    } else if (sums[SUM_MISMATCHES] > 0) {
        error_format(why, "mirrors differed from the server %.0f times", sums[SUM_MISMATCHES]);
    } else {
        return false;
    }
    return true;
}

static Figures measure(const Trial *trial) {
    static const Tally nothing;
    return trial->phase == PHASE_MEASURING
               ? figures_make(&trial->run, &trial->window, trial->now - trial->phase_began)
               : figures_make(&trial->run, &nothing, 0);
}

static void finish(Trial *trial, Limit limit) {
    const bool searches = trial->options.finds_capacity;
    if (trial->phase == PHASE_MEASURING && !searches) {
        log_write(trial->options.log, LOG_INFO, "measured; leaving");
    }
    if (trial->capacity == 0) {
        trial->figures = measure(trial);
    }
    trial->limit = searches ? limit : LIMIT_NONE;
    trial->passed =
        trial->capacity > 0 && limit != LIMIT_INTERRUPTED && trial->run.sums[SUM_MISMATCHES] == 0;
    trial->phase = PHASE_DONE;
}

static Limit blame(const Trial *trial) {
    const double *sums = trial->run.sums;
    const Figures phase = figures_make(&trial->run, &trial->window, 0);
    // A refusal is the server's own word, however the tester was doing. Silence is not.
    const bool is_testers =
        sums[SUM_UNEQUIPPED] > 0 || (sums[SUM_TURNED_AWAY] == 0 && figures_blame_tester(&phase));
    return is_testers ? LIMIT_TESTER : LIMIT_SERVER;
}

static void begin_step(Trial *trial, uint32_t matches) {
    trial->matches = matches;
    trial->is_second_try = false;
    enter(trial, PHASE_JOINING);
}

// Tries the middle of what is in doubt, unless that is too little to tell from noise.
static void narrow(Trial *trial) {
    const uint32_t doubt = trial->too_many - trial->capacity;
    if (doubt <= 1 || doubt * 100 <= trial->capacity * PRECISION_PERCENT ||
        trial->step_count == TRIAL_STEPS_MAX) {
        finish(trial, trial->limit);
        return;
    }
    // Whole matches leave, back to the last good step, so that none is left half filled.
    trial->wanted = trial->capacity * trial->options.players;
    tally_forget_refusals(&trial->run);
    trial->client_failure = (Error){0};
    begin_step(trial, trial->capacity + doubt / 2);
}

static void pass_step(Trial *trial, const Step *step) {
    const TrialOptions *options = &trial->options;
    trial->capacity = trial->matches;
    trial->figures = step->figures;
    if (trial->too_many) {
        narrow(trial);
    } else if (options->finds_capacity && trial->step_count < TRIAL_STEPS_MAX &&
               trial->matches < options->max_matches) {
        const uint32_t more = options->step ? options->step : (trial->matches + 1) / 2;
        begin_step(trial, (uint32_t)fmin(trial->matches + more, options->max_matches));
    } else {
        finish(trial, LIMIT_CEILING);
    }
}

static void fail_step(Trial *trial, bool has_fault, const Error *why) {
    const bool goes_on = trial->options.finds_capacity && trial->step_count < TRIAL_STEPS_MAX;
    if (goes_on && !has_fault && !trial->is_second_try) {
        trial->is_second_try = true; // One hiccup of either machine is not a limit.
        enter(trial, PHASE_SETTLING);
        return;
    }
    trial->too_many = trial->matches;
    trial->reason = *why;
    trial->limit = blame(trial);
    // A refusal in the first step is more likely of a wrong game or password than of a crowd.
    const double *sums = trial->run.sums;
    const bool is_final =
        sums[SUM_DROPPED] > 0 || sums[SUM_MISMATCHES] > 0 || (has_fault && trial->capacity == 0);
    if (goes_on && !is_final) {
        narrow(trial);
    } else {
        finish(trial, trial->limit);
    }
}

static void end_step(Trial *trial) {
    const TrialOptions *options = &trial->options;
    Step *step = &trial->steps[trial->step_count++];
    *step = (Step){.matches = trial->matches, .figures = measure(trial)};
    Error why;
    const bool has_fault = find_fault(trial, &why);
    step->passed = !has_fault && level_holds(&options->level, &step->figures, &why);
    if (options->finds_capacity) {
        log_write(options->log, LOG_INFO, "matches %u, clients %u: %s", trial->matches,
                  clients_of(trial), step->passed ? "good" : why.message);
    }
    if (step->passed) {
        pass_step(trial, step);
    } else {
        fail_step(trial, has_fault, &why);
    }
}

static void note_moment(Trial *trial) {
    const double seconds = trial->now - trial->recent_began;
    if (seconds < timeline_interval(&trial->timeline)) {
        return;
    }
    const Moment moment = {
        .seconds = trial->now,
        .playing = trial->recent.sums[SUM_CLIENT_SECONDS] / seconds,
        .is_measured = trial->phase == PHASE_MEASURING,
        .figures = figures_make(&trial->run, &trial->recent, seconds),
    };
    timeline_add(&trial->timeline, &moment);
    memset(&trial->recent, 0, sizeof trial->recent);
    trial->recent_began = trial->now;
}

void trial_advance(Trial *trial, const Tally *news, double now) {
    REQUIRE(trial->phase != PHASE_DONE);
    const TrialOptions *options = &trial->options;
    trial->now = now;
    tally_merge(&trial->run, news);
    tally_merge(&trial->window, news);
    tally_merge(&trial->recent, news);
    note_moment(trial);

    const double *sums = trial->run.sums;
    const uint32_t drops_to_end = options->finds_capacity ? 1 : clients_of(trial);
    if (sums[SUM_REFUSED] > 0 || sums[SUM_DROPPED] >= drops_to_end ||
        trial_is_closing(trial, now)) {
        end_step(trial);
    } else if (trial->phase == PHASE_JOINING) {
        ramp(trial);
        if (sums[SUM_JOINED] >= clients_of(trial)) {
            enter(trial, PHASE_SETTLING);
        }
    } else if (trial->phase == PHASE_SETTLING &&
               now >= trial->phase_began + options->settle_seconds) {
        if (!options->finds_capacity) {
            log_write(options->log, LOG_INFO, "measuring for %g s; clients: %u", options->seconds,
                      clients_of(trial));
        }
        enter(trial, PHASE_MEASURING);
    }
}

void trial_interrupt(Trial *trial) {
    if (!find_fault(trial, &trial->reason)) {
        error_format(&trial->reason, "interrupted");
    }
    finish(trial, LIMIT_INTERRUPTED);
}
