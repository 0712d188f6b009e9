// One later load of a game that is being made, with its files for download. It never changes. Any
// thread may hold it, and the last to let go frees it.
#pragma once

#include "server/delivery/parcel.h"
#include "server/match/game.h"

typedef struct {
    Game *game;
    Parcel *parcel;
    _Atomic uint32_t holders;
} Edition;

// The caller holds `*out`, which is NULL on failure.
MUST_USE Status edition_load(const char *folder, Edition **out, Error *error);

// Both accept NULL.
Edition *edition_hold(Edition *edition);
void edition_release(Edition *edition);
