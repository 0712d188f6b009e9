// An endless layer of tiles, and how far it has scrolled.
//
// `parallax` is a list of texture names, in which "" is an empty screen, or a map of:
//   tiles     that list
//   repeats   "x", "y" or "both"; by default along x, and along y too once it scrolls that way
//   factor    how much of the camera's motion it follows: a number or { x, y }; 1 by default
//
// The tiles lie side by side (or, with repeats = "y", one above another), the first with its bottom
// left corner at the node. Each has its texture's size, unless the node has a width or a height.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/math/vec2.h"
#include "shared/node/declaration.h"

enum { PARALLAX_TILES_MAX = 64 };

typedef enum { REPEATS_AS_SCROLLED, REPEATS_X, REPEATS_Y, REPEATS_BOTH } ParallaxRepeats;

typedef struct {
    uint32_t count;                        // 1 or more.
    uint32_t textures[PARALLAX_TILES_MAX]; // Zero for an empty screen.
    ParallaxRepeats repeats;
    Vec2 factor;
} Parallax;

// Checks a description and makes its DECLARED_PARALLAX, which the caller releases.
MUST_USE Status parallax_declare(const Description *description, Blob **out, Error *error);
MUST_USE Status parallax_encode(const Parallax *layer, Blob **out, Error *error);
bool parallax_decode(const Blob *blob, Parallax *out);

// Offsets are doubles, since after a day a float could no longer tell one pixel from the next.
typedef struct {
    double x;
    double y;
} ScrollOffset;

typedef struct {
    uint32_t tick;
    ScrollOffset offset; // At that tick.
    Vec2 speed;          // Points a second.
} Scroll;

// The DECLARED_SCROLL of a layer that goes on at `speed` from where `previous` (which may be NULL)
// has brought it by `tick`. An unchanged speed gives the same bytes. The caller releases `*out`.
MUST_USE Status parallax_declare_scroll(const Blob *previous, Vec2 speed, uint32_t tick,
                                        uint32_t tick_rate, Blob **out, Error *error);

// NULL gives a layer at rest. So does a malformed blob, for which the result is false.
bool parallax_decode_scroll(const Blob *blob, Scroll *out);

ScrollOffset parallax_offset_at(const Scroll *scroll, double tick, uint32_t tick_rate);
