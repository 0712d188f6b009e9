#include "shared/base/suggest.h"

#include <stdbool.h>
#include <stdio.h>
#include <string.h>

static bool same_letter(char a, char b) {
    const int lower = a | 0x20;
    return a == b || (lower >= 'a' && lower <= 'z' && lower == (b | 0x20));
}

static size_t least(size_t a, size_t b) {
    return a < b ? a : b;
}

static size_t count_slips(const char *a, size_t a_size, const char *b, size_t b_size) {
    size_t rows[3][SUGGEST_NAME_BYTES + 1] = {{0}};
    for (size_t j = 0; j <= b_size; j++) {
        rows[0][j] = j;
    }
    for (size_t i = 1; i <= a_size; i++) {
        size_t *row = rows[i % 3];
        const size_t *above = rows[(i + 2) % 3];
        const size_t *two_above = rows[(i + 1) % 3];
        row[0] = i;
        for (size_t j = 1; j <= b_size; j++) {
            row[j] = least(least(above[j], row[j - 1]) + 1,
                           above[j - 1] + !same_letter(a[i - 1], b[j - 1]));
            if (i > 1 && j > 1 && same_letter(a[i - 1], b[j - 2]) &&
                same_letter(a[i - 2], b[j - 1])) {
                row[j] = least(row[j], two_above[j - 2] + 1);
            }
        }
    }
    return rows[a_size % 3][b_size];
}

Suggestion suggest_begin(const char *typed) {
    return (Suggestion){.typed = typed};
}

void suggest_offer(Suggestion *suggestion, const char *name) {
    const size_t typed_size = strlen(suggestion->typed);
    const size_t size = strlen(name);
    if (typed_size > SUGGEST_NAME_BYTES || size > SUGGEST_NAME_BYTES) {
        return;
    }
    const size_t distance = count_slips(suggestion->typed, typed_size, name, size);
    if (distance * 3 > (size > typed_size ? size : typed_size)) {
        return;
    }
    if (!suggestion->nearest || distance < suggestion->distance ||
        (distance == suggestion->distance && strcmp(name, suggestion->nearest) < 0)) {
        suggestion->nearest = name;
        suggestion->distance = distance;
    }
}

const char *suggest_nearest(const char *typed, const char *const *names, size_t count) {
    Suggestion suggestion = suggest_begin(typed);
    for (size_t i = 0; i < count; i++) {
        if (names[i]) {
            suggest_offer(&suggestion, names[i]);
        }
    }
    return suggestion.nearest;
}

SuggestHint suggest_hint(const char *nearest) {
    SuggestHint hint = {""};
    if (nearest) {
        snprintf(hint.text, sizeof hint.text, "; did you mean '%.*s'?", SUGGEST_NAME_BYTES,
                 nearest);
    }
    return hint;
}
