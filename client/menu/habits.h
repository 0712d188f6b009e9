// What the player typed last time, in the file "menu" of a folder as for state_file_path.
#pragma once

#include "client/menu/menu.h"

// All zero is a newcomer's.
typedef struct {
    char name[PLAYER_NAME_BYTES];
    char address[MENU_HOST_BYTES];
} Habits;

// A file that is not there is no failure. `out` is all zero after one.
MUST_USE Status habits_load(const char *folder, Habits *out, Error *error);
MUST_USE Status habits_save(const char *folder, const Habits *habits, Error *error);
