// What contacts.c does for one pair, for pairs of simple bodies that meet or miss from where they
// stand, with the same bits. See lanes.h.
#pragma once

#include "shared/physics/body_lanes.h"
#include "shared/physics/manifold_lanes.h"

// One of the two bodies of each pair.
typedef struct {
    Body *bodies[LANES];
    const Motion *motions[LANES];
} Parties;

typedef struct {
    Vecs position;
    Vecs travel;
    Lanes swing;
    Simples piece;
} Movers;

#define IN_MOTION(lane) (&parties->motions[lane]->travel)

KERNEL_INLINE Movers load_movers(const Parties *parties) {
    const Poses pose = {.all = lanes_load_each(parties->bodies, BODY_POSE)};
    const Facings facing = {.all = lanes_load_each(parties->bodies, BODY_FACING)};
    const Bulks bulk = {.all = lanes_load_each(parties->bodies, BODY_BULK)};
    const MotionParts travel = {.all = LOAD_FIELDS(IN_MOTION)};
    return (Movers){{pose.x, pose.y},
                    {travel.x, travel.y},
                    swings_of(&travel, &facing),
                    {.half = {bulk.half_x, bulk.half_y},
                     .right = {facing.cosine, facing.sine},
                     .round = facing.reach == 0}};
}

KERNEL_INLINE LaneFlags flags_of(const Parties *parties) {
    return (LaneFlags)(Paces){.all = lanes_load_each(parties->bodies, BODY_PACE)}.flags;
}

typedef struct {
    Masks masks;
    Matters matter;
    LaneFlags flags;
} Traits;

KERNEL_INLINE Traits load_traits(const Parties *parties, LaneFlags flags) {
    return (Traits){{.all = lanes_load_each(parties->bodies, BODY_MASKS)},
                    {.all = lanes_load_each(parties->bodies, BODY_MATTER)},
                    flags};
}

// The inverse mass as x, and the inverse inertia as y. No simple body is a sensor.
KERNEL_INLINE Vecs yields_to(const Traits *body, const Traits *other) {
    const LaneFlags category = (LaneFlags)other->masks.category;
    const LaneFlags pushed =
        ((body->flags & (BODY_DYNAMIC | BODY_CARRIED)) == BODY_DYNAMIC) &
        (((LaneFlags)body->masks.collides & (category | (category == 0))) != 0);
    const LaneFlags turned =
        pushed & ((body->flags & (BODY_ROTATES | BODY_TURNED)) == BODY_ROTATES);
    const Lanes inverse_mass = 1 / (body->matter.density * body->matter.area);
    return (Vecs){lanes_select(pushed, inverse_mass, lanes_all(0)),
                  lanes_select(turned, inverse_mass / body->matter.gyration, lanes_all(0))};
}

// Returns the bits of the lanes that are reported.
KERNEL_INLINE uint32_t draft_traits(const Traits *a, const Traits *b, Vecs normal,
                                    Contact *drafts) {
    const Vecs of_a = yields_to(a, b);
    const Vecs of_b = yields_to(b, a);
    lanes_store(drafts, sizeof *drafts, offsetof(Contact, normal),
                (Fields){{normal.x, normal.y, of_a.x, of_b.x}});
    lanes_store(drafts, sizeof *drafts, offsetof(Contact, inverse_inertia_a),
                (Fields){{of_a.y, of_b.y, lanes_root(a->masks.friction * b->masks.friction),
                          lanes_greater(a->matter.restitution, b->matter.restitution)}});
    return lanes_bits((((LaneFlags)a->masks.contacts & (LaneFlags)b->masks.category) |
                       ((LaneFlags)b->masks.contacts & (LaneFlags)a->masks.category)) != 0);
}

KERNEL_INLINE Vecs foci_of(const Manifolds *manifold) {
    const Vecs last = vecs_select(manifold->has[1], manifold->points[1], manifold->points[0]);
    const Lanes tilt = manifold->gaps[1] - manifold->gaps[0];
    return vecs_select(manifold->has[1] & (lanes_size(tilt) > MANIFOLD_SLOP),
                       vecs_select(tilt > 0, manifold->points[0], last),
                       vecs_scale(vecs_add(manifold->points[0], last), lanes_all(0.5f)));
}

