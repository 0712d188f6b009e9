// Asks a world what is where. Answers are exact, touching counts, and a body that the next step is
// to carry or turn is taken to be there already, as its node is. No query changes the world's
// state or hash: the world is not const only because it keeps an index for them.
//
// Every coordinate must be finite. A query fails only for want of memory.
#pragma once

#include "shared/physics/world.h"

// A body that a query is to find somewhere else than it is, or not at all.
typedef struct {
    uint32_t owner;
    BodyId body; // Zero to leave it out.
    Vec2 position;
    float rotation;
} QueryGhost;

// All zero lets every body through.
typedef struct {
    bool by_category;         // Whether a body needs one of `category`.
    uint32_t category;        // Bits.
    uint32_t except;          // A body with any of these is left out.
    uint32_t ignore;          // An owner.
    uint32_t last_owner;      // Unless it is zero, owners above this are left out.
    const QueryGhost *ghosts; // In order of owner. Each is tried in turn, with no index.
    uint32_t ghost_count;
} QueryFilter;

// A circle or point (one corner), or a convex outline of four corners, which may have no area.
typedef struct {
    Vec2 corners[4];
    uint32_t corner_count;
    float radius; // Zero unless there is one corner.
} QueryArea;

typedef struct {
    uint32_t owner;
    Vec2 point;  // This and the rest are for rays alone.
    Vec2 normal; // Of the surface, facing the ray.
    float distance;
} QueryHit;

typedef struct {
    const QueryHit *hits; // One for each body. They last until the world's next query or change.
    uint32_t count;
    uint64_t work; // About one for each corner tested. It follows from the state alone.
} QueryResult;

QueryArea query_circle(Vec2 center, float radius);
QueryArea query_box(Vec2 low, Vec2 high);

// The nearest body on the way, or `all` of them from the nearest on; ties go by owner. A ray that
// starts in a shape hits it there, with a normal that points back along the ray.
MUST_USE Status query_ray(World *world, Vec2 from, Vec2 to, bool all, QueryFilter filter,
                          QueryResult *out, Error *error);
// In order of owner.
MUST_USE Status query_area(World *world, const QueryArea *area, QueryFilter filter,
                           QueryResult *out, Error *error);

// A body, or the area if `body` is zero.
typedef struct {
    BodyId body;
    QueryArea area;
} QuerySubject;

typedef struct {
    bool touching;
    uint64_t work;
} QueryMeeting;

// It gives up, with `work` over `work_limit`, rather than do much more than that.
MUST_USE Status query_meeting(World *world, const QuerySubject *a, const QuerySubject *b,
                              uint64_t work_limit, QueryMeeting *out, Error *error);
