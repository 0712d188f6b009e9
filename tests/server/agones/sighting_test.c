#include "server/agones/sighting.h"

#include <stdio.h>
#include <string.h>

#include "tests/support/samples.h"
#include "tests/support/testing.h"

static const char LINE[] =
    "{\"result\":{\"object_meta\":{\"name\":\"arena-1\",\"deletion_timestamp\":\"0\","
    "\"annotations\":{\"agones.dev/sdk-seats\":\"some\"},\"labels\":{\"retiring\":\"true\","
    "\"agones.dev/sdk-retiring\":\"false\",\"agones.dev/sdk-name\":\"arena-1\"}},"
    "\"status\":{\"state\":\"Allocated\",\"lists\":{\"matches\":{\"capacity\":\"40\","
    "\"values\":[\"arena/7\",3]}}}}}";

static void a_stream_recorded_from_agones_is_read(void **state) {
    (void)state;
    char path[1024], line[4096], states[32] = "", counts[32] = "";
    snprintf(path, sizeof path, "%s/../agones/watch-stream.jsonl", samples_folder());
    FILE *file = fopen(path, "r");
    if (!file) {
        skip();
        return;
    }
    for (size_t i = 0; i + 1 < sizeof states && fgets(line, sizeof line, file); i++) {
        Sighting sighting;
        Error error;
        assert_ok(sighting_decode(line, strlen(line), &sighting, &error), &error);
        assert_string_equal(sighting.name, "arena-5s47s-fhg5b");
        assert_int_equal(sighting.capacity, 4);
        assert_false(sighting.is_retired || sighting.is_shut || sighting.is_named);
        states[i] = "SRAE"[sighting.state];
        counts[i] = (char)('0' + sighting.values.count);
        sighting_free(&sighting);
    }
    fclose(file);
    assert_string_equal(states, "SRRRRRRAAAAAAAAEE");
    assert_string_equal(counts, "00001101223443444");
}

static void labels_the_annotation_and_the_list_are_read(void **state) {
    (void)state;
    Sighting sighting;
    Error error;
    assert_ok(sighting_decode(LINE, strlen(LINE), &sighting, &error), &error);
    assert_true(sighting.is_retired && sighting.is_named);
    assert_false(sighting.is_shut);
    assert_int_equal(sighting.seats_hash, sighting_hash_seats("some"));
    assert_int_not_equal(sighting.seats_hash, sighting_hash_seats("none"));
    assert_int_equal(sighting.capacity, 40);
    assert_int_equal(sighting.values.count, 1);
    assert_string_equal(sighting.values.items[0].text, "arena/7");
    sighting_free(&sighting);
}

static void a_line_that_is_cut_short_is_refused(void **state) {
    (void)state;
    for (size_t size = 0; size < strlen(LINE); size++) {
        Sighting sighting;
        Error error;
        assert_int_equal(sighting_decode(LINE, size, &sighting, &error), STATUS_INVALID);
    }
}

static void a_line_of_no_use_says_why(void **state) {
    (void)state;
    const char *const cases[][2] = {
        {"[]", "no GameServer"},
        {"{\"error\":{\"code\":14,\"message\":\"transport is closing\"}}", "transport is closing"},
        {"{\"result\":{\"status\":{\"state\":\"Ready\"},\"object_meta\":{\"name\":"
         "\"0123456789012345678901234567890123456789012345678901234567890123\"}}}",
         "over 63 bytes"},
        {"{\"result\":{\"object_meta\":{\"name\":\"a\"},\"status\":{\"state\":\"Ready\","
         "\"lists\":{\"matches\":{\"capacity\":\"1001\"}}}}}",
         "1 to 1000"}};
    for (size_t i = 0; i < COUNT_OF(cases); i++) {
        Sighting sighting;
        Error error;
        assert_int_not_equal(sighting_decode(cases[i][0], strlen(cases[i][0]), &sighting, &error),
                             STATUS_OK);
        assert_contains(error.message, cases[i][1]);
        assert_string_equal(sighting.name, "");
    }
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(a_stream_recorded_from_agones_is_read),
        cmocka_unit_test(labels_the_annotation_and_the_list_are_read),
        cmocka_unit_test(a_line_that_is_cut_short_is_refused),
        cmocka_unit_test(a_line_of_no_use_says_why),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
