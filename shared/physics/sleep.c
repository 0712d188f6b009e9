// Waking. sleep_onset.c decides who falls asleep.
#include "shared/physics/sleep.h"

#include "shared/base/hash.h"
#include "shared/physics/joint_set.h"
#include "shared/physics/roster.h"

void world_allow_sleep(World *world, bool allowed) {
    world->sleepless = !allowed;
    if (!allowed) {
        sleep_wake_all(world);
    }
}

bool world_body_is_sleeping(const World *world, BodyId id) {
    return body_at(world, id)->flags & BODY_ASLEEP;
}

void sleep_wake_island(World *world, Body *body, uint32_t lost_flags) {
    world->sleep.needs_recall = true;
    while (body->flags & BODY_ASLEEP) {
        body->flags &= ~(BODY_ASLEEP | lost_flags);
        roster_activate(world, body);
        body = &world->bodies.items[world->sleep.ring.items[body - world->bodies.items]];
    }
}

void sleep_wake_all(World *world) {
    world->sleep.clock = 0;
    for (uint32_t slot = 0; slot < world->sleep.ring.count; slot++) {
        if (world->bodies.items[slot].flags & BODY_ASLEEP) {
            sleep_wake_island(world, &world->bodies.items[slot], BODY_CALM_FLAGS);
        }
    }
}

static void wake_partners(World *world, BodyId id) {
    const JointSet *set = world->joints;
    for (Joint *joint = joint_set_first(set, id); joint; joint = joint_set_next(set, joint, id)) {
        const BodyId partner = joint->removed ? 0 : joint_partner(joint, id);
        if (partner && world_body_is_sleeping(world, partner)) {
            sleep_wake_island(world, body_at(world, partner), BODY_CALM_FLAGS);
        }
    }
}

void sleep_disturb(World *world, Body *body) {
    if ((body->flags & (BODY_JOINTED | BODY_DYNAMIC | BODY_CHANGED)) == BODY_JOINTED) {
        wake_partners(world, (BodyId)(body - world->bodies.items) + 1);
    }
    if (body->flags & BODY_ASLEEP) {
        sleep_wake_island(world, body, BODY_CALM_FLAGS);
    }
    if (body->flags & BODY_BEARS) {
        world->sleep.needs_recall = true;
    }
    body->flags = (body->flags & ~(uint32_t)(BODY_CALM_FLAGS | BODY_BEARS)) | BODY_CHANGED;
}

// NULL if the body was removed.
static Body *survivor(const World *world, uint32_t slot, uint64_t key) {
    Body *body = slot < world->bodies.count ? &world->bodies.items[slot] : NULL;
    return body && body->owner == key >> 32 && !(body->flags & BODY_FRESH) ? body : NULL;
}

static Body *sleeper_of(const World *world, const DormantContact *contact) {
    Body *body = survivor(world, contact->slot_a, contact->memory.key.a);
    return body && body->flags & BODY_ASLEEP ? body : NULL;
}

static void wake_the_unsupported(World *world) {
    for (uint32_t i = 0; i < world->sleep.contacts.count; i++) {
        const DormantContact *contact = &world->sleep.contacts.items[i];
        Body *sleeper = sleeper_of(world, contact);
        const Body *other = survivor(world, contact->slot_b, contact->memory.key.b);
        if (sleeper && (!other || other->flags & BODY_CHANGED)) {
            sleep_wake_island(world, sleeper, BODY_CALM_FLAGS);
        }
    }
}

int sleep_compare_memories(const void *left, const void *right) {
    const PairKey a = ((const ContactMemory *)left)->key;
    const PairKey b = ((const ContactMemory *)right)->key;
    return pair_key_precedes(b, a) - pair_key_precedes(a, b);
}

ContactMemory *sleep_find_memory(const World *world, PairKey key) {
    const ContactMemory wanted = {.key = key};
    return world->sleep.contacts.count == 0
               ? NULL
               : bsearch(&wanted, world->sleep.contacts.items, world->sleep.contacts.count,
                         sizeof(DormantContact), sleep_compare_memories);
}

