// Plays actions on nodes, and timers on none, in the order that they were started. One that is
// started during scene_run_actions first advances in the next tick. Cancelling leaves values where
// they are, and is safe in any handler, the run's own included.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/sim/action.h"
#include "server/sim/scene.h"

typedef uint64_t RunId;     // A handle: never zero, never used twice, and safe to keep.
typedef uint32_t JugglerId; // Zero means the match's own clock.

enum {
    RUNNER_STEPS_PER_TICK_MAX = 1000000, // More is an error: a loop of next to no duration.
    RUNNER_WORK_PER_TICK_MAX = 8000000,  // As node_work counts it. More is an error too.
    RUNNER_RUNS_PER_NODE_MAX = 1024,
    JUGGLERS_MAX = 256,
    JUGGLER_SPEED_MAX = 1000,
};

// All zero is no key and no juggler.
typedef struct {
    const char *key; // Copied. Cancels the node's run with the same key, if it has one.
    JugglerId juggler;
} RunOptions;

// Takes its own hold on `action`. The node must exist. STATUS_FULL at the limit of runs.
MUST_USE Status runner_start(Scene *scene, NodeId node, Action *action, RunOptions options,
                             RunId *out, Error *error);

// Timers, which first fire after `seconds`. They take over the arguments as action_call does.
MUST_USE Status runner_after(Scene *scene, double seconds, ActionCall call, RunId *out,
                             Error *error);
MUST_USE Status runner_every(Scene *scene, double seconds, ActionCall call, RunId *out,
                             Error *error);

uint32_t runner_count(const Scene *scene); // Actions and timers.
uint32_t runner_count_on_node(const Scene *scene, NodeId node);
bool runner_is_running(const Scene *scene, RunId id);
void runner_cancel(Scene *scene, RunId id);                          // Does nothing if it is over.
void runner_cancel_node(Scene *scene, NodeId node, const char *key); // NULL cancels all of them.

// A juggler is a named clock. It is made, at speed 1, when first asked for, and lasts for good.
MUST_USE Status juggler_named(Scene *scene, const char *name, JugglerId *out, Error *error);
uint32_t juggler_count(const Scene *scene); // Their ids run from 1 to this.
const char *juggler_name(const Scene *scene, JugglerId id);
MUST_USE Status juggler_set_speed(Scene *scene, JugglerId id, double speed, Error *error);
float juggler_speed(const Scene *scene, JugglerId id);
void juggler_set_paused(Scene *scene, JugglerId id, bool paused);
bool juggler_paused(const Scene *scene, JugglerId id);
void juggler_clear(Scene *scene, JugglerId id); // Cancels all that runs on it.
