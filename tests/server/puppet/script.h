// Makes and changes scripts for a puppet, from the rules of grammar.txt.
#pragma once

#include <stddef.h>

#include "shared/base/random.h"

typedef struct Grammar Grammar;

Grammar *script_read_grammar(void); // The caller frees it.

// Adds, drops, repeats or rewrites a few lines of `text`, which may be empty and is not terminated.
// Gives its new size, which is at most `capacity`.
size_t script_change(const Grammar *grammar, Random *random, char *text, size_t size,
                     size_t capacity);
