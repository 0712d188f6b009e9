// A recording as one stretch of time: any moment of it, as any of its players saw it. Its takes
// follow each other without a gap. It needs no rules, no clock and no SDL.
#pragma once

#include "protocol/company.h"
#include "shared/node/picture.h"
#include "shared/recording/recording.h"

typedef struct Screening Screening;

// Borrows `recording`, and stands at its start. One with no frames is refused. The caller owns
// `*out`, which is NULL on failure.
MUST_USE Status screening_create(Recording *recording, Screening **out, Error *error);
void screening_destroy(Screening *screening); // Accepts NULL.

double screening_length(const Screening *screening); // In seconds.

// Goes to the nearest moment that there is, at a cost that does not grow with the distance. After a
// failure the picture stands still, and later calls pick up again beyond the damage.
MUST_USE Status screening_move(Screening *screening, double seconds, Error *error);

uint32_t screening_take(const Screening *screening);             // The one that it stands in.
const MemberList *screening_members(const Screening *screening); // Always the same address.

// What `player` had before them; with zero, or one who is not there, what a spectator had. It has
// the events that the last move played through, once, and lasts until the next move or sample.
Picture screening_sample(Screening *screening, uint32_t player);
