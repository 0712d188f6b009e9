// Text files as editors really save them.
#pragma once

#include <stddef.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"

// Takes UTF-8 or UTF-16 of either byte order, with or without a byte order mark, and with any line
// endings. Gives UTF-8 with no mark and with '\n', which the caller releases. Anything else is
// STATUS_INVALID, with a message that begins with `name` and the line.
MUST_USE Status plain_text_decode(const void *bytes, size_t size, const char *name, Blob **out,
                                  Error *error);
