// A game's files as the chunks of a recording, made once for all the matches that are recorded.
#pragma once

#include "server/delivery/parcel.h"

typedef struct {
    uint64_t id;
    uint32_t file_count;
    Writer chunks;
    _Atomic uint32_t holders; // Any thread may hold it.
} Art;

uint64_t art_id(const Parcel *parcel); // The same for the same files.

Art *art_create(const Parcel *parcel); // The caller holds it. NULL when memory runs out.
Art *art_hold(Art *art);
void art_release(Art *art); // Accepts NULL.
