#include "client/tools/neighbours.h"

#include <stdio.h>
#include <string.h>

#include "shared/content/catalog.h"
#include "shared/content/designer.h"
#include "shared/content/disk.h"
#include "shared/content/name.h"

static const char *const DENSITIES[] = {"", "@1x", "@2x", "@3x"};
static const char *const EXTENSIONS[] = {".png", ".jpg", ".jpeg", ".svg"};

enum { SPELLINGS = COUNT_OF(DENSITIES) * COUNT_OF(EXTENSIONS) };

typedef struct {
    const Folder *folder;
    char path[FOLDER_PATH_BYTES]; // Where it is looking, from the folder: empty, or ending in '/'.
    char wanted[SPELLINGS][TEXTURE_NAME_BYTES + sizeof "@1x.jpeg"];
    uint32_t depth;
    uint32_t entry_count;
    const FolderFile *found;
} Search;

static const FolderFile *find_here(const Search *search, const char *name) {
    DiskPath path;
    snprintf(path.text, sizeof path.text, "%s%s", search->path, name);
    return folder_find(search->folder, path.text);
}

static void list_here(Search *search, bool (*visit)(void *context, const char *name)) {
    DiskPath path;
    if (disk_join(folder_path(search->folder), search->path, &path) == 0) {
        disk_list(path.text, visit, search); // What is no folder, or is unreadable, holds nothing.
    }
}

static bool enter(Search *search, const char *name) {
    const size_t size = strlen(search->path), room = sizeof search->path - size;
    return (size_t)snprintf(search->path + size, room, "%s/", name) < room;
}

static bool is_at_game(const Search *search) {
    return find_here(search, "game.lua") != NULL;
}

static bool visit_for_project(void *context, const char *name) {
    Search *search = context;
    if (name[0] != '.' && name_has_suffix(name, ".tiled-project")) {
        search->found = find_here(search, name);
    }
    return !search->found;
}

const FolderFile *neighbours_find_project(const Folder *folder) {
    Search search = {.folder = folder};
    for (int level = 0; level <= NEIGHBOURS_LEVELS_MAX; level++) {
        list_here(&search, visit_for_project);
        if (search.found || is_at_game(&search) || !enter(&search, "..")) {
            break;
        }
    }
    return search.found;
}

static bool visit_for_texture(void *context, const char *name) {
    Search *search = context;
    for (size_t i = 0; i < SPELLINGS && !search->found; i++) {
        search->found = name_compare(name, search->wanted[i]) == 0 ? find_here(search, name) : NULL;
    }
    const size_t size = strlen(search->path);
    if (!search->found && name[0] != '.' && search->depth < FOLDER_DEPTH_MAX &&
        enter(search, name)) {
        search->depth++;
        list_here(search, visit_for_texture);
        search->depth--;
    }
    search->path[size] = '\0';
    return !search->found && ++search->entry_count < FOLDER_ENTRIES_MAX;
}

const FolderFile *neighbours_find_texture(const Folder *folder, const char *name) {
    Search search = {.folder = folder};
    const bool is_embedded = designer_is_file(name); // Such a texture has its file's whole name.
    for (size_t i = 0; i < SPELLINGS && !search.found; i++) {
        snprintf(search.wanted[i], sizeof search.wanted[i], "%s%s%s", name,
                 is_embedded ? "" : DENSITIES[i / COUNT_OF(EXTENSIONS)],
                 is_embedded ? "" : EXTENSIONS[i % COUNT_OF(EXTENSIONS)]);
        search.found = find_here(&search, search.wanted[i]);
    }
    for (int level = 0; !search.found && level <= NEIGHBOURS_LEVELS_MAX; level++) {
        if (is_at_game(&search)) {
            list_here(&search, visit_for_texture);
            break;
        }
        enter(&search, "..");
    }
    return search.found;
}
