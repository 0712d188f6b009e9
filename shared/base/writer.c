#include "shared/base/writer.h"

#include <math.h>
#include <stdlib.h>

bool writer_make_room(Writer *writer, size_t size) {
    if (writer->failed || writer->limit == 0 || size > writer->limit - writer->size) {
        writer->failed = true;
        return false;
    }
    const size_t doubled = 2 * (writer->size + size) + 64;
    const size_t capacity = doubled < writer->limit ? doubled : writer->limit;
    uint8_t *bytes = realloc(writer->bytes, capacity);
    if (!bytes) {
        writer->failed = true;
        return false;
    }
    writer->bytes = bytes;
    writer->capacity = capacity;
    return true;
}

static inline int append(void *writer, const char *bytes, size_t size) {
    writer_raw(writer, bytes, size);
    return 0;
}

// Made anew in each call, so that the compiler sees the callback and inlines it.
#define PACKER(writer) (&(msgpack_packer){.data = (writer), .callback = append})

__attribute__((flatten)) void writer_int(Writer *writer, int64_t value) {
    msgpack_pack_int64(PACKER(writer), value);
}

__attribute__((flatten)) void writer_uint(Writer *writer, uint64_t value) {
    msgpack_pack_uint64(PACKER(writer), value);
}

void writer_nil(Writer *writer) {
    msgpack_pack_nil(PACKER(writer));
}

void writer_bool(Writer *writer, bool value) {
    (value ? msgpack_pack_true : msgpack_pack_false)(PACKER(writer));
}

void writer_float(Writer *writer, float value) {
    msgpack_pack_float(PACKER(writer), value);
}

void writer_double(Writer *writer, double value) {
    msgpack_pack_double(PACKER(writer), value);
}

void writer_number(Writer *writer, float value) {
    const int32_t whole = fabsf(value) < 32768 ? (int32_t)value : 0;
    if ((float)whole == value && (whole != 0 || !signbit(value))) {
        writer_int(writer, whole);
    } else {
        writer_float(writer, value);
    }
}

void writer_wide_number(Writer *writer, double value) {
    if (fabs(value) < 1e30 && (double)(float)value == value) {
        writer_number(writer, (float)value);
    } else {
        writer_double(writer, value);
    }
}

void writer_string(Writer *writer, const char *text) {
    writer_text(writer, text, strlen(text));
}

void writer_text(Writer *writer, const char *text, size_t size) {
    msgpack_pack_str(PACKER(writer), size);
    writer_raw(writer, text, size);
}

void writer_binary(Writer *writer, const void *bytes, size_t size) {
    msgpack_pack_bin(PACKER(writer), size);
    writer_raw(writer, bytes, size);
}

void writer_array(Writer *writer, size_t count) {
    msgpack_pack_array(PACKER(writer), count);
}

void writer_map(Writer *writer, size_t pair_count) {
    msgpack_pack_map(PACKER(writer), pair_count);
}

void writer_object(Writer *writer, const msgpack_object *object) {
    writer->failed |= msgpack_pack_object(PACKER(writer), *object) != 0;
}
