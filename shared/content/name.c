#include "shared/content/name.h"

#include <stdint.h>
#include <string.h>

#include "shared/base/utf8.h"

typedef struct {
    const char *text;
    size_t size;
    size_t offset;
    uint32_t accent; // Owed from the last letter.
} Letters;

static uint32_t lower_case(uint32_t letter) {
    if ((letter >= 'A' && letter <= 'Z') || (letter >= 0xC0 && letter <= 0xDE && letter != 0xD7) ||
        (letter >= 0x391 && letter <= 0x3AB) || (letter >= 0x410 && letter <= 0x42F)) {
        return letter + 0x20;
    }
    if (letter >= 0x400 && letter <= 0x40F) {
        return letter + 0x50;
    }
    // Latin Extended-A is made of pairs, which begin on even numbers in some runs and odd in
    // others.
    if ((letter >= 0x100 && letter <= 0x12F) || (letter >= 0x132 && letter <= 0x137) ||
        (letter >= 0x14A && letter <= 0x177)) {
        return letter | 1;
    }
    if ((letter >= 0x139 && letter <= 0x148) || (letter >= 0x179 && letter <= 0x17E)) {
        return letter + (letter & 1);
    }
    return letter;
}

uint32_t name_split_accent(uint32_t letter, uint32_t *accent) {
    // For U+00E0 to U+00FF: the bare letter, and its accent as an offset from U+0300.
    static const char bare[] = "aaaaaa ceeeeiiii nooooo  uuuuy y";
    static const uint8_t accents[] = {0, 1, 2, 3, 8, 10, 0, 39, 0, 1, 2, 8, 0, 1, 2, 8,
                                      0, 3, 0, 1, 2, 3,  8, 0,  0, 0, 1, 2, 8, 1, 0, 8};
    const uint32_t lower = lower_case(letter);
    if (lower < 0xE0 || lower > 0xFF || bare[lower - 0xE0] == ' ') {
        *accent = 0;
        return letter;
    }
    *accent = 0x300U + accents[lower - 0xE0];
    return (uint8_t)bare[lower - 0xE0] - (lower - letter);
}

static uint32_t next_letter(Letters *letters) {
    const uint32_t owed = letters->accent;
    letters->accent = 0;
    if (owed || letters->offset == letters->size) {
        return owed;
    }
    const uint8_t lead = (uint8_t)letters->text[letters->offset];
    const uint32_t letter = lower_case(utf8_next(letters->text, letters->size, &letters->offset));
    return letter == UTF8_INVALID ? letter + lead : name_split_accent(letter, &letters->accent);
}

int name_compare(const char *a, const char *b) {
    Letters first = {.text = a, .size = strlen(a)};
    Letters second = {.text = b, .size = strlen(b)};
    for (;;) {
        const uint32_t x = next_letter(&first), y = next_letter(&second);
        if (x != y || x == 0) {
            return (x > y) - (x < y);
        }
    }
}

bool name_has_suffix(const char *name, const char *suffix) {
    const size_t size = strlen(name), wanted = strlen(suffix);
    return size >= wanted && name_compare(name + size - wanted, suffix) == 0;
}

bool name_has_prefix(const char *name, const char *prefix) {
    Letters whole = {.text = name, .size = strlen(name)};
    Letters start = {.text = prefix, .size = strlen(prefix)};
    for (uint32_t letter; (letter = next_letter(&start)) != 0;) {
        if (letter != next_letter(&whole)) {
            return false;
        }
    }
    return true;
}

static size_t digits_ahead(const Letters *letters) {
    return letters->accent ? 0 : strspn(letters->text + letters->offset, "0123456789");
}

// Passes a number on each side. They are compared as text, so they may be of any length.
static int compare_numbers(Letters *first, Letters *second) {
    first->offset += strspn(first->text + first->offset, "0");
    second->offset += strspn(second->text + second->offset, "0");
    const size_t size = digits_ahead(first), other_size = digits_ahead(second);
    if (size != other_size) {
        return size < other_size ? -1 : 1;
    }
    const int order = memcmp(first->text + first->offset, second->text + second->offset, size);
    first->offset += size;
    second->offset += size;
    return order;
}

int name_compare_naturally(const char *a, const char *b) {
    Letters first = {.text = a, .size = strlen(a)};
    Letters second = {.text = b, .size = strlen(b)};
    for (;;) {
        const int order =
            digits_ahead(&first) && digits_ahead(&second) ? compare_numbers(&first, &second) : 0;
        if (order != 0) {
            return order;
        }
        const uint32_t x = next_letter(&first), y = next_letter(&second);
        if (x != y) {
            return x < y ? -1 : 1;
        }
        if (x == 0) {
            return name_compare(a, b);
        }
    }
}
