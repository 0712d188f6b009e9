// Makes a stranger's text fit to show on one line.
#pragma once

#include <stddef.h>

#include "shared/base/reader.h"
#include "shared/base/writer.h"

// Copies as much as fits, and terminates it. Malformed UTF-8, control characters and marks that
// reorder text are left out; tabs and line breaks become spaces; spaces at either end go.
void clean_text(char *out, size_t capacity, const char *text, size_t size);

// One malformed byte, in a folder's name for instance, would make the other end refuse it all.
void clean_text_write(Writer *writer, const char *text); // Cut to MESSAGE_TEXT_BYTES.
void clean_text_read(Reader *reader, char *out, size_t capacity);
