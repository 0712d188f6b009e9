// A binary property list is objects, then a table of where each begins, then a 32-byte trailer.
// An object's first byte holds its kind and a small count. All numbers are big-endian.
#include <stdlib.h>
#include <string.h>

#include "shared/content/packed.h"
#include "shared/content/plain_text.h"
#include "shared/content/plist.h"

enum { HEADER_BYTES = 8, TRAILER_BYTES = 32, COUNT_FOLLOWS = 15, SIMPLE_TRUE = 9 };

enum {
    KIND_SIMPLE = 0,
    KIND_INTEGER = 1,
    KIND_REAL = 2,
    KIND_DATE = 3,
    KIND_DATA = 4,
    KIND_ASCII = 5,
    KIND_UTF16 = 6,
    KIND_ARRAY = 10,
    KIND_DICT = 13,
};

typedef struct {
    const uint8_t *bytes;
    uint64_t table; // Where the objects end.
    uint64_t object_count;
    size_t offset_size, reference_size;
    uint64_t file_size, value_count, text_size;
    const char *name;
    Status status;
    Error *error;
} Binary;

static json_t *read_object(Binary *binary, uint64_t index, int depth);

static json_t *refuse(Binary *binary, uint64_t at, Status status, const char *cause) {
    if (binary->status == STATUS_OK) {
        binary->status =
            error_set(binary->error, status, "%s: byte %llu: %s; export the file again",
                      binary->name, (unsigned long long)at, cause);
    }
    return NULL;
}

static uint64_t big_endian(const uint8_t *bytes, size_t size) {
    uint64_t value = 0;
    for (size_t i = 0; i < size; i++) {
        value = value << 8 | bytes[i];
    }
    return value;
}

static bool fits(Binary *binary, uint64_t at, uint64_t count, size_t each) {
    if (at <= binary->table && count <= (binary->table - at) / each) {
        return true;
    }
    refuse(binary, at, STATUS_INVALID, "a value runs past the end");
    return false;
}

static json_t *read_number(Binary *binary, uint64_t at, int kind, size_t size) {
    if (!fits(binary, at, 1, size)) {
        return NULL;
    }
    const uint64_t bits = big_endian(binary->bytes + at, size);
    if (kind == KIND_INTEGER) {
        return json_integer((json_int_t)bits);
    }
    const union {
        uint32_t bits;
        float value;
    } narrow = {(uint32_t)bits};
    const union {
        uint64_t bits;
        double value;
    } wide = {bits};
    json_t *real = json_real(size == sizeof narrow ? (double)narrow.value : wide.value);
    return real ? real : refuse(binary, at, STATUS_INVALID, "a number is not finite");
}

static Blob *from_utf16(const uint8_t *bytes, size_t size, Error *error) {
    uint8_t *marked = malloc(size + 2);
    if (!marked) {
        return NULL;
    }
    marked[0] = 0xFE;
    marked[1] = 0xFF;
    memcpy(marked + 2, bytes, size);
    Blob *text = NULL;
    const Status status = plain_text_decode(marked, size + 2, "", &text, error);
    free(marked);
    return status == STATUS_OK ? text : NULL;
}

static json_t *read_text(Binary *binary, uint64_t at, int kind, uint64_t count) {
    const size_t each = kind == KIND_UTF16 ? 2 : 1;
    if (!fits(binary, at, count, each)) {
        return NULL;
    }
    binary->text_size += count * each;
    if (binary->text_size > PLIST_TEXT_BYTES_MAX) {
        return refuse(binary, at, STATUS_FULL, "its text expands to more than 64 MB");
    }
    if (binary->text_size > binary->file_size * PLIST_TEXT_PER_BYTE_MAX) {
        return refuse(binary, at, STATUS_FULL,
                      "its text expands to over 256 times the file's size");
    }
    const uint8_t *bytes = binary->bytes + at;
    Blob *text = kind == KIND_DATA    ? packed_to_base64(bytes, count)
                 : kind == KIND_UTF16 ? from_utf16(bytes, count * each, binary->error)
                                      : blob_create(bytes, count);
    json_t *string = text ? json_string((const char *)text->bytes) : NULL;
    blob_release(text);
    return string ? string : refuse(binary, at, STATUS_INVALID, "this text cannot be read");
}

static json_t *read_member(Binary *binary, uint64_t at, uint64_t member, int depth) {
    const size_t size = binary->reference_size;
    return read_object(binary, big_endian(binary->bytes + at + member * size, size), depth + 1);
}

