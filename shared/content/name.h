// Compares the names of files and textures as Windows and macOS would, so that a game that works
// on one system works on all.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Like strcmp. Ignores the case of Latin, Greek and Cyrillic letters, and whether the accents of
// Latin-1 are part of their letters or follow them.
int name_compare(const char *a, const char *b);

bool name_has_suffix(const char *name, const char *suffix); // `suffix` is ASCII; case is ignored.
bool name_has_prefix(const char *name, const char *prefix); // As name_compare matches them.

// The same order, but that a run of digits counts as its number: "walk9" precedes "walk10".
int name_compare_naturally(const char *a, const char *b);

// Gives an accented letter of Latin-1 bare, in its own case, with the combining accent in `accent`.
// Any other character comes back as it is, with an accent of 0.
uint32_t name_split_accent(uint32_t letter, uint32_t *accent);
