#include "server/record/art.h"

#include "shared/base/hash.h"
#include "shared/recording/chunk.h"

uint64_t art_id(const Parcel *parcel) {
    const Content manifest = parcel_manifest(parcel);
    return hash_add_bytes(0, manifest.hash.bytes, sizeof manifest.hash.bytes);
}

// Not packed: most art is already, and this runs on a worker's thread.
static void add_file(Art *art, const Parcel *parcel, const ManifestFile *file) {
    uint32_t size = 0;
    const uint8_t *bytes = parcel_find(parcel, &file->content.hash, &size);
    Writer body = writer_growing(CHUNK_BYTES_MAX);
    writer_array(&body, 2);
    writer_string(&body, file->path);
    writer_binary(&body, bytes, size);
    chunk_write(&art->chunks, CHUNK_FILE, 0, body.bytes, body.size, false);
    art->chunks.failed |= body.failed;
    art->file_count++;
    free(body.bytes);
}

Art *art_create(const Parcel *parcel) {
    Art *art = calloc(1, sizeof *art);
    if (!art) {
        return NULL;
    }
    art->id = art_id(parcel);
    art->chunks = writer_growing(2 * (size_t)FOLDER_TOTAL_BYTES_MAX);
    art->holders = 1;
    const Content content = parcel_manifest(parcel);
    uint32_t size = 0;
    const uint8_t *bytes = parcel_find(parcel, &content.hash, &size);
    Manifest manifest = {0};
    const bool is_read = manifest_decode(bytes, size, &manifest, &(Error){0}) == STATUS_OK;
    for (uint32_t i = 0; is_read && i < manifest.count; i++) {
        add_file(art, parcel, &manifest.items[i]);
    }
    manifest_free(&manifest);
    if (!is_read || art->chunks.failed) {
        free(art->chunks.bytes);
        free(art);
        return NULL;
    }
    return art;
}

Art *art_hold(Art *art) {
    art->holders++;
    return art;
}

void art_release(Art *art) {
    if (art && --art->holders == 0) {
        free(art->chunks.bytes);
        free(art);
    }
}
