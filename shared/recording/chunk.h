// The container of a recording: a signature, then checksummed chunks that are only ever appended.
// docs/recordings.md describes the format.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/writer.h"

#define RECORDING_SUFFIX ".jgr"
#define RECORDING_MAGIC "\x89JGR\r\n\x1a\n"

enum {
    RECORDING_VERSION = 1,
    RECORDING_MAGIC_BYTES = 8,
    RECORDING_SIGNATURE_BYTES = 12, // The magic and the version.
    CHUNK_HEADER_BYTES = 28,
    CHUNK_BYTES_MAX = 257 << 20, // Holds the largest checkpoint.
    // In a body, or in one frame's snapshot. That is 128 for each node of the fullest scene.
    CHUNK_VALUES_MAX = 1 << 23,
    // So that a small file cannot cost much, a body that zstd would shrink by more than this is
    // stored as it is, unless it is small anyway.
    CHUNK_SHRINKING_MAX = 64,
    CHUNK_SMALL_BYTES = 64 << 10,
};

// These numbers are stored. A reader skips a kind that it does not know.
typedef enum {
    CHUNK_TAKE = 1,
    CHUNK_FILE,
    CHUNK_CHECKPOINT,
    CHUNK_CALLS,
    CHUNK_KEYFRAME,
    CHUNK_FRAMES,
    CHUNK_END,
} ChunkKind;

typedef struct {
    uint32_t kind;
    uint32_t tick;        // The last that it tells of.
    uint32_t size;        // Of its body...
    uint32_t stored_size; // ...which is packed with zstd if this is less.
    uint64_t checksum;    // Of what is stored.
} ChunkHeader;

void chunk_write_signature(Writer *out);
uint32_t chunk_signature_version(const uint8_t bytes[RECORDING_SIGNATURE_BYTES]);

// Appends a whole chunk. With `pack` the body is compressed, if that makes it smaller.
void chunk_write(Writer *out, ChunkKind kind, uint32_t tick, const void *body, size_t size,
                 bool pack);

// Each is false if the bytes are damaged. `body` has room for the header's `size`.
bool chunk_read_header(const uint8_t bytes[CHUNK_HEADER_BYTES], ChunkHeader *out);
bool chunk_read_body(const ChunkHeader *header, const uint8_t *stored, uint8_t *body);
