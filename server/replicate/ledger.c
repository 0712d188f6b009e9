#include "server/replicate/ledger.h"

#include "server/replicate/follow.h"

enum { PREFETCH_AHEAD = 8 };

Ledger ledger_create(Scene *scene, Vec2 game_size) {
    return (Ledger){.scene = scene, .oldest_empty = SLOT_NONE, .places = places_create(game_size)};
}

static void empty_node(LedgerNode *node) {
    replica_release(&node->replica);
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

static void follow(Ledger *ledger, uint32_t slot, const Appearance *truth, FieldSet assigned) {
    LedgerNode *node = &ledger->nodes.items[slot];
    follow_node(ledger, node, truth, assigned);
    if (node->changed_tick == ledger->tick) {
        slot_set_add(&ledger->changed, slot);
    }
    (node->moving ? slot_set_add : slot_set_remove)(&ledger->moving, slot);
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
        .replica = replica_default(),
    };
    ledger->slots.items[scene_slot] = slot + 1;
    follow(ledger, slot, truth, FIELDS_ALL);
    places_note_birth(&ledger->places, slot);
    return true;
}

// A node whose audience changes is born again, so that each slot has one audience for life.
static bool is_replaced(const Ledger *ledger, const LedgerNode *node, const Appearance *truth,
                        FieldSet fields) {
    if (!(fields & (FIELD_OF_WORD(WORD_ID) | FIELD_OF_WORD(WORD_PARENT)))) {
        return false;
    }
    return truth->words[WORD_ID] != node->replica.words[WORD_ID].value ||
           observe_audience(ledger->scene, node->scene_slot) != node->audience;
}

static bool take_change(Ledger *ledger, NodeChange change) {
    const Appearance *truth = observe_appearance(ledger->scene, change.slot);
    const uint32_t known = ledger->slots.items[change.slot];
    if (known) {
        if (truth && !is_replaced(ledger, &ledger->nodes.items[known - 1], truth, change.fields)) {
            if (change.arrived) {
                follow_arrivals(ledger, &ledger->nodes.items[known - 1], truth, change.arrived);
            }
            follow(ledger, known - 1, truth, change.fields);
            places_note_change(&ledger->places, known - 1, &ledger->nodes.items[known - 1].spot,
                               truth, change.fields);
            return true;
        }
        remove_node(ledger, known - 1);
    }
    return !truth || add_node(ledger, change.slot, truth);
}

// A worker has served many other matches since this one's last capture, so nothing is in the cache,
// and waiting for each node in turn would be most of the cost.
static void prefetch(const Ledger *ledger, uint32_t scene_slot) {
    const uint32_t known = ledger->slots.items[scene_slot];
    if (known) {
        const LedgerNode *node = &ledger->nodes.items[known - 1];
        __builtin_prefetch(node);
        __builtin_prefetch(&node->replica.numbers[NUMBER_X].track.length);
        __builtin_prefetch(&node->replica.numbers[NUMBER_ROTATION].track.length);
    }
}

// The first capture takes every slot, since the scene may be older than its list of changes.
static bool take_changes(Ledger *ledger) {
    const uint32_t slot_count = observe_slot_count(ledger->scene);
    // Nodes are large, and growing to the first scene step by step would leave much room unused.
    const uint32_t first_room = ledger->last_tick == 0 ? slot_count + slot_count / 16 : 0;
    if (!array_reserve(&ledger->slots, slot_count) || !array_reserve(&ledger->nodes, first_room)) {
        return false;
    }
    const NodeChanges changes = observe_take_changes(ledger->scene);
    const bool is_first = ledger->last_tick == 0;
    for (uint32_t i = 0; i < (is_first ? slot_count : changes.count); i++) {
        if (i + PREFETCH_AHEAD < changes.count) {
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
        if (node->checked_tick != tick) {
            follow(ledger, slot, observe_appearance(ledger->scene, node->scene_slot), 0);
        }
    }
    return STATUS_OK;
}

uint32_t ledger_checksum(Ledger *ledger, uint32_t slot, uint32_t born_tick) {
    LedgerNode *node = &ledger->nodes.items[slot];
    if (node->summed_tick < node->changed_tick) {
        node->summed_tick = ledger->tick;
        node->checksum = 0;
        for (FieldSet fields = node->replica.changed & ~FIELD_OF_WORD(WORD_ID); fields;) {
            const FieldValue value = replica_get(&node->replica, replica_next_field(&fields));
            node->checksum += replica_value_checksum(slot, &value);
        }
    }
    FieldValue id = replica_get(&node->replica, FIELD_FIRST_WORD + WORD_ID);
    id.since = id.since > born_tick ? id.since : born_tick;
    return node->checksum + replica_value_checksum(slot, &id);
}
