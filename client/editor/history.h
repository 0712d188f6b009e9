// The recipe that is being edited, with those before and after it.
#pragma once

#include "client/tools/exhibit_emitter.h"

enum { HISTORY_STEPS_MAX = 512 }; // Past it, the oldest is forgotten.

// All zero, with steps[0] set, is a fresh one.
typedef struct {
    Recipe steps[HISTORY_STEPS_MAX + 1]; // A ring.
    uint32_t oldest, present, newest;
    bool is_open; // The next change joins the present step.
} History;

const Recipe *history_present(const History *history);

// Changes are one step until history_close. Refuses, changing nothing, what a game would refuse.
MUST_USE Status history_change(History *history, const Recipe *recipe, Error *error);
void history_close(History *history);

// Both do nothing at their end of it.
void history_undo(History *history);
void history_redo(History *history);

bool history_same(const Recipe *a, const Recipe *b);
