// Lua's string patterns, with every step charged to the budget. The stock matcher can backtrack for
// minutes without running a single instruction. Private to this folder.
#pragma once

#include "server/sandbox/internal.h"

enum { PATTERN_CAPTURES_MAX = 32 };

typedef struct {
    const char *start;
    const char *end; // NULL for a position, "()".
} Capture;

// Both texts are Lua strings, so each has a zero byte after its end.
typedef struct {
    Sandbox *sandbox;
    const char *subject;
    const char *subject_end;
    const char *pattern;
    const char *pattern_end;
    int capture_count;      // After a match.
    uint32_t open_captures; // One bit for each that the pattern never closed.
    Capture captures[PATTERN_CAPTURES_MAX];
} Matcher;

// Where a match that starts exactly at `at` ends, or NULL. Raises if the pattern is malformed.
const char *pattern_match(Matcher *matcher, const char *at);

// string.find, match, gmatch and gsub, in search.c.
int search_find(lua_State *lua);
int search_match(lua_State *lua);
int search_gmatch(lua_State *lua);
int search_gsub(lua_State *lua);
