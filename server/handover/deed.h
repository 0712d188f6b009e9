// What a server remembers of one move between servers, so that it can finish it after a crash.
// docs/handover.md lays out the stored form.
#pragma once

#include <string.h>

#include "shared/base/address.h"
#include "shared/base/error.h"
#include "shared/base/writer.h"

enum { DEED_VERSION = 1, MOVE_ID_BYTES = 16 };

typedef struct {
    uint8_t bytes[MOVE_ID_BYTES]; // Random.
} MoveId;

static inline bool move_id_equal(const MoveId *a, const MoveId *b) {
    return memcmp(a->bytes, b->bytes, sizeof a->bytes) == 0;
}

// These numbers are stored.
typedef enum {
    DEED_OPEN,  // At the source: the target may remember this move, and is to be told to forget it.
    DEED_GIVEN, // At the source: the match is the target's, which may not know that yet.
    DEED_HELD,  // At the target: it has a copy, which it must not run unless told to.
    DEED_TAKEN, // At the target: it has been told, and the match is among its checkpoints.
} DeedKind;

typedef struct {
    MoveId id; // The key under which it is stored.
    DeedKind kind;
    uint32_t match_id; // On this server.
    Address target;    // These two are the source's alone.
    bool is_target_durable;
    const uint8_t *luggage; // Borrowed. Empty unless it is given or held.
    size_t luggage_size;
} Deed;

void deed_encode(const Deed *deed, Writer *writer);

// `out->luggage` points into the bytes. Leaves `out->id` zero.
MUST_USE Status deed_decode(const void *bytes, size_t size, Deed *out, Error *error);
