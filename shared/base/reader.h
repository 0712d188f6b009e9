// Reads msgpack that may come from anyone. msgpack-c allocates for every item that an array
// claims, so the bytes are walked once, without allocating, before it sees them.
#pragma once

#include <msgpack.h>
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

// Holds the values of the last message. All zero is ready; reuse it and it stops allocating.
typedef struct {
    msgpack_zone *zone;
    msgpack_object root;
} Unpacker;

// Takes values from an array in turn. A missing value, or one of the wrong type or range, sets
// `*failed` and reads as the lowest allowed or as empty, so a caller reads on and checks once.
// Readers of nested arrays share the flag.
typedef struct {
    const msgpack_object *next;
    uint32_t left;
    bool *failed;
} Reader;

// True if the bytes are exactly one value, and all its strings are UTF-8.
bool reader_is_well_formed(const void *bytes, size_t size);

// A reader of the one value in `bytes`, or a failed one. Nesting stops at 32 levels. What it gives
// lasts while `bytes` does, and until the unpacker is next used.
Reader reader_open(Unpacker *unpacker, const void *bytes, size_t size, bool *failed);
// The same, for a value that must be an array: gives a reader of its items.
Reader reader_open_array(Unpacker *unpacker, const void *bytes, size_t size, bool *failed);
void reader_free_unpacker(Unpacker *unpacker);

// The type of the next value, without taking it; nil at the end.
static inline msgpack_object_type reader_peek(const Reader *reader) {
    return reader->left ? reader->next->type : MSGPACK_OBJECT_NIL;
}

const msgpack_object *reader_any(Reader *reader); // Never NULL.
Reader reader_array(Reader *reader);
Reader reader_map(Reader *reader);    // Gives keys and values in turn.
bool reader_skip_nil(Reader *reader); // Takes the next value if it is nil.
bool reader_bool(Reader *reader);
int64_t reader_int(Reader *reader, int64_t lowest, int64_t highest);
uint32_t reader_uint32(Reader *reader);
uint64_t reader_uint64(Reader *reader);
double reader_double(Reader *reader); // Any finite number.
float reader_float(Reader *reader);   // Any number that is finite as a float.
float reader_within(Reader *reader, float lowest, float highest);
msgpack_object_str reader_text(Reader *reader); // Not terminated.
msgpack_object_bin reader_binary(Reader *reader);

// Copies and terminates a string. One that does not fit, or holds a zero, fails.
void reader_string(Reader *reader, char *out, size_t capacity);
