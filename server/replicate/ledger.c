#include "server/replicate/ledger.h"

#include "server/replicate/follow.h"

enum { PREFETCH_AHEAD = 8, PREFETCH_FROM = 256, ROOM_FOR_ARRIVALS = 32 };

Ledger ledger_create(Scene *scene, Vec2 game_size) {
    return (Ledger){.scene = scene, .oldest_empty = SLOT_NONE, .places = places_create(game_size)};
}

static void empty_node(LedgerNode *node) {
    folio_release(&node->folio);
    free(node->flipbook);
    node->flipbook = NULL;
    node->is_live = false;
}

void ledger_destroy(Ledger *ledger) {
    for (uint32_t slot = 0; slot < ledger->nodes.count; slot++) {
        empty_node(&ledger->nodes.items[slot]);
    }
    array_free(&ledger->nodes);
    array_free(&ledger->slots);
    array_free(&ledger->moving);
    array_free(&ledger->changed);
    places_destroy(&ledger->places);
}

static void remove_node(Ledger *ledger, uint32_t slot) {
    LedgerNode *node = &ledger->nodes.items[slot];
    ledger->slots.items[node->scene_slot] = 0;
    empty_node(node);
    node->turned_tick = node->changed_tick = ledger->tick;
    node->next_empty = SLOT_NONE;
    if (ledger->oldest_empty == SLOT_NONE) {
        ledger->oldest_empty = slot;
    } else {
        ledger->nodes.items[ledger->newest_empty].next_empty = slot;
    }
    ledger->newest_empty = slot;
    slot_set_remove(&ledger->moving, slot);
    slot_set_add(&ledger->changed, slot);
    places_note_removal(&ledger->places, slot);
}

// A slot rests until no client would still take a datagram about its last node. That keeps the
// tick of each removal exact; only a ledger that is out of slots gives it up.
static uint32_t take_slot(Ledger *ledger) {
    const uint32_t oldest = ledger->oldest_empty;
    const uint32_t count = ledger->nodes.count;
    if (oldest != SLOT_NONE &&
        (ledger->tick - ledger->nodes.items[oldest].turned_tick > SNAPSHOT_LATE_TICKS_MAX ||
         count == SNAPSHOT_SLOTS_MAX)) {
        ledger->oldest_empty = ledger->nodes.items[oldest].next_empty;
        return oldest;
    }
    if (count == SNAPSHOT_SLOTS_MAX || !array_reserve(&ledger->nodes, count + 1) ||
        !slot_set_reserve(&ledger->moving, count + 1) ||
        !slot_set_reserve(&ledger->changed, count + 1) ||
        !places_reserve(&ledger->places, count + 1, ledger->tick)) {
        return SLOT_NONE;
    }
    return ledger->nodes.count++;
}

// False when memory runs out.
static bool follow(Ledger *ledger, uint32_t slot, const Appearance *truth, FieldSet assigned) {
    LedgerNode *node = &ledger->nodes.items[slot];
    follow_node(ledger, node, truth, assigned);
    if (node->changed_tick == ledger->tick) {
        slot_set_add(&ledger->changed, slot);
        follow_pack_nudges(node);
    }
    (node->moving ? slot_set_add : slot_set_remove)(&ledger->moving, slot);
    return !node->is_starved;
}

static bool add_node(Ledger *ledger, uint32_t scene_slot, const Appearance *truth) {
    const uint32_t slot = take_slot(ledger);
    if (slot == SLOT_NONE) {
        return false;
    }
    ledger->nodes.items[slot] = (LedgerNode){
        .row = ledger->nodes.items[slot].row,
        .turned_tick = ledger->tick,
        .audience = observe_audience(ledger->scene, scene_slot),
        .is_live = true,
        .scene_slot = scene_slot,
        .folio = folio_default(),
    };
    ledger->slots.items[scene_slot] = slot + 1;
    places_note_birth(&ledger->places, slot);
    return follow(ledger, slot, truth, FIELDS_ALL);
}

// A node whose audience changes is born again, so that each slot has one audience for life.
static bool is_replaced(const Ledger *ledger, const LedgerNode *node, const Appearance *truth,
                        FieldSet fields) {
    if (!(fields & (FIELD_OF_WORD(WORD_ID) | FIELD_OF_WORD(WORD_PARENT)))) {
        return false;
    }
    return truth->words[WORD_ID] != node->folio.words[WORD_ID] ||
           observe_audience(ledger->scene, node->scene_slot) != node->audience;
}

