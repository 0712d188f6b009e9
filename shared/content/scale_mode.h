// How a game's view meets a window of another shape or size.
#pragma once

// These numbers are on the wire.
typedef enum {
    SCALE_FIT,     // All of it, as large as fits, between black bars.
    SCALE_FILL,    // As small as covers the window, with two sides cut off.
    SCALE_STRETCH, // All of it, in the window's shape.
    SCALE_RESIZE,  // A point to each of the window's points, so a larger window shows more.
    SCALE_MODE_COUNT,
} ScaleMode;

// SCALE_RESIZE shows at most this many times the game's width and height, and scales from there on,
// so that the server knows how much any player can see.
enum { SCALE_RESIZE_MOST = 2 };
