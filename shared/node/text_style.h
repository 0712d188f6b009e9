// How a node's text is set. Its colour is the node's `color`. A node with a width wraps its text to
// that width; with none, left or right alignment puts that edge of the text at the node's x.
#pragma once

#include <stdbool.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"

enum { FONT_SIZE_MIN = 1, FONT_SIZE_MAX = 512, LINE_SPACING_MAX = 16, OUTLINE_MAX = 32 };
enum { FONT_NAME_BYTES = 64 }; // Counts the terminating zero.

typedef enum { ALIGN_CENTER, ALIGN_LEFT, ALIGN_RIGHT, ALIGN_COUNT } TextAlign;
typedef enum { VERTICAL_CENTER, VERTICAL_TOP, VERTICAL_BOTTOM, VERTICAL_COUNT } VerticalAlign;

// Each member is a field of the node in Lua, under the same name.
typedef struct {
    float font_size; // Points to the em.
    TextAlign align;
    bool bold;
    VerticalAlign vertical_align;
    float line_spacing;         // A factor of the font's own.
    float outline;              // Its width, in points.
    uint32_t outline_color;     // 0xRRGGBB
    char font[FONT_NAME_BYTES]; // Empty for the default.
} TextStyle;

TextStyle text_style_default(void); // 24 points, centred.

// Checks the style and makes its DECLARED_TEXT_STYLE, which the caller releases.
MUST_USE Status text_style_encode(const TextStyle *style, Blob **out, Error *error);

// NULL gives the default. So does a malformed blob, for which the result is false.
bool text_style_decode(const Blob *blob, TextStyle *out);

// "center", "left" or "right".
MUST_USE Status text_style_align_from_name(const char *name, TextAlign *out, Error *error);
const char *text_style_align_name(TextAlign align);
