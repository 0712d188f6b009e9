// One node in the mirror, from its birth to its removal: how it stood a second ago, and each
// change since. Changes may arrive in any order.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/replica.h"
#include "shared/base/array.h"
#include "shared/node/flipbook.h"
#include "shared/node/picture.h"

#define TICK_NEVER UINT32_MAX

typedef struct Life Life;

// What drawing reads on every frame comes first.
struct Life {
    uint32_t shown_tick; // From here on the node is known well enough to draw.
    uint32_t removed_tick;
    FieldSet logged; // Fields that the log has changes for.
    FieldSet stale;  // Fields that `sample` has to work out again.
    bool is_shown;   // In the last sample.
    FlipbookPlayer *flipbook;
    ARRAY(FieldValue) log; // Sorted by tick. Owns its blobs.
    PictureNode sample;    // Owns its blobs.
    Replica base;
    uint32_t id;
    uint32_t born_tick;
    Life *earlier; // In the same slot.
};

Life *life_create(uint32_t id, uint32_t born_tick); // NULL when memory runs out.
void life_destroy(Life *life);

// Does nothing if it is already known. False when the log is full or memory runs out.
MUST_USE bool life_record(Life *life, const FieldValue *value);

FieldValue life_value_at(const Life *life, uint32_t field, uint32_t tick); // Borrows a blob.
uint32_t life_checksum(const Life *life, uint32_t slot, uint32_t tick);

// Folds the changes up to `tick` into the base, after which no earlier tick can be asked for.
void life_forget_before(Life *life, uint32_t tick);
