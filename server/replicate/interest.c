#include "server/replicate/interest.h"

#include "server/sim/player.h"

enum {
    FEW_MOVES = 64, // Judging this many is quicker than asking the chart which are near.
    WEIGHT_MARGIN = 1,
    WEIGHT_ON_SCREEN = 4,
    WEIGHT_CENTRAL = 8,
    WEIGHT_STRUCTURE = 16, // Removals, parents, huds and layers.
};

typedef struct {
    Interest *interest;
    const Ledger *ledger;
    bool has_changed;
} Review;

bool interest_reserve(Interest *interest, uint32_t slot_count) {
    return slot_set_reserve(&interest->in_view, slot_count) &&
           slot_set_reserve(&interest->present, slot_count) &&
           slot_set_reserve(&interest->former, slot_count);
}

void interest_free(Interest *interest) {
    array_free(&interest->in_view);
    array_free(&interest->present);
    array_free(&interest->former);
}

static bool may_see(const Interest *interest, const Ledger *ledger, uint32_t slot) {
    return !slot_set_has(&ledger->places.limited, slot) ||
           observe_shows(ledger->scene, ledger->nodes.items[slot].scene_slot, interest->player);
}

static void judge(void *context, uint32_t slot) {
    Review *review = context;
    Interest *interest = review->interest;
    const ChartItem *item = &review->ledger->places.chart.items.items[slot];
    const bool was_in_view = slot_set_has(&interest->in_view, slot);
    const Area area = was_in_view ? interest->vantage.kept : interest->vantage.sent;
    const bool is_in_view = item->bucket && area_meets(area, item->centre, item->reach) &&
                            may_see(interest, review->ledger, slot);
    if (is_in_view != was_in_view) {
        (is_in_view ? slot_set_add : slot_set_remove)(&interest->in_view, slot);
        review->has_changed = true;
    } else if (!item->bucket) {
        review->has_changed |= slot_set_has(&interest->present, slot);
    }
}

static void judge_common(Review *review, const SlotSet *one, const SlotSet *other) {
    for (uint32_t word = 0; word < one->count; word++) {
        for (uint64_t bits = one->items[word] & other->items[word]; bits;) {
            judge(review, slot_set_take(word, &bits));
        }
    }
}

static bool review_view(Interest *interest, const Ledger *ledger, bool is_here) {
    const Places *places = &ledger->places;
    Review review = {interest, ledger, false};
    if (vantage_advance(&interest->vantage, ledger) || is_here != interest->is_here) {
        interest->is_here = is_here;
        judge_common(&review, &interest->present, &interest->present);
        chart_visit(&places->chart, interest->vantage.sent, 0, judge, &review);
    } else if (places->moved_count > FEW_MOVES) {
        judge_common(&review, &places->moved, &interest->present);
        chart_visit(&places->chart, interest->vantage.sent, ledger->tick, judge, &review);
    } else if (places->moved_count > 0) {
        judge_common(&review, &places->moved, &places->moved);
    }
    return review.has_changed;
}

static bool choose_pins(Interest *interest, const Player *player) {
    const uint32_t ids[PIN_COUNT] = {[PIN_DRIVEN] = player ? player->driven : 0,
                                     [PIN_TARGET] = interest->vantage.camera.target,
                                     [PIN_HUD] = interest->vantage.hud};
    const bool has_changed = memcmp(ids, interest->pin_ids, sizeof ids) != 0;
    memcpy(interest->pin_ids, ids, sizeof ids);
    return has_changed;
}

static void add_lineage(Interest *interest, const Ledger *ledger, uint32_t slot) {
    for (; slot != SLOT_NONE && !slot_set_has(&interest->present, slot);
         slot = ledger->places.items.items[slot].parent) {
        slot_set_add(&interest->present, slot);
    }
}

// Gives its slot, or SLOT_NONE if it cannot be sent.
static uint32_t add_by_id(Interest *interest, const Ledger *ledger, uint32_t id, bool is_allowed) {
    const uint32_t slot =
        id ? ledger_slot_of(ledger, observe_slot_of(ledger->scene, id)) : SLOT_NONE;
    if (slot == SLOT_NONE || !(is_allowed || may_see(interest, ledger, slot))) {
        return SLOT_NONE;
    }
    add_lineage(interest, ledger, slot);
    return slot;
}

static void gather(Interest *interest, const Ledger *ledger) {
    const SlotSet former = interest->present;
    interest->present = interest->former;
    interest->former = former;
    const SlotSet *in_view = &interest->in_view;
    memcpy(interest->present.items, in_view->items, in_view->count * sizeof *in_view->items);
    for (uint32_t word = 0; word < in_view->count; word++) {
        for (uint64_t bits = in_view->items[word] & ledger->places.attached.items[word]; bits;) {
            const Place *place = &ledger->places.items.items[slot_set_take(word, &bits)];
            add_lineage(interest, ledger, place->parent);
            add_by_id(interest, ledger, place->extent.ally, false);
        }
    }
    // A spectator needs the root of the hud that has the camera, but gets nothing below it.
    for (uint32_t pin = 0; pin < PIN_COUNT; pin++) {
        interest->pin_slots[pin] =
            add_by_id(interest, ledger, interest->pin_ids[pin], pin == PIN_HUD);
    }
}

bool interest_advance(Interest *interest, const Ledger *ledger) {
    const Player *player = player_find(ledger->scene, interest->player);
    const bool view_changed = review_view(interest, ledger, player != NULL);
    if (!choose_pins(interest, player) && !view_changed && !ledger->places.is_reshaped) {
        return false;
    }
    gather(interest, ledger);
    return true;
}

uint32_t interest_weight(const Interest *interest, const Ledger *ledger, uint32_t slot) {
    if (!slot_set_has(&interest->present, slot)) {
        return WEIGHT_STRUCTURE;
    }
    const Place *place = &ledger->places.items.items[slot];
    if (place->parent == SLOT_NONE || slot == interest->pin_slots[PIN_DRIVEN] ||
        slot == interest->pin_slots[PIN_TARGET]) {
        return INTEREST_WEIGHT_MOST;
    }
    const ChartItem *item = &ledger->places.chart.items.items[slot];
    if (place->has_children || isinf(item->reach)) {
        return WEIGHT_STRUCTURE;
    }
    const Area screen = interest->vantage.screen;
    const Area middle =
        area_grown(screen, vec2_scale(vec2_subtract(screen.low, screen.high), 0.25F));
    return area_meets(middle, item->centre, item->reach)   ? WEIGHT_CENTRAL
           : area_meets(screen, item->centre, item->reach) ? WEIGHT_ON_SCREEN
                                                           : WEIGHT_MARGIN;
}
