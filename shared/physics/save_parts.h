// What the files that save the parts of a world share. Each part writes one value. Reading one
// fails the reader for damage, and gives a Status for anything else.
#pragma once

#include "shared/physics/save.h"
#include "shared/physics/state.h"

static inline void save_write_vector(Writer *writer, Vec2 vector) {
    writer_number(writer, vector.x);
    writer_number(writer, vector.y);
}

static inline Vec2 save_read_vector(Reader *reader, float limit) {
    const float x = reader_within(reader, -limit, limit);
    return (Vec2){x, reader_within(reader, -limit, limit)};
}

// Takes an owner, and gives the slot of its body. False, failing the reader, if it has none.
bool save_read_owner(const World *world, Reader *reader, uint32_t *slot);
bool save_find_owner(const World *world, uint32_t owner, uint32_t *slot); // Fails nothing.

// The functions that read lists are false when memory runs out.
void save_write_contact(Writer *writer, const ContactMemory *contact);
ContactMemory save_read_contact(Reader *reader);
void save_write_touches(const World *world, const Touches *touches, Writer *writer);
MUST_USE bool save_read_touches(const World *world, Touches *touches, Reader list);

// save_sleep.c
void save_write_sleep(const World *world, Writer *writer);
MUST_USE bool save_read_sleep(World *world, Reader parts);

// save_body.c
void save_write_body(const World *world, const Body *body, Writer *writer);
MUST_USE Status save_read_body(World *world, Reader *reader, CategoryMap *categories, Error *error);

// body.c
// Moves the first `count` slots to new memory, which is aligned to a cache line.
MUST_USE bool body_resize_slots(World *world, uint32_t count, uint32_t capacity);
MUST_USE bool body_reserve_slot(World *world);
void body_adopt_pieces(World *world, Body *body, uint32_t first);
void body_drop_pieces(World *world, uint32_t count); // That a body no longer has.
