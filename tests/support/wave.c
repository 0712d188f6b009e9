#include "tests/support/wave.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/testing.h"

static uint8_t *put(uint8_t *at, uint32_t value, int size) {
    for (int i = 0; i < size; i++) {
        *at++ = (uint8_t)(value >> 8 * i);
    }
    return at;
}

static uint8_t *put_tag(uint8_t *at, const char *tag) {
    while (*tag) {
        *at++ = (uint8_t)*tag++;
    }
    return at;
}

ScratchPath wave_write(const ScratchPath *folder, const char *name, uint32_t rate, uint32_t frames,
                       int from, int to) {
    const uint32_t size = 44 + 2 * frames;
    uint8_t *bytes = malloc(size);
    assert_that(bytes);
    uint8_t *at = put(put_tag(bytes, "RIFF"), size - 8, 4);
    at = put(put_tag(at, "WAVEfmt "), 16, 4);
    at = put(put(at, 1, 2), 1, 2); // PCM, of one channel.
    at = put(put(at, rate, 4), 2 * rate, 4);
    at = put(put(at, 2, 2), 16, 2);
    at = put(put_tag(at, "data"), 2 * frames, 4);
    for (uint32_t i = 0; i < frames; i++) {
        at = put(at, (uint32_t)(from + (int64_t)(to - from) * i / frames), 2);
    }
    const ScratchPath path = scratch_write_bytes(folder, name, bytes, size);
    free(bytes);
    return path;
}

Recording wave_read_recording(const char *path) {
    FILE *file = fopen(path, "rb");
    assert_that(file && fseek(file, 0, SEEK_END) == 0);
    const size_t count = (size_t)ftell(file) / sizeof(int16_t[2]);
    Recording recording = {.frames = calloc(count + 1, sizeof(int16_t[2]))};
    assert_that(recording.frames && fseek(file, 0, SEEK_SET) == 0);
    recording.count = (uint32_t)fread(recording.frames, sizeof(int16_t[2]), count, file);
    fclose(file);
    return recording;
}

uint32_t wave_onset(const Recording *recording, uint32_t from) {
    while (from < recording->count && !recording->frames[from][0] && !recording->frames[from][1]) {
        from++;
    }
    return from;
}
