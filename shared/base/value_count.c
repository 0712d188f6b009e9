#include "shared/base/value_count.h"

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/utf8.h"

// What follows a value's first byte.
typedef struct {
    uint8_t length_bytes; // A big-endian length, which counts...
    uint8_t children;     // ...this many values each or, if zero, bytes.
    uint8_t fixed_bytes;
    bool is_text;
    uint32_t length; // For forms that hold the length in the first byte.
} Form;

static Form form_of(uint8_t lead) {
    static const Form forms[0x20] = {
        [0x04] = {.length_bytes = 1},
        [0x05] = {.length_bytes = 2},
        [0x06] = {.length_bytes = 4},
        [0x07] = {.length_bytes = 1, .fixed_bytes = 1},
        [0x08] = {.length_bytes = 2, .fixed_bytes = 1},
        [0x09] = {.length_bytes = 4, .fixed_bytes = 1},
        [0x0A] = {.fixed_bytes = 4},
        [0x0B] = {.fixed_bytes = 8},
        [0x0C] = {.fixed_bytes = 1},
        [0x0D] = {.fixed_bytes = 2},
        [0x0E] = {.fixed_bytes = 4},
        [0x0F] = {.fixed_bytes = 8},
        [0x10] = {.fixed_bytes = 1},
        [0x11] = {.fixed_bytes = 2},
        [0x12] = {.fixed_bytes = 4},
        [0x13] = {.fixed_bytes = 8},
        [0x14] = {.fixed_bytes = 2},
        [0x15] = {.fixed_bytes = 3},
        [0x16] = {.fixed_bytes = 5},
        [0x17] = {.fixed_bytes = 9},
        [0x18] = {.fixed_bytes = 17},
        [0x19] = {.length_bytes = 1, .is_text = true},
        [0x1A] = {.length_bytes = 2, .is_text = true},
        [0x1B] = {.length_bytes = 4, .is_text = true},
        [0x1C] = {.length_bytes = 2, .children = 1},
        [0x1D] = {.length_bytes = 4, .children = 1},
        [0x1E] = {.length_bytes = 2, .children = 2},
        [0x1F] = {.length_bytes = 4, .children = 2},
    };
    if (lead >= 0xC0) {
        return forms[lead - 0xC0];
    }
    if (lead >= 0xA0) {
        return (Form){.is_text = true, .length = lead & 0x1FU};
    }
    return (Form){.children = lead >= 0x90 ? 1 : 2, .length = lead & 0x0FU};
}

size_t value_count(const void *bytes, size_t size) {
    const uint8_t *next = bytes;
    uint64_t owed = 1;
    size_t count = 0;
    // Each value takes at least a byte, which bounds what msgpack-c will allocate.
    while (owed > 0 && owed <= size) {
        const uint8_t lead = *next++;
        size--, owed--, count++;
        if (lead < 0x80 || lead >= 0xE0) {
            continue;
        }
        const Form form = form_of(lead);
        if (lead == 0xC1 || form.length_bytes > size) {
            return 0;
        }
        uint64_t length = form.length;
        for (int i = 0; i < form.length_bytes; i++, size--) {
            length = length << 8 | *next++;
        }
        owed += length * form.children;
        const uint64_t body = form.fixed_bytes + (form.children ? 0 : length);
        if (body > size || (form.is_text && !utf8_is_valid((const char *)next, body))) {
            return 0;
        }
        next += body, size -= body;
    }
    return owed == 0 && size == 0 ? count : 0;
}
