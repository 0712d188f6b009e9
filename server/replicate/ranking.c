#include "server/replicate/ranking.h"

#include "server/replicate/news.h"

enum {
    GAP_BYTES = 2,    // An entry's gap grows when those before it are left out.
    SMALL_BYTES = 64, // An entry of this size wastes little at the end of a datagram.
    FRESH_FACTOR = 8, // What is on its way already is repeated only in case it was lost.
};

typedef struct {
    uint64_t strength;
    uint32_t slot;
    uint16_t bytes;
    uint16_t room; // Its bytes, and what it may leave empty in the datagram before.
} Claim;

static Claim measure(const Ledger *ledger, const Viewer *viewer, uint32_t slot) {
    uint8_t bytes[SNAPSHOT_ENTRY_BYTES_MAX];
    EntryWriter entries = {
        .bytes = writer_into(bytes, sizeof bytes), .tick = ledger->tick, .slot = slot};
    news_write(&entries, ledger, viewer, slot);
    if (entries.bytes.failed) {
        const int pieces =
            1 + __builtin_popcountll(news_fields(ledger, viewer, slot) & FIELDS_DECLARED);
        return (Claim){0, slot, (uint16_t)(pieces * SNAPSHOT_ENTRY_BYTES_MAX),
                       (uint16_t)((pieces + 1) * SNAPSHOT_ENTRY_BYTES_MAX)};
    }
    const uint16_t size = (uint16_t)(entries.bytes.size + GAP_BYTES);
    return (Claim){0, slot, size, size > SMALL_BYTES ? (uint16_t)(2 * size) : size};
}

static uint32_t later(uint32_t a, uint32_t b) {
    return a > b ? a : b;
}

static uint64_t strength_of(const Ledger *ledger, const Viewer *viewer, uint32_t slot) {
    const uint32_t sent = viewer->sent_ticks.items[slot];
    const uint32_t turned = viewer_slot(viewer, ledger, slot)->turned_tick;
    const uint32_t waited = 1 + ledger->tick - later(later(sent, turned), viewer->whole_tick);
    const bool is_fresh = later(turned, ledger->nodes.items[slot].changed_tick) > sent;
    return (uint64_t)waited * interest_weight(&viewer->interest, ledger, slot) *
           (is_fresh ? FRESH_FACTOR : 1);
}

static int compare_claims(const void *a, const void *b) {
    const Claim *one = a, *other = b;
    if (one->strength != other->strength) {
        return one->strength > other->strength ? -1 : 1;
    }
    return (one->slot > other->slot) - (one->slot < other->slot);
}

// Stops at the first that does not fit, or small ones would for ever slip past a large one.
static void grant(Viewer *viewer, const Claim *claims, uint32_t count, int64_t bytes,
                  int64_t room) {
    slot_set_clear(&viewer->chosen);
    for (uint32_t i = 0; i < count && bytes > 0 && (i == 0 || claims[i].room <= room); i++) {
        slot_set_add(&viewer->chosen, claims[i].slot);
        bytes -= claims[i].bytes;
        room -= claims[i].room;
    }
}

const SlotSet *ranking_choose(const Ledger *ledger, Viewer *viewer, uint32_t bytes,
                              uint32_t datagrams) {
    const uint32_t count = slot_set_count(&viewer->pending);
    Claim *claims = count ? malloc(count * sizeof *claims) : NULL;
    if (!claims || !slot_set_reserve(&viewer->chosen, ledger->nodes.count) ||
        !array_reserve(&viewer->sent_ticks, ledger->nodes.count)) {
        free(claims);
        return &viewer->pending;
    }
    const int64_t room = (int64_t)datagrams * (SNAPSHOT_ENTRY_BYTES_MAX - SMALL_BYTES);
    int64_t bytes_wanted = 0, room_wanted = 0;
    for (uint32_t i = 0, next = 0; i < count; i++) {
        claims[i] = measure(ledger, viewer, slot_set_next(&viewer->pending, next));
        claims[i].strength = strength_of(ledger, viewer, claims[i].slot);
        next = claims[i].slot + 1;
        bytes_wanted += claims[i].bytes;
        room_wanted += claims[i].room;
    }
    const bool all_fit = bytes_wanted <= bytes && room_wanted <= room;
    if (!all_fit) {
        qsort(claims, count, sizeof *claims, compare_claims);
        grant(viewer, claims, count, bytes, room);
    }
    free(claims);
    return all_fit || slot_set_count(&viewer->chosen) == count ? &viewer->pending : &viewer->chosen;
}
