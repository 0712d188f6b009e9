// A recording may come from anyone, so a small one must not cost much to read.
#include <stdlib.h>

#include "shared/base/hash.h"
#include "shared/recording/reel.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

static Writer list_of_zeros(uint32_t count) {
    Writer list = writer_growing(CHUNK_BYTES_MAX);
    writer_array(&list, count);
    assert_that(writer_make_room(&list, count));
    memset(list.bytes + list.size, 0, count);
    list.size += count;
    return list;
}

// Reads the first frame of a recording whose keyframe has this snapshot and this unknown field.
static Status read_frame(const Writer *snapshot, const Writer *extra, Error *error) {
    static const char TAKE[] = "\x9e\1\0\0\0\1\xa1g\xa1g\1\1\0\1\x3c\2\x90";
    Writer body = writer_growing(CHUNK_BYTES_MAX), file = writer_growing(CHUNK_BYTES_MAX);
    writer_raw(&body, "\x91\x96\1", 3);
    writer_binary(&body, snapshot->bytes, snapshot->size);
    writer_raw(&body, "\x90\x90\x90", 3);
    writer_raw(&body, extra->bytes, extra->size);
    chunk_write_signature(&file);
    chunk_write(&file, CHUNK_TAKE, 0, TAKE, sizeof TAKE - 1, true);
    chunk_write(&file, CHUNK_KEYFRAME, 1, body.bytes, body.size, true);
    const ScratchPath folder = scratch_create();
    const ScratchPath path = scratch_write_bytes(&folder, "bomb.jgr", file.bytes, file.size);
    Recording *recording = NULL;
    assert_ok(recording_open(path.text, &recording, error), error);
    Reel *reel = reel_create(recording);
    const Status status = reel_next(reel, &(ReelFrame){0}, error);
    reel_destroy(reel);
    recording_close(recording);
    scratch_destroy(&folder);
    free(file.bytes);
    free(body.bytes);
    return status;
}

static void too_many_values_are_refused_before_they_are_unpacked(void **state) {
    (void)state;
    const Writer many = list_of_zeros(4 * CHUNK_SMALL_BYTES);
    const Writer too_many = list_of_zeros(CHUNK_VALUES_MAX);
    Error error;
    assert_ok(read_frame(&many, &many, &error), &error);
    assert_int_equal(read_frame(&too_many, &many, &error), STATUS_INVALID);
    assert_int_equal(read_frame(&many, &too_many, &error), STATUS_INVALID);
    assert_contains(error.message, "bomb.jgr: the recording is damaged at byte");
    free(many.bytes);
    free(too_many.bytes);
}

static bool is_believed(uint32_t size, uint32_t stored_size) {
    uint32_t words[CHUNK_HEADER_BYTES / 4] = {CHUNK_FRAMES, 1, size, stored_size};
    words[COUNT_OF(words) - 1] = (uint32_t)hash_add_bytes(0, words, sizeof words - 4);
    return chunk_read_header((const uint8_t *)words, &(ChunkHeader){0});
}

static void a_body_may_not_swell_without_bound(void **state) {
    (void)state;
    assert_true(is_believed(CHUNK_SMALL_BYTES, 20));
    assert_true(is_believed(CHUNK_BYTES_MAX, CHUNK_BYTES_MAX / CHUNK_SHRINKING_MAX));
    assert_false(is_believed(CHUNK_SMALL_BYTES + 1, 20));
    assert_false(is_believed(CHUNK_BYTES_MAX, 9000));
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(too_many_values_are_refused_before_they_are_unpacked),
        cmocka_unit_test(a_body_may_not_swell_without_bound),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
