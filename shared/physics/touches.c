// Which bodies touch now, against which touched before.
#include "shared/physics/step.h"

static bool add_contact(WorldScratch *scratch, const Contact *contact) {
    const bool in_order = contact->key.a < contact->key.b;
    const uint64_t a = in_order ? contact->key.a : contact->key.b;
    const uint64_t b = in_order ? contact->key.b : contact->key.a;
    const Touch touch = {.owner_a = (uint32_t)(a >> 32),
                         .owner_b = (uint32_t)(b >> 32),
                         .slot_a = in_order ? contact->slot_a : contact->slot_b,
                         .slot_b = in_order ? contact->slot_b : contact->slot_a,
                         .point = contact->where,
                         .normal = vec2_scale(contact->normal, in_order ? 1 : -1)};
    return array_push(&scratch->piece_touches,
                      (PieceTouch){touch, a << 32 | (uint32_t)b, contact->impulse, 0});
}

// Bodies that pass through one another are tested where the step has left them.
static bool add_if_overlapping(const Step *step, const Pair *pair) {
    const Proxy proxy_a = step->scratch->proxies.items[pair->a];
    const Proxy proxy_b = step->scratch->proxies.items[pair->b];
    const Body *a = &step->world->bodies.items[proxy_a.slot];
    const Body *b = &step->world->bodies.items[proxy_b.slot];
    const PlacedPiece piece_a = body_piece(step->world, a, proxy_a.piece);
    const PlacedPiece piece_b = body_piece(step->world, b, proxy_b.piece);
    Manifold manifold;
    if ((piece_a.piece->kind == PIECE_EDGE && piece_b.piece->kind == PIECE_EDGE) ||
        !manifold_between(&piece_a, &piece_b, 0, &manifold)) {
        return true;
    }
    const Vec2 point =
        vec2_scale(vec2_add(manifold.points[0], manifold.points[manifold.count == 2]), 0.5f);
    const Touch touch = {a->owner, b->owner, proxy_a.slot, proxy_b.slot, point, manifold.normal};
    return array_push(&step->scratch->piece_touches,
                      (PieceTouch){touch, (uint64_t)proxy_a.piece << 32 | proxy_b.piece, 0, 0});
}

// The hardest push or earliest crossing comes first among the pieces of two bodies, and speaks for
// them.
static int compare_piece_touches(const void *left, const void *right) {
    const PieceTouch *a = left;
    const PieceTouch *b = right;
    if (touch_owners(&a->touch) != touch_owners(&b->touch)) {
        return touch_owners(&a->touch) < touch_owners(&b->touch) ? -1 : 1;
    }
    if (a->impulse != b->impulse) {
        return a->impulse > b->impulse ? -1 : 1;
    }
    if (a->lead != b->lead) {
        return a->lead > b->lead ? -1 : 1;
    }
    return (a->pieces > b->pieces) - (a->pieces < b->pieces);
}

// Leaves one entry for each pair of bodies, in order.
static bool gather(const Step *step) {
    WorldScratch *scratch = step->scratch;
    for (uint32_t i = 0; step->reports_contacts && i < scratch->contacts.count; i++) {
        const Contact *contact = &scratch->contacts.items[i];
        if (contact->reported && contact_is_touching(contact) && !add_contact(scratch, contact)) {
            return false;
        }
    }
    for (uint32_t i = 0; i < scratch->sensor_pairs.count; i++) {
        if (!add_if_overlapping(step, &scratch->sensor_pairs.items[i])) {
            return false;
        }
    }
    PieceTouch *found = scratch->piece_touches.items;
    if (scratch->piece_touches.count > 1) {
        qsort(found, scratch->piece_touches.count, sizeof *found, compare_piece_touches);
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->piece_touches.count; i++) {
        if (count > 0 && touch_owners(&found[count - 1].touch) == touch_owners(&found[i].touch)) {
            found[count - 1].impulse += found[i].impulse;
        } else {
            found[count++] = found[i];
        }
    }
    scratch->piece_touches.count = count;
    return true;
}

static void add_event(WorldScratch *scratch, const Touch *touch, bool began, float impulse) {
    scratch->events.items[scratch->events.count++] =
        (TouchEvent){touch->owner_a, touch->owner_b, began, touch->point, touch->normal, impulse};
}

// For an old touch that this step did not find. It never looks at two settled bodies, and a
// terrain is as good as settled.
static void keep_or_end(const Step *step, const Touch *touch) {
    const Body *a = &step->world->bodies.items[touch->slot_a];
    const Body *b = &step->world->bodies.items[touch->slot_b];
    if (a->flags & (BODY_SETTLED | BODY_TERRAIN) && b->flags & (BODY_SETTLED | BODY_TERRAIN)) {
        step->scratch->touches.items[step->scratch->touches.count++] = *touch;
    } else if (body_pair_is_reported(a, b)) {
        add_event(step->scratch, touch, false, 0);
    }
}

bool touches_report(Step *step) {
    World *world = step->world;
    WorldScratch *scratch = step->scratch;
    if (!gather(step)) {
        return false;
    }
    const size_t most = (size_t)world->touches.count + scratch->piece_touches.count;
    if (!array_reserve(&scratch->touches, most) || !array_reserve(&scratch->events, most)) {
        return false;
    }
    scratch->touches.count = scratch->events.count = 0;
    const Touch *before = world->touches.items;
    uint32_t old = 0;
    for (uint32_t i = 0; i < scratch->piece_touches.count; i++) {
        const PieceTouch *found = &scratch->piece_touches.items[i];
        const uint64_t owners = touch_owners(&found->touch);
        while (old < world->touches.count && touch_owners(&before[old]) < owners) {
            keep_or_end(step, &before[old++]);
        }
        if (old < world->touches.count && touch_owners(&before[old]) == owners) {
            old++;
        } else {
            add_event(scratch, &found->touch, true, found->impulse);
        }
        scratch->touches.items[scratch->touches.count++] = found->touch;
    }
    while (old < world->touches.count) {
        keep_or_end(step, &before[old++]);
    }
    if (!array_reserve(&world->touches, scratch->touches.count)) {
        return false;
    }
    world->touches.count = scratch->touches.count;
    for (uint32_t i = 0; i < scratch->touches.count; i++) {
        world->touches.items[i] = scratch->touches.items[i];
    }
    return true;
}
