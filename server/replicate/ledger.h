// The folio of every node of one scene, which all of its viewers share.
// The ledger has slots of its own, since a slot must stay empty for a while after a removal.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/snapshot.h"
#include "protocol/snapshot_entry.h"
#include "server/replicate/folio.h"
#include "server/replicate/places.h"
#include "server/sim/observe.h"

// What every capture and every viewer reads lies just before the folio's x, y and rotation.
typedef struct {
    Nudge nudges[ENTRY_AXES];
    uint32_t nudge_needs[ENTRY_AXES]; // The tick that a client must hold; UINT32_MAX for no nudge.
    PackedNudges latest; // The last change, for every client that holds `latest_needs`.
    uint32_t latest_needs;
    uint32_t turned_tick;       // Of its birth or, once it is empty, the removal.
    uint32_t changed_tick;      // Of any field.
    uint32_t rest_changed_tick; // Of any field but x, y and rotation.
    uint32_t row; // The slot's place in each viewer's table, from 1; zero until someone sees it.
    uint32_t checked_tick;
    Spot spot;
    union {
        uint32_t scene_slot;
        uint32_t next_empty;
    };
    FieldSet moving; // Fields whose track or flip-book changes with time.
    Folio folio;
    FlipbookPlayer *flipbook;
    uint32_t audience;
    uint32_t checksum; // Of all but its id, as of `summed_tick`.
    uint32_t summed_tick;
    bool is_live;
    bool is_starved; // A change was lost for want of memory.
} LedgerNode;

struct Ledger {
    Scene *scene;
    uint32_t tick;
    uint32_t last_tick;
    ARRAY(LedgerNode) nodes;
    ARRAY(uint32_t) slots; // By the scene's slot: ours plus one, or zero.
    uint32_t oldest_empty; // A queue through `next_empty`, or SLOT_NONE.
    uint32_t newest_empty;
    SlotSet moving;
    SlotSet changed; // In the last capture.
    Places places;
    // Rows are given out as slots are first seen, so those of one part of a large world lie
    // together.
    uint32_t last_row;
};

Ledger ledger_create(Scene *scene, Vec2 game_size);
void ledger_destroy(Ledger *ledger);
MUST_USE Status ledger_capture(Ledger *ledger, uint32_t tick);

// Of a live node, for a client to whom it was born no earlier than `born_tick`.
uint32_t ledger_checksum(Ledger *ledger, uint32_t slot, uint32_t born_tick);

// SLOT_NONE for OBSERVE_NO_SLOT.
static inline uint32_t ledger_slot_of(const Ledger *ledger, uint32_t scene_slot) {
    return scene_slot == OBSERVE_NO_SLOT ? SLOT_NONE : ledger->slots.items[scene_slot] - 1;
}
