// The reader against kawanet's msgpack-test-suite, which gives each value in every encoding.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/reader.h"
#include "tests/support/samples.h"
#include "tests/support/testing.h"

typedef struct {
    uint8_t data[256];
    size_t size;
} Encoding;

static Encoding from_hex(const json_t *hex) { // As in "c4-01-ff".
    Encoding bytes = {.size = (json_string_length(hex) + 1) / 3};
    assert_true(bytes.size < sizeof bytes.data);
    for (size_t i = 0; i < bytes.size; i++) {
        bytes.data[i] = (uint8_t)strtoul(json_string_value(hex) + 3 * i, NULL, 16);
    }
    return bytes;
}

static bool same_bytes(const char *bytes, size_t size, const void *expected, size_t expected_size) {
    return size == expected_size && (size == 0 || memcmp(bytes, expected, size) == 0);
}

static bool reads_text(Reader *reader, const char *expected) {
    const msgpack_object_str text = reader_text(reader);
    return same_bytes(text.ptr, text.size, expected, strlen(expected));
}

static bool reads_json(Reader *reader, json_t *expected) {
    bool same = true;
    if (json_is_array(expected)) {
        Reader items = reader_array(reader);
        for (size_t i = 0; i < json_array_size(expected); i++) {
            same = same && reads_json(&items, json_array_get(expected, i));
        }
        return same && items.left == 0;
    }
    if (json_is_object(expected)) {
        Reader pairs = reader_map(reader);
        const char *key;
        json_t *value;
        json_object_foreach(expected, key, value) {
            same = same && reads_text(&pairs, key) && reads_json(&pairs, value);
        }
        return same && pairs.left == 0;
    }
    if (json_is_string(expected)) {
        return reads_text(reader, json_string_value(expected));
    }
    if (json_is_number(expected)) {
        return reader_double(reader) == json_number_value(expected);
    }
    return json_is_null(expected) ? reader_skip_nil(reader)
                                  : reader_bool(reader) == json_is_true(expected);
}

static bool reads_bignum(Reader *reader, const char *digits) {
    if (reader_peek(reader) == MSGPACK_OBJECT_POSITIVE_INTEGER) {
        return digits[0] != '-' && reader_uint64(reader) == strtoull(digits, NULL, 10);
    }
    if (reader_peek(reader) == MSGPACK_OBJECT_NEGATIVE_INTEGER) {
        return reader_int(reader, INT64_MIN, -1) == strtoll(digits, NULL, 10);
    }
    return reader_double(reader) == strtod(digits, NULL);
}

static bool reads_extension(Reader *reader, const json_t *expected) {
    const msgpack_object *any = reader_any(reader);
    const Encoding bytes = from_hex(json_array_get(expected, 1));
    return any->type == MSGPACK_OBJECT_EXT &&
           any->via.ext.type == json_integer_value(json_array_get(expected, 0)) &&
           same_bytes(any->via.ext.ptr, any->via.ext.size, bytes.data, bytes.size);
}

static bool reads_timestamp(Reader *reader, const json_t *expected) {
    msgpack_timestamp time;
    return msgpack_object_to_timestamp(reader_any(reader), &time) &&
           time.tv_sec == json_integer_value(json_array_get(expected, 0)) &&
           time.tv_nsec == json_integer_value(json_array_get(expected, 1));
}

static bool reads_case(Reader *reader, json_t *sample) {
    const json_t *value;
    if ((value = json_object_get(sample, "bignum"))) {
        return reads_bignum(reader, json_string_value(value));
    }
    if ((value = json_object_get(sample, "ext"))) {
        return reads_extension(reader, value);
    }
    if ((value = json_object_get(sample, "timestamp"))) {
        return reads_timestamp(reader, value);
    }
    if ((value = json_object_get(sample, "binary"))) {
        const Encoding bytes = from_hex(value);
        const msgpack_object_bin binary = reader_binary(reader);
        return same_bytes(binary.ptr, binary.size, bytes.data, bytes.size);
    }
    // The value of any other case is plain JSON, under its first key.
    return reads_json(reader, json_object_iter_value(json_object_iter(sample)));
}

static void check_encoding(json_t *sample, const json_t *hex) {
    const Encoding bytes = from_hex(hex);
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open(&unpacker, bytes.data, bytes.size, &failed);
    const bool same = reads_case(&reader, sample);
    reader_free_unpacker(&unpacker);
    if (failed || !same) {
        fail_msg("%s is misread", json_string_value(hex));
    }
    for (size_t size = 0; size <= bytes.size + 1; size++) {
        assert_int_equal(reader_is_well_formed(bytes.data, size), size == bytes.size);
    }
}

static void every_encoding_gives_its_value_and_no_other_length_of_it_is_read(void **state) {
    (void)state;
    char path[1024];
    snprintf(path, sizeof path, "%s/msgpack/msgpack-test-suite.json", samples_folder());
    json_t *suite = json_load_file(path, 0, NULL), *group;
    assert_non_null(suite);
    const char *name;
    int count = 0;
    json_object_foreach(suite, name, group) {
        for (size_t i = 0; i < json_array_size(group); i++) {
            json_t *sample = json_array_get(group, i);
            const json_t *encodings = json_object_get(sample, "msgpack");
            for (size_t j = 0; j < json_array_size(encodings); j++, count++) {
                check_encoding(sample, json_array_get(encodings, j));
            }
        }
    }
    json_decref(suite);
    assert_int_equal(count, 233);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_encoding_gives_its_value_and_no_other_length_of_it_is_read),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
