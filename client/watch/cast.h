// Everyone who plays in a recording, at any time.
#pragma once

#include "shared/base/array.h"
#include "shared/recording/reel.h"

enum { CAST_PLAYERS_MAX = 65536 }; // Later ones are left out.

typedef ARRAY(ReelPlayer) Cast; // In order of appearance.

// Reads every frame, but for those of a take that lie beyond damage. The caller frees `*out`, also
// after a failure.
MUST_USE Status cast_read(Recording *recording, Cast *out, Error *error);

// The id of the first player who has `wanted` as their id or, in any case, as their name. It reads
// only as far as it must. STATUS_NOT_FOUND lists the players.
MUST_USE Status cast_find(Recording *recording, const char *wanted, uint32_t *out, Error *error);
