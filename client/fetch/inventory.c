#include "client/fetch/inventory.h"

#include <sodium.h>

struct Inventory {
    const FetchOptions *options;
    Manifest manifest; // Sorted by hash.
    Folder *bundled;
    ARRAY(GatheredFile) files; // Those of the manifest that have been looked for. It owns places.
    ARRAY(Need) needs;
    uint32_t needs_checked;
    Cache *cache;
};

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory to list the game's files");
}

// The name comes from the server, so it is looked up in a list and never taken as a path.
static Folder *open_bundled(const char *name) {
    BundledGames games;
    folder_list_bundled(&games);
    for (uint32_t i = 0; i < games.count; i++) {
        DiskPath path;
        Folder *folder;
        Error ignored;
        if (strcmp(games.names[i], name) == 0 && disk_join(games.path, name, &path) == 0 &&
            folder_open(path.text, &folder, &ignored) == STATUS_OK) {
            return folder;
        }
    }
    return NULL;
}

static Status sort_manifest(Manifest *manifest, Error *error) {
    ManifestFile *files = manifest->items;
    if (manifest->count > 0) {
        qsort(files, manifest->count, sizeof *files, content_hash_compare);
    }
    for (uint32_t i = 1; i < manifest->count; i++) {
        if (content_hash_compare(&files[i - 1], &files[i]) == 0 &&
            files[i - 1].content.size != files[i].content.size) {
            return error_set(error, STATUS_INVALID, "it gives one hash two sizes");
        }
    }
    return STATUS_OK;
}

Status inventory_create(const FetchOptions *options, const void *manifest, size_t size,
                        Inventory **out, Error *error) {
    *out = NULL;
    Inventory *inventory = calloc(1, sizeof *inventory);
    if (!inventory) {
        return no_memory(error);
    }
    inventory->options = options;
    Status status = manifest_decode(manifest, size, &inventory->manifest, error);
    status = status == STATUS_OK ? sort_manifest(&inventory->manifest, error) : status;
    if (status != STATUS_OK) {
        inventory_destroy(inventory);
        return error_prefix(error, status, "the server's list of files is refused: ");
    }
    inventory->bundled = open_bundled(options->game);
    *out = inventory;
    return STATUS_OK;
}

void inventory_destroy(Inventory *inventory) {
    if (!inventory) {
        return;
    }
    for (uint32_t i = 0; i < inventory->files.count; i++) {
        free((char *)inventory->files.items[i].place);
    }
    array_free(&inventory->files);
    array_free(&inventory->needs);
    manifest_free(&inventory->manifest);
    folder_close(inventory->bundled);
    cache_close(inventory->cache);
    free(inventory);
}

static bool find_at_hand(const Folder *folder, const ManifestFile *wanted, DiskPath *place) {
    const FolderFile *file = folder ? folder_find(folder, wanted->path) : NULL;
    Blob *blob = NULL;
    Error ignored;
    if (!file || file->size != wanted->content.size ||
        folder_read(folder, file->path, &blob, &ignored) != STATUS_OK) {
        return false;
    }
    ContentHash hash;
    crypto_generichash(hash.bytes, CONTENT_HASH_BYTES, blob->bytes, blob->size, NULL, 0);
    blob_release(blob);
    return content_hash_compare(&hash, &wanted->content.hash) == 0 &&
           disk_join(folder_path(folder), file->path, place) == 0;
}

static Status look_at_hand(Inventory *inventory, Error *error) {
    const ManifestFile *wanted = &inventory->manifest.items[inventory->files.count];
    DiskPath place;
    const bool is_found = find_at_hand(inventory->options->local, wanted, &place) ||
                          find_at_hand(inventory->bundled, wanted, &place);
    char *copy = is_found ? strdup(place.text) : NULL;
    if ((is_found && !copy) ||
        !array_push(&inventory->files, (GatheredFile){wanted->path, copy, wanted->content.size})) {
        free(copy);
        return no_memory(error);
    }
    const uint32_t count = inventory->needs.count;
    if (is_found ||
        (count > 0 && content_hash_compare(&inventory->needs.items[count - 1], wanted) == 0)) {
        return STATUS_OK;
    }
    return array_push(&inventory->needs, (Need){.content = wanted->content, .path = wanted->path})
               ? STATUS_OK
               : no_memory(error);
}

static Status place_in_cache(Inventory *inventory, Error *error) {
    for (uint32_t i = 0; i < inventory->files.count; i++) {
        GatheredFile *file = &inventory->files.items[i];
        const ContentHash *hash = &inventory->manifest.items[i].content.hash;
        file->place = file->place ? file->place : strdup(cache_place(inventory->cache, hash).text);
        if (!file->place) {
            return no_memory(error);
        }
    }
    return STATUS_OK;
}

static Status open_cache(Inventory *inventory, Error *error) {
    const uint32_t count = inventory->needs.count;
    Content *contents = calloc(count, sizeof *contents);
    if (!contents) {
        return no_memory(error);
    }
    for (uint32_t i = 0; i < count; i++) {
        contents[i] = inventory->needs.items[i].content;
    }
    const FetchOptions *options = inventory->options;
    const uint64_t bytes_max =
        options->cache_bytes_max ? options->cache_bytes_max : (uint64_t)FETCH_CACHE_MEGABYTES << 20;
    const Status status =
        cache_open(options->cache_folder, bytes_max, contents, count, &inventory->cache, error);
    free(contents);
    return status == STATUS_OK ? place_in_cache(inventory, error) : status;
}

Status inventory_step(Inventory *inventory, Error *error) {
    REQUIRE(!inventory_is_taken(inventory));
    if (inventory->files.count < inventory->manifest.count) {
        return look_at_hand(inventory, error);
    }
    if (!inventory->cache) {
        return open_cache(inventory, error);
    }
    Need *need = &inventory->needs.items[inventory->needs_checked++];
    need->is_cached = cache_holds(inventory->cache, &need->content);
    return STATUS_OK;
}

bool inventory_is_taken(const Inventory *inventory) {
    return inventory->files.count == inventory->manifest.count &&
           inventory->needs_checked == inventory->needs.count;
}

Need *inventory_needs(Inventory *inventory, uint32_t *count) {
    *count = inventory->needs.count;
    return inventory->needs.items;
}

const Cache *inventory_cache(const Inventory *inventory) {
    return inventory->cache;
}

Status inventory_gather(const Inventory *inventory, Folder **out, Error *error) {
    return folder_gather(inventory->options->game, inventory->files.items, inventory->files.count,
                         out, error);
}
