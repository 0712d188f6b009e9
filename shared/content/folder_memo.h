// What image_info.c has found out about a folder's files. Many maps and sheets may name one large
// image, which is then read once.
#pragma once

#include <stdatomic.h>

#include "shared/content/image_info.h"

typedef _Atomic(ImageInfo *) FolderMemo; // NULL at first. The folder frees what is put there.

// NULL if there is no such file, and in a loose folder, whose files are expected to change.
FolderMemo *folder_memo(const Folder *folder, const char *path);
