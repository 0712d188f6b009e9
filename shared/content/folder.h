// A game's files. The folder is listed once, and only listed files can be read, so no path or link
// leads out of it. An open folder never changes, and any thread may read through it.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"

enum {
    FOLDER_ENTRIES_MAX = 20000, // Files and folders together.
    FOLDER_DEPTH_MAX = 16,
    FOLDER_PATH_BYTES = 1024, // Counts the terminating zero.
    FOLDER_FILE_BYTES_MAX = 64 << 20,
    FOLDER_TOTAL_BYTES_MAX = 1 << 30,
    FOLDER_BUNDLED_MAX = 64,
    FOLDER_NAME_BYTES = 64,
};

#define FOLDER_TESTS "tests"

typedef struct Folder Folder;

typedef struct {
    const char *path; // From the folder's top, with '/' between its parts, spelt as on disk.
    uint32_t size;
} FolderFile;

// Lists any folder. Left out are names that begin with '.', "__MACOSX", and whatever is neither a
// file nor a folder. A link is followed if it stays inside, and is an error if it does not.
// The caller owns `*out`, which is NULL on failure.
MUST_USE Status folder_open(const char *path, Folder **out, Error *error);

// The same, without what is only for a game's maker: "tests" and "annotations", at its top.
MUST_USE Status folder_open_as_game(const char *path, Folder **out, Error *error);

// Opens, in that way, a folder that holds a game.lua. `game` is its path, the path of that
// game.lua, or the name of a bundled game. STATUS_NOT_FOUND lists the bundled games.
MUST_USE Status folder_open_game(const char *game, Folder **out, Error *error);

// For looking at a file outside any game, and never for a game: nothing is listed or confined.
// folder_find looks on the disk, through links and leading "../" too, and the folder's files are
// those that it has found so far, in that order.
MUST_USE Status folder_open_loose(const char *path, Folder **out, Error *error);
bool folder_is_loose(const Folder *folder);

typedef struct {
    const char *path;  // As in a FolderFile. It is only a name, and never reaches the disk.
    const char *place; // Where its bytes really are.
    uint32_t size;
} GatheredFile;

// A folder of files that lie elsewhere under other names, as downloads do. `name` stands for its
// path. It copies everything. Two files of one path are an error.
MUST_USE Status folder_gather(const char *name, const GatheredFile *files, uint32_t count,
                              Folder **out, Error *error);

void folder_close(Folder *folder); // Accepts NULL.

// The games that came with this program, sorted. They are in the first of "games",
// "../share/juggler/games" and "../../../games" that exists, seen from the executable's folder.
typedef struct {
    char path[FOLDER_PATH_BYTES]; // Of the folder that holds them; empty if there is none.
    uint32_t count;
    char names[FOLDER_BUNDLED_MAX][FOLDER_NAME_BYTES];
} BundledGames;

void folder_list_bundled(BundledGames *out);

// What these give lasts as long as the folder.
const char *folder_name(const Folder *folder); // The last part of its path: a game's name.
const char *folder_path(const Folder *folder); // Absolute, unless it was gathered.
uint32_t folder_file_count(const Folder *folder);
const FolderFile *folder_file(const Folder *folder, uint32_t index); // One order on every system.

// NULL if there is no such file, or the path leaves the folder. Takes '\' for '/', follows "." and
// "..", and ignores the case of Latin, Greek and Cyrillic letters unless only that tells two apart.
const FolderFile *folder_find(const Folder *folder, const char *path);

// The caller releases `*out`, which is NULL on failure. `path` is as for folder_find.
MUST_USE Status folder_read(const Folder *folder, const char *path, Blob **out, Error *error);

// The same, through plain_text_decode: UTF-8 with no byte order mark, and lines that end in '\n'.
MUST_USE Status folder_read_text(const Folder *folder, const char *path, Blob **out, Error *error);
