// One run of a test file inside the Lua state of a fresh match, so that a test holds the very nodes
// and tables that the rules do. Private to this folder, which binds to Lua with the tools of
// server/rules.
#pragma once

#include "server/match/match.h"
#include "server/rules/rules.h"
#include "server/trial/trial.h"
#include "shared/base/array.h"

typedef struct {
    char name[TRIAL_NAME_BYTES];
    uint32_t line;
} TestCase;

typedef ARRAY(TestCase) TestCases;

// The caller sets the first five, and leaves the rest zero.
typedef struct {
    const Game *game;
    const Folder *tests;
    const char *path; // Within `tests`.
    uint64_t seed;
    uint32_t wanted; // Which of the file's tests to run, from 1. Zero only lists them.

    TestCases cases; // The caller frees it.
    uint32_t ticks;
    char output[TRIAL_OUTPUT_BYTES + 1];

    Match *match;
    Sandbox *sandbox;
    Blob *source; // Being compiled, which may raise.
    bool in_test;
    bool in_tick;
    bool broken; // A tick has failed.
} Attempt;

MUST_USE Status attempt_run(Attempt *attempt, Error *error);

// For the functions that a test is given, which all have it as their first upvalue.
static inline Attempt *attempt_of(lua_State *lua) {
    return lua_touserdata(lua, lua_upvalueindex(1));
}

// The methods of `t`, in playing.c and checks.c. Their arguments begin at 2.
extern const luaL_Reg PLAYING_METHODS[];
extern const luaL_Reg CHECK_METHODS[];
