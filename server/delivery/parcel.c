#include "server/delivery/parcel.h"

#include <sodium.h>

#include "shared/content/designer.h"
#include "shared/content/emitter_shelf.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"
#include "shared/content/sound_info.h"
#include "shared/sheets/sheet.h"
#include "shared/tiled/map.h"

typedef struct {
    ContentHash hash;
    Blob *blob;
} Item;

struct Parcel {
    ARRAY(Item) items; // Sorted by hash.
    Content manifest;
    uint64_t size;
};

static bool is_sheet(const Folder *folder, const char *path) {
    Sheet *sheet = NULL;
    Error ignored;
    const bool is = sheet_read(folder, path, (SheetWarnings){0}, &sheet, &ignored) == STATUS_OK &&
                    sheet != NULL;
    sheet_destroy(sheet);
    return is;
}

static bool is_emitter(const Folder *folder, const char *path) {
    EmitterSummary summary;
    bool is_meant = false;
    Error ignored;
    return (name_has_suffix(path, ".json") || designer_is_file(path)) &&
           emitter_summarise(folder, path, (EmitterWarnings){0}, &summary, &is_meant, &ignored) ==
               STATUS_OK;
}

// JSON, XML and property lists go by what they hold, since a maker's secrets come in those too.
static bool is_for_clients(const Folder *folder, const FolderFile *file) {
    const char *path = file->path;
    return image_info_is_image(path) || sound_info_is_sound(path) ||
           name_has_suffix(path, ".ttf") || name_has_suffix(path, ".otf") ||
           name_has_suffix(path, ".tiled-project") ||
           file == folder_find(folder, "textures.json") ||
           map_file_kind(folder, path) != MAP_FILE_NONE || is_sheet(folder, path) ||
           is_emitter(folder, path);
}

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory to hold the game's files for download");
}

// Takes over `blob`, which is NULL if memory ran out.
static Status keep(Parcel *parcel, Blob *blob, Content *out, Error *error) {
    if (!blob || !array_reserve(&parcel->items, parcel->items.count + 1)) {
        blob_release(blob);
        return no_memory(error);
    }
    out->size = blob->size;
    crypto_generichash(out->hash.bytes, CONTENT_HASH_BYTES, blob->bytes, blob->size, NULL, 0);
    parcel->items.items[parcel->items.count++] = (Item){out->hash, blob};
    parcel->size += blob->size;
    return STATUS_OK;
}

static Status add_file(Parcel *parcel, const Folder *folder, const char *path, Manifest *manifest,
                       Error *error) {
    if (!manifest_allows_path(path)) {
        return error_set(error, STATUS_INVALID,
                         "%s/%s: clients cannot download a file with '\\' or a control character "
                         "in its path; rename it",
                         folder_path(folder), path);
    }
    Blob *blob = NULL;
    ManifestFile file = {0};
    Status status = folder_read(folder, path, &blob, error);
    status = status == STATUS_OK ? keep(parcel, blob, &file.content, error) : status;
    if (status != STATUS_OK) {
        return status;
    }
    file.path = strdup(path);
    if (!file.path || !array_push(manifest, file)) {
        free(file.path);
        return no_memory(error);
    }
    return STATUS_OK;
}

static Status add_manifest(Parcel *parcel, const Folder *folder, const Manifest *manifest,
                           Error *error) {
    Writer writer = writer_growing(MANIFEST_BYTES_MAX);
    manifest_encode(manifest, &writer);
    const Status status =
        writer.failed
            ? error_set(error, STATUS_FULL,
                        "%s: the list of its files is over %d MiB; give them shorter paths",
                        folder_path(folder), MANIFEST_BYTES_MAX >> 20)
            : keep(parcel, blob_create(writer.bytes, writer.size), &parcel->manifest, error);
    free(writer.bytes);
    return status;
}

Status parcel_create(const Folder *folder, Parcel **out, Error *error) {
    REQUIRE(folder && out && error);
    *out = NULL;
    if (sodium_init() < 0) {
        return error_set(error, STATUS_SYSTEM, "cannot start libsodium");
    }
    Parcel *parcel = calloc(1, sizeof *parcel);
    if (!parcel) {
        return no_memory(error);
    }
    Manifest manifest = {0};
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < folder_file_count(folder); i++) {
        const FolderFile *file = folder_file(folder, i);
        if (is_for_clients(folder, file)) {
            status = add_file(parcel, folder, file->path, &manifest, error);
        }
    }
    status = status == STATUS_OK ? add_manifest(parcel, folder, &manifest, error) : status;
    manifest_free(&manifest);
    if (status != STATUS_OK) {
        parcel_destroy(parcel);
        return status;
    }
    qsort(parcel->items.items, parcel->items.count, sizeof(Item), content_hash_compare);
    *out = parcel;
    return STATUS_OK;
}

void parcel_destroy(Parcel *parcel) {
    if (!parcel) {
        return;
    }
    for (uint32_t i = 0; i < parcel->items.count; i++) {
        blob_release(parcel->items.items[i].blob);
    }
    array_free(&parcel->items);
    free(parcel);
}

Content parcel_manifest(const Parcel *parcel) {
    return parcel->manifest;
}

uint64_t parcel_size(const Parcel *parcel) {
    return parcel->size;
}

const uint8_t *parcel_find(const Parcel *parcel, const ContentHash *hash, uint32_t *size) {
    const Item *item =
        bsearch(hash, parcel->items.items, parcel->items.count, sizeof(Item), content_hash_compare);
    *size = item ? item->blob->size : 0;
    return item ? item->blob->bytes : NULL;
}
