#include "shared/content/emitter_shelf.h"

#include <stdio.h>
#include <stdlib.h>

#include "shared/base/array.h"
#include "shared/base/suggest.h"
#include "shared/content/designer.h"
#include "shared/content/name.h"

enum { KEYS_BYTES_MAX = 1 << 20, FILE_WARNINGS_MAX = 16 };
enum { EMITTER_FILES_MAX = 1024 }; // Each may search the whole folder for its texture.

static const EmitterFormat *const FORMATS[] = {&EMITTER_FORMAT_JSON, &EMITTER_FORMAT_PEX,
                                               &EMITTER_FORMAT_PLIST};

typedef struct {
    EmitterFile file;
    uint32_t index; // In the folder.
    Blob *fault;    // Why it is no emitter, as a string; NULL if it is one.
} Entry;

struct EmitterShelf {
    uint32_t emitter_count; // Of the entries, those without a fault.
    ARRAY(Entry) entries;   // By name; an emitter comes before other files of its name.
    ARRAY(Blob *) warnings;
    uint32_t warnings_left; // To the file that is being read.
};

static void keep_warning(void *context, const char *message) {
    EmitterShelf *shelf = context;
    Blob *text = shelf->warnings_left > 0 ? blob_create(message, strlen(message)) : NULL;
    if (text && array_push(&shelf->warnings, text)) {
        shelf->warnings_left--;
    } else {
        blob_release(text);
    }
}

void emitter_shelf_warn(const EmitterShelf *shelf, void (*warn)(void *context, const char *message),
                        void *context) {
    for (uint32_t i = 0; i < shelf->warnings.count; i++) {
        warn(context, (const char *)shelf->warnings.items[i]->bytes);
    }
}

static const EmitterFormat *format_of(const char *path) {
    for (size_t i = 0; i < COUNT_OF(FORMATS); i++) {
        if (name_has_suffix(path, FORMATS[i]->extension)) {
            return FORMATS[i];
        }
    }
    return NULL;
}

static Status any_texture(const void *context, const char *name, uint32_t *number, Error *error) {
    (void)context, (void)name, (void)error;
    *number = 0;
    return STATUS_OK;
}

static Status read_emitter(const Folder *folder, const FolderFile *file, TextureLookup textures,
                           EmitterWarnings warnings, Emitter *out, bool *is_meant, Error *error) {
    const EmitterFormat *format = format_of(file->path);
    if (file->size > format->bytes_max) {
        return error_set(error, STATUS_FULL, "%s: an emitter has at most %u KiB; name another file",
                         file->path, format->bytes_max >> 10);
    }
    Writer keys = writer_growing(KEYS_BYTES_MAX);
    Status status = format->read(folder, file->path, warnings, &keys, is_meant, error);
    if (status == STATUS_OK) {
        const Description description = {
            .bytes = keys.bytes, .size = keys.size, .textures = textures};
        const EmitterFile *none = NULL;
        status = keys.failed ? error_set(error, STATUS_NO_MEMORY, "no memory to read it")
                             : emitter_read(&description, out, &none, error);
        status = status == STATUS_OK ? status : error_prefix(error, status, "%s: ", file->path);
    }
    free(keys.bytes);
    return status;
}

Status emitter_summarise(const Folder *folder, const char *path, EmitterWarnings warnings,
                         EmitterSummary *out, bool *is_meant, Error *error) {
    *is_meant = false;
    const FolderFile *file = folder_find(folder, path);
    if (!file || !format_of(file->path)) {
        return error_set(error, STATUS_NOT_FOUND,
                         "%s: there is no such emitter; name a .json, .pex or .plist file", path);
    }
    Status status = read_emitter(folder, file, (TextureLookup){.resolve = any_texture}, warnings,
                                 &out->emitter, is_meant, error);
    if (status != STATUS_OK) {
        return status;
    }
    out->max_particles = emitter_most_alive(&out->emitter);
    out->lifetime = (double)out->emitter.lifetime;
    bool is_radial =
        out->emitter.radius.value != 0 || out->emitter.end_radius.value != EMITTER_NO_END;
    if (designer_is_file(path)) {
        Design design = {0};
        status = designer_read(folder, file->path, (EmitterWarnings){0}, &design, is_meant, error);
        out->max_particles = status == STATUS_OK ? (uint32_t)design.max_particles : 0;
        out->lifetime = design.lifetime.value;
        is_radial = design.emitter_type != 0;
        blob_release(design.texture_data);
    }
    out->mode = is_radial ? "radial" : "gravity";
    return status;
}

