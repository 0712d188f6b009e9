// A saved match as it is stored: match_encode's value, behind the format's name and version, a
// checksum, the game's name and its rules' hash. docs/saves.md describes it.
#pragma once

#include "server/match/match.h"

enum { SAVE_VERSION = 2, SAVE_BYTES_MAX = MATCH_ENCODING_BYTES_MAX + 256 };

// Appends a save, between ticks. Fails as match_encode does.
MUST_USE Status save_encode(Match *match, Writer *writer, Error *error);

// As match_restore, for the bytes of a save. The message says whether they are no save at all, cut
// short, damaged, from a later release or of another game; the caller adds where they came from.
// If the rules are not those that it was saved with, game.engine_migrate runs.
MUST_USE Status save_restore(const Game *game, const MatchOptions *options, const void *bytes,
                             size_t size, Match **out, Error *error);
