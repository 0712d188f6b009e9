// A recoverable match whose game's files a test edits. Any failure fails the test.
#pragma once

#include "server/match/reload.h"
#include "tests/server/match/playing.h"

// Each of `files` is a name and then a text, up to a NULL.
Playing *reloading_start(const char *rules, const char *const *files);
MatchOptions reloading_options(Playing *playing);

// Replaces the first `before` in one of the game's files.
void reloading_edit(Playing *playing, const char *file, const char *before, const char *after);

// Each clears what has been printed. On success, the old match and game are destroyed.
Status reloading_try(Playing *playing, bool *must_restart, Error *error);
void reloading_reload(Playing *playing);
