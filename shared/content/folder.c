#include "shared/content/folder.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "shared/base/array.h"
#include "shared/content/disk.h"
#include "shared/content/folder_memo.h"
#include "shared/content/loose_files.h"
#include "shared/content/name.h"
#include "shared/content/plain_text.h"

struct Folder {
    DiskPath root;
    ARRAY(FolderFile) files;
    FolderMemo *memos; // One for each of `files`, or NULL.
    LooseFiles *loose; // If set, it stands in place of `files`.
    bool is_gathered;  // Then each file's place follows the zero that ends its path.
    bool is_game;
    uint32_t entry_count;
    uint64_t total_bytes;
};

// One level of the walk through a folder.
typedef struct {
    Folder *folder;
    const char *prefix; // Empty at the top.
    uint32_t depth;
    Status status;
    Error *error;
} Listing;

static Status refused(const Folder *folder, const char *path, int code, Error *error) {
    return error_set(error, code == UV_ENOENT ? STATUS_NOT_FOUND : STATUS_SYSTEM,
                     "%s/%s: cannot read it: %s", folder->root.text, path, uv_strerror(code));
}

// Where `path` really is, provided that is inside the folder.
static Status locate(const Folder *folder, const char *path, DiskPath *real, DiskEntry *entry,
                     Error *error) {
    DiskPath joined;
    int code = disk_join(folder->root.text, path, &joined);
    code = code ? code : disk_real_path(joined.text, real);
    code = code ? code : disk_examine(real->text, entry);
    if (code != 0) {
        return refused(folder, path, code, error);
    }
    const size_t size = strlen(folder->root.text);
    if (!folder->loose && (strncmp(real->text, folder->root.text, size) != 0 ||
                           (size > 1 && real->text[size] != '/' && real->text[size] != '\0'))) {
        return error_set(error, STATUS_INVALID,
                         "%s: this link leads out of the folder; put a copy there instead",
                         joined.text);
    }
    if (entry->kind == DISK_FILE && entry->size > FOLDER_FILE_BYTES_MAX) {
        return error_set(error, STATUS_FULL, "%s: a file may hold at most %d MiB", joined.text,
                         FOLDER_FILE_BYTES_MAX >> 20);
    }
    return STATUS_OK;
}

static Status add_file(Folder *folder, const char *path, uint64_t size, Error *error) {
    folder->total_bytes += size;
    if (folder->total_bytes > FOLDER_TOTAL_BYTES_MAX) {
        return error_set(error, STATUS_FULL,
                         "%s holds more than %d MiB; move out what the game does not use",
                         folder->root.text, FOLDER_TOTAL_BYTES_MAX >> 20);
    }
    char *copy = strdup(path);
    if (!copy || !array_push(&folder->files, (FolderFile){copy, (uint32_t)size})) {
        free(copy);
        return error_set(error, STATUS_NO_MEMORY, "no memory to list %s", folder->root.text);
    }
    return STATUS_OK;
}

static Status list(Folder *folder, const char *real, const char *prefix, uint32_t depth,
                   Error *error);

static Status add_entry(const Listing *listing, const char *name) {
    Folder *folder = listing->folder;
    Error *error = listing->error;
    if (++folder->entry_count > FOLDER_ENTRIES_MAX) {
        return error_set(error, STATUS_FULL,
                         "%s holds more than %d files; move out what the game does not use",
                         folder->root.text, FOLDER_ENTRIES_MAX);
    }
    char path[FOLDER_PATH_BYTES];
    if (snprintf(path, sizeof path, "%s%s%s", listing->prefix, listing->depth ? "/" : "", name) >=
        FOLDER_PATH_BYTES) {
        return error_set(error, STATUS_FULL, "%s: a path may have at most %d bytes",
                         listing->prefix, FOLDER_PATH_BYTES - 1);
    }
    DiskPath real;
    DiskEntry entry;
    const Status status = locate(folder, path, &real, &entry, error);
    if (status != STATUS_OK || entry.kind == DISK_OTHER) {
        return status;
    }
    return entry.kind == DISK_FILE ? add_file(folder, path, entry.size, error)
                                   : list(folder, real.text, path, listing->depth + 1, error);
}

static bool is_left_out(const Listing *listing, const char *name) {
    return name[0] == '.' || strcmp(name, "__MACOSX") == 0 ||
           (listing->folder->is_game && listing->depth == 0 &&
            (name_compare(name, FOLDER_TESTS) == 0 || name_compare(name, "annotations") == 0));
}

static bool visit(void *context, const char *name) {
    Listing *listing = context;
    if (!is_left_out(listing, name)) {
        listing->status = add_entry(listing, name);
    }
    return listing->status == STATUS_OK;
}