static bool take_assignments(Ledger *ledger, uint32_t slot, const Appearance *truth,
                             NodeChange change) {
    LedgerNode *node = &ledger->nodes.items[slot];
    places_note_change(&ledger->places, slot, &node->spot, truth, change.fields);
    if (change.arrived) {
        follow_arrivals(ledger, node, truth, change.arrived);
    } else if (follow_is_on_course(node, truth, change.fields, ledger->tick)) {
        node->checked_tick = ledger->tick;
        return true;
    }
    return follow(ledger, slot, truth, change.fields);
}

static bool take_change(Ledger *ledger, NodeChange change) {
    const Appearance *truth = observe_appearance(ledger->scene, change.slot);
    const uint32_t known = ledger->slots.items[change.slot];
    if (known) {
        if (truth && !is_replaced(ledger, &ledger->nodes.items[known - 1], truth, change.fields)) {
            return take_assignments(ledger, known - 1, truth, change);
        }
        remove_node(ledger, known - 1);
    }
    return !truth || add_node(ledger, change.slot, truth);
}

// A large scene is not warmed, and waiting for each node in turn would be dear.
static void prefetch(const Ledger *ledger, uint32_t scene_slot) {
    const uint32_t known = ledger->slots.items[scene_slot];
    if (known) {
        const LedgerNode *node = &ledger->nodes.items[known - 1];
        __builtin_prefetch(&node->changed_tick, 1);
        __builtin_prefetch(&node->folio.axes[NUMBER_Y]);
        __builtin_prefetch(&node->folio.changed);
    }
}

// The first capture takes every slot, since the scene may be older than its list of changes.
static bool take_changes(Ledger *ledger) {
    const uint32_t slot_count = observe_slot_count(ledger->scene);
    // Growing to the first scene step by step would leave much room unused. Players will add to it.
    const uint32_t first_room = ledger->last_tick == 0 ? slot_count + ROOM_FOR_ARRIVALS : 0;
    if (!array_reserve(&ledger->slots, slot_count) || !array_reserve(&ledger->nodes, first_room)) {
        return false;
    }
    const NodeChanges changes = observe_take_changes(ledger->scene);
    const bool is_first = ledger->last_tick == 0;
    for (uint32_t i = 0; i < (is_first ? slot_count : changes.count); i++) {
        if (changes.count > PREFETCH_FROM && i + PREFETCH_AHEAD < changes.count) {
            prefetch(ledger, changes.items[i + PREFETCH_AHEAD].slot);
        }
        if (!take_change(ledger, is_first ? (NodeChange){i, 0, FIELDS_ALL} : changes.items[i])) {
            return false;
        }
    }
    return true;
}

Status ledger_capture(Ledger *ledger, uint32_t tick) {
    REQUIRE(tick > ledger->tick);
    ledger->last_tick = ledger->tick;
    ledger->tick = tick;
    slot_set_clear(&ledger->changed);
    places_begin_capture(&ledger->places);
    if (!take_changes(ledger)) {
        return STATUS_NO_MEMORY;
    }
    places_end_capture(ledger);
    // A track goes on by itself, so it also strays when its node stands still.
    for (uint32_t slot = slot_set_next(&ledger->moving, 0); slot != SLOT_NONE;
         slot = slot_set_next(&ledger->moving, slot + 1)) {
        const LedgerNode *node = &ledger->nodes.items[slot];
        if (node->checked_tick != tick &&
            !follow(ledger, slot, observe_appearance(ledger->scene, node->scene_slot), 0)) {
            return STATUS_NO_MEMORY;
        }
    }
    return STATUS_OK;
}

uint32_t ledger_checksum(Ledger *ledger, uint32_t slot, uint32_t born_tick) {
    LedgerNode *node = &ledger->nodes.items[slot];
    if (node->summed_tick < node->changed_tick) {
        node->summed_tick = ledger->tick;
        node->checksum = 0;
        for (FieldSet fields = node->folio.changed & ~FIELD_OF_WORD(WORD_ID); fields;) {
            const FieldValue value = folio_get(&node->folio, replica_next_field(&fields));
            node->checksum += replica_value_checksum(slot, &value);
        }
    }
    FieldValue id = folio_get(&node->folio, FIELD_FIRST_WORD + WORD_ID);
    id.since = id.since > born_tick ? id.since : born_tick;
    return node->checksum + replica_value_checksum(slot, &id);
}
