// Keeps one match from taking its worker's time from the others. Budgets of work come first, since
// they end a match at the same place on every machine; this catches whatever they price too low.
//
// Only the thread's own processor time counts, so a busy or a stopped machine is no match's fault.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum {
    RATION_TURN_MS = 4,    // A match that is catching up lets the others run after this long.
    RATION_DEBT_MS = 100,  // One whose own cost has put it this far behind rests between ticks.
    RATION_STALL_MS = 100, // Others drop time during a longer tick. Each such span is a stall...
    RATION_STALLS_MAX = 5, // ...and this many end the match...
    RATION_PARDON_SECONDS = 10, // ...unless it plays this long without one.

    // Rules are cut off where they stand after this long.
    RATION_TICK_MS = 200,
    RATION_LOADING_MS = 2000, // While they load, start or build a scene.
    RATION_ALONE_MS = 10000,  // With no other match on the worker.
};

// Both in seconds. With none, everything takes no time.
typedef struct {
    double (*steady)(void *context);
    double (*processor)(void *context); // The calling thread's. It costs a system call.
    void *context;
} RationClocks;

// One for each worker. Set `clocks` in one that is all zero.
typedef struct {
    RationClocks clocks;
    bool is_running;
    double started;
    double asked, longest_wait; // By stopwatch_has_passed, since it started.
    double idle;                // The steady clock less the processor's, at stopwatch_calibrate.
} Stopwatch;

// Before a round of measurements. Time off the processor since then is taken from each of them, so
// one may come out too short, but never too long.
void stopwatch_calibrate(Stopwatch *watch);
void stopwatch_start(Stopwatch *watch);
double stopwatch_stop(Stopwatch *watch);

// False unless it is running. The longest wait between two calls does not count: a virtual machine
// that is paused for a moment may bill that time to whichever thread was running.
bool stopwatch_has_passed(Stopwatch *watch, double seconds);

// One for each match, all zero at first.
typedef struct {
    double debt;        // Seconds by which its ticks have cost more than the time they stood for.
    double since_stall; // Seconds of play.
    uint32_t stalls;
} Ration;

typedef enum { RATION_WITHIN, RATION_REST, RATION_EXHAUSTED } RationVerdict;

// After a tick of `cost` seconds that stood for `period`. A match alone is always within it.
RationVerdict ration_spend(Ration *ration, double cost, double period, bool is_alone);

double ration_cutoff_seconds(bool is_loading, bool is_alone);
