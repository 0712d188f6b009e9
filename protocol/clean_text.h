// Makes a stranger's text fit to show on one line.
#pragma once

#include <stddef.h>

// Copies as much as fits, and terminates it. Malformed UTF-8, control characters and marks that
// reorder text are left out; tabs and line breaks become spaces; spaces at either end go.
void clean_text(char *out, size_t capacity, const char *text, size_t size);
