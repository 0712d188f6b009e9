#include "shared/content/loose_files.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>
#include <uv.h>

#include "shared/base/array.h"
#include "shared/base/utf8.h"
#include "shared/content/disk.h"
#include "shared/content/name.h"

// The names in one folder, read only when a path is not there as it is spelt.
typedef struct {
    char *path;
    ARRAY(char *) names; // Sorted by name_compare.
} Names;

struct LooseFiles {
    const char *root;
    uv_mutex_t lock;
    ARRAY(FolderFile *) found;
    json_t *indexes; // Into `found`, by path.
    ARRAY(Names) folders;
};

LooseFiles *loose_files_create(const char *root) {
    LooseFiles *files = calloc(1, sizeof *files);
    json_t *indexes = json_object();
    if (!files || !indexes || uv_mutex_init(&files->lock) != 0) {
        json_decref(indexes);
        free(files);
        return NULL;
    }
    files->root = root;
    files->indexes = indexes;
    return files;
}

void loose_files_destroy(LooseFiles *files) {
    if (!files) {
        return;
    }
    for (uint32_t i = 0; i < files->found.count; i++) {
        free(files->found.items[i]);
    }
    for (uint32_t i = 0; i < files->folders.count; i++) {
        Names *folder = &files->folders.items[i];
        for (uint32_t n = 0; n < folder->names.count; n++) {
            free(folder->names.items[n]);
        }
        array_free(&folder->names);
        free(folder->path);
    }
    array_free(&files->found);
    array_free(&files->folders);
    json_decref(files->indexes);
    uv_mutex_destroy(&files->lock);
    free(files);
}

static bool keep_name(void *context, const char *name) {
    Names *folder = context;
    char *copy = strdup(name);
    if (!copy || !array_push(&folder->names, copy)) {
        free(copy);
        return false;
    }
    return true;
}

static int compare_names(const void *a, const void *b) {
    return name_compare(*(char *const *)a, *(char *const *)b);
}

static const Names *names_in(LooseFiles *files, const char *path) {
    for (uint32_t i = 0; i < files->folders.count; i++) {
        if (strcmp(files->folders.items[i].path, path) == 0) {
            return &files->folders.items[i];
        }
    }
    char *copy = strdup(path);
    if (!copy || !array_push(&files->folders, (Names){.path = copy})) {
        free(copy);
        return NULL;
    }
    Names *folder = &files->folders.items[files->folders.count - 1];
    if (disk_list(path, keep_name, folder) == 0 && folder->names.items) {
        qsort(folder->names.items, folder->names.count, sizeof(char *), compare_names);
    }
    return folder;
}

// Steps from the folder `at` to what is called `name` there, in that case or another.
static bool step_into(LooseFiles *files, DiskPath *at, const char *name, DiskEntry *entry) {
    DiskPath next;
    if (disk_join(at->text, name, &next) != 0 || disk_examine(next.text, entry) != 0) {
        const Names *folder = names_in(files, at->text);
        char *const *match = folder && folder->names.items
                                 ? bsearch(&name, folder->names.items, folder->names.count,
                                           sizeof(char *), compare_names)
                                 : NULL;
        if (!match || disk_join(at->text, *match, &next) != 0 ||
            disk_examine(next.text, entry) != 0) {
            return false;
        }
    }
    *at = next;
    return true;
}

static const FolderFile *remember(LooseFiles *files, const char *path, uint64_t size) {
    const json_t *index = json_object_get(files->indexes, path);
    if (index) {
        return files->found.items[json_integer_value(index)];
    }
    const size_t path_size = strlen(path) + 1;
    FolderFile *file = malloc(sizeof *file + path_size);
    if (!file || path_size > FOLDER_PATH_BYTES || files->found.count == FOLDER_ENTRIES_MAX ||
        !array_push(&files->found, file)) {
        free(file);
        return NULL;
    }
    *file = (FolderFile){memcpy(file + 1, path, path_size),
                         size < UINT32_MAX ? (uint32_t)size : UINT32_MAX};
    json_object_set_new_nocheck(files->indexes, path, json_integer(files->found.count - 1));
    return file;
}

static const FolderFile *look_for(LooseFiles *files, const char *path) {
    DiskPath at;
    DiskEntry entry = {.kind = DISK_FOLDER};
    utf8_copy(at.text, sizeof at.text, files->root);
    while (*path) {
        char name[FOLDER_PATH_BYTES];
        const size_t size = strcspn(path, "/");
        snprintf(name, sizeof name, "%.*s", (int)size, path);
        if (entry.kind != DISK_FOLDER || !step_into(files, &at, name, &entry)) {
            return NULL;
        }
        path += size + (path[size] != '\0');
    }
    return entry.kind == DISK_FILE ? remember(files, at.text + strlen(files->root) + 1, entry.size)
                                   : NULL;
}

const FolderFile *loose_files_find(LooseFiles *files, const char *path) {
    uv_mutex_lock(&files->lock);
    const FolderFile *file = look_for(files, path);
    uv_mutex_unlock(&files->lock);
    return file;
}

uint32_t loose_files_count(LooseFiles *files) {
    uv_mutex_lock(&files->lock);
    const uint32_t count = files->found.count;
    uv_mutex_unlock(&files->lock);
    return count;
}

const FolderFile *loose_files_at(LooseFiles *files, uint32_t index) {
    uv_mutex_lock(&files->lock);
    REQUIRE(index < files->found.count);
    const FolderFile *file = files->found.items[index];
    uv_mutex_unlock(&files->lock);
    return file;
}
