// A game, read from its folder once: its rules' sources, its catalogue of textures and what it
// declares. It never changes afterwards, so any number of threads and matches may share it.
#pragma once

#include <stddef.h>

#include "shared/base/error.h"
#include "shared/content/folder.h"
#include "shared/content/game_info.h"

enum { GAME_WARNINGS_MAX = 200 };

typedef struct Game Game;
typedef struct Catalog Catalog;

// `folder_or_name` is a folder, or the name of a bundled game. game.lua is run once, so a broken
// one fails here, with its file and line. The caller owns `*out`, which is NULL on failure.
MUST_USE Status game_load(const char *folder_or_name, Game **out, Error *error);
void game_destroy(Game *game); // Accepts NULL. Destroy its matches first.

// These last as long as the game.
const Folder *game_folder(const Game *game);
const GameInfo *game_info(const Game *game);
const Catalog *game_catalog(const Game *game);

// What its files ask for that the engine leaves out, each once, up to GAME_WARNINGS_MAX. NULL after
// the last.
const char *game_warning(const Game *game, uint32_t index);
