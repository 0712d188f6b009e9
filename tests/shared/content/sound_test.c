#include <stdio.h>
#include <string.h>

#include "shared/content/sound_info.h"
#include "shared/content/sound_list.h"
#include "tests/support/testing.h"
#include "tests/support/wave.h"

typedef struct {
    uint8_t bytes[8192];
    size_t size;
} File;

static File load(const char *path) {
    File file;
    FILE *stream = fopen(path, "rb");
    assert_that(stream);
    file.size = fread(file.bytes, 1, sizeof file.bytes, stream);
    fclose(stream);
    return file;
}

// Its length, or zero with the error.
static double measure(const File *file, size_t size, Error *error) {
    const ScratchPath scratch = scratch_create();
    scratch_write_bytes(&scratch, "x.wav", file->bytes, size);
    Folder *folder;
    double seconds;
    assert_ok(folder_open(scratch.text, &folder, error), error);
    const Status status = sound_info_read(folder, "x.wav", &seconds, NULL, error);
    folder_close(folder);
    scratch_destroy(&scratch);
    assert_int_equal(status, seconds > 0 ? STATUS_OK : STATUS_INVALID);
    return seconds;
}

static void assert_refused(const File *file, size_t size, const char *part) {
    Error error;
    assert_near(measure(file, size, &error), 0, 0);
    assert_contains(error.message, part);
}

static void an_ogg_is_measured_and_any_damage_is_found(void **state) {
    (void)state;
    Error error;
    File file = load("tests/client/sound/tone.ogg");
    assert_near(measure(&file, file.size, &error), 0.2, 1e-9);
    for (size_t at = 0; at < file.size; at += at < 64 ? 1 : 97) {
        assert_refused(&file, at, "x.wav: ");
        file.bytes[at] ^= 0x10;
        assert_refused(&file, file.size, "x.wav: ");
        file.bytes[at] ^= 0x10;
    }
}

static void put_page_sum(uint8_t *page, size_t size) {
    uint32_t sum = 0;
    memset(page + 22, 0, 4);
    for (size_t bit = 0; bit < 8 * size; bit++) {
        sum = sum << 1 ^ ((sum >> 31 ^ page[bit / 8] >> (7 - bit % 8)) & 1 ? 0x04c11db7 : 0);
    }
    for (int i = 0; i < 4; i++) {
        page[22 + i] = (uint8_t)(sum >> 8 * i);
    }
}

// The first page of a real file, and a last page of 255 packets that claims so many frames.
static File ogg_claiming(uint16_t frames) {
    enum { FIRST_PAGE_BYTES = 58, LAST_PAGE_BYTES = 27 + 255 + 255 };
    File file = load("tests/client/sound/tone.ogg");
    uint8_t *page = file.bytes + FIRST_PAGE_BYTES;
    page[5] = 4;
    page[6] = (uint8_t)frames;
    page[7] = (uint8_t)(frames >> 8);
    page[26] = 255;
    memset(page + 27, 1, 255);
    put_page_sum(page, LAST_PAGE_BYTES);
    file.size = FIRST_PAGE_BYTES + LAST_PAGE_BYTES;
    return file;
}

static void an_ogg_cannot_hide_its_length(void **state) {
    (void)state;
    Error error;
    File file = ogg_claiming(44100);
    assert_near(measure(&file, file.size, &error), 2, 1e-9);
    file = ogg_claiming(100);
    assert_refused(&file, file.size, "x.wav: this sound is much longer than it says");

    file = load("tests/client/sound/tone.ogg");
    assert_that(2 * file.size <= sizeof file.bytes);
    memcpy(file.bytes + file.size, file.bytes, file.size);
    const ScratchPath scratch = scratch_create();
    scratch_write_bytes(&scratch, "chain.ogg", file.bytes, 2 * file.size);
    Folder *folder;
    Blob *bytes;
    double seconds;
    assert_ok(folder_open(scratch.text, &folder, &error), &error);
    assert_ok(sound_info_read(folder, "chain.ogg", &seconds, &bytes, &error), &error);
    assert_int_equal(bytes->size, file.size);
    blob_release(bytes);
    folder_close(folder);
    scratch_destroy(&scratch);
}

static void a_wav_is_measured_or_refused_with_the_reason(void **state) {
    (void)state;
    Error error;
    const ScratchPath scratch = scratch_create();
    File file = load(wave_write(&scratch, "x.wav", 8000, 2000, 0, 0).text);
    scratch_destroy(&scratch);
    assert_near(measure(&file, file.size, &error), 0.25, 1e-9);
    for (size_t size = 12; size < 60; size++) {
        assert_refused(&file, size, "cut short");
    }
    memset(file.bytes + 40, 0xff, 4); // As written to a pipe.
    assert_near(measure(&file, file.size, &error), 0.25, 1e-9);
    assert_refused(&file, 44, "empty");
    file.bytes[25] = 0;
    assert_refused(&file, file.size, "4,000 to 192,000 Hz");
    file.bytes[20] = 2;
    assert_refused(&file, file.size, "export it as 16-bit PCM");
    file.bytes[0] = 'I';
    assert_refused(&file, file.size, "not a WAV or Ogg");
}

static void sounds_are_named_like_textures(void **state) {
    (void)state;
    const ScratchPath scratch = scratch_create();
    scratch_write(&scratch, "sfx/Éclat 1.WAV", "");
    scratch_write(&scratch, "zap.ogg", "");
    Folder *folder;
    SoundList list;
    Error error;
    assert_ok(folder_open(scratch.text, &folder, &error), &error);
    assert_ok(sound_list_make(folder, &list, &error), &error);
    const ListedSound *sound;
    assert_ok(sound_list_resolve(&list, "éclat 1", &sound, &error), &error);
    assert_string_equal(sound->name, "Éclat 1");
    assert_int_equal(sound_list_resolve(&list, "zap.ogg", &sound, &error), STATUS_NOT_FOUND);
    assert_contains(error.message, "no extension");
    array_free(&list);
    folder_close(folder);

    scratch_write(&scratch, "old/Zap.wav", "");
    assert_ok(folder_open(scratch.text, &folder, &error), &error);
    assert_int_equal(sound_list_make(folder, &list, &error), STATUS_INVALID);
    assert_contains(error.message, "old/Zap.wav and zap.ogg are both");
    array_free(&list);
    folder_close(folder);
    scratch_destroy(&scratch);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(an_ogg_is_measured_and_any_damage_is_found),
        cmocka_unit_test(an_ogg_cannot_hide_its_length),
        cmocka_unit_test(a_wav_is_measured_or_refused_with_the_reason),
        cmocka_unit_test(sounds_are_named_like_textures),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
