#include "server/replicate/places.h"

#include "server/replicate/ledger.h"
#include "shared/math/transform.h"

enum { CELLS_IN_VIEW = 3, SLACKS_IN_VIEW = 24 };

#define FIELDS_PLACING                                                                   \
    (EXTENT_FIELDS | FIELD_OF_NUMBER(NUMBER_SCALE_X) | FIELD_OF_NUMBER(NUMBER_SCALE_Y) | \
     FIELD_OF_WORD(WORD_PARENT) | FIELD_OF_DECLARED(DECLARED_PARALLAX) |                 \
     FIELD_OF_DECLARED(DECLARED_VIEWING) | FIELD_OF_DECLARED(DECLARED_TILES))

// What a node hands down to its children.
typedef struct {
    Transform transform;
    float stretch; // No length grows by more than this.
    float spill;
    bool is_identity;
    bool is_everywhere;
} Setting;

Places places_create(Vec2 game_size) {
    const float side = fmaxf(game_size.x, game_size.y);
    return (Places){.is_used = side > 0,
                    .slack = side / SLACKS_IN_VIEW,
                    .chart = {.cell = fmaxf(side / CELLS_IN_VIEW, 1)}};
}

void places_destroy(Places *places) {
    chart_free(&places->chart);
    array_free(&places->items);
    array_free(&places->limited);
    array_free(&places->attached);
    array_free(&places->strayed);
    array_free(&places->doubtful);
    array_free(&places->resized);
    array_free(&places->moved);
}

bool places_reserve(Places *places, uint32_t slot_count, uint32_t tick) {
    return chart_reserve(&places->chart, slot_count, tick) &&
           array_reserve(&places->items, slot_count) &&
           slot_set_reserve(&places->limited, slot_count) &&
           slot_set_reserve(&places->attached, slot_count) &&
           slot_set_reserve(&places->strayed, slot_count) &&
           slot_set_reserve(&places->doubtful, slot_count) &&
           slot_set_reserve(&places->resized, slot_count) &&
           slot_set_reserve(&places->moved, slot_count);
}

void places_begin_capture(Places *places) {
    slot_set_clear(&places->moved);
    places->moved_count = 0;
    places->is_reshaped = places->roots_changed = false;
}

static void note_move(Places *places, uint32_t slot) {
    slot_set_add(&places->moved, slot);
    places->moved_count++;
}

void places_note_birth(Places *places, uint32_t slot) {
    places->items.items[slot] = (Place){0};
    slot_set_add(&places->doubtful, slot);
    slot_set_add(&places->resized, slot);
}

void places_note_removal(Places *places, uint32_t slot) {
    places->roots_changed |= places->items.items[slot].parent == SLOT_NONE;
    chart_remove(&places->chart, slot);
    slot_set_remove(&places->doubtful, slot);
    note_move(places, slot);
}

void places_note_fields(Places *places, uint32_t slot, FieldSet fields) {
    if (fields & FIELDS_PLACING) {
        slot_set_add(&places->doubtful, slot);
    }
    if (fields & EXTENT_FIELDS) {
        slot_set_add(&places->resized, slot);
    }
    // Taken out of the chart so that it is put again, which has each viewer judge it afresh.
    if (fields & FIELD_OF_WORD(WORD_PARENT)) {
        chart_remove(&places->chart, slot);
        places->is_reshaped = true;
    }
}

// Layers and stacks are drawn where each client's camera puts them, not where the scene has them.
static bool floats(const Appearance *truth) {
    return truth->declared[DECLARED_PARALLAX] || truth->declared[DECLARED_VIEWING];
}

static const Extent *extent_at(Places *places, uint32_t slot, const Appearance *truth) {
    Extent *extent = &places->items.items[slot].extent;
    if (slot_set_has(&places->resized, slot)) {
        slot_set_remove(&places->resized, slot);
        const uint32_t ally = extent->ally;
        *extent = extent_of(truth);
        places->is_reshaped |= extent->ally != ally;
    }
    return extent;
}

// A root's own fields are left out, since views are brought into its space.
static Setting root_setting(const Places *places, const Appearance *truth) {
    return (Setting){.transform = TRANSFORM_IDENTITY,
                     .stretch = 1,
                     .is_identity = true,
                     .is_everywhere = !places->is_used || (truth->words[WORD_FLAGS] & FLAG_SCREEN)};
}

// A leaf's turn moves nothing out of its circle, and is not worth the trigonometry.
static Setting inner_setting(Places *places, uint32_t slot, const Appearance *truth,
                             const Setting *outer, bool is_leaf) {
    if (outer->is_everywhere || floats(truth)) {
        return (Setting){.is_everywhere = true};
    }
    const float *numbers = truth->numbers;
    const Vec2 position = {numbers[NUMBER_X], numbers[NUMBER_Y]};
    const Vec2 scale = {numbers[NUMBER_SCALE_X], numbers[NUMBER_SCALE_Y]};
    const float turn = is_leaf ? 0 : numbers[NUMBER_ROTATION];
    const float stretch = outer->stretch * fmaxf(fabsf(scale.x), fabsf(scale.y));
    return (Setting){
        .transform =
            transform_multiply(outer->transform, transform_from_parts(position, turn, scale)),
        .stretch = stretch,
        .spill = outer->spill + stretch * extent_at(places, slot, truth)->spill,
        .is_identity = outer->is_identity && position.x == 0 && position.y == 0 && turn == 0 &&
                       scale.x == 1 && scale.y == 1,
    };
}

