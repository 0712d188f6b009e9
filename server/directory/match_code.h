// The short codes of private matches, and the limit on guessing them.
#pragma once

#include "protocol/message.h"

enum {
    MATCH_CODE_LENGTH = 6,
    MATCH_CODE_GUESSES = 10,      // Wrong codes from one address at once...
    MATCH_CODE_GUESS_SECONDS = 6, // ...and then one in this long.
};

typedef struct {
    char text[MESSAGE_CODE_BYTES]; // Empty for none.
} MatchCode;

MatchCode match_code_make(void);              // From the system's randomness.
MatchCode match_code_tidy(const char *typed); // In capitals, without spaces and dashes.
