// UTF-8, which is what all text in the engine is.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { UTF8_INVALID = 0x110000 };

// Decodes the character at `*offset`, which is below `size`, and moves past it. A malformed one
// gives UTF8_INVALID and moves one byte.
uint32_t utf8_next(const char *text, size_t size, size_t *offset);

size_t utf8_encode(uint32_t character, char out[4]); // Returns the number of bytes.
bool utf8_is_valid(const char *text, size_t size);

// Copies as much as fits without cutting a character, and terminates it. False if it was cut.
bool utf8_copy(char *out, size_t capacity, const char *text);
