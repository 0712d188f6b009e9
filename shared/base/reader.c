#include "shared/base/reader.h"

#include <float.h>
#include <math.h>
#include <string.h>

#include "shared/base/value_count.h"

enum { ZONE_BYTES = 2048 };

bool reader_is_well_formed(const void *bytes, size_t size) {
    const size_t count = value_count(bytes, size);
    return count > 0 && count <= VALUE_COUNT_MAX;
}

static Reader failed_reader(bool *failed) {
    *failed = true;
    return (Reader){.failed = failed};
}

Reader reader_open(Unpacker *unpacker, const void *bytes, size_t size, bool *failed) {
    if (!reader_is_well_formed(bytes, size)) {
        return failed_reader(failed);
    }
    if (unpacker->zone) {
        msgpack_zone_clear(unpacker->zone);
    } else {
        unpacker->zone = msgpack_zone_new(ZONE_BYTES);
    }
    if (!unpacker->zone || msgpack_unpack(bytes, size, NULL, unpacker->zone, &unpacker->root) !=
                               MSGPACK_UNPACK_SUCCESS) {
        return failed_reader(failed);
    }
    return (Reader){.next = &unpacker->root, .left = 1, .failed = failed};
}

Reader reader_open_array(Unpacker *unpacker, const void *bytes, size_t size, bool *failed) {
    Reader whole = reader_open(unpacker, bytes, size, failed);
    return reader_array(&whole);
}

void reader_free_unpacker(Unpacker *unpacker) {
    msgpack_zone_free(unpacker->zone);
    *unpacker = (Unpacker){0};
}

static const msgpack_object NOTHING = {.type = MSGPACK_OBJECT_NIL};

const msgpack_object *reader_any(Reader *reader) {
    if (reader->left == 0) {
        *reader->failed = true;
        return &NOTHING;
    }
    reader->left--;
    return reader->next++;
}

// The next value if it has this type, and otherwise NULL.
static const msgpack_object *take(Reader *reader, msgpack_object_type type) {
    const msgpack_object *object = reader_any(reader);
    if (object->type != type) {
        *reader->failed = true;
        return NULL;
    }
    return object;
}

Reader reader_array(Reader *reader) {
    const msgpack_object *object = take(reader, MSGPACK_OBJECT_ARRAY);
    return object ? (Reader){object->via.array.ptr, object->via.array.size, reader->failed}
                  : failed_reader(reader->failed);
}

Reader reader_map(Reader *reader) {
    _Static_assert(sizeof(msgpack_object_kv) == 2 * sizeof(msgpack_object), "pairs are adjacent");
    const msgpack_object *object = take(reader, MSGPACK_OBJECT_MAP);
    return object ? (Reader){(const msgpack_object *)object->via.map.ptr, 2 * object->via.map.size,
                             reader->failed}
                  : failed_reader(reader->failed);
}

bool reader_skip_nil(Reader *reader) {
    return reader->left > 0 && reader->next->type == MSGPACK_OBJECT_NIL && reader_any(reader);
}

bool reader_bool(Reader *reader) {
    const msgpack_object *object = take(reader, MSGPACK_OBJECT_BOOLEAN);
    return object && object->via.boolean;
}

int64_t reader_int(Reader *reader, int64_t lowest, int64_t highest) {
    const msgpack_object *object = reader_any(reader);
    const bool is_integer =
        object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER ||
        (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER && object->via.u64 <= INT64_MAX);
    if (!is_integer || object->via.i64 < lowest || object->via.i64 > highest) {
        *reader->failed = true;
        return lowest;
    }
    return object->via.i64;
}

uint32_t reader_uint32(Reader *reader) {
    return (uint32_t)reader_int(reader, 0, UINT32_MAX);
}

uint64_t reader_uint64(Reader *reader) {
    const msgpack_object *object = take(reader, MSGPACK_OBJECT_POSITIVE_INTEGER);
    return object ? object->via.u64 : 0;
}

double reader_double(Reader *reader) {
    const msgpack_object *object = reader_any(reader);
    if (object->type == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        return (double)object->via.u64;
    }
    if (object->type == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
        return (double)object->via.i64;
    }
    const bool is_float =
        object->type == MSGPACK_OBJECT_FLOAT32 || object->type == MSGPACK_OBJECT_FLOAT64;
    if (!is_float || !isfinite(object->via.f64)) {
        *reader->failed = true;
        return 0;
    }
    return object->via.f64;
}

float reader_float(Reader *reader) {
    const double value = reader_double(reader);
    if (fabs(value) > (double)FLT_MAX) {
        *reader->failed = true;
        return 0;
    }
    return (float)value;
}

float reader_within(Reader *reader, float lowest, float highest) {
    const float value = reader_float(reader);
    if (value < lowest || value > highest) {
        *reader->failed = true;
        return lowest;
    }
    return value;
}

msgpack_object_str reader_text(Reader *reader) {
    const msgpack_object *object = take(reader, MSGPACK_OBJECT_STR);
    return object && object->via.str.size ? object->via.str : (msgpack_object_str){.ptr = ""};
}

msgpack_object_bin reader_binary(Reader *reader) {
    const msgpack_object *object = take(reader, MSGPACK_OBJECT_BIN);
    return object && object->via.bin.size ? object->via.bin : (msgpack_object_bin){.ptr = ""};
}

void reader_string(Reader *reader, char *out, size_t capacity) {
    const msgpack_object_str text = reader_text(reader);
    if (text.size >= capacity || memchr(text.ptr, 0, text.size)) {
        *reader->failed = true;
        out[0] = '\0';
        return;
    }
    memcpy(out, text.ptr, text.size);
    out[text.size] = '\0';
}
