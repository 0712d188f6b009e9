#include "shared/physics/trim.h"

#include "shared/physics/finder.h"
#include "shared/physics/save_parts.h"

enum { TRIM_STEPS = 256, SPARE_ITEMS = 32 };

// The gap between these two keeps an array whose use wavers from being moved back and forth.
static bool is_roomy(uint32_t capacity, uint32_t used) {
    return capacity > 3 * (uint64_t)used + 2 * SPARE_ITEMS;
}

static uint32_t room_for(uint32_t used) {
    return used + used / 2 + SPARE_ITEMS;
}

static void *shrink(void *items, uint32_t *capacity, uint32_t used, size_t item_size) {
    void *fewer = is_roomy(*capacity, used) ? realloc(items, room_for(used) * item_size) : NULL;
    *capacity = fewer ? room_for(used) : *capacity;
    return fewer ? fewer : items;
}

#define SHRINK_TO(array, used) \
    ((array).items = shrink((array).items, &(array).capacity, used, sizeof *(array).items))
#define SHRINK(array) SHRINK_TO(array, (array).count)

static uint32_t including(uint32_t count, uint32_t slot) {
    return slot < count ? count : slot + 1;
}

// The tree and the sleepers' records may still name the slots of removed bodies.
static uint32_t count_needed_slots(const World *world) {
    uint32_t count = world->bodies.count;
    while (count > 0 && world->bodies.items[count - 1].owner == 0) {
        count--;
    }
    for (uint32_t i = 0; i < world->roster.leaves.count; i++) {
        count = including(count, world->roster.leaves.items[i].slot);
    }
    for (uint32_t i = 0; i < world->sleep.contacts.count; i++) {
        const DormantContact *contact = &world->sleep.contacts.items[i];
        count = including(including(count, contact->slot_a), contact->slot_b);
    }
    for (uint32_t i = 0; i < world->sleep.touches.count; i++) {
        const Touch *touch = &world->sleep.touches.items[i];
        count = including(including(count, touch->slot_a), touch->slot_b);
    }
    return count;
}

// A living body cannot change its slot. So the lowest are given out first, and the end empties.
static void trim_bodies(World *world) {
    const uint32_t count = count_needed_slots(world);
    if (is_roomy(world->bodies.capacity, count) &&
        body_resize_slots(world, count, room_for(count))) {
        body_drop_pieces(world, 0); // With fewer slots, packing the pieces may now be due.
        finder_free(world);
        world->sleep.ring.count = world->sleep.ring.count < count ? world->sleep.ring.count : count;
    }
    world->first_free = 0;
    for (BodyId id = world->bodies.count; id > 0; id--) {
        Body *body = &world->bodies.items[id - 1];
        if (body->owner == 0) {
            body->first_piece = world->first_free;
            world->first_free = id;
        }
    }
}

static void trim_roster(const World *world, Roster *roster) {
    const uint32_t active_pieces =
        world->geometry.pieces.count - world->unused_pieces - roster->settled_pieces;
    if (roster->vicinities.count > active_pieces) {
        roster->vicinities.count = active_pieces;
    }
    SHRINK_TO(roster->active, roster->active.count + roster->settled_bodies); // Any may wake.
    SHRINK(roster->tree);
    SHRINK(roster->leaves);
    SHRINK(roster->vicinities);
}

void trim_stepped(World *world) {
    if (++world->untrimmed_steps < TRIM_STEPS) {
        return;
    }
    world->untrimmed_steps = 0;
    if (is_roomy(world->bodies.capacity, world->body_count)) {
        trim_bodies(world);
    }
    trim_roster(world, &world->roster);
    SHRINK(world->geometry.pieces);
    SHRINK(world->geometry.points);
    SHRINK(world->requests);
    SHRINK(world->contacts);
    SHRINK(world->touches);
    SHRINK(world->sleep.ring);
    SHRINK(world->sleep.contacts);
    SHRINK(world->sleep.touches);
}
