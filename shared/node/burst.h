// The payload of an EVENT_BURST: an emitter that plays once, at the event's place and tick.
//
// It is [file's name or nil, changes, rotation, scale x, scale y], less any defaults at its end.
// The changes are from the file, or else from the defaults. They always hold the textures, since
// only the server knows their numbers.
#pragma once

#include "shared/node/emitter.h"

enum { BURST_SECONDS_MAX = 60 }; // From the first birth to the last.

typedef struct {
    Emitter emitter;
    const EmitterFile *file; // That the emitter started from, or NULL.
    float rotation;          // These are the node's, in the space of its root.
    Vec2 scale;
} Burst;

// Refuses one that would not end in time. The caller releases `*out`.
MUST_USE Status burst_encode(const Burst *burst, Blob **out, Error *error);

// Takes any bytes. Once `unpacker` has grown, this allocates nothing.
MUST_USE Status burst_decode(Unpacker *unpacker, const Blob *payload, EmitterLookup files,
                             Burst *out, Error *error);
