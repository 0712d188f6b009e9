// The time that a match spends in each of its handlers.
#pragma once

#include "protocol/inspect.h"

enum { PROFILE_HANDLERS_MAX = 128 }; // Any more in one second go untimed.

typedef struct Profile Profile;

Profile *profile_create(void); // NULL when memory runs out. Free it with free().

void profile_begin_tick(Profile *profile, uint32_t tick_rate);
// A handler begins or, with a NULL name, the last that began returns. `now` is in seconds.
void profile_mark(Profile *profile, const char *name, double now);

// Covers up to a second's worth of the latest ticks.
void profile_report(const Profile *profile, InspectTimes *out);
