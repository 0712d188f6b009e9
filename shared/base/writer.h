// Writes msgpack, into a buffer of the caller's or one that grows. Running out of room sets
// `failed` and drops what follows, so a caller writes everything and checks once.
#pragma once

#include <msgpack.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

typedef struct {
    uint8_t *bytes;
    size_t size;
    size_t capacity;
    size_t limit; // How far it may grow; zero for a buffer of the caller's.
    bool failed;
} Writer;

static inline Writer writer_into(void *buffer, size_t capacity) {
    return (Writer){.bytes = buffer, .capacity = capacity};
}

// The caller frees `bytes`.
static inline Writer writer_growing(size_t limit) {
    return (Writer){.limit = limit};
}

bool writer_make_room(Writer *writer, size_t size);

// Copies bytes that are already msgpack.
static inline void writer_raw(Writer *writer, const void *bytes, size_t size) {
    if (size > 0 && (size <= writer->capacity - writer->size || writer_make_room(writer, size))) {
        memcpy(writer->bytes + writer->size, bytes, size);
        writer->size += size;
    }
}

// Goes back to an earlier size, forgetting any failure since.
static inline void writer_rewind(Writer *writer, size_t size) {
    writer->size = size;
    writer->failed = false;
}

void writer_int(Writer *writer, int64_t value);
void writer_uint(Writer *writer, uint64_t value);
void writer_nil(Writer *writer);
void writer_bool(Writer *writer, bool value);
void writer_float(Writer *writer, float value);
void writer_double(Writer *writer, double value);
// These keep every bit in the fewest bytes: a small whole number is written as an integer.
void writer_number(Writer *writer, float value);
void writer_wide_number(Writer *writer, double value);
void writer_string(Writer *writer, const char *text);
void writer_text(Writer *writer, const char *text, size_t size);
void writer_binary(Writer *writer, const void *bytes, size_t size);
void writer_array(Writer *writer, size_t count);    // `count` values follow.
void writer_map(Writer *writer, size_t pair_count); // Keys and values follow in turn.
void writer_object(Writer *writer, const msgpack_object *object);
