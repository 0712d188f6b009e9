// What a game's Lua files mention, for the few things that cannot be learnt by running them.
#pragma once

#include "server/rules/rules.h"

// How often `word` stands in them as a whole name, in code, strings and comments alike.
size_t source_words_count(const RulesSource *source, const char *word);
