#include "tests/server/puppet/mangle.h"

#include <math.h>
#include <stdlib.h>

#include "shared/base/array.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"

static const int64_t INTEGERS[] = {0,   1,     2,       3,         -1,        31,        32,
                                   64,  255,   65535,   1 << 24,   INT32_MAX, INT32_MIN, UINT32_MAX,
                                   256, 65536, 1 << 30, INT64_MAX, INT64_MIN, 0xfffffffe};
static const double REALS[] = {-0.0, 0.5,  1e-9, 1e-40, 1e-300, 1e6,      -1e6, 1e9,
                               -1e9, 1e15, 3e38, -3e38, 1e300,  INFINITY, NAN};

typedef struct {
    Random *random;
    ARRAY(const msgpack_object *) values; // A binary is here once for every few of its bytes.
    const msgpack_object *victim;
    Writer out;
} Mangler;

static uint32_t part_count(const msgpack_object *value) {
    return value->type == MSGPACK_OBJECT_ARRAY ? value->via.array.size
           : value->type == MSGPACK_OBJECT_MAP ? 2 * value->via.map.size
                                               : 0;
}

static const msgpack_object *part_of(const msgpack_object *value, uint32_t index) {
    if (value->type == MSGPACK_OBJECT_ARRAY) {
        return &value->via.array.ptr[index];
    }
    return index % 2 ? &value->via.map.ptr[index / 2].val : &value->via.map.ptr[index / 2].key;
}

static void list_values(Mangler *mangler, const msgpack_object *value) {
    const uint32_t weight = value->type == MSGPACK_OBJECT_BIN ? 1 + value->via.bin.size / 4 : 1;
    for (uint32_t i = 0; i < weight; i++) {
        REQUIRE(array_push(&mangler->values, value));
    }
    for (uint32_t i = 0; i < part_count(value); i++) {
        list_values(mangler, part_of(value, i));
    }
}

static const msgpack_object *any_value(const Mangler *mangler) {
    return mangler->values.items[random_below(mangler->random, mangler->values.count)];
}

static void write_another(Mangler *mangler, const msgpack_object *value) {
    const msgpack_object *other = any_value(mangler);
    for (uint64_t tries = random_below(mangler->random, 200);
         tries > 0 && (other->type != value->type || part_count(other) != part_count(value));
         tries--) {
        other = any_value(mangler);
    }
    writer_object(&mangler->out, other);
}

static void write_binary(Mangler *mangler, msgpack_object_bin binary) {
    Random *random = mangler->random;
    size_t size = binary.size;
    const size_t capacity = size + 256;
    uint8_t *bytes = calloc(capacity, 1);
    REQUIRE(bytes);
    memcpy(bytes, binary.ptr, size);
    if (reader_is_well_formed(bytes, size) && random_below(random, 50) > 0) {
        size = mangle(random, bytes, size, capacity);
    } else if (random_below(random, 4) > 0) {
        bytes[random_below(random, size + 1)] = (uint8_t)random_next(random);
    } else {
        size = random_below(random, size + 8);
    }
    writer_binary(&mangler->out, bytes, size);
    free(bytes);
}

static void write_uneven(Mangler *mangler, msgpack_object_array array) {
    const uint64_t chosen = random_below(mangler->random, array.size);
    const uint64_t copies =
        2 * random_below(mangler->random, 2) + (random_below(mangler->random, 20) ? 0 : 70);
    writer_array(&mangler->out, array.size - 1 + copies);
    for (uint32_t i = 0; i < array.size; i++) {
        for (uint64_t left = i == chosen ? copies : 1; left > 0; left--) {
            writer_object(&mangler->out, &array.ptr[i]);
        }
    }
}

static void write_victim(Mangler *mangler, const msgpack_object *value) {
    Random *random = mangler->random;
    Writer *out = &mangler->out;
    const uint64_t way = random_below(random, 8);
    const bool is_whole = value->type == MSGPACK_OBJECT_POSITIVE_INTEGER ||
                          value->type == MSGPACK_OBJECT_NEGATIVE_INTEGER;
    const bool is_real =
        value->type == MSGPACK_OBJECT_FLOAT32 || value->type == MSGPACK_OBJECT_FLOAT64;
    if (value->type == MSGPACK_OBJECT_BIN && (way > 0 || value->via.bin.size > 64)) {
        write_binary(mangler, value->via.bin);
    } else if (value->type == MSGPACK_OBJECT_ARRAY && value->via.array.size > 0 && way > 2) {
        write_uneven(mangler, value->via.array);
    } else if (value->type == MSGPACK_OBJECT_BOOLEAN && way > 0) {
        writer_bool(out, !value->via.boolean);
    } else if (is_whole && way > 4) {
        writer_int(out, (int64_t)(value->via.u64 + random_below(random, 7) - 3));
    } else if ((is_whole && way > 2) || (is_real && way == 7)) {
        writer_int(out, INTEGERS[random_below(random, COUNT_OF(INTEGERS))]);
    } else if ((is_whole || is_real) && way > 1) {
        writer_double(out, REALS[random_below(random, COUNT_OF(REALS))]);
    } else if (way == 0 && random_below(random, 3) == 0) {
        writer_nil(out);
    } else {
        write_another(mangler, value);
    }
}

static void rewrite(Mangler *mangler, const msgpack_object *value) {
    const uint32_t count = part_count(value);
    if (value == mangler->victim) {
        write_victim(mangler, value);
        return;
    }
    if (count == 0) {
        writer_object(&mangler->out, value);
    } else if (value->type == MSGPACK_OBJECT_ARRAY) {
        writer_array(&mangler->out, count);
    } else {
        writer_map(&mangler->out, count / 2);
    }
    for (uint32_t i = 0; i < count; i++) {
        rewrite(mangler, part_of(value, i));
    }
}

static size_t mangle_once(Random *random, uint8_t *bytes, size_t size, size_t capacity) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, bytes, size, &failed);
    const msgpack_object *root = reader_any(&reader);
    Mangler mangler = {.random = random, .out = writer_growing(capacity)};
    list_values(&mangler, root);
    mangler.victim = any_value(&mangler);
    rewrite(&mangler, root);
    if (!failed && !mangler.out.failed) {
        size = mangler.out.size;
        memcpy(bytes, mangler.out.bytes, size);
    }
    free(mangler.out.bytes);
    array_free(&mangler.values);
    reader_free_unpacker(&unpacker);
    return size;
}

size_t mangle(Random *random, uint8_t *bytes, size_t size, size_t capacity) {
    do {
        size = mangle_once(random, bytes, size, capacity);
    } while (random_below(random, 4) == 0);
    return size;
}
