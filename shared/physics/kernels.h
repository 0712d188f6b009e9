// The loops that work on several things at once, one to each lane of a vector. Each is written
// once and compiled for every width. Lanes never mix, so the width changes only the speed.
#pragma once

#include "shared/physics/grid_parts.h"
#include "shared/physics/rows.h"

typedef struct {
    // Gives each body its bounds and the first three groups of its motion, and may overwrite
    // LANES_MAX more of each.
    void (*forecast)(const Step *step, const PlainRun *run, Bounds *bounds);
    // Moves the bodies, and returns how many of `moves` it filled. It needs the same spare room.
    uint32_t (*finish)(const Step *step, const PlainRun *run, BodyMove *moves);
} PlainKernel;

// A bit for each of some pairs.
typedef struct {
    uint32_t undecided; // It is left to be followed along its path, or has other shapes.
    uint32_t met;
    uint32_t two_points;
    uint32_t reported;
} Verdicts;

typedef struct {
    uint32_t lanes;
    // Takes `lanes` pairs, and fills in from `normal` to `where` for each that has met.
    Verdicts (*draft)(const Step *step, const Pair *pairs, Contact *drafts);
} ContactKernel;

struct Kernels {
    const RowKernel *rows;
    const PlainKernel *plain;
    const GridKernel *grid;
    const ContactKernel *contacts;
};

const Kernels *kernels_narrow(void);
const Kernels *kernels_widest(void); // Of those that this processor can run.
