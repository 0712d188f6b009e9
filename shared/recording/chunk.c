#include "shared/recording/chunk.h"

#include <stdlib.h>
#include <zstd.h>

#include "shared/base/hash.h"

enum { CHECKED_BYTES = CHUNK_HEADER_BYTES - 4, PACKING_LEVEL = 1 };

static void put_word(uint8_t *bytes, uint32_t value) {
    for (int i = 0; i < 4; i++) {
        bytes[i] = (uint8_t)(value >> (8 * i));
    }
}

static uint32_t get_word(const uint8_t *bytes) {
    return bytes[0] | (uint32_t)bytes[1] << 8 | (uint32_t)bytes[2] << 16 | (uint32_t)bytes[3] << 24;
}

void chunk_write_signature(Writer *out) {
    uint8_t version[4];
    put_word(version, RECORDING_VERSION);
    writer_raw(out, RECORDING_MAGIC, RECORDING_MAGIC_BYTES);
    writer_raw(out, version, sizeof version);
}

uint32_t chunk_signature_version(const uint8_t bytes[RECORDING_SIGNATURE_BYTES]) {
    return get_word(bytes + RECORDING_MAGIC_BYTES);
}

static bool shrinks_too_far(size_t size, size_t stored_size) {
    return size > CHUNK_SMALL_BYTES && size / CHUNK_SHRINKING_MAX > stored_size;
}

void chunk_write(Writer *out, ChunkKind kind, uint32_t tick, const void *body, size_t size,
                 bool pack) {
    uint8_t *packed = pack && size > 0 ? malloc(size) : NULL;
    size_t stored_size = packed ? ZSTD_compress(packed, size, body, size, PACKING_LEVEL) : size;
    stored_size =
        ZSTD_isError(stored_size) || shrinks_too_far(size, stored_size) ? size : stored_size;
    const void *stored = stored_size < size ? packed : body;
    const uint64_t checksum = hash_add_bytes(0, stored, stored_size);

    uint8_t header[CHUNK_HEADER_BYTES];
    put_word(header, kind);
    put_word(header + 4, tick);
    put_word(header + 8, (uint32_t)size);
    put_word(header + 12, (uint32_t)stored_size);
    put_word(header + 16, (uint32_t)checksum);
    put_word(header + 20, (uint32_t)(checksum >> 32));
    put_word(header + CHECKED_BYTES, (uint32_t)hash_add_bytes(0, header, CHECKED_BYTES));
    writer_raw(out, header, sizeof header);
    writer_raw(out, stored, stored_size);
    free(packed);
}

bool chunk_read_header(const uint8_t bytes[CHUNK_HEADER_BYTES], ChunkHeader *out) {
    *out = (ChunkHeader){.kind = get_word(bytes),
                         .tick = get_word(bytes + 4),
                         .size = get_word(bytes + 8),
                         .stored_size = get_word(bytes + 12),
                         .checksum = get_word(bytes + 16) | (uint64_t)get_word(bytes + 20) << 32};
    return get_word(bytes + CHECKED_BYTES) == (uint32_t)hash_add_bytes(0, bytes, CHECKED_BYTES) &&
           out->size <= CHUNK_BYTES_MAX && out->stored_size <= out->size &&
           !shrinks_too_far(out->size, out->stored_size);
}

bool chunk_read_body(const ChunkHeader *header, const uint8_t *stored, uint8_t *body) {
    if (hash_add_bytes(0, stored, header->stored_size) != header->checksum) {
        return false;
    }
    if (header->stored_size < header->size) {
        return ZSTD_decompress(body, header->size, stored, header->stored_size) == header->size;
    }
    memcpy(body, stored, header->size);
    return true;
}
