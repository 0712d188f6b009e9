// Finds the name that someone probably meant. Case is ignored, and about one slip (a letter added,
// lost, wrong or swapped with the next) is allowed in every three letters. Of equally near names
// the first in byte order wins, so the order in which they are offered does not matter.
#pragma once

#include <stddef.h>

enum { SUGGEST_NAME_BYTES = 64 }; // Longer names are never near anything.

// Start with suggest_begin, offer each name that exists, then read `nearest`. Names are borrowed.
typedef struct {
    const char *typed;
    const char *nearest; // NULL while nothing is near.
    size_t distance;
} Suggestion;

Suggestion suggest_begin(const char *typed);
void suggest_offer(Suggestion *suggestion, const char *name);

// The same for a list, in which NULL entries are skipped. NULL when nothing is near.
const char *suggest_nearest(const char *typed, const char *const *names, size_t count);

typedef struct {
    char text[SUGGEST_NAME_BYTES + 32];
} SuggestHint;

// The end of a message: "; did you mean 'speed'?", or "" for NULL.
SuggestHint suggest_hint(const char *nearest);
