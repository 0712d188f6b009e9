// A game's sounds. Each WAV and Ogg file is one, named after the file without its folders and
// extension. Once it is measured a list never changes, so threads may share it.
#pragma once

#include <stdint.h>

#include "shared/base/array.h"
#include "shared/content/folder.h"
#include "shared/node/sound.h"

typedef struct {
    char name[SOUND_NAME_BYTES];
    const FolderFile *file;
    double seconds; // Zero until it is measured, and for a damaged file.
} ListedSound;

typedef ARRAY(ListedSound) SoundList; // Sorted by name.

// Reads no file. `folder` must outlive the list. Two files that claim one name are an error that
// names both. The caller frees `*out` with array_free, even on failure.
MUST_USE Status sound_list_make(const Folder *folder, SoundList *out, Error *error);
void sound_list_measure(SoundList *list, const Folder *folder);

const ListedSound *sound_list_find(const SoundList *list, const char *name); // Or NULL. Any case.

// The same, but an unknown name is STATUS_NOT_FOUND, with the nearest name in the message.
MUST_USE Status sound_list_resolve(const SoundList *list, const char *name, const ListedSound **out,
                                   Error *error);
