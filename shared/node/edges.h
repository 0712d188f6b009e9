// The edges of the screen that a node in a hud keeps its distance from.
#pragma once

#include "shared/node/appearance.h"

// With both of a pair, it is stretched between them.
enum { EDGE_LEFT = 1, EDGE_RIGHT = 2, EDGE_BOTTOM = 4, EDGE_TOP = 8, EDGES_ALL = 15 };

static inline uint32_t edges_of(const Appearance *appearance) {
    return (appearance->words[WORD_FLAGS] & FLAG_EDGE_MASK) >> FLAG_EDGE_SHIFT;
}
