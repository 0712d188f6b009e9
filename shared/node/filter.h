// What a node's `filter` does to the image of its subtree.
//
// DECLARED_FILTER is [steps], or [steps, transition] on the scene's root (see transition.h). A step
// is [kind, radius, strength, offset x, offset y, colour], the colour being nil or 0xRRGGBB. A
// reader ignores whatever follows in either list.
#pragma once

#include "shared/base/blob.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/math/vec2.h"
#include "shared/node/declaration.h"

enum { FILTER_STEPS_MAX = 8, FILTER_RADIUS_MAX = 256, FILTER_STRENGTH_MAX = 16 };

// These numbers are sent and saved.
typedef enum {
    FILTER_BLUR,
    FILTER_GLOW,
    FILTER_SHADOW,
    FILTER_BLOOM,
    FILTER_GREY,
    FILTER_SEPIA,
    FILTER_INVERT,
    FILTER_KIND_COUNT,
} FilterKind;

typedef struct {
    FilterKind kind;
    float radius;   // A standard deviation, in the node's points.
    float strength; // Or the amount.
    Vec2 offset;
    bool has_color;
    uint32_t color;
} FilterStep;

typedef struct {
    FilterStep steps[FILTER_STEPS_MAX];
    uint32_t count;
} Filter;

// `description` is NULL for no filter. A transition in `previous`, which may be NULL, is kept.
// The caller owns `*out`, which is NULL when there is nothing to declare.
MUST_USE Status filter_declare(const Description *description, const Blob *previous, Blob **out,
                               Error *error);

// False, with no steps, for bytes that make no sense.
bool filter_decode(const Blob *blob, Unpacker *unpacker, Filter *out);

// Whether a declaration, which may be NULL, has any step. It decodes nothing.
static inline bool filter_is_present(const Blob *blob) {
    enum { EMPTY_ARRAY = 0x90 };
    return blob && blob->size > 1 && blob->bytes[1] != EMPTY_ARRAY;
}
