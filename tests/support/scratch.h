// A temporary folder for one test's files. Any failure fails the test.
#pragma once

#include <stddef.h>

typedef struct {
    char text[512];
} ScratchPath;

ScratchPath scratch_create(void);
void scratch_destroy(const ScratchPath *folder); // Removes all that it holds.

ScratchPath scratch_path(const ScratchPath *folder, const char *name);

// Makes the folders that `name` mentions, and returns the file's path.
ScratchPath scratch_write(const ScratchPath *folder, const char *name, const char *text);
ScratchPath scratch_write_bytes(const ScratchPath *folder, const char *name, const void *bytes,
                                size_t size);
