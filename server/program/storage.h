// Turns serve's flags into the store that a server keeps its matches, progress and scores in.
#pragma once

#include "server/store/store.h"

typedef struct {
    const char *data_folder; // May be NULL.
    // Without a data folder: the game whose progress is kept among the user's own files, if that
    // can be done. May be NULL.
    const char *played_game;
} StorageFlags;

// The caller closes `*out`, which is NULL on failure.
MUST_USE Status storage_open(const StorageFlags *flags, const Log *log, Store **out, Error *error);
