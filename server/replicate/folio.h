// What the wire has been told of one node: each field's value, and the tick at which it last
// changed. It holds what a client's Replica does in under half the room, since most nodes animate
// nothing but their pose and declare nothing.
#pragma once

#include "protocol/snapshot_entry.h"

enum { FOLIO_OTHER_NUMBERS = NUMBER_COUNT - ENTRY_AXES };

typedef struct {
    struct ReplicaNumber axes[ENTRY_AXES];
    FieldSet changed; // The fields that have ever left their defaults.
    struct ReplicaWord words[WORD_COUNT];
    struct {
        uint32_t since;
        int32_t steps; // While there are no `tracks`.
    } others[FOLIO_OTHER_NUMBERS];
    Track *tracks;                    // Of the others. NULL until one of them moves.
    struct ReplicaDeclared *declared; // NULL until there is one.
} Folio;

Folio folio_default(void);
void folio_release(Folio *folio);

static inline struct ReplicaNumber folio_number(const Folio *folio, NumberField field) {
    if ((uint32_t)field < ENTRY_AXES) {
        return folio->axes[field];
    }
    const uint32_t other = (uint32_t)field - ENTRY_AXES;
    return (struct ReplicaNumber){folio->others[other].since,
                                  folio->tracks ? folio->tracks[other]
                                                : (Track){.value = folio->others[other].steps}};
}

FieldValue folio_get(const Folio *folio, uint32_t field); // Borrows a blob.

// Retains a blob. False when memory runs out.
MUST_USE bool folio_set(Folio *folio, const FieldValue *value);
