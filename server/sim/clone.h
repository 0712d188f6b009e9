// Copies a node and all below it: fields, bodies, handlers, steering, the joints among them, and
// running actions where they stand. Drives stay with the original, and so does the run whose
// handler is asking for the copy.
#pragma once

#include <stdint.h>

#include "server/sim/scene.h"

// The ids of a node, a run or a joint, and of its copy.
typedef struct {
    uint64_t original;
    uint64_t copy; // Zero for a joint that leads out of the subtree.
} Cloned;

typedef enum { CLONED_NODES, CLONED_RUNS, CLONED_JOINTS, CLONED_KINDS } ClonedKind;

typedef struct {
    uint32_t counts[CLONED_KINDS];
    Cloned
        *lists[CLONED_KINDS]; // The caller's, with room for those counts. Nodes go in tree order.
    uint64_t bytes;           // About how many there are to copy.
} Clone;

Clone clone_measure(const Scene *scene, NodeId top); // With no lists.

// Makes the copy the last child of the same parent, and fills the lists. Refuses a root. A failure
// leaves no copy behind.
MUST_USE Status clone_tree(Scene *scene, NodeId top, const Clone *clone, Error *error);

// After the copy's top has been moved: brings along the dynamic bodies below it, which would
// otherwise stay behind, to where the originals are within their own top.
MUST_USE Status clone_gather(Scene *scene, const Clone *clone, Error *error);
