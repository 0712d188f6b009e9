// The files of a folder that is not a game, for folder.c: each is looked for when it is first asked
// for, and remembered. Any thread may ask.
#pragma once

#include "shared/content/folder.h"

typedef struct LooseFiles LooseFiles;

LooseFiles *loose_files_create(const char *root); // Borrows `root`. NULL when memory runs out.
void loose_files_destroy(LooseFiles *files);      // Accepts NULL.

// `path` has '/' between its parts, and ".." only at its start. NULL if there is no such file, or
// once FOLDER_ENTRIES_MAX have been found.
const FolderFile *loose_files_find(LooseFiles *files, const char *path);

// Those that have been found, in that order.
uint32_t loose_files_count(LooseFiles *files);
const FolderFile *loose_files_at(LooseFiles *files, uint32_t index);
