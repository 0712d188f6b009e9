// Who falls asleep. A review, four times a second, marks the slow bodies, and any faster step
// takes the mark away. An island sleeps when all its bodies have kept it through two reviews, and
// something accounts for their slowness: a body that nothing brakes is left to drift.
#include "shared/physics/joint_rows.h"
#include "shared/physics/sleep.h"
#include "shared/physics/step.h"

#define REVIEW_SECONDS 0.249f
#define BRACED_SPEED_MAX 0.05f // Above the solver's own jitter.
#define FREE_SPEED_MAX 1e-4f
#define COAST_MAX 0.05f // Points that a damped body would still have gone.

enum {
    HOLD_BRACED = 1 << 0,   // It presses on something.
    HOLD_GRIPPED = 1 << 1,  // And does so with friction.
    HOLD_RESTLESS = 1 << 2, // Of an island: it stays awake.
};

static Body *body_of(const Step *step, const Motion *motion) {
    return &step->world->bodies.items[motion->slot];
}

// Motions are in order of owner, and the lowest of an island is its root.
static uint32_t root_of(Rest *rests, uint32_t index) {
    while (rests[index].root != index) {
        index = rests[index].root = rests[rests[index].root].root;
    }
    return index;
}

// A dynamic body that is being carried may be let go at any time.
static bool is_still(const Step *step, uint32_t wall) {
    const Motion *motion = &step->scratch->motions.items[wall];
    return wall == 0 || !(body_of(step, motion)->flags & BODY_DYNAMIC || motion_moves(motion));
}

static void link_motions(const Step *step, uint32_t a, uint32_t b, uint8_t hold) {
    const Motion *motions = step->scratch->motions.items;
    Rest *rests = step->scratch->rests.items;
    rests[a].hold |= hold;
    rests[b].hold |= hold;
    if (motions[a].movable && motions[b].movable) {
        a = root_of(rests, a);
        b = root_of(rests, b);
        rests[a < b ? b : a].root = a < b ? a : b;
    } else {
        const bool still = is_still(step, motions[a].movable ? b : a);
        rests[motions[a].movable ? a : b].footing |= still ? hold : HOLD_RESTLESS;
    }
}

static void form_islands(const Step *step) {
    const WorldScratch *scratch = step->scratch;
    Rest *rests = scratch->rests.items;
    for (uint32_t i = 0; i < scratch->motions.count; i++) {
        rests[i] = (Rest){.root = i, .last = i};
    }
    for (uint32_t i = 0; i < scratch->contacts.count; i++) {
        const Contact *contact = &scratch->contacts.items[i];
        const uint8_t hold = contact->friction > 0 ? HOLD_BRACED | HOLD_GRIPPED : HOLD_BRACED;
        link_motions(step, contact->motion_a, contact->motion_b, contact->impulse > 0 ? hold : 0);
    }
    for (uint32_t i = 0; i < scratch->joint_rows.count; i++) {
        const JointRow *row = &scratch->joint_rows.items[i];
        const uint32_t a = row->sides[JOINT_A].motion;
        const uint32_t b = row->sides[JOINT_B].motion;
        link_motions(step, a, b, HOLD_BRACED);
        if (joint_row_is_driving(row)) {
            rests[scratch->motions.items[a].movable ? a : b].footing |= HOLD_RESTLESS;
        }
    }
    for (uint32_t i = 1; i < scratch->motions.count; i++) {
        rests[i].root = root_of(rests, i);
        rests[rests[i].root].footing |= rests[i].footing;
    }
}

static bool is_at_rest(const Step *step, const Motion *motion, uint8_t hold) {
    const Body *body = body_of(step, motion);
    if (!(body->flags & BODY_DROWSY) || motion->gain.x != 0 || motion->gain.y != 0) {
        return false;
    }
    const float least = hold & HOLD_GRIPPED  ? SLEEP_SPEED_MAX
                        : hold & HOLD_BRACED ? BRACED_SPEED_MAX
                                             : FREE_SPEED_MAX;
    const float speed = greater(least, COAST_MAX * body->linear_damping);
    const float rim_speed = greater(least, COAST_MAX * body->angular_damping);
    return !sleep_exceeds(body, motion->travel, 0, speed * step->seconds) &&
           !sleep_exceeds(body, (Vec2){0, 0}, motion->turn, rim_speed * step->seconds) &&
           !sleep_exceeds(body, body->velocity, 0, speed) &&
           !sleep_exceeds(body, (Vec2){0, 0}, body->spin, rim_speed);
}

// Each ring runs in order of owner. Returns how many fell asleep.
static uint32_t put_islands_to_sleep(const Step *step) {
    const Motion *motions = step->scratch->motions.items;
    const uint32_t count = step->scratch->motions.count;
    Rest *rests = step->scratch->rests.items;
    for (uint32_t i = 1; i < count; i++) {
        Rest *root = &rests[rests[i].root];
        if (!motions[i].movable || !is_at_rest(step, &motions[i], rests[i].hold & root->footing)) {
            root->footing |= HOLD_RESTLESS;
        }
    }
    uint32_t *ring = step->world->sleep.ring.items;
    uint32_t sleepers = 0;
    for (uint32_t i = 1; i < count; i++) {
        Rest *root = &rests[rests[i].root];
        if (!(root->footing & HOLD_RESTLESS)) {
            Body *body = body_of(step, &motions[i]);
            body->flags |= BODY_ASLEEP;
            body->velocity = (Vec2){0, 0};
            body->spin = 0;
            ring[motions[root->last].slot] = motions[i].slot;
            ring[motions[i].slot] = motions[rests[i].root].slot;
            root->last = i;
            sleepers++;
        }
    }
    return sleepers;
}

