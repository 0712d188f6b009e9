// A game's emitter files, each named after its file without folders or extension. A file is an
// emitter if it reads as one. A shelf never changes, so threads may share it.
#pragma once

#include "shared/content/emitter_format.h"
#include "shared/content/folder.h"
#include "shared/node/emitter.h"

typedef struct EmitterShelf EmitterShelf;

// Fails for a faulty file that is plainly meant as an emitter, and for two emitters of one name.
// Why any other file is no emitter is kept for whoever asks for it. With `textures` all zero, names
// of textures are not checked and each gets the number zero. The shelf borrows nothing. The caller
// owns `*out`, which is NULL on failure.
MUST_USE Status emitter_shelf_create(const Folder *folder, TextureLookup textures,
                                     EmitterShelf **out, Error *error);
void emitter_shelf_destroy(EmitterShelf *shelf); // Accepts NULL.

// Tells of what its emitters' files have that is not supported: at most 16 things to a file.
void emitter_shelf_warn(const EmitterShelf *shelf, void (*warn)(void *context, const char *message),
                        void *context);

// What a file says of itself. For our own JSON, `max_particles` is how many can be alive at once.
typedef struct {
    uint32_t max_particles;
    double lifetime;  // Seconds.
    const char *mode; // "gravity" or "radial".
    Emitter emitter;  // Every texture has the number zero.
} EmitterSummary;

// Reads one file of any format. `*is_meant` says, also on failure, whether it is plainly meant as
// an emitter.
MUST_USE Status emitter_summarise(const Folder *folder, const char *path, EmitterWarnings warnings,
                                  EmitterSummary *out, bool *is_meant, Error *error);

// It ignores case, and suggests the nearest name. A NULL shelf is an empty one.
EmitterLookup emitter_shelf_lookup(const EmitterShelf *shelf);
