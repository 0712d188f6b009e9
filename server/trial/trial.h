// Runs a game's own Lua tests, each in a fresh match. docs/testing.md describes what they can do.
#pragma once

#include "server/match/game.h"

enum {
    TRIAL_TESTS_PER_FILE_MAX = 1000,
    TRIAL_TICKS_MAX = 1000 * 1000, // In one test.
    TRIAL_NAME_BYTES = 256,
    TRIAL_OUTPUT_BYTES = 4096,
};

// How one test went. A file that cannot be run counts as one failed test with an empty name. The
// texts may hold any bytes, and last only for the call that is given them.
typedef struct {
    const char *file; // "tests/coins_test.lua"
    uint32_t line;    // Zero for a whole file.
    const char *name;
    uint32_t ticks;
    const char *failure; // NULL if it passed.
    const char *output;  // The end of what was printed.
} TrialResult;

typedef struct {
    uint64_t seed;
    const char *filter; // NULL, or what a test's name or file must hold, in any case.
    void (*report)(void *context, const TrialResult *result);
    void *context;
} TrialOptions;

// Reports the tests in the order of their files and lines. It fails only if the tests cannot be
// read, or with STATUS_NOT_FOUND if there are none to run.
MUST_USE Status trial_run(const Game *game, const TrialOptions *options, Error *error);
