#include "protocol/clean_text.h"

#include <stdbool.h>
#include <string.h>

#include "shared/base/error.h"
#include "shared/base/printable.h"

void clean_text(char *out, size_t capacity, const char *text, size_t size) {
    REQUIRE(capacity > 0);
    size_t used = 0;
    size_t visible_end = 0;
    for (size_t offset = 0; offset < size;) {
        const uint32_t character = utf8_next(text, size, &offset);
        const bool space = printable_is_space(character);
        if (space ? used == 0 : printable_is_unwanted(character)) {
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
