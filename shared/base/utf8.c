#include "shared/base/utf8.h"

#include <string.h>

static bool is_continuation(char byte) {
    return ((uint8_t)byte & 0xC0) == 0x80;
}

uint32_t utf8_next(const char *text, size_t size, size_t *offset) {
    static const uint32_t smallest[] = {0, 0x80, 0x800, 0x10000};
    const uint8_t lead = (uint8_t)text[(*offset)++];
    if (lead < 0x80) {
        return lead;
    }
    const size_t more = lead >= 0xF0 ? 3 : lead >= 0xE0 ? 2 : 1;
    if (lead < 0xC0 || lead > 0xF4 || more > size - *offset) {
        return UTF8_INVALID;
    }
    uint32_t character = lead & (0x3FU >> more);
    for (size_t i = 0; i < more; i++) {
        if (!is_continuation(text[*offset + i])) {
            return UTF8_INVALID;
        }
        character = character << 6 | ((uint8_t)text[*offset + i] & 0x3FU);
    }
    const bool surrogate = character >= 0xD800 && character <= 0xDFFF;
    if (character < smallest[more] || character >= UTF8_INVALID || surrogate) {
        return UTF8_INVALID;
    }
    *offset += more;
    return character;
}

size_t utf8_encode(uint32_t character, char out[4]) {
    static const uint8_t leads[] = {0, 0xC0, 0xE0, 0xF0};
    const size_t more = character < 0x80 ? 0 : character < 0x800 ? 1 : character < 0x10000 ? 2 : 3;
    for (size_t i = more; i > 0; i--) {
        out[i] = (char)(0x80 | (character & 0x3F));
        character >>= 6;
    }
    out[0] = (char)(leads[more] | character);
    return more + 1;
}

bool utf8_is_valid(const char *text, size_t size) {
    for (size_t offset = 0; offset < size;) {
        if (utf8_next(text, size, &offset) == UTF8_INVALID) {
            return false;
        }
    }
    return true;
}

bool utf8_copy(char *out, size_t capacity, const char *text) {
    size_t length = strnlen(text, capacity);
    const bool whole = length < capacity;
    if (!whole) {
        length = capacity - 1;
        while (length > 0 && is_continuation(text[length])) {
            length--;
        }
    }
    memmove(out, text, length);
    out[length] = '\0';
    return whole;
}
