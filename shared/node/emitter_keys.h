// The keys of an emitter, as one table that drives reading, checking and the wire format.
#pragma once

#include <stdint.h>

#include "shared/base/writer.h"
#include "shared/node/emitter.h"

typedef enum {
    KEY_NUMBERS,  // `width` floats.
    KEY_COLOR,    // Three floats, written as "#rrggbb".
    KEY_WHOLE,    // A uint32_t.
    KEY_BLEND,    // A uint32_t, written as a name.
    KEY_FRAMES,   // EmitterFrames.
    KEY_SEQUENCE, // EmitterSequence, with `width` values to a keyframe.
    KEY_TARGET,   // EmitterTarget.
} EmitterKeyKind;

typedef struct {
    const char *name;
    EmitterKeyKind kind;
    uint32_t offset; // Within Emitter.
    uint32_t size;
    uint32_t width;
    float lowest;
    float highest;
} EmitterKey;

enum { EMITTER_KEY_COUNT = 56 };

// A key's place here is its number on the wire: add to the end, and never reorder.
extern const EmitterKey EMITTER_KEYS[EMITTER_KEY_COUNT];

Emitter emitter_keys_defaults(void);

// Takes away an end value. False, changing nothing, for any other key.
bool emitter_keys_drop_end(Emitter *emitter, const EmitterKey *key);

// Checks every value's range, and the emitter as a whole.
MUST_USE Status emitter_keys_check(const Emitter *emitter, Error *error);

// A map of the keys in which `emitter` differs from `base`, and the reading of one over its base.
void emitter_keys_write_changes(const Emitter *emitter, const Emitter *base, Writer *writer);
void emitter_keys_read_changes(Reader *reader,
                               Emitter *emitter); // Fails unless the result is sound.

MUST_USE Status emitter_keys_encode(const Emitter *emitter, Blob **out, Error *error);
