// Bytes that other tools pack into text files: base64, and compressed streams.
// Messages give the cause alone; callers put the file and the place before them.
#pragma once

#include <stddef.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"

typedef enum { PACKING_NONE, PACKING_ZLIB, PACKING_GZIP, PACKING_ZSTD } Packing;

// Space may stand anywhere, and padding may be left off. The caller releases `*out`, which is NULL
// on failure.
MUST_USE Status packed_from_base64(const char *text, size_t size, Blob **out, Error *error);
Blob *packed_to_base64(const void *bytes, size_t size); // NULL when memory runs out.

Packing packed_detect(const void *bytes, size_t size); // By the first bytes.

// Stops with STATUS_FULL as soon as there are more than `most` bytes, which is below 2 GB. Zlib
// and gzip stand for each other, and PACKING_NONE copies. The caller releases `*out`.
MUST_USE Status packed_expand(Packing packing, const void *bytes, size_t size, size_t most,
                              Blob **out, Error *error);
