#include "shared/tiled/loader.h"

#include <stdarg.h>
#include <stdio.h>
#include <string.h>
#include <strings.h>

#include "shared/base/utf8.h"

enum { BLOCK_BYTES = 16 << 10, WARNINGS_MAX = 100, WARNING_BYTES = 1024 };

struct MapBlock {
    MapBlock *next;
    size_t used, size;
    double room[]; // Nothing in a map is aligned more strictly.
};

void map_destroy(Map *map) {
    OwnedMap *owned = (OwnedMap *)map;
    for (MapBlock *block = owned ? owned->blocks : NULL, *next; block; block = next) {
        next = block->next;
        free(block);
    }
    free(owned);
}

bool loader_got_memory(Loader *loader, bool succeeded) {
    if (!succeeded && loader_ok(loader)) {
        loader->status = error_set(loader->error, STATUS_NO_MEMORY, "%s: no memory to read it",
                                   loader->map->path);
    }
    return succeeded;
}

bool loader_count(Loader *loader, size_t *total, size_t amount, size_t limit, const char *what) {
    if (loader_ok(loader) && amount > limit - *total) {
        loader->status =
            error_set(loader->error, STATUS_FULL, "%s: it has over %zu %s; make it smaller",
                      loader->map->path, limit, what);
    }
    *total += loader_ok(loader) ? amount : 0;
    return loader_ok(loader);
}

void *loader_allocate(Loader *loader, size_t count, size_t size) {
    const size_t bytes = (count * size + sizeof(double) - 1) / sizeof(double) * sizeof(double);
    if (bytes == 0 ||
        !loader_count(loader, &loader->byte_count, bytes, MAP_BYTES_MAX, "bytes once loaded")) {
        return NULL;
    }
    MapBlock **link = &loader->owned->blocks, *block = *link;
    if (!block || bytes > block->size - block->used) {
        // A large item gets a block of its own, behind the one that small items are filling.
        const bool is_large = bytes > BLOCK_BYTES / 8;
        link = is_large && block ? &block->next : link;
        const size_t room = is_large ? bytes : BLOCK_BYTES;
        block = calloc(1, sizeof *block + room);
        if (!block) {
            loader_got_memory(loader, false);
            return NULL;
        }
        block->next = *link;
        block->size = room;
        *link = block;
    }
    block->used += bytes;
    return (char *)block->room + block->used - bytes;
}

void *loader_copy(Loader *loader, const void *items, size_t count, size_t size) {
    void *copy = loader_allocate(loader, count, size);
    return copy ? memcpy(copy, items, count * size) : NULL;
}

const char *loader_keep(Loader *loader, const char *text) {
    const char *copy = text && *text ? loader_copy(loader, text, strlen(text) + 1, 1) : NULL;
    return copy ? copy : "";
}

void loader_warn(Loader *loader, const char *file, const char *format, ...) {
    const size_t given = json_object_size(loader->warnings);
    if (!loader->warn || !loader_ok(loader) || given > WARNINGS_MAX) {
        return;
    }
    char detail[2 * WARNING_BYTES], whole[4 * WARNING_BYTES], message[WARNING_BYTES];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(detail, sizeof detail, format, arguments);
    va_end(arguments);
    snprintf(whole, sizeof whole, "%s: %s", given < WARNINGS_MAX ? file : loader->map->path,
             given < WARNINGS_MAX ? detail : "any further warnings are left out");
    utf8_copy(message, sizeof message, whole);
    if (!json_object_get(loader->warnings, message) &&
        loader_got_memory(loader,
                          !json_object_set_new_nocheck(loader->warnings, message, json_null()))) {
        loader->warn(loader->context, message);
    }
}

static bool is_absolute(const char *path) {
    return path[0] == '/' || path[0] == '\\' || (path[0] && path[1] == ':');
}

// Takes "." and "name/.." out, and spells every separator '/'.
static void tidy(char *path) {
    char *end = path, *fixed = path; // Nothing before `fixed` can be taken back.
    for (const char *part = path; *part;) {
        const size_t length = strcspn(part, "/\\");
        const bool is_up = length == 2 && part[0] == '.' && part[1] == '.';
        const bool has_more = part[length] != '\0';
        if (is_up && end > fixed) {
            do {
                end--;
            } while (end > fixed && end[-1] != '/');
        } else if (length > 1 || (length == 1 && *part != '.')) {
            memmove(end, part, length);
            end += length;
            if (has_more) {
                *end++ = '/';
            }
            fixed = is_up ? end : fixed;
        }
        part += length + has_more;
    }
    *end = '\0';
}

LoaderPath loader_join(const char *from, const char *written) {
    LoaderPath path = {""};
    const char *slash = strrchr(from, '/');
    const size_t kept = slash && !is_absolute(written) ? (size_t)(slash - from) + 1 : 0;
    memcpy(path.text, from, kept);
    utf8_copy(path.text + kept, sizeof path.text - kept, written);
    if (!is_absolute(written)) {
        tidy(path.text);
    }
    return path;
}

const FolderFile *loader_find(Loader *loader, const char *from, const char *written) {
    const FolderFile *file =
        is_absolute(written) ? NULL : folder_find(loader->folder, loader_join(from, written).text);
    if (file) {
        return file;
    }
    const char *name = written + strlen(written);
    while (name > written && name[-1] != '/' && name[-1] != '\\') {
        name--;
    }
    file = folder_find(loader->folder, loader_join(from, name).text);
    if (file) {
        loader_warn(loader, from, "\"%s\" is not in the folder, so \"%s\" is used", written,
                    file->path);
    }
    return file;
}

bool loader_has_extension(const char *path, const char *extension) {
    const char *dot = strrchr(path, '.');
    return dot && strcasecmp(dot, extension) == 0;
}