static Status add_file(EmitterShelf *shelf, const Folder *folder, uint32_t index,
                       TextureLookup textures, Error *error) {
    const FolderFile *file = folder_file(folder, index);
    const char *slash = strrchr(file->path, '/');
    const char *name = slash ? slash + 1 : file->path;
    const size_t length = strlen(name) - strlen(format_of(name)->extension);
    Entry entry = {.index = index};
    bool is_meant = false;
    shelf->warnings_left = FILE_WARNINGS_MAX;
    const Status status =
        read_emitter(folder, file, textures, (EmitterWarnings){keep_warning, shelf},
                     &entry.file.emitter, &is_meant, error);
    if (status != STATUS_OK && is_meant) {
        return status;
    }
    if (length >= sizeof entry.file.name) {
        return status != STATUS_OK
                   ? STATUS_OK
                   : error_set(error, STATUS_INVALID, "%s: shorten its name to at most %d bytes",
                               file->path, EMITTER_NAME_BYTES - 1);
    }
    if (status == STATUS_OK && ++shelf->emitter_count > EMITTER_FILES_MAX) {
        return error_set(error, STATUS_FULL, "%s: a game has at most %d emitters; move some out",
                         file->path, EMITTER_FILES_MAX);
    }
    memcpy(entry.file.name, name, length);
    if (status != STATUS_OK) {
        entry.fault = blob_create(error->message, strlen(error->message) + 1);
    }
    if ((status != STATUS_OK && !entry.fault) || !array_push(&shelf->entries, entry)) {
        blob_release(entry.fault);
        return error_set(error, STATUS_NO_MEMORY, "no memory for %s", file->path);
    }
    return STATUS_OK;
}

static int compare_entries(const void *first, const void *second) {
    const Entry *a = first, *b = second;
    const int by_name = name_compare(a->file.name, b->file.name);
    const int by_fault = (a->fault != NULL) - (b->fault != NULL);
    return by_name ? by_name : by_fault ? by_fault : (a->index > b->index) - (a->index < b->index);
}

static Status sort_entries(EmitterShelf *shelf, const Folder *folder, Error *error) {
    Entry *entries = shelf->entries.items;
    if (entries) {
        qsort(entries, shelf->entries.count, sizeof *entries, compare_entries);
    }
    for (uint32_t i = 1; entries && i < shelf->entries.count; i++) {
        if (!entries[i].fault &&
            name_compare(entries[i - 1].file.name, entries[i].file.name) == 0) {
            return error_set(error, STATUS_INVALID,
                             "%s and %s are both the emitter \"%s\"; rename one of them",
                             folder_file(folder, entries[i - 1].index)->path,
                             folder_file(folder, entries[i].index)->path, entries[i].file.name);
        }
    }
    return STATUS_OK;
}

Status emitter_shelf_create(const Folder *folder, TextureLookup textures, EmitterShelf **out,
                            Error *error) {
    REQUIRE(folder && out && error);
    *out = NULL;
    EmitterShelf *shelf = calloc(1, sizeof *shelf);
    if (!shelf) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the game's emitters");
    }
    textures.resolve = textures.resolve ? textures.resolve : any_texture;
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < folder_file_count(folder); i++) {
        if (format_of(folder_file(folder, i)->path)) {
            status = add_file(shelf, folder, i, textures, error);
        }
    }
    if (status == STATUS_OK) {
        status = sort_entries(shelf, folder, error);
    }
    if (status != STATUS_OK) {
        emitter_shelf_destroy(shelf);
        return status;
    }
    *out = shelf;
    return STATUS_OK;
}

void emitter_shelf_destroy(EmitterShelf *shelf) {
    if (shelf) {
        for (uint32_t i = 0; i < shelf->entries.count; i++) {
            blob_release(shelf->entries.items[i].fault);
        }
        for (uint32_t i = 0; i < shelf->warnings.count; i++) {
            blob_release(shelf->warnings.items[i]);
        }
        array_free(&shelf->warnings);
        array_free(&shelf->entries);
        free(shelf);
    }
}

static Status not_found(const Entry *entries, uint32_t count, const char *name, Error *error) {
    const char *slash = strrchr(name, '/');
    const char *last_part = slash ? slash + 1 : name;
    const EmitterFormat *format = format_of(last_part);
    char bare[EMITTER_NAME_BYTES];
    snprintf(bare, sizeof bare, "%.*s",
             (int)(strlen(last_part) - (format ? strlen(format->extension) : 0)), last_part);
    Suggestion suggestion = suggest_begin(bare);
    for (uint32_t i = 0; i < count; i++) {
        suggest_offer(&suggestion, entries[i].file.name);
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no emitter \"%s\"; did you mean \"%s\"?", name,
                         suggestion.nearest);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is no emitter \"%s\"; put %s.json in the game's folder", name, bare);
}

static Status find(const void *context, const char *name, const EmitterFile **out, Error *error) {
    const EmitterShelf *shelf = context;
    const Entry *entries = shelf ? shelf->entries.items : NULL;
    const uint32_t count = shelf ? shelf->entries.count : 0;
    uint32_t low = 0;
    for (uint32_t high = count; low < high;) {
        const uint32_t middle = low + (high - low) / 2;
        if (name_compare(entries[middle].file.name, name) < 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    if (low >= count || name_compare(entries[low].file.name, name) != 0) {
        return not_found(entries, count, name, error);
    }
    if (entries[low].fault) {
        return error_set(error, STATUS_INVALID, "%s", (const char *)entries[low].fault->bytes);
    }
    *out = &entries[low].file;
    return STATUS_OK;
}

EmitterLookup emitter_shelf_lookup(const EmitterShelf *shelf) {
    return (EmitterLookup){shelf, find};
}
