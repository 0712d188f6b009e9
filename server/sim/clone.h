// Copies a node and all below it: fields, bodies, handlers, and running actions where they stand.
// Drives stay with the original, and so does the run whose handler is asking for the copy.
#pragma once

#include <stdint.h>

#include "server/sim/runner.h"
#include "server/sim/scene.h"

typedef struct {
    uint32_t nodes;
    uint32_t runs;
    uint64_t bytes; // About how many there are to copy.
} CloneSize;

typedef struct {
    NodeId original;
    NodeId copy;
} ClonedNode;

typedef struct {
    RunId original;
    RunId copy;
} ClonedRun;

CloneSize clone_measure(const Scene *scene, NodeId top);

// Makes the copy the last child of the same parent, and lists what it made, in tree order, in
// arrays of the sizes that clone_measure gave. Refuses a root. A failure leaves no copy behind.
MUST_USE Status clone_tree(Scene *scene, NodeId top, ClonedNode *nodes, ClonedRun *runs,
                           Error *error);
