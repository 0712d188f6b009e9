// Whether a sound file is whole, and how long it is, found without decoding it.
#pragma once

#include <stdbool.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"
#include "shared/content/folder.h"

bool sound_info_is_sound(const char *path); // By its extension: ".wav" or ".ogg", in any case.

// Goes by the contents, whichever of the two extensions they have. The error names the file and
// what to do about it. Unless `bytes` is NULL the caller releases it; it is NULL on failure.
// It ends with an Ogg file's first stream, which cannot decode to much over 16 times `seconds`.
MUST_USE Status sound_info_read(const Folder *folder, const char *path, double *seconds,
                                Blob **bytes, Error *error);
