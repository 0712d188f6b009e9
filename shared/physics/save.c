#include "shared/physics/joint_encoding.h"
#include "shared/physics/save_parts.h"

#define IMPULSE_MAX 1e34f

CategoryMap category_map_unchanged(void) {
    CategoryMap map = {0};
    for (uint32_t bit = 0; bit < COUNT_OF(map.bits); bit++) {
        map.bits[bit] = 1U << bit;
    }
    return map;
}

uint32_t category_map_apply(CategoryMap *map, uint32_t mask) {
    if (mask == BODY_COLLIDES_ALL) {
        return mask;
    }
    uint32_t mapped = 0;
    for (; mask; mask &= mask - 1) {
        const int bit = __builtin_ctz(mask);
        mapped |= map->bits[bit];
        map->missing |= map->bits[bit] ? 0 : 1U << bit;
    }
    return mapped;
}

bool save_find_owner(const World *world, uint32_t owner, uint32_t *slot) {
    uint32_t low = 0;
    for (uint32_t high = world->bodies.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (world->bodies.items[middle].owner < owner) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    *slot = low;
    return low < world->bodies.count && world->bodies.items[low].owner == owner;
}

bool save_read_owner(const World *world, Reader *reader, uint32_t *slot) {
    const bool found = save_find_owner(world, reader_uint32(reader), slot);
    *reader->failed |= !found;
    return found;
}

static int compare_keys(const void *left, const void *right) {
    const uint64_t a = *(const uint64_t *)left;
    const uint64_t b = *(const uint64_t *)right;
    return (a > b) - (a < b);
}

static void write_bodies(const World *world, Writer *writer) {
    uint64_t *keys = malloc(((size_t)world->body_count + 1) * sizeof *keys);
    if (!keys) {
        writer->failed = true;
        return;
    }
    uint32_t count = 0;
    for (uint32_t slot = 0; slot < world->bodies.count; slot++) {
        if (world->bodies.items[slot].owner != 0) {
            keys[count++] = (uint64_t)world->bodies.items[slot].owner << 32 | slot;
        }
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    writer_array(writer, count);
    for (uint32_t i = 0; i < count; i++) {
        save_write_body(world, &world->bodies.items[(uint32_t)keys[i]], writer);
    }
    free(keys);
}

static Status read_bodies(World *world, Reader list, CategoryMap *categories, Error *error) {
    *list.failed |= list.left > WORLD_BODIES_MAX;
    Status status = STATUS_OK;
    while (status == STATUS_OK && list.left > 0 && !*list.failed) {
        status = save_read_body(world, &list, categories, error);
    }
    return status;
}

static void write_piece_name(Writer *writer, uint64_t name) {
    writer_uint(writer, name >> 32);
    writer_uint(writer, (uint32_t)name);
}

static uint64_t read_piece_name(Reader *reader) {
    const uint64_t owner = reader_uint32(reader);
    return owner << 32 | reader_uint32(reader);
}

void save_write_contact(Writer *writer, const ContactMemory *contact) {
    writer_array(writer, 10);
    write_piece_name(writer, contact->key.a);
    write_piece_name(writer, contact->key.b);
    writer_uint(writer, contact->point_count);
    writer_bool(writer, contact->touching);
    for (int point = 0; point < 2; point++) {
        writer_number(writer, contact->normal_impulse[point]);
        writer_number(writer, contact->tangent_impulse[point]);
    }
}

ContactMemory save_read_contact(Reader *reader) {
    Reader values = reader_array(reader);
    ContactMemory contact = {.key.a = read_piece_name(&values)};
    contact.key.b = read_piece_name(&values);
    contact.point_count = (uint32_t)reader_int(&values, 0, 2);
    contact.touching = reader_bool(&values);
    for (int point = 0; point < 2; point++) {
        contact.normal_impulse[point] = reader_within(&values, -IMPULSE_MAX, IMPULSE_MAX);
        contact.tangent_impulse[point] = reader_within(&values, -IMPULSE_MAX, IMPULSE_MAX);
    }
    return contact;
}

static void write_contacts(const World *world, Writer *writer) {
    writer_array(writer, world->contacts.count);
    for (uint32_t i = 0; i < world->contacts.count; i++) {
        save_write_contact(writer, &world->contacts.items[i]);
    }
}

// A contact may name a body that has gone since: the next step finds no use for it.
static bool read_contacts(World *world, Reader list) {
    if (!array_reserve(&world->contacts, list.left)) {
        return false;
    }
    while (list.left > 0 && !*list.failed) {
        world->contacts.items[world->contacts.count++] = save_read_contact(&list);
    }
    return true;
}

void save_write_touches(const World *world, const Touches *touches, Writer *writer) {
    uint32_t alive = 0;
    for (uint32_t i = 0; i < touches->count; i++) {
        alive += touch_is_alive(world, &touches->items[i]);
    }
    writer_array(writer, alive);
    for (uint32_t i = 0; i < touches->count; i++) {
        const Touch *touch = &touches->items[i];
        if (touch_is_alive(world, touch)) {
            writer_array(writer, 6);
            writer_uint(writer, touch->owner_a);
            writer_uint(writer, touch->owner_b);
            save_write_vector(writer, touch->point);
            save_write_vector(writer, touch->normal);
        }
    }
}

bool save_read_touches(const World *world, Touches *touches, Reader list) {
    if (!array_reserve(touches, list.left)) {
        return false;
    }
    for (uint64_t previous = 0; list.left > 0 && !*list.failed;) {
        Reader values = reader_array(&list);
        Touch touch = {0};
        if (!save_read_owner(world, &values, &touch.slot_a) ||
            !save_read_owner(world, &values, &touch.slot_b)) {
            break;
        }
        touch.owner_a = world->bodies.items[touch.slot_a].owner;
        touch.owner_b = world->bodies.items[touch.slot_b].owner;
        touch.point = save_read_vector(&values, SAVE_POSE_MAX);
        touch.normal = save_read_vector(&values, 2);
        const uint64_t owners = (uint64_t)touch.owner_a << 32 | touch.owner_b;
        *list.failed |= touch.owner_a >= touch.owner_b || owners <= previous;
        previous = owners;
        touches->items[touches->count++] = touch;
    }
    return true;
}

// A new part of the state goes at the end, here and in world_decode.
void world_encode(const World *world, Writer *writer) {
    writer_array(writer, 8);
    save_write_vector(writer, world->gravity);
    writer_number(writer, world->last_seconds);
    write_bodies(world, writer);
    write_contacts(world, writer);
    save_write_touches(world, &world->touches, writer);
    save_write_sleep(world, writer);
    joint_encoding_write(world, writer);
}

Status world_decode(World *world, Reader *reader, CategoryMap *categories, Error *error) {
    REQUIRE(world->bodies.count == 0);
    Reader parts = reader_array(reader);
    world->gravity = save_read_vector(&parts, WORLD_ACCELERATION_MAX);
    world->last_seconds = reader_within(&parts, 0, 1);
    *reader->failed |= world->last_seconds > 0 && world->last_seconds < STEP_SECONDS_MIN;
    Status status = read_bodies(world, reader_array(&parts), categories, error);
    if (status == STATUS_OK && !(read_contacts(world, reader_array(&parts)) &&
                                 save_read_touches(world, &world->touches, reader_array(&parts)) &&
                                 save_read_sleep(world, reader_array(&parts)))) {
        status = error_set(error, STATUS_NO_MEMORY, "no memory for the saved contacts");
    }
    if (status == STATUS_OK && !*reader->failed) {
        status = joint_encoding_read(world, &parts, error);
    }
    if (status == STATUS_OK && *reader->failed) {
        return error_set(error, STATUS_INVALID, "the saved bodies are damaged");
    }
    return status;
}
