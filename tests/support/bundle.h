// Several files as one fuzz input, since maps, sheets and emitters refer to other files. A line
// "@@ NAME" begins each. They are put in a scratch folder, beside "a.png" and "b.svg", which are
// both 32 pixels square. A name has letters, digits and "@._-", perhaps after "sub/".
#pragma once

#include <stdint.h>

#include "shared/base/error.h"
#include "tests/support/scratch.h"

enum { BUNDLE_FILES_MAX = 8, BUNDLE_NAME_BYTES = 48 };

typedef struct {
    const ScratchPath *folder; // The same for every bundle, and removed when the program ends.
    char names[BUNDLE_FILES_MAX][BUNDLE_NAME_BYTES];
    uint32_t count;
} Bundle;

Bundle bundle_unpack(const uint8_t *data, size_t size); // Leaves out files with unfit names.
void bundle_remove(const Bundle *bundle);

// Whether `status` is STATUS_OK. It aborts for a refusal that names no file, or that blames memory.
bool bundle_accepted(const Bundle *bundle, Status status, const Error *error);

void bundle_hear(void *context, const char *warning); // Reads it, for ASan's sake.