// Each point's last store runs on into whatever follows it, which is filled in later.
KERNEL_INLINE void draft_points(const Manifolds *manifold, Vecs center_b, Contact *drafts) {
    const Lanes zero = {0};
    for (size_t i = 0; i < 2; i++) {
        const size_t offset = offsetof(Contact, points) + i * sizeof(ContactPoint);
        const Vecs arm_a = manifold->points[i];
        const Vecs arm_b = vecs_subtract(arm_a, center_b);
        const Lanes gap = lanes_select(manifold->has[i], manifold->gaps[i], zero);
        Fields levers = {{vecs_cross(arm_a, manifold->normal), vecs_cross(arm_b, manifold->normal),
                          vecs_dot(arm_a, manifold->normal) - gap / 2,
                          vecs_dot(arm_b, manifold->normal) + gap / 2}};
        for (int field = 0; field < 4; field++) {
            levers.field[field] = lanes_select(manifold->has[i], levers.field[field], zero);
        }
        lanes_store(drafts, sizeof *drafts, offset, levers);
        lanes_store(drafts, sizeof *drafts, offset + offsetof(ContactPoint, gap),
                    (Fields){{gap, zero, zero, zero}});
    }
}

KERNEL_INLINE void find_parties(const Step *step, const Pair *pairs, Parties *a, Parties *b) {
    const Proxy *proxies = step->scratch->proxies.items;
    for (int lane = 0; lane < LANES; lane++) {
        a->bodies[lane] = step->world->bodies.items + proxies[pairs[lane].a].slot;
        b->bodies[lane] = step->world->bodies.items + proxies[pairs[lane].b].slot;
        a->motions[lane] = step->scratch->motions.items + proxies[pairs[lane].a].motion;
        b->motions[lane] = step->scratch->motions.items + proxies[pairs[lane].b].motion;
    }
}

KERNEL_INLINE void manifolds_between(const Simples *a, const Simples *b, Lanes margin,
                                     Manifolds *out) {
    manifolds_of_boxes(a, b, margin, out);
    if (lanes_bits(a->round | b->round)) {
        manifolds_of_circles(a, b, out);
    }
}

KERNEL_TARGET static Verdicts draft_contacts(const Step *step, const Pair *pairs, Contact *drafts) {
    Parties parties_a;
    Parties parties_b;
    find_parties(step, pairs, &parties_a, &parties_b);
    const LaneFlags flags_a = flags_of(&parties_a);
    const LaneFlags flags_b = flags_of(&parties_b);
    const LaneFlags simple = (flags_a & flags_b & BODY_SIMPLE) != 0;
    if (!lanes_bits(simple)) {
        return (Verdicts){.undecided = lanes_below(LANES)};
    }
    const Movers a = load_movers(&parties_a);
    Movers b = load_movers(&parties_b);
    b.piece.center = vecs_subtract(b.position, a.position);
    const Vecs travel = vecs_subtract(b.travel, a.travel);
    const Lanes swing = a.swing + b.swing;
    const Lanes margin = CONTACT_MARGIN + swing + (lanes_size(travel.x) + lanes_size(travel.y));
    Manifolds manifold;
    manifolds_between(&a.piece, &b.piece, margin, &manifold);

    const Lanes gap = manifold.gap - swing;
    const LaneFlags far = manifold.gap > margin;
    const LaneFlags decided =
        simple & (far | (gap <= MANIFOLD_SLOP / 8) | (-vecs_dot(travel, manifold.normal) <= gap));
    draft_points(&manifold, b.piece.center, drafts);
    const Traits traits_a = load_traits(&parties_a, flags_a);
    const Traits traits_b = load_traits(&parties_b, flags_b);
    const uint32_t reported = draft_traits(&traits_a, &traits_b, manifold.normal, drafts);
    if (reported) {
        const Vecs where = vecs_add(a.position, foci_of(&manifold));
        for (int lane = 0; lane < LANES; lane++) {
            drafts[lane].where = (Vec2){where.x[lane], where.y[lane]};
        }
    }
    return (Verdicts){.undecided = lanes_bits(~decided),
                      .met = lanes_bits(decided & ~far & manifold.has[0] & (gap <= CONTACT_MARGIN)),
                      .two_points = lanes_bits(manifold.has[1]),
                      .reported = reported};
}

static const ContactKernel CONTACT_KERNEL = {LANES, draft_contacts};
