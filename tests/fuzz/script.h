// Reads an input as a script of choices. Past its end, every byte is zero and every span is empty.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Script;

static inline Script script_span(Script *script, size_t size) {
    const Script span = {script->bytes, size < script->size ? size : script->size};
    script->bytes += span.size;
    script->size -= span.size;
    return span;
}

static inline uint8_t script_byte(Script *script) {
    const Script span = script_span(script, 1);
    return span.size ? span.bytes[0] : 0;
}

static inline uint16_t script_word(Script *script) {
    const unsigned high = script_byte(script);
    return (uint16_t)(high << 8 | script_byte(script));
}

// Up to the next `mark`, which is skipped.
static inline Script script_until(Script *script, uint8_t mark) {
    size_t size = 0;
    while (size < script->size && script->bytes[size] != mark) {
        size++;
    }
    const Script span = script_span(script, size);
    script_byte(script);
    return span;
}
