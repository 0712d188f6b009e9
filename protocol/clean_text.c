#include "protocol/clean_text.h"

#include <stdbool.h>
#include <string.h>

#include "shared/base/error.h"
#include "shared/base/utf8.h"

static bool is_space(uint32_t character) {
    return character == ' ' || (character >= '\t' && character <= '\r') || character == 0x2028 ||
           character == 0x2029;
}

static bool is_unwanted(uint32_t character) {
    const bool is_control = character < ' ' || (character >= 0x7F && character <= 0x9F);
    const bool reorders = (character >= 0x202A && character <= 0x202E) ||
                          (character >= 0x2066 && character <= 0x2069);
    const bool is_invisible = character == 0x200B || character == 0xFEFF;
    return is_control || reorders || is_invisible || character == UTF8_INVALID;
}

void clean_text(char *out, size_t capacity, const char *text, size_t size) {
    REQUIRE(capacity > 0);
    size_t used = 0;
    size_t visible_end = 0;
    for (size_t offset = 0; offset < size;) {
        const uint32_t character = utf8_next(text, size, &offset);
        const bool space = is_space(character);
        if (space ? used == 0 : is_unwanted(character)) {
            continue;
        }
        char bytes[4];
        const size_t length = utf8_encode(space ? ' ' : character, bytes);
        if (used + length >= capacity) {
            break;
        }
        memcpy(out + used, bytes, length);
        used += length;
        visible_end = space ? visible_end : used;
    }
    out[visible_end] = '\0';
}
