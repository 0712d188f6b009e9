// The short codes of private matches, and the limit on guessing them.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/message.h"

enum {
    MATCH_CODE_LENGTH = 6,
    MATCH_CODE_GUESSES = 10,      // Wrong codes from one address at once...
    MATCH_CODE_GUESS_SECONDS = 6, // ...and then one in this long.
    MATCH_CODE_GUESSER_SLOTS = 4096,
};

typedef struct {
    char text[MESSAGE_CODE_BYTES]; // Empty for none.
} MatchCode;

MatchCode match_code_make(void);              // From the system's randomness.
MatchCode match_code_tidy(const char *typed); // In capitals, without spaces and dashes.

// Addresses that fall in one slot share an allowance, so that memory is fixed.
typedef struct {
    uint64_t salt;
    double forgiven_at[MATCH_CODE_GUESSER_SLOTS];
} Guessers;

void match_code_reset_guessers(Guessers *guessers);
bool match_code_may_guess(const Guessers *guessers, uint32_t host, double now);
void match_code_count_miss(Guessers *guessers, uint32_t host, double now);
