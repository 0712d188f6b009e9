// Contacts that geometry finds but that must not push: at one-way bodies, and at seams.
#include "shared/physics/one_way.h"
#include "shared/physics/seams.h"
#include "shared/physics/step.h"

// A contact is compared with this many on each side of it, which keeps the cost linear.
enum { NEIGHBOURS_MAX = 32 };

#define GAP_OF_DISMISSED 1e9f

static bool is_dismissed(const Contact *contact) {
    return contact->points[0].gap == GAP_OF_DISMISSED;
}

// It keeps its place, which others have noted, with a gap that nothing can close.
static void dismiss(const Step *step, Contact *contact) {
    step->scratch->motions.items[contact->motion_a].contact_count -= contact->inverse_mass_a > 0;
    step->scratch->motions.items[contact->motion_b].contact_count -= contact->inverse_mass_b > 0;
    contact->points[0] = (ContactPoint){.gap = GAP_OF_DISMISSED};
    contact->points[1] = (ContactPoint){0};
    contact->point_count = 1;
    contact->loaded = contact->was_touching = false;
}

static bool is_caught(const Step *step, const Contact *contact, bool by_a) {
    const Body *a = &step->world->bodies.items[contact->slot_a];
    const Body *b = &step->world->bodies.items[contact->slot_b];
    if (!((by_a ? a : b)->flags & BODY_ONE_WAY)) {
        return true;
    }
    const Motion *motions = step->scratch->motions.items;
    const float sign = by_a ? 1 : -1;
    const Vec2 travel =
        vec2_subtract(motions[contact->motion_b].travel, motions[contact->motion_a].travel);
    const Arrival arrival = {
        .visitor = by_a ? b : a,
        .platform = by_a ? a : b,
        .platform_piece = (uint32_t)(by_a ? contact->key.a : contact->key.b),
        .outward = vec2_scale(contact->normal, sign),
        .gap = lesser(contact->points[0].gap, contact->points[contact->point_count - 1].gap),
        .travel = vec2_scale(travel, sign)};
    return one_way_pushes(arrival.platform, arrival.outward) &&
           (contact->was_touching || one_way_catches(step->world, &arrival));
}

void sifting_one_way(const Step *step, Contact *contact) {
    if (!is_caught(step, contact, true) || !is_caught(step, contact, false)) {
        dismiss(step, contact);
    }
}

static Push push_of(const World *world, const Contact *contact, bool by_a) {
    const Body *body = &world->bodies.items[by_a ? contact->slot_a : contact->slot_b];
    return (Push){body_piece(world, body, (uint32_t)(by_a ? contact->key.a : contact->key.b)),
                  vec2_scale(contact->normal, by_a ? 1 : -1)};
}

// Whether the b sides of two contacts move as one.
static bool are_one_wall(const Step *step, const Contact *one, const Contact *other) {
    const Motion *first = &step->scratch->motions.items[one->motion_b];
    const Motion *second = &step->scratch->motions.items[other->motion_b];
    const Vec2 drift = vec2_subtract(first->travel, second->travel);
    return one->slot_b == other->slot_b ||
           (!first->movable && !second->movable && first->turn == second->turn &&
            fabsf(drift.x) + fabsf(drift.y) < MANIFOLD_SLOP);
}

// The two contacts have the same body as their a.
static bool covers(const Step *step, const Contact *cover, const Contact *other) {
    const bool by_a = cover->key.b == other->key.b;
    if (!by_a && (cover->key.a != other->key.a || !are_one_wall(step, cover, other))) {
        return false;
    }
    if (is_dismissed(cover) || (by_a ? cover->inverse_mass_b : cover->inverse_mass_a) == 0) {
        return false;
    }
    const Push first = push_of(step->world, cover, by_a);
    const Push second = push_of(step->world, other, by_a);
    const Push visitor = push_of(step->world, cover, !by_a);
    return seams_covers(&first, &second, visitor.piece.piece->kind == PIECE_CIRCLE);
}

void sifting_seams(const Step *step, uint32_t first) {
    Contact *contacts = step->scratch->contacts.items;
    uint32_t end = first;
    while (end < step->scratch->contacts.count && contacts[end].slot_a == contacts[first].slot_a) {
        end++;
    }
    for (uint32_t i = first; i < end; i++) {
        const uint32_t low = i - first > NEIGHBOURS_MAX ? i - NEIGHBOURS_MAX : first;
        const uint32_t high = end - i > NEIGHBOURS_MAX ? i + NEIGHBOURS_MAX : end;
        for (uint32_t j = low; j < high && !is_dismissed(&contacts[i]); j++) {
            if (j != i && covers(step, &contacts[j], &contacts[i])) {
                dismiss(step, &contacts[i]);
            }
        }
    }
}
