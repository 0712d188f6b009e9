// Where nodes are, and how much room they take. Every id must be of a node that exists.
#pragma once

#include <stdbool.h>

#include "server/sim/scene.h"
#include "shared/physics/query.h"

// An upright rectangle, from its bottom left corner.
typedef struct {
    float x;
    float y;
    float width;
    float height;
} Frame;

// Takes a point from one node's space to another's. All of a space that is scaled to nothing is
// its origin.
Vec2 geometry_convert(const Scene *scene, NodeId from, Vec2 point, NodeId to);

// Each is the least frame that holds the node's rectangle.
Frame geometry_frame(const Scene *scene, NodeId id);             // In its parent's space.
Frame geometry_accumulated_frame(const Scene *scene, NodeId id); // The same, with all below it.
Frame geometry_bounds_in(const Scene *scene, NodeId id, NodeId other);

// Whether the node's rectangle, turned as it is, holds a point of its parent's space.
bool geometry_contains(const Scene *scene, NodeId id, Vec2 point);

// Whether two nodes touch: each as its body if it has one, or else as its rectangle. Nothing in a
// hud touches anything in the scene. query_meeting explains `work_limit`.
MUST_USE Status geometry_intersects(Scene *scene, NodeId id, NodeId other, uint64_t work_limit,
                                    QueryMeeting *out, Error *error);
