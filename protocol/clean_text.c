#include "protocol/clean_text.h"

#include <stdbool.h>
#include <string.h>

#include "protocol/message.h"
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

void clean_text_write(Writer *writer, const char *text) {
    char clean[MESSAGE_TEXT_BYTES];
    clean_text(clean, sizeof clean, text, strlen(text));
    writer_string(writer, clean);
}

void clean_text_read(Reader *reader, char *out, size_t capacity) {
    const msgpack_object_str text = reader_text(reader);
    clean_text(out, capacity, text.ptr, text.size);
}
