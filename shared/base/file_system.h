// The steps that everything which writes files has in common.
#pragma once

#include <stddef.h>
#include <sys/types.h>

// Makes the folders above the last name in `path`. A failure shows when that name is used.
void file_system_make_parents(const char *path, mode_t mode);

// Goes on after a short or an interrupted write. Gives zero or an errno.
int file_system_write_all(int file, const void *bytes, size_t size);

// Makes a new name in this folder last through a power cut, where the file system can.
void file_system_sync_folder(const char *path);
