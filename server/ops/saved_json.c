#include "server/ops/saved_json.h"

#include <inttypes.h>
#include <math.h>
#include <stdio.h>

#include "server/ops/views.h"
#include "shared/base/reader.h"

static json_t *convert(const msgpack_object *value);

// NOLINTNEXTLINE(misc-no-recursion): msgpack's parser limits the depth.
static json_t *convert_map(const msgpack_object_map *map) {
    json_t *object = json_object();
    for (uint32_t i = 0; object && i < map->size; i++) {
        const msgpack_object *key = &map->ptr[i].key;
        char digits[24];
        msgpack_object_str name = {.ptr = digits};
        if (key->type == MSGPACK_OBJECT_STR) {
            name = key->via.str;
        } else {
            name.size = (uint32_t)snprintf(digits, sizeof digits, "%" PRId64, key->via.i64);
        }
        if (json_object_setn_new(object, name.ptr, name.size, convert(&map->ptr[i].val)) != 0) {
            json_decref(object);
            object = NULL;
        }
    }
    return object;
}

// NOLINTNEXTLINE(misc-no-recursion)
static json_t *convert(const msgpack_object *value) {
    switch (value->type) {
    case MSGPACK_OBJECT_BOOLEAN:
        return json_boolean(value->via.boolean);
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        return json_integer(value->via.i64);
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        return isfinite(value->via.f64) ? json_real(value->via.f64) : json_null();
    case MSGPACK_OBJECT_STR:
        return json_stringn(value->via.str.ptr, value->via.str.size);
    case MSGPACK_OBJECT_MAP:
        return convert_map(&value->via.map);
    case MSGPACK_OBJECT_ARRAY: {
        json_t *list = json_array();
        for (uint32_t i = 0; i < value->via.array.size; i++) {
            list = views_append(list, convert(&value->via.array.ptr[i]));
        }
        return list;
    }
    default:
        return json_null();
    }
}

json_t *saved_json(const void *bytes, size_t size) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, bytes, size, &failed);
    json_t *json = failed ? NULL : convert(reader_any(&reader));
    reader_free_unpacker(&unpacker);
    return json;
}
