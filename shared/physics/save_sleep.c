// Sleep, as [sleepless, clock, bodies, contacts, touches]. The bodies are those with any of the
// marks, in order of owner, each as [owner, marks, owner of the next in its island or its own].
#include "shared/physics/save_parts.h"

// The flag that each bit of the saved marks stands for.
static const uint32_t MARKS[] = {BODY_ASLEEP, BODY_SLEEPLESS, BODY_CALM, BODY_DROWSY, BODY_CHANGED};

typedef struct {
    uint32_t owner;
    uint32_t marks;
    uint32_t next;
} Entry;

static int compare_entries(const void *left, const void *right) {
    const Entry *a = left;
    const Entry *b = right;
    return (a->owner > b->owner) - (a->owner < b->owner);
}

static Entry entry_of(const World *world, uint32_t slot) {
    const Body *body = &world->bodies.items[slot];
    const uint32_t next = body->flags & BODY_ASLEEP ? world->sleep.ring.items[slot] : slot;
    Entry entry = {body->owner, 0, world->bodies.items[next].owner};
    for (uint32_t bit = 0; bit < COUNT_OF(MARKS); bit++) {
        entry.marks |= body->flags & MARKS[bit] ? 1U << bit : 0;
    }
    return entry;
}

static void write_bodies(const World *world, Writer *writer) {
    ARRAY(Entry) entries = {0};
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        if (world->bodies.items[slot].flags & BODY_SLEEP_FLAGS) {
            writer->failed |= !array_push(&entries, entry_of(world, slot));
        }
    }
    if (entries.count > 1) {
        qsort(entries.items, entries.count, sizeof *entries.items, compare_entries);
    }
    writer_array(writer, entries.count);
    for (uint32_t i = 0; i < entries.count; i++) {
        writer_array(writer, 3);
        writer_uint(writer, entries.items[i].owner);
        writer_uint(writer, entries.items[i].marks);
        writer_uint(writer, entries.items[i].next);
    }
    array_free(&entries);
}

void save_write_sleep(const World *world, Writer *writer) {
    writer_array(writer, 5);
    writer_bool(writer, world->sleepless);
    writer_number(writer, world->sleep.clock);
    write_bodies(world, writer);
    writer_array(writer, world->sleep.contacts.count);
    for (uint32_t i = 0; i < world->sleep.contacts.count; i++) {
        save_write_contact(writer, &world->sleep.contacts.items[i].memory);
    }
    save_write_touches(world, &world->sleep.touches, writer);
}

static bool can_be_asleep(const Body *body) {
    const uint32_t flags = BODY_DYNAMIC | BODY_SLEEPLESS | BODY_ONE_STEP_FLAGS;
    return (body->flags & flags) == BODY_DYNAMIC && !body->request && body->velocity.x == 0 &&
           body->velocity.y == 0 && body->spin == 0;
}

// The rings are whole if each sleeper is the next of exactly one. BODY_BEARS, which does no harm
// on any body, ticks them off.
static bool rings_are_whole(World *world) {
    for (uint32_t slot = 0; slot < world->sleep.ring.count; slot++) {
        Body *next = &world->bodies.items[world->sleep.ring.items[slot]];
        if (world->bodies.items[slot].flags & BODY_ASLEEP) {
            if ((next->flags & (BODY_ASLEEP | BODY_BEARS)) != BODY_ASLEEP || !can_be_asleep(next)) {
                return false;
            }
            next->flags |= BODY_BEARS;
        }
    }
    return true;
}

static bool read_bodies(World *world, Reader list) {
    if (list.left > 0 && !array_reserve(&world->sleep.ring, world->bodies.count)) {
        return false;
    }
    world->sleep.ring.count = list.left > 0 ? world->bodies.count : 0;
    while (list.left > 0 && !*list.failed) {
        Reader values = reader_array(&list);
        uint32_t slot;
        if (!save_read_owner(world, &values, &slot)) {
            break;
        }
        const int64_t marks = reader_int(&values, 1, (1 << COUNT_OF(MARKS)) - 1);
        for (uint32_t bit = 0; bit < COUNT_OF(MARKS); bit++) {
            world->bodies.items[slot].flags |= marks >> bit & 1 ? MARKS[bit] : 0;
        }
        save_read_owner(world, &values, &world->sleep.ring.items[slot]);
    }
    *list.failed = *list.failed || !rings_are_whole(world);
    return true;
}

// A body that has gone since gets a slot that is not its own, which is how the next step finds out.
static bool read_contacts(World *world, Reader list) {
    if (!array_reserve(&world->sleep.contacts, list.left)) {
        return false;
    }
    for (PairKey previous = {0, 0}; list.left > 0 && !*list.failed;) {
        DormantContact contact = {.memory = save_read_contact(&list)};
        const PairKey key = contact.memory.key;
        save_find_owner(world, (uint32_t)(key.a >> 32), &contact.slot_a);
        if (save_find_owner(world, (uint32_t)(key.b >> 32), &contact.slot_b)) {
            world->bodies.items[contact.slot_b].flags |= BODY_BEARS;
        }
        *list.failed |= !pair_key_precedes(previous, key);
        previous = key;
        world->sleep.contacts.items[world->sleep.contacts.count++] = contact;
    }
    return true;
}

bool save_read_sleep(World *world, Reader parts) {
    world->sleepless = reader_bool(&parts);
    world->sleep.clock = reader_within(&parts, 0, 1);
    world->sleep.needs_recall = true;
    return read_bodies(world, reader_array(&parts)) && read_contacts(world, reader_array(&parts)) &&
           save_read_touches(world, &world->sleep.touches, reader_array(&parts));
}
