#include "server/replicate/warm.h"

#include "shared/base/warm.h"

enum { SMALL_SCENE_SLOTS = 256 }; // In a larger one, most of a table would be fetched for nothing.

static void warm_places(const Places *places) {
    warm_array(&places->limited);
    warm_array(&places->strayed);
    warm_array(&places->doubtful);
    warm_array(&places->moved);
    if (places->chart.items.count <= SMALL_SCENE_SLOTS) {
        warm_array(&places->chart.items);
        warm_array(&places->chart.buckets);
    }
}

void ledger_warm(const Ledger *ledger) {
    warm_array(&ledger->changed);
    warm_array(&ledger->moving);
    if (ledger->nodes.count <= SMALL_SCENE_SLOTS) {
        warm_bytes(ledger->slots.items, ledger->slots.capacity * sizeof *ledger->slots.items);
    }
    SlotWalk walk = {.set = &ledger->moving};
    uint32_t left = WARM_OBJECTS_MAX;
    for (uint32_t slot; left > 0 && (slot = slot_set_walk(&walk)) != SLOT_NONE; left--) {
        warm_bytes(&ledger->nodes.items[slot].changed_tick,
                   offsetof(LedgerNode, folio.changed) - offsetof(LedgerNode, changed_tick));
    }
    warm_places(&ledger->places);
}

void viewer_warm(const Viewer *viewer) {
    warm_bytes(viewer, sizeof *viewer);
    warm_array(&viewer->pending);
    warm_array(&viewer->held);
    warm_array(&viewer->sent);
    warm_array(&viewer->sent_slots);
    warm_array(&viewer->interest.in_view);
    warm_array(&viewer->interest.present);
    if (viewer->slots.count <= SMALL_SCENE_SLOTS) {
        warm_array(&viewer->slots);
    }
}
