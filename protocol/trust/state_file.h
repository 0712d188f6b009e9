// The small files that a program keeps from one run to the next: where they live, and how they are
// read and written without loss.
#pragma once

#include <stdbool.h>
#include <stddef.h>

#include "shared/base/error.h"

typedef struct {
    char text[4096];
} StatePath;

// The path of `name` in `folder`. A NULL folder is the user's: $XDG_STATE_HOME/juggler, or else
// ~/.local/state/juggler. It touches no file.
MUST_USE Status state_file_path(const char *folder, const char *name, StatePath *out, Error *error);

// Gives UTF-8 with no byte order mark and lines that end in '\n', however it was saved. The caller
// frees `*out`, which is NULL on failure. STATUS_NOT_FOUND if there is no such file.
MUST_USE Status state_file_read(const char *path, size_t bytes_max, char **out, Error *error);

typedef enum {
    STATE_FILE_REPLACE,    // For its owner alone.
    STATE_FILE_NEW_SECRET, // Likewise. A file that is already there stays, which is no failure.
    STATE_FILE_NEW_PUBLIC, // The same, but anyone may read it.
} StateFileMode;

// Makes the folders on the way. Even after a crash, the file is the old one or the whole new one.
MUST_USE Status state_file_write(const char *path, const char *text, StateFileMode mode,
                                 Error *error);

// Makes and locks a file. The lock ends when `*descriptor` is closed or the program dies. If
// another has it, this waits if told to, and otherwise gives STATUS_FULL.
MUST_USE Status state_file_lock(const char *path, bool waits, int *descriptor, Error *error);
