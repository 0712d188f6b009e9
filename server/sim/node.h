// The tree of nodes. But for node_exists and node_remove, every id given here must be of a node
// that exists, or be a zero that the function's comment allows. A call that fails changes nothing.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "server/sim/scene.h"
#include "shared/node/appearance.h"

enum { NODE_DEPTH_MAX = 64, NODE_NAME_BYTES_MAX = 255, NODE_TIME_SCALE_MAX = 1000 };

// Adds a last child with the default appearance. STATUS_FULL at the limit of nodes or of depth.
MUST_USE Status node_create(Scene *scene, NodeId parent, NodeId *out, Error *error);

// Removes it with all below it, and their actions, bodies and drives. Safe in any handler. Does
// nothing to a root, or to a node that is gone.
void node_remove(Scene *scene, NodeId id);
bool node_exists(const Scene *scene, NodeId id);

// Makes it the last child of `parent`, keeping its local fields. Refuses a root, a cycle and too
// deep a tree.
MUST_USE Status node_set_parent(Scene *scene, NodeId id, NodeId parent, Error *error);

// Each gives zero where there is none.
NodeId node_parent(const Scene *scene, NodeId id);
NodeId node_first_child(const Scene *scene, NodeId id);
NodeId node_next_sibling(const Scene *scene, NodeId id);
// The next node below `top` with this name, in tree order. `after` is zero, or the last one found.
NodeId node_find(const Scene *scene, NodeId top, const char *name, NodeId after);

const Appearance *node_appearance(const Scene *scene, NodeId id); // Lasts as long as the node.
const char *node_number_name(NumberField field);                  // As the rules spell it.

// Refuses NaN and anything beyond NUMBER_LIMIT. A body is placed, and pushes nothing on the way.
MUST_USE Status node_set_number(Scene *scene, NodeId id, NumberField field, double value,
                                Error *error);
MUST_USE Status node_teleport(Scene *scene, NodeId id, double x, double y, Error *error);

void node_set_texture(Scene *scene, NodeId id, uint32_t texture); // Leaves the size alone.
void node_set_hidden(Scene *scene, NodeId id, bool hidden);
void node_set_flipped(Scene *scene, NodeId id, uint32_t flag, bool flipped); // A FLAG_FLIP_ bit.
void node_set_blend(Scene *scene, NodeId id, Blend blend);
void node_set_edges(Scene *scene, NodeId id, uint32_t edges); // The bits of edges.h.
// Retains `blob`, which may be NULL. Not for DECLARED_FLIPBOOK or DECLARED_SCROLL.
void node_declare(Scene *scene, NodeId id, DeclaredField field, Blob *blob);

// In points a second. The layers go on from where they are, so a change of speed makes no jump.
MUST_USE Status node_set_scroll(Scene *scene, NodeId id, Vec2 speed, Error *error);
Vec2 node_scroll(const Scene *scene, NodeId id);

// Copies `name`. NULL stands for no name.
MUST_USE Status node_set_name(Scene *scene, NodeId id, const char *name, Error *error);
const char *node_name(const Scene *scene, NodeId id);

// These govern the actions of the node and of all below it. Scales multiply down the tree.
MUST_USE Status node_set_time_scale(Scene *scene, NodeId id, double scale, Error *error);
float node_time_scale(const Scene *scene, NodeId id);
void node_set_paused(Scene *scene, NodeId id, bool paused);
bool node_paused(const Scene *scene, NodeId id);

void node_set_tap_handler(Scene *scene, NodeId id, Handler handler); // Keeps FLAG_TAPPABLE in step.
Handler node_tap_handler(const Scene *scene, NodeId id);
void node_set_tap_through(Scene *scene, NodeId id, bool lets_through);

// A change to one node may visit all below it. This counts such visits, in units of about one Lua
// instruction's time. It is not saved, so only the difference between two readings has a meaning.
uint64_t node_work(const Scene *scene);
