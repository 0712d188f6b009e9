// Which characters a stranger's text may hold, if it is to be shown on one line.
#pragma once

#include "shared/base/utf8.h"

// Spaces, tabs and line breaks, each of which is shown as a space.
static inline bool printable_is_space(uint32_t character) {
    return character == ' ' || (character >= '\t' && character <= '\r') || character == 0x2028 ||
           character == 0x2029;
}

static inline bool printable_is_unwanted(uint32_t character) {
    const bool is_control = character < ' ' || (character >= 0x7F && character <= 0x9F);
    const bool reorders = (character >= 0x202A && character <= 0x202E) ||
                          (character >= 0x2066 && character <= 0x2069);
    const bool is_invisible = character == 0x200B || character == 0xFEFF;
    return is_control || reorders || is_invisible || character == UTF8_INVALID;
}
