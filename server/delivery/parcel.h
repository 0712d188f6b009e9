// The files of a game that clients may download, read and hashed once. They are those that a client
// draws or plays: never the rules, nor whatever else lies in the folder. A parcel never changes, so
// threads may share it.
#pragma once

#include <stdint.h>

#include "protocol/download.h"
#include "shared/base/error.h"
#include "shared/content/folder.h"

typedef struct Parcel Parcel;

// It does not need `folder` afterwards. The caller owns `*out`, which is NULL on failure.
MUST_USE Status parcel_create(const Folder *folder, Parcel **out, Error *error);
void parcel_destroy(Parcel *parcel); // Accepts NULL.

Content parcel_manifest(const Parcel *parcel);
uint64_t parcel_size(const Parcel *parcel); // In bytes, with the manifest.

// The bytes of a file or of the manifest, which last as long as the parcel, or NULL.
const uint8_t *parcel_find(const Parcel *parcel, const ContentHash *hash, uint32_t *size);