// Memories and pairs are both in order of key, and the pairs know the slots.
static bool put_contacts_aside(const Step *step) {
    World *world = step->world;
    const WorldScratch *scratch = step->scratch;
    const Proxy *proxies = scratch->proxies.items;
    uint32_t kept = 0;
    uint32_t next = 0;
    for (uint32_t i = 0; i < scratch->solid_pairs.count && next < world->contacts.count; i++) {
        const Pair *pair = &scratch->solid_pairs.items[i];
        DormantContact contact = {world->contacts.items[next], proxies[pair->a].slot,
                                  proxies[pair->b].slot};
        const Body *body = &world->bodies.items[contact.slot_a];
        if (contact.memory.key.a != ((uint64_t)body->owner << 32 | proxies[pair->a].piece) ||
            contact.memory.key.b != pair->key_b) {
            continue;
        }
        next++;
        if (!(body->flags & BODY_ASLEEP)) {
            world->contacts.items[kept++] = contact.memory;
            continue;
        }
        world->bodies.items[contact.slot_b].flags |= BODY_BEARS;
        contact_memory_scale(&contact.memory, 1 / step->seconds);
        if (!array_push(&world->sleep.contacts, contact)) {
            return false;
        }
    }
    REQUIRE(next == world->contacts.count);
    world->contacts.count = kept;
    if (kept < next) {
        qsort(world->sleep.contacts.items, world->sleep.contacts.count, sizeof(DormantContact),
              sleep_compare_memories);
    }
    return true;
}

// Bodies that pass through a sleeper come and go without waking it, so their touches stay.
static bool put_touches_aside(World *world) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < world->touches.count; i++) {
        const Touch touch = world->touches.items[i];
        const Body *a = &world->bodies.items[touch.slot_a];
        const Body *b = &world->bodies.items[touch.slot_b];
        if (!((a->flags | b->flags) & BODY_ASLEEP) ||
            !(body_is_pushed_by(a, b) || body_is_pushed_by(b, a))) {
            world->touches.items[kept++] = touch;
        } else if (!array_push(&world->sleep.touches, touch)) {
            return false;
        }
    }
    if (kept < world->touches.count) {
        qsort(world->sleep.touches.items, world->sleep.touches.count, sizeof(Touch),
              sleep_compare_touches);
    }
    world->touches.count = kept;
    return true;
}

static bool review_islands(const Step *step) {
    World *world = step->world;
    if (!array_reserve(&step->scratch->rests, step->scratch->motions.count) ||
        !array_reserve(&world->sleep.ring, world->bodies.count)) {
        return false;
    }
    world->sleep.ring.count = world->bodies.count;
    form_islands(step);
    return put_islands_to_sleep(step) == 0 ||
           (put_contacts_aside(step) && put_touches_aside(world));
}

bool sleep_review(Step *step) {
    World *world = step->world;
    const WorldScratch *scratch = step->scratch;
    world->sleep.clock += world->sleepless ? 0 : step->seconds;
    if (world->sleep.clock < REVIEW_SECONDS || step->seconds == 0) {
        return true;
    }
    world->sleep.clock = 0;
    uint32_t flags = 0;
    for (uint32_t i = 1; step->body_flags & BODY_DROWSY && i < scratch->motions.count; i++) {
        flags |= scratch->motions.items[i].movable
                     ? body_of(step, &scratch->motions.items[i])->flags
                     : 0;
    }
    if (flags & BODY_DROWSY && !review_islands(step)) {
        return false;
    }
    for (uint32_t i = 1; i < scratch->motions.count; i++) {
        const Motion *motion = &scratch->motions.items[i];
        Body *body = body_of(step, motion);
        if (motion->movable && !(body->flags & BODY_SLEEPLESS) &&
            !sleep_exceeds(body, body->velocity, body->spin, SLEEP_SPEED_MAX)) {
            body->flags |= body->flags & BODY_CALM ? BODY_DROWSY : BODY_CALM;
        }
    }
    return true;
}

bool sleep_wake_touched(Step *step) {
    const WorldScratch *scratch = step->scratch;
    Pair *pairs = scratch->sleeper_pairs.items;
    Body *bodies = step->world->bodies.items;
    // All are judged before any wakes, since they come in no useful order.
    uint32_t count = 0;
    for (uint32_t i = 0; i < scratch->sleeper_pairs.count; i++) {
        const Proxy *a = &scratch->proxies.items[pairs[i].a];
        const Proxy *other =
            bodies[a->slot].flags & BODY_ASLEEP ? &scratch->proxies.items[pairs[i].b] : a;
        const bool stirs = bodies[other->slot].flags & (BODY_DYNAMIC | BODY_FRESH | BODY_CHANGED) ||
                           motion_moves(&scratch->motions.items[other->motion]);
        if (stirs && contacts_would_meet(step, &pairs[i])) {
            pairs[count++] = pairs[i];
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        // They stay drowsy: what woke them now shares their island, and keeps it awake if need be.
        sleep_wake_island(step->world, &bodies[scratch->proxies.items[pairs[i].a].slot], 0);
        sleep_wake_island(step->world, &bodies[scratch->proxies.items[pairs[i].b].slot], 0);
    }
    return count > 0;
}
