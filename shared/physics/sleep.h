// Bodies at rest sleep, an island at a time. A sleeper settles like a wall, and its contacts and
// touches are put aside until it wakes, so that steps spend nothing on it.
#pragma once

#include "shared/physics/state.h"

// Call this before a body is changed or removed. It wakes the body's island now, and has the next
// step wake whatever the body holds up or comes to touch. roster_wake calls it.
void sleep_disturb(World *world, Body *body);

// Wakes a sleeper and its island. `lost_flags` are taken from each of them.
void sleep_wake_island(World *world, Body *body, uint32_t lost_flags);
void sleep_wake_all(World *world);

// Wakes the islands whose walls have changed, and gives every woken island its contacts and
// touches back. False when memory runs out.
MUST_USE bool sleep_recall(World *world);

// The contact of a body that slept through the last step, or NULL.
ContactMemory *sleep_find_memory(const World *world, PairKey key);

// For qsort.
int sleep_compare_memories(const void *left, const void *right);
int sleep_compare_touches(const void *left, const void *right);

uint64_t sleep_hash(const World *world, uint64_t hash);
size_t sleep_bytes(const Sleep *sleep);
void sleep_free(Sleep *sleep);

// Whether a body or its surface moves faster than `speed`, in points a second.
static inline bool sleep_exceeds(const Body *body, Vec2 velocity, float spin, float speed) {
    if (vec2_dot(velocity, velocity) > speed * speed) {
        return true; // Without reading the body's second cache line.
    }
    const float radius_squared = greater(body->reach * body->reach, 2 * body->gyration);
    return vec2_dot(velocity, velocity) + spin * spin * radius_squared > speed * speed;
}

// Five centimetres a second. No faster body is at rest, whatever holds it.
#define SLEEP_SPEED_MAX 1.6f