static Setting setting_below(Ledger *ledger, uint32_t scene_slot) {
    const Appearance *truth = observe_appearance(ledger->scene, scene_slot);
    if (truth->words[WORD_PARENT] == 0) {
        return root_setting(&ledger->places, truth);
    }
    const Setting outer = setting_below(ledger, observe_links(ledger->scene, scene_slot).parent);
    return inner_setting(&ledger->places, ledger_slot_of(ledger, scene_slot), truth, &outer, false);
}

// `reach` is infinite for what is sent wherever it is.
static void put(Ledger *ledger, uint32_t slot, Vec2 centre, float reach) {
    Places *places = &ledger->places;
    if (!isfinite(centre.x + centre.y + reach)) {
        centre = (Vec2){0, 0};
        reach = INFINITY;
    }
    const ChartItem *item = &places->chart.items.items[slot];
    // The room to grow spares a node that pulses from being put again on each capture.
    if (!item->bucket || places_has_strayed(places, item->centre, centre) || reach > item->reach ||
        reach + places->slack < item->reach / 2) {
        chart_put(&places->chart, slot, centre,
                  item->bucket && reach > item->reach ? reach * 1.25F : fmaxf(reach, 0),
                  ledger->tick);
        note_move(places, slot);
    }
    ledger->nodes.items[slot].spot.centre = item->centre;
}

static void link_to_parent(Ledger *ledger, uint32_t slot, NodeLinks links) {
    Places *places = &ledger->places;
    Place *place = &places->items.items[slot];
    place->checked_tick = ledger->tick;
    place->has_children = links.first_child != OBSERVE_NO_SLOT;
    place->parent = ledger_slot_of(ledger, links.parent);
    bool is_attached = place->extent.ally != 0;
    if (place->parent != SLOT_NONE) {
        LedgerNode *parent = &ledger->nodes.items[place->parent];
        is_attached |= parent->folio.words[WORD_PARENT] != 0;
        parent->spot.is_plain = false;
        places->items.items[place->parent].has_children = true;
    }
    (is_attached ? slot_set_add : slot_set_remove)(&places->attached, slot);
    (links.is_public ? slot_set_remove : slot_set_add)(&places->limited, slot);
}

static void place_tree(Ledger *ledger, uint32_t slot, NodeLinks links, const Setting *outer) {
    Places *places = &ledger->places;
    LedgerNode *node = &ledger->nodes.items[slot];
    const Appearance *truth = observe_appearance(ledger->scene, node->scene_slot);
    const bool is_leaf = links.first_child == OBSERVE_NO_SLOT;
    const Setting own = inner_setting(places, slot, truth, outer, is_leaf);
    const float radius = extent_at(places, slot, truth)->radius;
    link_to_parent(ledger, slot, links);
    if (own.is_everywhere || truth->declared[DECLARED_TILES]) {
        put(ledger, slot, (Vec2){0, 0}, INFINITY);
        node->spot = (Spot){{NAN, NAN}, is_leaf || own.is_everywhere};
    } else {
        put(ledger, slot, own.transform.origin, own.stretch * radius + own.spill);
        node->spot.is_plain = is_leaf && outer->is_identity;
    }
    for (uint32_t child = links.first_child; child != OBSERVE_NO_SLOT;) {
        const NodeLinks below = observe_links(ledger->scene, child);
        place_tree(ledger, ledger_slot_of(ledger, child), below, &own);
        child = below.next_sibling;
    }
}

// One that is out of the chart has a new parent, and is about to be placed from scratch.
static void put_strays(Ledger *ledger) {
    Places *places = &ledger->places;
    for (uint32_t slot = slot_set_next(&places->strayed, 0); slot != SLOT_NONE;
         slot = slot_set_next(&places->strayed, slot + 1)) {
        const ChartItem *item = &places->chart.items.items[slot];
        if (item->bucket) {
            chart_put(&places->chart, slot, ledger->nodes.items[slot].spot.centre, item->reach,
                      ledger->tick);
            note_move(places, slot);
        }
    }
    slot_set_clear(&places->strayed);
}

void places_end_capture(Ledger *ledger) {
    Places *places = &ledger->places;
    put_strays(ledger);
    for (uint32_t slot = slot_set_next(&places->doubtful, 0); slot != SLOT_NONE;
         slot = slot_set_next(&places->doubtful, slot + 1)) {
        if (places->items.items[slot].checked_tick == ledger->tick) {
            continue;
        }
        const NodeLinks links = observe_links(ledger->scene, ledger->nodes.items[slot].scene_slot);
        if (links.parent == OBSERVE_NO_SLOT) {
            link_to_parent(ledger, slot, links);
            put(ledger, slot, (Vec2){0, 0}, INFINITY);
            places->roots_changed = true;
        } else {
            const Setting outer = setting_below(ledger, links.parent);
            place_tree(ledger, slot, links, &outer);
        }
    }
    slot_set_clear(&places->doubtful);
}
