#include "server/host/ration.h"

#include <math.h>

// Shorter times harm nobody, and are not worth a system call.
static const double EXACT_FROM_SECONDS = 0.001;

enum { STALLS_PER_TICK_MAX = RATION_STALLS_MAX - 2 }; // No one tick ends a match.

void stopwatch_calibrate(Stopwatch *watch) {
    const RationClocks *clocks = &watch->clocks;
    if (clocks->steady) {
        const double steady = clocks->steady(clocks->context);
        watch->idle = steady - clocks->processor(clocks->context);
    }
}

void stopwatch_start(Stopwatch *watch) {
    if (watch->clocks.steady) {
        watch->is_running = true;
        watch->started = watch->asked = watch->clocks.steady(watch->clocks.context);
        watch->longest_wait = 0;
    }
}

static double worked(const Stopwatch *watch) {
    return watch->clocks.processor(watch->clocks.context) + watch->idle - watch->started;
}

double stopwatch_stop(Stopwatch *watch) {
    if (!watch->is_running) {
        return 0;
    }
    watch->is_running = false;
    const double elapsed = watch->clocks.steady(watch->clocks.context) - watch->started;
    return elapsed < EXACT_FROM_SECONDS ? elapsed : fmax(fmin(elapsed, worked(watch)), 0);
}

bool stopwatch_has_passed(Stopwatch *watch, double seconds) {
    if (!watch->is_running) {
        return false;
    }
    const double now = watch->clocks.steady(watch->clocks.context);
    watch->longest_wait = fmax(watch->longest_wait, now - watch->asked);
    watch->asked = now;
    return now - watch->started - watch->longest_wait > seconds && worked(watch) > seconds;
}

RationVerdict ration_spend(Ration *ration, double cost, double period, bool is_alone) {
    if (is_alone) {
        *ration = (Ration){0};
        return RATION_WITHIN;
    }
    ration->since_stall += period;
    if (cost > RATION_STALL_MS / 1000.0) {
        ration->stalls = ration->since_stall < RATION_PARDON_SECONDS ? ration->stalls : 0;
        ration->stalls += (uint32_t)fmin(cost * 1000 / RATION_STALL_MS, STALLS_PER_TICK_MAX);
        ration->since_stall = 0;
    }
    if (ration->stalls >= RATION_STALLS_MAX) {
        return RATION_EXHAUSTED;
    }
    // Capped, so that a match which has mended its ways is soon clear.
    const double most = RATION_DEBT_MS / 1000.0;
    const bool was_in_debt = ration->debt >= most;
    ration->debt = fmin(fmax(ration->debt + cost - period, 0), 2 * most);
    return was_in_debt && cost > period ? RATION_REST : RATION_WITHIN;
}

double ration_cutoff_seconds(bool is_loading, bool is_alone) {
    return (is_alone ? RATION_ALONE_MS : is_loading ? RATION_LOADING_MS : RATION_TICK_MS) / 1000.0;
}
