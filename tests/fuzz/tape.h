// Reads an input as a row of choices. Past its end, every byte is zero and every span is empty.
#pragma once

#include <stddef.h>
#include <stdint.h>

typedef struct {
    const uint8_t *bytes;
    size_t size;
} Tape;

static inline Tape tape_span(Tape *tape, size_t size) {
    const Tape span = {tape->bytes, size < tape->size ? size : tape->size};
    tape->bytes += span.size;
    tape->size -= span.size;
    return span;
}

static inline uint8_t tape_byte(Tape *tape) {
    const Tape span = tape_span(tape, 1);
    return span.size ? span.bytes[0] : 0;
}

static inline uint16_t tape_word(Tape *tape) {
    const unsigned high = tape_byte(tape);
    return (uint16_t)(high << 8 | tape_byte(tape));
}

// Up to the next `mark`, which is skipped.
static inline Tape tape_until(Tape *tape, uint8_t mark) {
    size_t size = 0;
    while (size < tape->size && tape->bytes[size] != mark) {
        size++;
    }
    const Tape span = tape_span(tape, size);
    tape_byte(tape);
    return span;
}
