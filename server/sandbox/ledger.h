// The record of what loading left behind: made in ledger.c, named in paths.c, compared with the
// present in changes.c, and searched for a culprit in blame.c. Private to this folder.
//
// Lua values are kept in one list, SLOT_LEDGER. A record owns a run of it: for a table, its
// metatable and then each key and value; for a function, the number and value of each upvalue that
// no earlier record has.
#pragma once

#include <lua.h>

#include "shared/base/array.h"
#include "shared/base/suggest.h"

enum { RECORD_GLOBALS, RECORD_MODULES, RECORD_ROOTS };

#define KEPT_ROOT "(arguments)" // The path of the list that sandbox_keep adds to.

typedef struct {
    uint32_t object; // Where the object is in the list. Its key, if any, comes just before.
    uint32_t parent; // The record through which it was first reached.
    uint32_t first;  // Where its run starts.
    uint32_t pair_count;
} Record;

typedef struct {
    ARRAY(Record) records; // Breadth first, so each has its shortest path.
    uint32_t named_count;  // The rest lie behind keys, such as tables, that no path can spell.
    uint32_t value_count;
} Ledger;

// Where the key of a record's pair is. The value follows it.
static inline uint32_t record_key(Record record, uint32_t pair) {
    return record.first + 1 + 2 * pair;
}

void ledger_build(lua_State *lua);
void ledger_offer_locals(lua_State *lua, Suggestion *suggestion);
int ledger_push(lua_State *lua, uint32_t position); // Returns the value's type.

// The name of the upvalue by which the record was reached, or NULL.
const char *paths_local_name(lua_State *lua, Record record);
void paths_push_step(lua_State *lua, int key); // ".speed", "[2]" or "["a b"]".

// What to look for in the source.
typedef struct {
    const char *name;  // Of the local or the table. May be NULL.
    const char *field; // Of the table. May be NULL.
    const void *local; // From lua_upvalueid; NULL when a table has changed.
} Clue;

// Pushes "file:line" for the line that most probably made the change, or just a file.
const char *blame_push_place(lua_State *lua, Clue clue);
