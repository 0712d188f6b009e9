#include "server/host/meter.h"

#include <math.h>

static const double LOAD_SECONDS = 1; // Long enough that one slow tick turns nobody away.
static const double SAMPLE_KEPT = 0.8;

bool meter_begin_sample(Meter *meter) {
    if (meter->statistics.tick_time.count % METER_WAKES_PER_SAMPLE != 0) {
        return false;
    }
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        meter->sampled_seconds[phase] *= SAMPLE_KEPT;
    }
    meter->phase = PHASE_REPLICATE;
    meter->phase_start = meter->clock();
    return true;
}

void meter_note_phase(void *context, MatchPhase phase) {
    static const Phase PHASES[] = {[MATCH_PHASE_RULES] = PHASE_RULES,
                                   [MATCH_PHASE_ACTIONS] = PHASE_ACTIONS,
                                   [MATCH_PHASE_PHYSICS] = PHASE_PHYSICS,
                                   [MATCH_PHASE_NONE] = PHASE_REPLICATE};
    Meter *meter = context;
    const double now = meter->clock();
    meter->sampled_seconds[meter->phase] += now - meter->phase_start;
    meter->phase = PHASES[phase];
    meter->phase_start = now;
}

void meter_end_sample(Meter *meter) {
    meter_note_phase(meter, MATCH_PHASE_NONE);
}

static void share_out(Meter *meter, double seconds) {
    double sampled = 0;
    for (int phase = 0; phase < PHASE_COUNT; phase++) {
        sampled += meter->sampled_seconds[phase];
    }
    for (int phase = 0; sampled > 0 && phase < PHASE_COUNT; phase++) {
        meter->statistics.phase_seconds[phase] += seconds * meter->sampled_seconds[phase] / sampled;
    }
}

// An exponential average, whatever the lengths of rests and wakes.
static void update_load(Meter *meter, const Wake *wake) {
    const double rested =
        meter->statistics.load * exp((meter->load_time - wake->start) / LOAD_SECONDS);
    meter->statistics.load = 1 - (1 - rested) * exp((wake->start - wake->end) / LOAD_SECONDS);
    meter->load_time = wake->end;
}

void meter_add_wake(Meter *meter, const Wake *wake) {
    WorkerStatistics *statistics = &meter->statistics;
    statistics->phase_seconds[PHASE_RECEIVE] += wake->received - wake->start;
    statistics->phase_seconds[PHASE_SEND] +=
        wake->sent - (wake->has_ticked ? wake->advanced : wake->received);
    statistics->busy_seconds += wake->end - wake->start;
    if (wake->has_ticked) {
        share_out(meter, wake->advanced - wake->received);
        histogram_add(&statistics->tick_time, wake->sent - wake->start);
        histogram_add(&statistics->tick_lateness, fmax(wake->start - wake->due, 0));
    }
    update_load(meter, wake);
}
