// Roughly where each node of a ledger is, in the space of the scene's root. A node is put in the
// chart again only once it has strayed by `slack`, so most moves cost one comparison.
#pragma once

#include <math.h>

#include "server/replicate/chart.h"
#include "server/replicate/extent.h"

typedef struct Ledger Ledger;

typedef struct {
    Extent extent;
    uint32_t parent;       // A slot, or SLOT_NONE for a root.
    uint32_t checked_tick; // When it was last worked out.
    bool has_children;
} Place;

// Kept beside what each capture reads of a node anyway.
typedef struct {
    Vec2 centre;   // As in the chart, or NaN if the node is sent wherever it is.
    bool is_plain; // Its x and y are the scene's, and nothing else moves with it.
} Spot;

typedef struct {
    bool is_used; // If not, every node is everywhere.
    float slack;
    Chart chart;
    ARRAY(Place) items;
    SlotSet limited;  // Nodes that not everyone may see.
    SlotSet attached; // Those that need more than a root to be sent with them.
    SlotSet strayed;  // Plain nodes whose spot is ahead of the chart.
    SlotSet doubtful; // To be worked out again at the end of this capture...
    SlotSet resized;  // ...and with their extent.

    // What the last capture did.
    SlotSet moved; // Born, removed, put again, or shown to other players.
    uint32_t moved_count;
    bool is_reshaped;   // Some node has another parent, ally or audience.
    bool roots_changed; // And so perhaps a camera.
} Places;

Places places_create(Vec2 game_size);
void places_destroy(Places *places);
MUST_USE bool places_reserve(Places *places, uint32_t slot_count, uint32_t tick);

void places_begin_capture(Places *places);
void places_note_birth(Places *places, uint32_t slot);
void places_note_removal(Places *places, uint32_t slot);
void places_note_fields(Places *places, uint32_t slot, FieldSet fields);
void places_end_capture(Ledger *ledger);

static inline bool places_has_strayed(const Places *places, Vec2 centre, Vec2 now) {
    return fabsf(now.x - centre.x) > places->slack || fabsf(now.y - centre.y) > places->slack;
}

static inline void places_note_change(Places *places, uint32_t slot, Spot *spot,
                                      const Appearance *truth, FieldSet fields) {
    const FieldSet pose =
        FIELD_OF_NUMBER(NUMBER_X) | FIELD_OF_NUMBER(NUMBER_Y) | FIELD_OF_NUMBER(NUMBER_ROTATION);
    const Vec2 now = {truth->numbers[NUMBER_X], truth->numbers[NUMBER_Y]};
    if ((fields & pose) && !spot->is_plain) {
        slot_set_add(&places->doubtful, slot);
    } else if ((fields & pose) && places_has_strayed(places, spot->centre, now)) {
        slot_set_add(&places->strayed, slot);
        spot->centre = now;
        __builtin_prefetch(&places->chart.items.items[slot], 1);
    }
    if (fields & ~pose) {
        places_note_fields(places, slot, fields);
    }
}
