// The messages of CHANNEL_DOWNLOAD, by which a client pulls a game's files, and the manifest that
// lists those. docs/downloads.md gives their layout.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/wire.h"
#include "shared/base/array.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"

// These numbers travel on the wire.
typedef enum {
    DOWNLOAD_ASK = 26, // To the server: forget what I wanted, and say what there is.
    DOWNLOAD_OFFER,    // To the client: the manifest's hash and size.
    DOWNLOAD_WANT,     // To the server: ranges of files.
    DOWNLOAD_CHUNK,    // To the client: the next bytes of those.
    DOWNLOAD_GONE,     // To the client: a file that you wanted is not on offer, so ask again.
} DownloadKind;

enum {
    CONTENT_HASH_BYTES = 32,
    DOWNLOAD_CHUNK_BYTES_MAX = 1120,
    DOWNLOAD_RANGES_PER_WANT_MAX = 24,
    DOWNLOAD_WAITING_RANGES_MAX = 128,      // Wanted by one client, and not yet sent...
    DOWNLOAD_WAITING_BYTES_MAX = 256 << 10, // ...and their bytes.
    MANIFEST_BYTES_MAX = 4 << 20,
};

typedef struct {
    uint8_t bytes[CONTENT_HASH_BYTES]; // BLAKE2b-256, with no key.
} ContentHash;

// Also compares structs that begin with a hash, for qsort and bsearch.
int content_hash_compare(const void *a, const void *b);

// A file or a manifest, known by its bytes alone.
typedef struct {
    ContentHash hash;
    uint32_t size;
} Content;

typedef struct {
    ContentHash hash;
    uint32_t offset;
    uint32_t size; // At least 1.
} DownloadRange;

typedef struct {
    DownloadKind kind;
    uint32_t serial;  // An ask's, which its offer repeats.
    Content manifest; // An offer's.
    uint32_t range_count;
    DownloadRange ranges[DOWNLOAD_RANGES_PER_WANT_MAX];
    const uint8_t *chunk; // Borrowed.
    uint32_t chunk_size;
} DownloadMessage;

size_t download_encode(const DownloadMessage *message, uint8_t out[MESSAGE_BYTES_MAX]);

// False if it is malformed. A kind that a later version adds is read with nothing but its kind.
MUST_USE bool download_decode(Unpacker *unpacker, const void *bytes, size_t size,
                              DownloadMessage *out);

typedef struct {
    Content content;
    char *path; // As in a FolderFile.
} ManifestFile;

typedef ARRAY(ManifestFile) Manifest; // It owns its paths.

// Whether a manifest may list it: relative, with no control characters or '\', and no part that is
// empty or begins with a dot.
bool manifest_allows_path(const char *path);

void manifest_encode(const Manifest *manifest, Writer *writer);

// Holds it to the limits of a game's folder. The caller frees `*out`, even on failure.
MUST_USE Status manifest_decode(const void *bytes, size_t size, Manifest *out, Error *error);
void manifest_free(Manifest *manifest);