static json_t *read_array(Binary *binary, uint64_t at, uint64_t count, int depth) {
    json_t *array = fits(binary, at, count, binary->reference_size) ? json_array() : NULL;
    for (uint64_t i = 0; array && i < count; i++) {
        if (json_array_append_new(array, read_member(binary, at, i, depth))) {
            json_decref(array);
            return NULL;
        }
    }
    return array;
}

static json_t *read_dict(Binary *binary, uint64_t at, uint64_t count, int depth) {
    json_t *object = fits(binary, at, count, 2 * binary->reference_size) ? json_object() : NULL;
    for (uint64_t i = 0; object && i < count; i++) {
        json_t *key = read_member(binary, at, i, depth);
        json_t *value = json_is_string(key)
                            ? read_member(binary, at, count + i, depth)
                            : refuse(binary, at, STATUS_INVALID, "a key is not text");
        if (json_object_set_new(object, json_string_value(key), value)) {
            json_decref(object);
            object = NULL;
        }
        json_decref(key);
    }
    return object;
}

// A count too large for the first byte follows it, as an integer object.
static bool read_long_count(Binary *binary, uint64_t *at, uint64_t *count) {
    const size_t size = (size_t)1 << (binary->bytes[*at] & 3);
    if (!fits(binary, *at + 1, 1, size)) {
        return false;
    }
    *count = big_endian(binary->bytes + *at + 1, size);
    *at += 1 + size;
    return true;
}

static json_t *read_object(Binary *binary, uint64_t index, int depth) {
    if (index >= binary->object_count) {
        return refuse(binary, binary->table, STATUS_INVALID, "a value is missing from the table");
    }
    const size_t size = binary->offset_size;
    uint64_t at = big_endian(binary->bytes + binary->table + index * size, size);
    if (depth >= PLIST_DEPTH_MAX) {
        return refuse(binary, at, STATUS_FULL, "values hold themselves, or nest more than 64 deep");
    }
    if (++binary->value_count > PLIST_VALUES_MAX) {
        return refuse(binary, at, STATUS_FULL, "it expands to more than two million values");
    }
    if (binary->value_count > binary->file_size * PLIST_VALUES_PER_BYTE_MAX) {
        return refuse(binary, at, STATUS_FULL, "it expands to over 4 values for each of its bytes");
    }
    if (!fits(binary, at, 1, 1)) {
        return NULL;
    }
    const int kind = binary->bytes[at] >> 4;
    uint64_t count = binary->bytes[at++] & 15;
    if (kind >= KIND_DATA && count == COUNT_FOLLOWS && !read_long_count(binary, &at, &count)) {
        return NULL;
    }
    switch (kind) {
    case KIND_SIMPLE:
        return count == 0 ? json_null() : json_boolean(count == SIMPLE_TRUE);
    case KIND_INTEGER:
    case KIND_REAL:
    case KIND_DATE:
        return read_number(binary, at, kind, (size_t)1 << (count < 4 ? count : 4));
    case KIND_DATA:
    case KIND_ASCII:
    case KIND_UTF16:
        return read_text(binary, at, kind, count);
    case KIND_ARRAY:
        return read_array(binary, at, count, depth);
    case KIND_DICT:
        return read_dict(binary, at, count, depth);
    default:
        return refuse(binary, at, STATUS_INVALID, "this is no value of a property list");
    }
}

Status plist_parse_binary(const void *bytes, size_t size, const char *name, json_t **out,
                          Error *error) {
    Binary binary = {.bytes = bytes, .file_size = size, .name = name, .error = error};
    uint64_t top = 0;
    const size_t end = size >= HEADER_BYTES + TRAILER_BYTES ? size - TRAILER_BYTES : 0;
    if (end > 0) {
        const uint8_t *trailer = binary.bytes + end;
        binary.offset_size = trailer[6];
        binary.reference_size = trailer[7];
        binary.object_count = big_endian(trailer + 8, 8);
        top = big_endian(trailer + 16, 8);
        binary.table = big_endian(trailer + 24, 8);
    }
    const bool is_whole = binary.offset_size > 0 && binary.reference_size > 0 &&
                          binary.table < end &&
                          binary.object_count <= (end - binary.table) / binary.offset_size;
    *out = is_whole ? read_object(&binary, top, 0)
                    : refuse(&binary, size, STATUS_INVALID, "the property list is cut short");
    return *out || binary.status != STATUS_OK
               ? binary.status
               : error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", name);
}
