// Lines and words over a picture, which keep their size whatever the zoom. Places are in the
// viewport's pixels unless a transform leads there, and colours are 0xRRGGBBAA.
#pragma once

#include "client/draw/stage_overlay.h"

#define MARKS_BLUE UINT32_C(0x50A0FFFF)
#define MARKS_GREEN UINT32_C(0x40FF60FF)
#define MARKS_ORANGE UINT32_C(0xFFB030FF)
#define MARKS_WHITE UINT32_C(0xE8E8E8FF)

void marks_line(const StageParts *parts, Vec2 from, Vec2 to, uint32_t color);
void marks_cross(const StageParts *parts, Vec2 at, uint32_t color);
void marks_box(const StageParts *parts, Transform to_pixels, Box box, uint32_t color);

// One line, centred below `top`. What is wider than `room` pixels loses its beginning, since the
// names of frames differ at their ends.
void marks_label(const StageParts *parts, Vec2 top, float room, const char *text, uint32_t color);

void marks_footer(const StageParts *parts, const char *text); // On a dark strip along the bottom.
