// Sound for tests: WAV files to play, and the samples that SDL's "disk" audio driver wrote.
#pragma once

#include <stdint.h>

#include "tests/support/scratch.h"

enum { WAVE_RATE = 48000 };

// Writes 16-bit mono that goes evenly from one level to another, so a sample tells its own place.
ScratchPath wave_write(const ScratchPath *folder, const char *name, uint32_t rate, uint32_t frames,
                       int from, int to);

typedef struct {
    int16_t (*frames)[2]; // The caller frees them.
    uint32_t count;
} Recording;

Recording wave_read_recording(const char *path);

// The first frame from `from` on that is not silent, or the count.
uint32_t wave_onset(const Recording *recording, uint32_t from);
