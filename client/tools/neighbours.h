// Finds, for a file in a loose folder, the files that it needs but gives no path to. Whatever is
// found becomes one of the folder's files. Only names are read, and only where a game could be.
#pragma once

#include "shared/content/folder.h"

enum { NEIGHBOURS_LEVELS_MAX = 6 }; // How far above the folder these look.

// The nearest Tiled project in the folder or above it, but not above a game. NULL if there is none.
const FolderFile *neighbours_find_project(const Folder *folder);

// The image of a texture: in the folder, or else anywhere in the game that the folder is part of.
const FolderFile *neighbours_find_texture(const Folder *folder, const char *name);
