// Judges every engine by one rule, from nothing but where it has put things.
#pragma once

#include "tests/bench/physics/engine.h"

typedef struct {
    double deepest;   // In points, between two things or a thing and a wall.
    uint32_t escaped; // Things whose centre is beyond a wall. They count for no depth.
} Overlap;

Overlap overlap_measure(const Layout *layout, const Motion *motions);
