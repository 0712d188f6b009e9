// Everything in one match but its rules: nodes, actions, bodies and players. The same options and
// calls always give the same scene.
//
// A tick is these calls, with the rules' own handlers between them:
//   scene_begin_tick; joins, departures and bots; scene_apply_drives; scene_run_actions;
//   scene_run_physics.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/base/writer.h"
#include "shared/math/vec2.h"
#include "shared/physics/world.h"

typedef struct Scene Scene;

// Ids rise from 1 and are never used twice. Zero means "none".
typedef uint32_t NodeId;
typedef uint32_t PlayerId;

// Numbers that mean something to the rules alone. Zero means "none".
typedef uint32_t Handler;
typedef uint32_t Reference;

enum { SCENE_ROOT = 1, SCENE_HUD = 2 }; // The nodes that every scene begins with.

typedef struct {
    Vec2 point;  // In scene space.
    Vec2 normal; // Points towards the node whose handler is called.
    float impulse;
} Hit;

// How the scene calls the rules. Any may be NULL. Those that return a Status may do anything to the
// scene but destroy it or run a step of the tick; a failure ends the step and is passed on.
typedef struct {
    void *context;
    // `node` is zero for a timer. The arguments stay with their action.
    Status (*call)(void *context, Handler handler, NodeId node, Reference arguments, Error *error);
    Status (*custom)(void *context, Handler handler, NodeId node, double elapsed, Error *error);
    Status (*sound)(void *context, const char *name, float volume, NodeId node, Error *error);
    // For contacts and for separations.
    Status (*contact)(void *context, Handler handler, NodeId node, NodeId other, const Hit *hit,
                      Error *error);
    // Told of each node as it goes, children first, while it can still be read. It must not change
    // the scene. Destroying the scene does not call it.
    void (*removed)(void *context, NodeId node);
} SceneHooks;

typedef struct {
    uint32_t tick_rate;
    uint32_t node_limit;  // Alive at once.
    uint32_t run_limit;   // Actions and timers running at once.
    uint64_t seed;        // For bots that have no handler.
    uint32_t stick_count; // The inputs that those bots work.
    uint32_t button_count;
    Vec2 view_size; // Where they point, or zero if the game has no pointer.
    // Borrowed, so that the scenes of a thread can share one. With NULL the scene makes its own.
    WorldScratch *scratch;
    SceneHooks hooks;
    // For restoring the bodies of maps; see map_bodies.h. It is given `terrains`, and may be NULL.
    const struct Terrain *(*find_terrain)(const void *terrains, const char *name, const char *key);
    const void *terrains;
    const struct LevelSet *levels; // Borrowed: the maps that it may show. NULL for none.
} SceneOptions;

SceneOptions scene_default_options(void);

// Copies `options`. The caller owns `*out`, which is NULL on failure.
MUST_USE Status scene_create(const SceneOptions *options, Scene **out, Error *error);
void scene_destroy(Scene *scene); // Accepts NULL. Releases the actions that are still running.

uint32_t scene_tick(const Scene *scene);        // Zero until the first one begins.
PlayerId scene_last_player(const Scene *scene); // The last who joined, even if they have left.
uint32_t scene_node_count(const Scene *scene);
size_t scene_bytes(const Scene *scene);      // The heap that it holds, but for actions and blobs.
size_t scene_text_bytes(const Scene *scene); // Of names and declarations, each use counted.

void scene_begin_tick(Scene *scene); // Counts the tick, and takes up the players' queued input.
void scene_apply_drives(Scene *scene);
MUST_USE Status scene_run_actions(Scene *scene, Error *error); // And timers.
MUST_USE Status scene_run_physics(Scene *scene, Error *error); // Then the contact handlers.

// Writes the whole state as one msgpack value, [scene, actions], as save.h does with no hooks. Call
// these between ticks.
void scene_encode(const Scene *scene, Writer *writer);
MUST_USE Status scene_hash(const Scene *scene, uint64_t *out, Error *error); // Of that value.
