// What a game's Lua files mention, for the few things that cannot be learnt by running them.
#pragma once

#include "server/rules/rules.h"

// How often `word` stands in them as a whole name, in code, strings and comments alike.
size_t source_words_count(const RulesSource *source, const char *word);

// Whether they have `word = number` or `word(number`, with that whole number as the whole value.
bool source_words_give(const RulesSource *source, const char *word, lua_Integer number);

typedef enum {
    USE_UNKNOWN,
    USE_AS_LIST, // Some line takes its length, or gives it to ipairs or to the table library.
    USE_BY_ID,   // None does, and one has `name[...id]`.
} TableUse;

TableUse source_words_table_use(const RulesSource *source, const char *name);
