// Follows two pieces through a step, sliding and turning, to the moment when they come close.
#pragma once

#include "shared/physics/step.h"

typedef struct {
    const Body *body;
    const Motion *motion;
    PlacedPiece piece; // As the step begins.
    float reach;       // No part of the piece moves faster than this times the spin.
    uint32_t number;   // The piece's, within its body.
} Path;

typedef enum { PATHS_MISS, PATHS_MEET, PATHS_UNDECIDED } PathOutcome;

typedef struct {
    float time;        // As a share of the step. The pieces are no closer than asked until then.
    Manifold manifold; // At that time, seen from where a's origin is as the step begins.
} PathMeeting;

Path path_of(const Step *step, Proxy proxy);

// The piece at a share of the step, with its position measured from `origin`.
PlacedPiece path_at(const Path *path, float time, Vec2 origin);

// How the two lie as the step begins. False if they are too far apart to meet within it.
bool path_begin(const Path *a, const Path *b, PathMeeting *meeting);

// Advances `meeting` until the gap is within `tolerance` above `gap`, and would go on closing. It
// never passes `gap`. Pieces that whirl while they graze can leave it undecided.
PathOutcome path_advance(const Path *a, const Path *b, float gap, float tolerance,
                         PathMeeting *meeting);
