// Textures shown in turn, which both ends can work out for any moment.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"

enum { FLIPBOOK_FRAMES_MAX = 256 };

typedef struct {
    double start_tick;   // When the first frame began; may be fractional, or before tick 0.
    double length_ticks; // Of one pass through all the frames. Above zero.
    bool loops;          // Otherwise the last frame stays.
    bool resizes;        // The node takes each frame's own size.
    uint32_t count;      // 1 or more.
    uint32_t textures[FLIPBOOK_FRAMES_MAX];
    uint32_t shares[FLIPBOOK_FRAMES_MAX]; // Each frame's part of the length, in any unit; not zero.
} Flipbook;

Blob *flipbook_encode(const Flipbook *book); // NULL if it is over DECLARED_BYTES_MAX, or no memory.

// A decoded flip-book, no larger than its frames need. Free it with free().
typedef struct {
    double start_tick;
    double length_ticks;
    bool loops;
    bool resizes;
    uint32_t count;
    struct {
        uint32_t texture;
        double end; // As a part of the length.
    } frames[];
} FlipbookPlayer;

FlipbookPlayer *flipbook_open(const Blob *blob); // NULL if it is NULL or malformed, or no memory.
uint32_t flipbook_texture_at(const FlipbookPlayer *player, double tick);
