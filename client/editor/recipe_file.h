// A recipe as one of our own JSON files, and a way to write it that cannot lose the old one.
#pragma once

#include "client/tools/exhibit_emitter.h"
#include "shared/content/disk.h"

// Differs whenever a file has been written or replaced. All zero is no file.
typedef struct {
    uint64_t inode, size;
    int64_t seconds, nanoseconds;
} FileStamp;

FileStamp recipe_file_stamp(const char *path);
bool recipe_file_same_stamp(FileStamp a, FileStamp b);

MUST_USE Status recipe_file_read(const char *path, Recipe *out, Error *error); // Of any format.

// A free name beside a file of another format. "fire.pex" cannot become "fire.json", as a game
// refuses two emitters of one name.
MUST_USE Status recipe_file_name_beside(const char *path, DiskPath *out, Error *error);

// The file is at every moment whole, old or new, and the old one is kept as ".NAME.backup". It
// writes through a link, and keeps the file's permissions.
MUST_USE Status recipe_file_write(const char *path, const Recipe *recipe, Error *error);

// recipe_text.c

// The keys that differ from their defaults, one to a line. The caller frees it; NULL on failure.
char *recipe_text(const Recipe *recipe);
