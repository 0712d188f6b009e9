// One node as the wire knows it: each field's value, and the tick at which it last changed.
// The mirror keeps replicas, and checksums show that they agree with the server's folios.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/motion/track.h"
#include "shared/node/appearance.h"

enum { REPLICA_TURN_STEPS = 4096 };

// In every list, a `since` of zero marks a field that has never left its default.
typedef struct {
    FieldSet changed; // Those that have.
    struct ReplicaNumber {
        uint32_t since;
        Track track;
    } numbers[NUMBER_COUNT];
    struct ReplicaWord {
        uint32_t since;
        uint32_t value;
    } words[WORD_COUNT];
    struct ReplicaDeclared {
        uint32_t since;
        Blob *blob;
    } declared[DECLARED_COUNT];
} Replica;

// One field's value from some tick on.
typedef struct {
    uint32_t field; // Its bit in a FieldSet, which also says what the value is.
    uint32_t since;
    union {
        Track track;
        uint32_t word;
        Blob *blob;
    };
} FieldValue;

// Takes the lowest field out of a set that is not empty.
static inline uint32_t replica_next_field(FieldSet *fields) {
    const uint32_t field = (uint32_t)__builtin_ctzll(*fields);
    *fields &= *fields - 1;
    return field;
}

// How many of a track's steps make one unit of the field.
static inline double replica_steps_per_unit(NumberField field) {
    static const double steps[NUMBER_COUNT] = {
        [NUMBER_X] = 16,
        [NUMBER_Y] = 16,
        [NUMBER_ROTATION] = REPLICA_TURN_STEPS / 6.283185307179586,
        [NUMBER_SCALE_X] = 4000,
        [NUMBER_SCALE_Y] = 4000,
        [NUMBER_ALPHA] = 1000,
        [NUMBER_WIDTH] = 16,
        [NUMBER_HEIGHT] = 16,
        [NUMBER_Z] = 1000,
        [NUMBER_ANCHOR_X] = 4000,
        [NUMBER_ANCHOR_Y] = 4000,
        [NUMBER_RED] = 255,
        [NUMBER_GREEN] = 255,
        [NUMBER_BLUE] = 255,
        [NUMBER_COLOR_BLEND] = 1000,
    };
    return steps[field];
}

// A difference in steps, taken the short way round if the field is an angle.
static inline double replica_difference(NumberField field, double steps) {
    if (field == NUMBER_ROTATION) {
        steps -= (double)track_round(steps * (1.0 / REPLICA_TURN_STEPS)) * REPLICA_TURN_STEPS;
    }
    return steps;
}

Replica replica_default(void);
void replica_release(Replica *replica); // Lets go of its blobs.

FieldValue replica_get(const Replica *replica, uint32_t field); // Borrows a blob.
void replica_set(Replica *replica, const FieldValue *value);    // Retains a blob.

// A node's checksum is the sum of this over each field that has left its default.
uint32_t replica_value_checksum(uint32_t slot, const FieldValue *value);
