// What the wire has been told of one node: each field's value, and the tick at which it last
// changed. It holds what a client's Replica does in under half the room, since most nodes animate
// nothing but their pose and declare nothing.
#pragma once

#include "protocol/snapshot_entry.h"

enum {
    FOLIO_OTHER_NUMBERS = NUMBER_COUNT - ENTRY_AXES,
    FOLIO_VALUES = FOLIO_OTHER_NUMBERS + WORD_COUNT,
};

typedef struct {
    struct ReplicaNumber axes[ENTRY_AXES];
    FieldSet changed; // The fields that have ever left their defaults.
    uint32_t words[WORD_COUNT];
    int32_t steps[FOLIO_OTHER_NUMBERS]; // While there are no `tracks`.
    uint32_t shared_tick;               // When those and the words changed, while it is one tick.
    uint32_t *ticks;                    // Each of these three is NULL until it is needed.
    Track *tracks;
    struct ReplicaDeclared *declared;
} Folio;

Folio folio_default(void);
void folio_release(Folio *folio);

uint32_t folio_since(const Folio *folio, uint32_t field); // Of a word, or a number that is no axis.

static inline struct ReplicaNumber folio_number(const Folio *folio, NumberField field) {
    if ((uint32_t)field < ENTRY_AXES) {
        return folio->axes[field];
    }
    const uint32_t other = (uint32_t)field - ENTRY_AXES;
    return (struct ReplicaNumber){folio_since(folio, field),
                                  folio->tracks ? folio->tracks[other]
                                                : (Track){.value = folio->steps[other]}};
}

FieldValue folio_get(const Folio *folio, uint32_t field); // Borrows a blob.

// Retains a blob. False when memory runs out.
MUST_USE bool folio_set(Folio *folio, const FieldValue *value);
