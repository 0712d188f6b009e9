#include "shared/content/numeral.h"

#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>

enum { NUMERAL_BYTES = 400 }; // The largest double, written in full.

static const char SPACE[] = " \t\r\n";

// Gives where the one word in `text` begins, or NULL if there is none or more than one.
static const char *only_word(const char *text, size_t *length) {
    if (!text) {
        return NULL;
    }
    const char *word = text + strspn(text, SPACE);
    *length = strcspn(word, SPACE);
    return *length > 0 && !word[*length + strspn(word + *length, SPACE)] ? word : NULL;
}

bool numeral_parse(const char *text, double *out) {
    size_t length = 0;
    const char *word = only_word(text, &length);
    if (!word || length >= NUMERAL_BYTES || strspn(word, "+-.,0123456789eE") != length) {
        return false;
    }
    char copy[NUMERAL_BYTES];
    memcpy(copy, word, length);
    copy[length] = 0;
    char *comma = strchr(copy, ',');
    if (comma) {
        *comma = '.';
    }
    const locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0); // Built in, so it is cheap.
    if (!plain) {
        return false;
    }
    char *end = NULL;
    const double number = strtod_l(copy, &end, plain);
    freelocale(plain);
    if (*end || !isfinite(number)) {
        return false;
    }
    *out = number;
    return true;
}

static bool to_whole(double number, int64_t least, int64_t most, int64_t *out) {
    if (number < (double)least || number > (double)most || (double)(int64_t)number != number) {
        return false;
    }
    *out = (int64_t)number;
    return true;
}

bool numeral_parse_whole(const char *text, int64_t least, int64_t most, int64_t *out) {
    double number = 0;
    return numeral_parse(text, &number) && to_whole(number, least, most, out);
}

bool numeral_from_json(const json_t *value, double *out) {
    if (json_is_number(value)) {
        *out = json_number_value(value);
        return true;
    }
    return numeral_parse(json_string_value(value), out);
}

bool numeral_whole_from_json(const json_t *value, int64_t least, int64_t most, int64_t *out) {
    double number = 0;
    return numeral_from_json(value, &number) && to_whole(number, least, most, out);
}

bool numeral_parse_flag(const char *text, bool *out) {
    static const char *const WORDS[] = {"false", "true", "no", "yes"};
    size_t length = 0;
    const char *word = only_word(text, &length);
    for (size_t i = 0; word && i < sizeof WORDS / sizeof *WORDS; i++) {
        if (length == strlen(WORDS[i]) && strncasecmp(word, WORDS[i], length) == 0) {
            *out = i % 2 == 1;
            return true;
        }
    }
    double number = 0;
    if (!numeral_parse(text, &number)) {
        return false;
    }
    *out = number != 0;
    return true;
}

bool numeral_flag_from_json(const json_t *value, bool *out) {
    if (json_is_boolean(value) || json_is_number(value)) {
        *out = json_is_true(value) || json_number_value(value) != 0;
        return true;
    }
    return numeral_parse_flag(json_string_value(value), out);
}
