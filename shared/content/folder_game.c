// The part of folder.h that turns what a person typed into a game's folder.
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "shared/base/utf8.h"
#include "shared/content/disk.h"
#include "shared/content/folder.h"
#include "shared/content/name.h"

static const char RULES_FILE[] = "game.lua";

static bool look_for_rules(void *found, const char *name) {
    *(bool *)found = name_compare(name, RULES_FILE) == 0;
    return !*(bool *)found;
}

static bool holds_rules(const char *path) {
    bool found = false;
    return disk_list(path, look_for_rules, &found) == 0 && found;
}

static bool add_bundled(void *context, const char *name) {
    BundledGames *games = context;
    DiskPath path;
    if (disk_join(games->path, name, &path) == 0 && holds_rules(path.text) &&
        utf8_copy(games->names[games->count], FOLDER_NAME_BYTES, name)) {
        games->count++;
    }
    return games->count < FOLDER_BUNDLED_MAX;
}

static int compare_names(const void *a, const void *b) {
    return strcmp(a, b);
}

void folder_list_bundled(BundledGames *out) {
    // Unpacked from an archive, installed under a prefix, or built in the source tree.
    static const char *const places[] = {"games", "../share/juggler/games", "../../../games"};
    *out = (BundledGames){0};
    DiskPath program, path, real;
    size_t size = sizeof path.text;
    if (uv_exepath(path.text, &size) != 0 || disk_real_path(path.text, &program) != 0) {
        return;
    }
    char *slash = strrchr(program.text, '/');
    if (slash) {
        *slash = '\0';
    }
    for (size_t i = 0; i < COUNT_OF(places); i++) {
        if (disk_join(program.text, places[i], &path) == 0 &&
            disk_real_path(path.text, &real) == 0 &&
            utf8_copy(out->path, sizeof out->path, real.text) &&
            disk_list(out->path, add_bundled, out) == 0) {
            qsort(out->names, out->count, sizeof *out->names, compare_names);
            return;
        }
    }
    out->path[0] = '\0';
}

// What may have been meant for the rules, in a folder that has none.
typedef struct {
    const char *folder;
    char misnamed[FOLDER_PATH_BYTES];
    bool is_near;                  // Its name is nearly right, as "game.lua.txt" is.
    char inner[FOLDER_PATH_BYTES]; // A folder that holds a game.
    uint32_t seen;
} Strays;

static void keep_first(char kept[FOLDER_PATH_BYTES], const char *name) {
    if (!kept[0] || strcmp(name, kept) < 0) {
        utf8_copy(kept, FOLDER_PATH_BYTES, name);
    }
}

static bool note_stray(void *context, const char *name) {
    Strays *strays = context;
    DiskPath path;
    const bool is_near = name_has_prefix(name, "game.") && strcasestr(name, "lua");
    if (is_near && !strays->is_near) {
        strays->is_near = true;
        strays->misnamed[0] = '\0';
    }
    if (is_near || (!strays->is_near && name[0] != '.' && name_has_suffix(name, ".lua"))) {
        keep_first(strays->misnamed, name);
    } else if (disk_join(strays->folder, name, &path) == 0 && holds_rules(path.text)) {
        keep_first(strays->inner, name);
    }
    return ++strays->seen < FOLDER_ENTRIES_MAX;
}

static Status refuse_folder(const char *folder, const char *bundled, Error *error) {
    Strays strays = {.folder = folder};
    disk_list(folder, note_stray, &strays);
    if (strays.is_near || (strays.misnamed[0] && !strays.inner[0])) {
        error_format(error, "; if \"%s\" holds the rules, rename it to %s", strays.misnamed,
                     RULES_FILE);
    } else if (strays.inner[0]) {
        error_format(error, "; did you mean \"%s/%s\"?", folder, strays.inner);
    } else {
        error_format(error, "; write one, or start with `juggler new FOLDER`");
    }
    const Error remedy = *error;
    return error_set(error, STATUS_NOT_FOUND,
                     "the folder \"%s\" has no %s, so it is not a game (bundled games: %s)%s",
                     folder, RULES_FILE, bundled, remedy.message);
}

static Status open_bundled(const char *game, Folder **out, Error *error) {
    BundledGames games;
    folder_list_bundled(&games);
    char names[FOLDER_BUNDLED_MAX * (FOLDER_NAME_BYTES + 2)] = "none";
    size_t size = 0;
    for (uint32_t i = 0; i < games.count; i++) {
        DiskPath path;
        if (name_compare(games.names[i], game) == 0 &&
            disk_join(games.path, games.names[i], &path) == 0) {
            return folder_open_as_game(path.text, out, error);
        }
        size += (size_t)snprintf(names + size, sizeof names - size, "%s%s", i ? ", " : "",
                                 games.names[i]);
    }
    if (disk_is(game, DISK_FOLDER)) {
        return refuse_folder(game, names, error);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is no game \"%s\"; give a folder that holds a %s, or the name of a "
                     "bundled game: %s",
                     game, RULES_FILE, names);
}

Status folder_open_game(const char *game, Folder **out, Error *error) {
    REQUIRE(game && out && error);
    *out = NULL;
    if (holds_rules(game)) {
        return folder_open_as_game(game, out, error);
    }
    DiskPath real;
    if (disk_is(game, DISK_FILE) && disk_real_path(game, &real) == 0) {
        char *slash = strrchr(real.text, '/');
        if (slash && name_compare(slash + 1, RULES_FILE) == 0) {
            slash[1] = '\0';
            return folder_open_as_game(real.text, out, error);
        }
    }
    return open_bundled(game, out, error);
}
