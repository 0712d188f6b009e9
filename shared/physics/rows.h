// Contacts in rows, one to each lane of a vector. No dynamic body is in a row twice, and lanes
// never mix, so the number of lanes changes the speed and nothing else.
#pragma once

#include "shared/physics/step.h"

typedef float Quad __attribute__((vector_size(16), aligned(4), may_alias));

// Each is x, y, the angular part, and padding.
typedef struct {
    Quad velocity;
    Quad travel; // Since the step began.
} SolverBody;

// A contact as a stiff, heavily damped spring.
typedef struct {
    float rate; // The share of an overlap to undo in a second.
    float give; // The share of its impulse that it lets go of.
} Softness;

typedef struct {
    void *rows; // Aligned for the widest vector.
    uint32_t row_count;
    Contact *const *lanes; // The contact in each lane of each row, or one that is all zero.
    const Motion *motions;
    SolverBody *bodies; // The first is the one that never moves.
    float substeps_per_second;
    Softness between_bodies;
    Softness against_walls;
} Rows;

typedef struct {
    uint32_t lanes;
    size_t row_bytes;
    void (*pack)(const Rows *rows);
    void (*warm_start)(const Rows *rows); // Repeats the impulses of the last substep.
    void (*push)(const Rows *rows);       // Before the bodies move: stops them, and undoes overlap.
    void (*relax)(const Rows *rows);      // After: takes back the speed that added, and rubs.
    void (*unpack)(const Rows *rows);
} RowKernel;