static Status list(Folder *folder, const char *real, const char *prefix, uint32_t depth,
                   Error *error) {
    if (depth > FOLDER_DEPTH_MAX) {
        return error_set(error, STATUS_FULL,
                         "%s/%s: folders may nest %d deep; look for a link that leads in a circle",
                         folder->root.text, prefix, FOLDER_DEPTH_MAX);
    }
    Listing listing = {.folder = folder, .prefix = prefix, .depth = depth, .error = error};
    const int code = disk_list(real, visit, &listing);
    return code ? refused(folder, prefix, code, error) : listing.status;
}

static int compare_files(const void *a, const void *b) {
    const char *first = ((const FolderFile *)a)->path, *second = ((const FolderFile *)b)->path;
    const int order = name_compare(first, second);
    return order ? order : strcmp(first, second);
}

static Status finish_listing(Folder *folder, Error *error) {
    if (folder->files.count == 0) {
        return STATUS_OK;
    }
    qsort(folder->files.items, folder->files.count, sizeof(FolderFile), compare_files);
    folder->memos = calloc(folder->files.count, sizeof *folder->memos);
    return folder->memos
               ? STATUS_OK
               : error_set(error, STATUS_NO_MEMORY, "no memory to list %s", folder->root.text);
}

static Status open_listed(const char *path, bool is_game, Folder **out, Error *error) {
    REQUIRE(path && out && error);
    *out = NULL;
    Folder *folder = calloc(1, sizeof *folder);
    if (!folder) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to list %s", path);
    }
    folder->is_game = is_game;
    const int code = disk_real_path(path, &folder->root);
    Status status =
        code ? error_set(error, STATUS_NOT_FOUND, "%s: cannot open it: %s", path, uv_strerror(code))
             : list(folder, folder->root.text, "", 0, error);
    status = status == STATUS_OK ? finish_listing(folder, error) : status;
    if (status != STATUS_OK) {
        folder_close(folder);
        return status;
    }
    *out = folder;
    return STATUS_OK;
}

Status folder_open(const char *path, Folder **out, Error *error) {
    return open_listed(path, false, out, error);
}

Status folder_open_as_game(const char *path, Folder **out, Error *error) {
    return open_listed(path, true, out, error);
}

static Status add_gathered(Folder *folder, const GatheredFile *file, Error *error) {
    const size_t path_bytes = strlen(file->path) + 1, place_bytes = strlen(file->place) + 1;
    char *texts = malloc(path_bytes + place_bytes);
    if (!texts || !array_push(&folder->files, (FolderFile){texts, file->size})) {
        free(texts);
        return error_set(error, STATUS_NO_MEMORY, "no memory to list %s", folder->root.text);
    }
    memcpy(texts, file->path, path_bytes);
    memcpy(texts + path_bytes, file->place, place_bytes);
    return STATUS_OK;
}

Status folder_gather(const char *name, const GatheredFile *files, uint32_t count, Folder **out,
                     Error *error) {
    REQUIRE(name && out && error);
    *out = NULL;
    Folder *folder = calloc(1, sizeof *folder);
    if (!folder) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to list %s", name);
    }
    folder->is_gathered = true;
    snprintf(folder->root.text, sizeof folder->root.text, "%s", name);
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        status = add_gathered(folder, &files[i], error);
    }
    status = status == STATUS_OK ? finish_listing(folder, error) : status;
    const FolderFile *listed = folder->files.items;
    for (uint32_t i = 1; status == STATUS_OK && i < folder->files.count; i++) {
        if (strcmp(listed[i - 1].path, listed[i].path) == 0) {
            status = error_set(error, STATUS_INVALID, "%s has two files called %s", name,
                               listed[i].path);
        }
    }
    if (status != STATUS_OK) {
        folder_close(folder);
        return status;
    }
    *out = folder;
    return STATUS_OK;
}

Status folder_open_loose(const char *path, Folder **out, Error *error) {
    REQUIRE(path && out && error);
    *out = NULL;
    DiskPath root;
    const int code = disk_real_path(path, &root);
    if (code != 0) {
        return error_set(error, STATUS_NOT_FOUND, "%s: cannot open it: %s", path,
                         uv_strerror(code));
    }
    Folder *folder = calloc(1, sizeof *folder);
    if (folder) {
        folder->root = root;
        folder->loose = loose_files_create(folder->root.text);
    }
    if (!folder || !folder->loose) {
        free(folder);
        return error_set(error, STATUS_NO_MEMORY, "no memory to open %s", path);
    }
    *out = folder;
    return STATUS_OK;
}

bool folder_is_loose(const Folder *folder) {
    return folder->loose != NULL;
}

