#include "server/host/match_code.h"

#include <math.h>
#include <sodium.h>

#include "shared/base/hash.h"

// Without 0, 1, I, L and O, which are mistaken for each other.
static const char ALPHABET[] = "23456789ABCDEFGHJKMNPQRSTUVWXYZ";

MatchCode match_code_make(void) {
    MatchCode code = {0};
    for (int i = 0; i < MATCH_CODE_LENGTH; i++) {
        code.text[i] = ALPHABET[randombytes_uniform(sizeof ALPHABET - 1)];
    }
    return code;
}

MatchCode match_code_tidy(const char *typed) {
    MatchCode code = {0};
    for (size_t size = 0; *typed && size + 1 < sizeof code.text; typed++) {
        if (*typed != ' ' && *typed != '-') {
            code.text[size++] =
                (char)(*typed >= 'a' && *typed <= 'z' ? *typed - 'a' + 'A' : *typed);
        }
    }
    return code;
}

void match_code_reset_guessers(Guessers *guessers) {
    randombytes_buf(&guessers->salt, sizeof guessers->salt);
    for (int i = 0; i < MATCH_CODE_GUESSER_SLOTS; i++) {
        guessers->forgiven_at[i] = -(double)INFINITY;
    }
}

static size_t slot_of(const Guessers *guessers, uint32_t host) {
    return hash_add(guessers->salt, host) % MATCH_CODE_GUESSER_SLOTS;
}

bool match_code_may_guess(const Guessers *guessers, uint32_t host, double now) {
    return guessers->forgiven_at[slot_of(guessers, host)] - now <=
           (MATCH_CODE_GUESSES - 1) * MATCH_CODE_GUESS_SECONDS;
}

void match_code_count_miss(Guessers *guessers, uint32_t host, double now) {
    double *forgiven_at = &guessers->forgiven_at[slot_of(guessers, host)];
    *forgiven_at = fmax(*forgiven_at, now) + MATCH_CODE_GUESS_SECONDS;
}
