// Turns the moments of a worker's wakes into its statistics. It belongs to that worker's thread.
#pragma once

#include "server/host/statistics.h"
#include "server/match/match.h"

// Timing the inside of a tick takes six readings of the clock for each match, so only one wake in
// this many does it. It is prime, so that it falls on ticks with and without snapshots alike.
enum { METER_WAKES_PER_SAMPLE = 31 };

// Start from all zero but for the clock. Callers use the first two fields.
typedef struct {
    double (*clock)(void); // In seconds.
    WorkerStatistics statistics;
    double load_time; // When `load` was last brought up to date.
    Phase phase;      // While sampling: the one that is running, and since when.
    double phase_start;
    double sampled_seconds[PHASE_COUNT]; // Older samples fade.
} Meter;

// The moments of one wake, in order.
typedef struct {
    double due; // Of its ticks.
    double start, received, advanced, sent, end;
    bool has_ticked;
} Wake;

// Before ticks: whether they should be run with meter_note_phase as their hook.
bool meter_begin_sample(Meter *meter);
void meter_note_phase(void *context, MatchPhase phase); // Its context is the meter.
void meter_end_sample(Meter *meter);

void meter_add_wake(Meter *meter, const Wake *wake);
