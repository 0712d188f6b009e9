// Finds the line that brought a problem about. Lua cannot report a write as it happens without
// slowing every other, but a match is deterministic: so the guilty tick is played again, a few
// times, and audited between ever closer lines.
#pragma once

#include "server/rules/rules.h"

enum { TRACE_PLACE_BYTES = 160 };

// Plays a new match, with this observer, to the end of the observer's tick, and destroys it.
typedef void TraceReplay(void *context, RulesObserver *observer);

// Writes "file:line" for the problem with this key, which was not there before `tick` and was after
// it. Leaves `place` alone if no line of that tick is to blame.
void trace_problem(uint64_t key, uint32_t tick, TraceReplay *replay, void *context,
                   char place[TRACE_PLACE_BYTES]);
