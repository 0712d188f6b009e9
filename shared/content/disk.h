// The few things that this module asks of the file system, through libuv. Each gives zero or one
// of libuv's error codes.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

enum { DISK_PATH_BYTES = 4096 };

typedef enum { DISK_OTHER, DISK_FILE, DISK_FOLDER } DiskKind;

typedef struct {
    char text[DISK_PATH_BYTES];
} DiskPath;

typedef struct {
    DiskKind kind;
    uint64_t size;
} DiskEntry;

int disk_join(const char *folder, const char *name, DiskPath *out);
int disk_real_path(const char *path, DiskPath *out); // Absolute, with no links and with '/'.
int disk_examine(const char *path, DiskEntry *out);  // Follows links.
bool disk_is(const char *path, DiskKind kind);

// Reads up to `*size` bytes, and leaves there how many it got.
int disk_read(const char *path, void *bytes, size_t *size);

int disk_make_folders(const char *path); // And those above it. It is no error if it is there.
int disk_rename(const char *from, const char *to); // Replaces `to` in one step.

// Calls `visit` with each name in a folder, in no set order, until it returns false.
int disk_list(const char *path, bool (*visit)(void *context, const char *name), void *context);
