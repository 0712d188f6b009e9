#include "shared/base/reader.h"

#include <stdlib.h>

#include "shared/base/random.h"
#include "shared/base/value_count.h"
#include "shared/base/writer.h"
#include "tests/support/testing.h"

static Writer sample(void) {
    Writer writer = writer_growing(1 << 20);
    writer_array(&writer, 7);
    writer_int(&writer, -70000);
    writer_uint(&writer, UINT64_MAX);
    writer_string(&writer, "Zoë");
    writer_float(&writer, 0.25F);
    writer_nil(&writer);
    writer_binary(&writer, "\xff\0", 2);
    writer_map(&writer, 1);
    writer_string(&writer, "on");
    writer_bool(&writer, true);
    return writer;
}

static void what_was_written_is_read(void **state) {
    (void)state;
    Writer writer = sample();
    Unpacker unpacker = {0};
    bool failed = false;
    char name[8];
    Reader message = reader_open(&unpacker, writer.bytes, writer.size, &failed);
    Reader values = reader_array(&message);
    assert_int_equal(reader_int(&values, -70000, 0), -70000);
    assert_true(reader_uint64(&values) == UINT64_MAX);
    reader_string(&values, name, sizeof name);
    assert_string_equal(name, "Zoë");
    assert_near(reader_float(&values), 0.25, 0);
    assert_true(reader_skip_nil(&values));
    assert_int_equal(reader_binary(&values).size, 2);
    Reader pairs = reader_map(&values);
    assert_int_equal(reader_text(&pairs).size, 2);
    assert_true(reader_bool(&pairs));
    assert_false(failed);

    assert_int_equal(reader_int(&values, 3, 9), 3);
    assert_true(failed);
    reader_free_unpacker(&unpacker);
    free(writer.bytes);
}

static void cut_padded_and_boastful_messages_are_refused(void **state) {
    (void)state;
    Writer writer = sample();
    for (size_t size = 0; size < writer.size; size++) {
        assert_false(reader_is_well_formed(writer.bytes, size));
    }
    writer_nil(&writer);
    assert_false(reader_is_well_formed(writer.bytes, writer.size));
    assert_false(reader_is_well_formed("\xdd\x01\x55\x55\x55", 5));
    assert_false(reader_is_well_formed("\xa2\xc0\x80", 3));
    free(writer.bytes);
}

static void too_many_values_are_refused_before_they_are_unpacked(void **state) {
    (void)state;
    enum { HEAD_BYTES = 5 };
    uint8_t *zeros = calloc(HEAD_BYTES + VALUE_COUNT_MAX, 1);
    assert_that(zeros);
    for (size_t count = VALUE_COUNT_MAX - 1; count <= VALUE_COUNT_MAX; count++) {
        Writer head = writer_into(zeros, HEAD_BYTES);
        writer_array(&head, count);
        assert_int_equal(reader_is_well_formed(zeros, HEAD_BYTES + count), count < VALUE_COUNT_MAX);
    }
    free(zeros);
}

static void whatever_passes_the_check_unpacks(void **state) {
    (void)state;
    Random random = {1};
    Unpacker unpacker = {0};
    int passed = 0;
    for (int round = 0; round < 200000; round++) {
        uint8_t bytes[6];
        const size_t size = 1 + random_below(&random, sizeof bytes);
        for (size_t i = 0; i < size; i++) {
            bytes[i] = (uint8_t)random_below(&random, i % 2 ? 4 : 256);
        }
        bool failed = false;
        reader_open(&unpacker, bytes, size, &failed);
        assert_int_equal(failed, !reader_is_well_formed(bytes, size));
        passed += !failed;
    }
    assert_true(passed > 1000);
    reader_free_unpacker(&unpacker);
}

static void a_full_writer_says_so(void **state) {
    (void)state;
    uint8_t buffer[4];
    Writer writer = writer_into(buffer, sizeof buffer);
    writer_int(&writer, 1000);
    assert_false(writer.failed);
    writer_int(&writer, 1000);
    assert_true(writer.failed);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(what_was_written_is_read),
        cmocka_unit_test(cut_padded_and_boastful_messages_are_refused),
        cmocka_unit_test(too_many_values_are_refused_before_they_are_unpacked),
        cmocka_unit_test(whatever_passes_the_check_unpacks),
        cmocka_unit_test(a_full_writer_says_so),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
