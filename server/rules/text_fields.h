// The fields of a node that say how its text is set.
#pragma once

#include "server/rules/object.h"

// Their details.
enum {
    STYLE_FONT,
    STYLE_FONT_SIZE,
    STYLE_BOLD,
    STYLE_ALIGN,
    STYLE_VERTICAL_ALIGN,
    STYLE_LINE_SPACING,
    STYLE_OUTLINE,
    STYLE_OUTLINE_COLOR,
};

void text_fields_get(const Access *access);
void text_fields_set(const Access *access);
