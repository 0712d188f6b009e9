#include "server/directory/match_code.h"

#include <sodium.h>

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