void folder_close(Folder *folder) {
    if (!folder) {
        return;
    }
    for (uint32_t i = 0; i < folder->files.count; i++) {
        free((char *)folder->files.items[i].path);
        free(folder->memos ? atomic_load(&folder->memos[i]) : NULL);
    }
    free((void *)folder->memos);
    array_free(&folder->files);
    loose_files_destroy(folder->loose);
    free(folder);
}

const char *folder_name(const Folder *folder) {
    const char *slash = strrchr(folder->root.text, '/');
    return slash ? slash + 1 : folder->root.text;
}

const char *folder_path(const Folder *folder) {
    return folder->root.text;
}

uint32_t folder_file_count(const Folder *folder) {
    return folder->loose ? loose_files_count(folder->loose) : folder->files.count;
}

const FolderFile *folder_file(const Folder *folder, uint32_t index) {
    if (folder->loose) {
        return loose_files_at(folder->loose, index);
    }
    REQUIRE(index < folder->files.count);
    return &folder->files.items[index];
}

// Spells a path as the listing does. False if it is absolute, too long, or climbs out
// when it may not.
static bool normalise(const char *path, bool may_climb, char out[FOLDER_PATH_BYTES]) {
    if (path[0] == '/' || path[0] == '\\') {
        return false;
    }
    size_t size = 0, climbed = 0; // The latter is the size of the leading "../..".
    while (*path) {
        const size_t part = strcspn(path, "/\\");
        const bool is_up = part == 2 && path[0] == '.' && path[1] == '.';
        if (is_up && size > climbed) {
            do {
                size--;
            } while (size > 0 && out[size] != '/');
        } else if (part > 1 || (part == 1 && path[0] != '.')) {
            if (size + part + 2 > FOLDER_PATH_BYTES || (is_up && !may_climb)) {
                return false;
            }
            if (size > 0) {
                out[size++] = '/';
            }
            memcpy(out + size, path, part);
            size += part;
            climbed = is_up ? size : climbed;
        }
        path += part + (path[part] != '\0');
    }
    out[size] = '\0';
    return true;
}

const FolderFile *folder_find(const Folder *folder, const char *path) {
    char wanted[FOLDER_PATH_BYTES];
    if (!normalise(path, folder_is_loose(folder), wanted)) {
        return NULL;
    }
    if (folder->loose) {
        return loose_files_find(folder->loose, wanted);
    }
    const FolderFile *files = folder->files.items;
    uint32_t low = 0;
    for (uint32_t high = folder->files.count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (name_compare(files[middle].path, wanted) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    const FolderFile *found = NULL;
    for (; low < folder->files.count && name_compare(files[low].path, wanted) == 0; low++) {
        if (!found || strcmp(files[low].path, wanted) == 0) {
            found = &files[low];
        }
    }
    return found;
}

FolderMemo *folder_memo(const Folder *folder, const char *path) {
    const FolderFile *file = folder->memos ? folder_find(folder, path) : NULL;
    return file ? &folder->memos[file - folder->files.items] : NULL;
}

static Status read_bytes(const Folder *folder, const FolderFile *file, const char *place,
                         size_t size, Blob **out, Error *error) {
    void *bytes = malloc(size + 1);
    const int code = bytes ? disk_read(place, bytes, &size) : UV_ENOMEM;
    *out = code ? NULL : blob_create(bytes, size);
    free(bytes);
    return *out ? STATUS_OK : refused(folder, file->path, code ? code : UV_ENOMEM, error);
}

Status folder_read(const Folder *folder, const char *path, Blob **out, Error *error) {
    *out = NULL;
    const FolderFile *file = folder_find(folder, path);
    if (!file) {
        return error_set(error, STATUS_NOT_FOUND, "there is no file \"%s\" inside %s", path,
                         folder->root.text);
    }
    if (folder->is_gathered) {
        return read_bytes(folder, file, file->path + strlen(file->path) + 1, file->size, out,
                          error);
    }
    // The file may have grown, or become a link, since it was listed.
    DiskPath real;
    DiskEntry entry;
    const Status status = locate(folder, file->path, &real, &entry, error);
    if (status != STATUS_OK) {
        return status;
    }
    const size_t size = entry.kind == DISK_FILE ? (size_t)entry.size : 0;
    return read_bytes(folder, file, real.text, size, out, error);
}

Status folder_read_text(const Folder *folder, const char *path, Blob **out, Error *error) {
    *out = NULL;
    Blob *raw = NULL;
    Status status = folder_read(folder, path, &raw, error);
    if (status == STATUS_OK) {
        status = plain_text_decode(raw->bytes, raw->size, path, out, error);
    }
    blob_release(raw);
    return status;
}
