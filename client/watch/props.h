// A take's art as a Folder. The files lie under numbers in a private temporary folder, so no name
// from a recording reaches the disk. A Folder's limits apply.
#pragma once

#include "shared/content/folder.h"
#include "shared/recording/recording.h"

typedef struct Props Props;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status props_unpack(Recording *recording, uint32_t take, Props **out, Error *error);
void props_destroy(Props *props); // Removes the files. Accepts NULL.

const Folder *props_folder(const Props *props);
