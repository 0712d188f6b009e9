// How the scene that has just been presented takes the place of the last one.
//
// It is the second value of the root's DECLARED_FILTER (see filter.h):
// [kind, start tick, seconds, easing, direction, 0xRRGGBB]. A reader ignores whatever follows.
#pragma once

#include "shared/base/blob.h"
#include "shared/base/reader.h"
#include "shared/math/easing.h"
#include "shared/node/declaration.h"

enum { TRANSITION_SECONDS_MAX = 60 };

// The numbers of both are sent and saved.
typedef enum {
    TRANSITION_FADE,
    TRANSITION_CROSS_FADE,
    TRANSITION_PUSH,
    TRANSITION_REVEAL,
    TRANSITION_KIND_COUNT,
} TransitionKind;

typedef enum { SLIDE_LEFT, SLIDE_RIGHT, SLIDE_UP, SLIDE_DOWN, SLIDE_COUNT } Slide;

typedef struct {
    TransitionKind kind;
    uint32_t start_tick;
    float seconds; // Zero for no transition.
    Easing easing;
    Slide direction;
    uint32_t color;
} Transition;

// Checks what a maker wrote. The start tick is left at zero.
MUST_USE Status transition_read(const Description *description, Transition *out, Error *error);

// The declaration of a root that has no filter. The caller owns `*out`.
MUST_USE Status transition_encode(const Transition *transition, Blob **out, Error *error);

// False, with `*out` all zero, if `blob` is NULL, holds no transition or makes no sense.
bool transition_decode(const Blob *blob, Unpacker *unpacker, Transition *out);
