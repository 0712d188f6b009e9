// Saved matches as files. Each message begins with the file's path.
#pragma once

#include "server/match/match.h"

// The file is replaced at a stroke, once the new one is safely on disk: a failure, or a crash,
// leaves the old one as it was. It keeps its permissions, and a symbolic link is followed.
MUST_USE Status save_file_write(Match *match, const char *path, Error *error);

// Says beforehand whether there is a place to write it, so that a long run is not lost at its end.
MUST_USE Status save_file_check_place(const char *path, Error *error);

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status save_file_read(const Game *game, const MatchOptions *options, const char *path,
                               Match **out, Error *error);