static bool recall_contacts(World *world) {
    Sleep *sleep = &world->sleep;
    const uint32_t awake = world->contacts.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sleep->contacts.count; i++) {
        DormantContact contact = sleep->contacts.items[i];
        if (sleeper_of(world, &contact)) {
            sleep->contacts.items[kept++] = contact;
            continue;
        }
        contact_memory_scale(&contact.memory, world->last_seconds);
        if (!array_push(&world->contacts, contact.memory)) {
            return false;
        }
    }
    sleep->contacts.count = kept;
    if (world->contacts.count > awake) {
        qsort(world->contacts.items, world->contacts.count, sizeof(ContactMemory),
              sleep_compare_memories);
    }
    return true;
}

int sleep_compare_touches(const void *left, const void *right) {
    const uint64_t a = touch_owners(left);
    const uint64_t b = touch_owners(right);
    return (a > b) - (a < b);
}

static bool recall_touches(World *world) {
    Sleep *sleep = &world->sleep;
    const Body *bodies = world->bodies.items;
    const uint32_t awake = world->touches.count;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < sleep->touches.count; i++) {
        const Touch touch = sleep->touches.items[i];
        if (!touch_is_alive(world, &touch)) {
            continue;
        }
        if ((bodies[touch.slot_a].flags | bodies[touch.slot_b].flags) & BODY_ASLEEP) {
            sleep->touches.items[kept++] = touch;
        } else if (!array_push(&world->touches, touch)) {
            return false;
        }
    }
    sleep->touches.count = kept;
    if (world->touches.count > awake) {
        qsort(world->touches.items, world->touches.count, sizeof(Touch), sleep_compare_touches);
    }
    return true;
}

bool sleep_recall(World *world) {
    if (!world->sleep.needs_recall) {
        return true;
    }
    wake_the_unsupported(world);
    world->sleep.needs_recall = false;
    return recall_contacts(world) && recall_touches(world);
}

// Adding zero makes both zeros one.
static uint64_t add_floats(uint64_t hash, float a, float b) {
    const float values[] = {a + 0.0f, b + 0.0f};
    uint32_t bits[2];
    memcpy(bits, values, sizeof bits);
    return hash_add(hash, (uint64_t)bits[0] << 32 | bits[1]);
}

uint64_t sleep_hash(const World *world, uint64_t hash) {
    const Sleep *sleep = &world->sleep;
    uint64_t sum = 0; // So that slots do not matter.
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        const Body *body = &world->bodies.items[slot];
        if (body->flags & BODY_SLEEP_FLAGS) {
            const uint32_t next = body->flags & BODY_ASLEEP ? sleep->ring.items[slot] : slot;
            sum += hash_add(hash_add(body->owner, world->bodies.items[next].owner),
                            body->flags & BODY_SLEEP_FLAGS);
        }
    }
    hash = add_floats(hash_add(hash, sum), sleep->clock, world->sleepless);
    for (uint32_t i = 0; i < sleep->contacts.count; i++) {
        const ContactMemory *memory = &sleep->contacts.items[i].memory;
        hash = hash_add(hash_add(hash, memory->key.a), memory->key.b);
        hash = hash_add(hash, memory->point_count * 2 + memory->touching);
        hash = add_floats(hash, memory->normal_impulse[0], memory->normal_impulse[1]);
        hash = add_floats(hash, memory->tangent_impulse[0], memory->tangent_impulse[1]);
    }
    for (uint32_t i = 0; i < sleep->touches.count; i++) {
        const Touch *touch = &sleep->touches.items[i];
        if (touch_is_alive(world, touch)) {
            hash = add_floats(hash_add(hash, touch_owners(touch)), touch->point.x, touch->point.y);
            hash = add_floats(hash, touch->normal.x, touch->normal.y);
        }
    }
    return hash;
}

size_t sleep_bytes(const Sleep *sleep) {
    return sleep->ring.capacity * sizeof(uint32_t) +
           sleep->contacts.capacity * sizeof(DormantContact) +
           sleep->touches.capacity * sizeof(Touch);
}

void sleep_free(Sleep *sleep) {
    array_free(&sleep->ring);
    array_free(&sleep->contacts);
    array_free(&sleep->touches);
}
