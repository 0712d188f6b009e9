#include "shared/content/plain_text.h"

#include <stdlib.h>

#include "shared/base/utf8.h"

enum { BYTE_ORDER_MARK = 0xFEFF };

typedef enum { ENCODING_UTF8, ENCODING_UTF16_LITTLE, ENCODING_UTF16_BIG } Encoding;

typedef struct {
    const uint8_t *bytes;
    size_t size;
    size_t offset;
    Encoding encoding;
} Source;

// Code and markup begin with an ASCII character, so a zero beside it betrays UTF-16 with no mark.
static Encoding detect(const uint8_t *bytes, size_t size) {
    if (size >= 2 && ((bytes[0] == 0xFF && bytes[1] == 0xFE) || bytes[1] == 0)) {
        return ENCODING_UTF16_LITTLE;
    }
    if (size >= 2 && ((bytes[0] == 0xFE && bytes[1] == 0xFF) || bytes[0] == 0)) {
        return ENCODING_UTF16_BIG;
    }
    return ENCODING_UTF8;
}

static uint32_t next_unit(Source *source) {
    if (source->size - source->offset < 2) {
        return UTF8_INVALID;
    }
    const uint32_t first = source->bytes[source->offset++];
    const uint32_t second = source->bytes[source->offset++];
    return source->encoding == ENCODING_UTF16_BIG ? first << 8 | second : second << 8 | first;
}

static uint32_t next_character(Source *source) {
    if (source->encoding == ENCODING_UTF8) {
        return utf8_next((const char *)source->bytes, source->size, &source->offset);
    }
    const uint32_t high = next_unit(source);
    if (high < 0xD800 || high > 0xDFFF) {
        return high;
    }
    const uint32_t low = next_unit(source);
    if (high > 0xDBFF || low < 0xDC00 || low > 0xDFFF) {
        return UTF8_INVALID;
    }
    return 0x10000 + ((high - 0xD800) << 10) + (low - 0xDC00);
}

Status plain_text_decode(const void *bytes, size_t size, const char *name, Blob **out,
                         Error *error) {
    *out = NULL;
    char *text = malloc(size + size / 2 + 4); // Two bytes of UTF-16 become at most three.
    if (!text) {
        return error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", name);
    }
    Source source = {.bytes = bytes, .size = size, .encoding = detect(bytes, size)};
    size_t length = 0, line = 1;
    for (uint32_t previous = 0; source.offset < size;) {
        const uint32_t character = next_character(&source);
        if (character == UTF8_INVALID || character == 0) {
            free(text);
            return error_set(error, STATUS_INVALID,
                             "%s:%zu: this is not UTF-8 or UTF-16 text; save the file as UTF-8",
                             name, line);
        }
        if (character == '\r' || (character == '\n' && previous != '\r')) {
            text[length++] = '\n';
            line++;
        } else if (character != '\n' && (character != BYTE_ORDER_MARK || length > 0)) {
            length += utf8_encode(character, text + length);
        }
        previous = character;
    }
    *out = blob_create(text, length);
    free(text);
    return *out ? STATUS_OK : error_set(error, STATUS_NO_MEMORY, "%s: no memory to read it", name);
}
