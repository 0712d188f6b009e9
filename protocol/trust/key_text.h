// Public keys, as people read and type them.
#pragma once

#include <stdbool.h>

#include "protocol/transport.h"
#include "shared/base/error.h"

typedef struct {
    char text[65];
} KeyText;

KeyText key_text(const PublicKey *key); // 64 hexadecimal digits.

// The first 20 of those digits in groups of four, for a person to compare.
KeyText key_text_short(const PublicKey *key);

// Takes 64 digits of either case, and nothing else.
MUST_USE bool key_text_parse(const char *text, PublicKey *out);
