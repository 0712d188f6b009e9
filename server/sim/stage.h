// Clears a scene for the next one that a game presents. The players, the tick and the ids go on.
#pragma once

#include <stdint.h>

#include "server/sim/runner.h"
#include "server/sim/scene.h"

enum { STAGE_KEPT_MAX = 1024 }; // Of nodes, and of runs.

// What the rules need to remember of the present scene. All zero in the first.
typedef struct {
    Handler builder;
    Handler enter; // For each player who comes into it.
    uint32_t tick; // When it was presented.
} Presented;

// What lives on. Ids of what has gone are ignored, and SCENE_ROOT may not be among the nodes.
typedef struct {
    const NodeId *nodes; // Each with all below it. One that loses its parent moves to its root.
    uint32_t node_count;
    const RunId *runs; // Of timers, or of actions on a root.
    uint32_t run_count;
} StageKept;

// Removes every other node and run, gives the roots, the jugglers and the world their defaults, and
// counts the change in the FLAG_SCENE bits of SCENE_ROOT. Not for use within a step of the tick.
// After a failure the scene is whole, but only partly cleared.
MUST_USE Status stage_present(Scene *scene, Handler builder, Handler enter, const StageKept *kept,
                              Error *error);
Presented stage_presented(const Scene *scene);
