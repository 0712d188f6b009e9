// How far from its origin a node may draw. The server measures no text and moves no particle, so
// this errs on the large side.
#pragma once

#include "shared/node/appearance.h"

// The fields that an extent depends on.
#define EXTENT_FIELDS                                                            \
    (FIELD_OF_NUMBER(NUMBER_WIDTH) | FIELD_OF_NUMBER(NUMBER_HEIGHT) |            \
     FIELD_OF_NUMBER(NUMBER_ANCHOR_X) | FIELD_OF_NUMBER(NUMBER_ANCHOR_Y) |       \
     FIELD_OF_DECLARED(DECLARED_TEXT) | FIELD_OF_DECLARED(DECLARED_TEXT_STYLE) | \
     FIELD_OF_DECLARED(DECLARED_EMITTER) | FIELD_OF_DECLARED(DECLARED_SHAPE) |   \
     FIELD_OF_DECLARED(DECLARED_FILTER))

typedef struct {
    float radius;  // In the node's own space.
    float spill;   // What its filter adds to it, and to all below it.
    uint32_t ally; // The id of a node that its particles are drawn in, or zero.
} Extent;

Extent extent_of(const Appearance *appearance);
