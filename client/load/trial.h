// The course of one load test: join, settle, measure and judge, and in a search for capacity, go
// round again: with more matches until a step fails, and then halving what is in doubt. It reads
// no clock and no socket. Its caller does this until it is done:
//
//     crew_want(crew, trial->wanted);
//     crew_collect(crew, trial_is_closing(trial, now), &news, &trial->client_failure);
//     trial_advance(trial, &news, now);
#pragma once

#include "client/load/level.h"
#include "client/load/timeline.h"
#include "shared/base/log.h"

enum { TRIAL_STEPS_MAX = 256 };

typedef struct {
    uint32_t matches, players;
    double ramp_seconds;   // Over which each step's new clients set out.
    double settle_seconds; // From the last join to the start of measuring.
    double seconds;
    Level level;
    bool finds_capacity;  // Then `matches` is the first step...
    uint32_t step;        // ...each adds this many, or half as many again if it is zero...
    uint32_t max_matches; // ...and this is the last.
    const Log *log;       // Is told when measuring starts and ends.
} TrialOptions;

typedef enum { PHASE_JOINING, PHASE_SETTLING, PHASE_MEASURING, PHASE_DONE } Phase;

// What ended a search.
typedef enum { LIMIT_NONE, LIMIT_SERVER, LIMIT_TESTER, LIMIT_CEILING, LIMIT_INTERRUPTED } Limit;

typedef struct {
    uint32_t matches;
    bool passed;
    Figures figures;
} Step;

// Callers read it. It is large, so keep it off the stack.
typedef struct {
    TrialOptions options;
    Phase phase;
    double phase_began, now; // Seconds since the start, as all times here are.
    uint32_t matches;        // Of this step.
    uint32_t wanted;         // Clients.
    bool is_second_try;
    Error client_failure;
    Tally run, window, recent;
    double recent_began;
    Timeline timeline;

    uint32_t step_count;
    Step steps[TRIAL_STEPS_MAX];
    uint32_t capacity; // The matches of the last step that passed.
    Figures figures;   // Of that step, or else of the one that failed.
    uint32_t too_many; // The fewest matches that have failed, or zero.
    Limit limit;
    Error reason; // Why `too_many` failed, or empty.
    bool passed;  // For a search: some step passed, no mirror was wrong, and it ran to its end.
} Trial;

void trial_start(Trial *trial, const TrialOptions *options); // `trial` is all zero.
bool trial_is_closing(const Trial *trial, double now);       // Whether a measurement ends now.

// A step ends early once a client has failed to join, or all have been dropped.
void trial_advance(Trial *trial, const Tally *news, double now);
void trial_interrupt(Trial *trial); // Ends it, with the figures so far.
