// Finds the nearest few of many points, through the broad phase's tree. A search costs about the
// logarithm of their number, even when all are in one place.
#pragma once

#include "shared/physics/tree.h"

enum { CROWD_NEIGHBORS_MAX = 32 };

typedef struct {
    uint32_t owner; // Unique.
    uint32_t category;
    Vec2 position; // Finite.
    Vec2 velocity;
} CrowdMember;

// Of all the members under each lane of a tree's node.
typedef struct {
    uint32_t categories[BOUNDS_AT_ONCE];
    uint32_t lowest_owners[BOUNDS_AT_ONCE];
} CrowdSummary;

// All zero is an empty one. Fill `members`, then call crowd_index.
typedef struct {
    ARRAY(CrowdMember) members;
    ARRAY(TreeItem) items;
    Tree tree;
    ARRAY(CrowdSummary) summaries;
} Crowd;

typedef struct {
    Vec2 center;
    float radius;
    uint32_t category; // A member needs one of these bits.
    uint32_t ignore;   // An owner.
    uint32_t most;     // From 1 to CROWD_NEIGHBORS_MAX.
} CrowdSearch;

typedef struct {
    const CrowdMember *member;
    float distance_squared;
} Neighbor;

typedef struct {
    Neighbor items[CROWD_NEIGHBORS_MAX]; // From the nearest on; ties go by owner.
    uint32_t count;
    uint32_t work; // Nodes visited. It follows from the members and their order.
} Neighbors;

MUST_USE bool crowd_index(Crowd *crowd); // False when memory runs out.
void crowd_find(const Crowd *crowd, const CrowdSearch *search, Neighbors *out);
size_t crowd_bytes(const Crowd *crowd);
void crowd_free(Crowd *crowd);
