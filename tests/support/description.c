#include "tests/support/description.h"

#include <jansson.h>

#include "shared/base/writer.h"
#include "tests/support/testing.h"

static void write_value(Writer *writer, json_t *value) {
    if (json_is_object(value)) {
        writer_map(writer, json_object_size(value));
        for (void *at = json_object_iter(value); at; at = json_object_iter_next(value, at)) {
            writer_string(writer, json_object_iter_key(at));
            write_value(writer, json_object_iter_value(at));
        }
    } else if (json_is_array(value)) {
        writer_array(writer, json_array_size(value));
        for (size_t i = 0; i < json_array_size(value); i++) {
            write_value(writer, json_array_get(value, i));
        }
    } else if (json_is_string(value)) {
        writer_string(writer, json_string_value(value));
    } else if (json_is_integer(value)) {
        writer_int(writer, json_integer_value(value));
    } else if (json_is_real(value)) {
        writer_double(writer, json_real_value(value));
    } else {
        writer_bool(writer, json_is_true(value));
    }
}

static Status resolve(const void *context, const char *name, uint32_t *number, Error *error) {
    const char *const *textures = context;
    for (*number = 1; textures[*number - 1]; ++*number) {
        if (strcmp(textures[*number - 1], name) == 0) {
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_NOT_FOUND, "there is no texture \"%s\"", name);
}

Description description_from_json(const char *json, const char *const *textures,
                                  DescriptionBuffer *buffer) {
    char text[sizeof buffer->bytes];
    const size_t size = strlen(json);
    assert_that(size < sizeof text);
    for (size_t i = 0; i <= size; i++) {
        text[i] = json[i] == '\'' ? '"' : json[i];
    }
    json_t *value = json_loads(text, JSON_DECODE_ANY, NULL);
    assert_that(value);
    Writer writer = writer_into(buffer->bytes, sizeof buffer->bytes);
    write_value(&writer, value);
    json_decref(value);
    assert_that(!writer.failed);
    return (Description){buffer->bytes, writer.size, .textures = {textures, resolve}};
}
