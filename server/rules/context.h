// What the bindings of one match share. Those of server/trial, which live in the same Lua state,
// get it with value.h and the objects' headers. All else goes through rules.h.
#pragma once

#include "server/rules/rules.h"
#include "server/sim/body.h"
#include "server/sim/rewind.h"
#include "shared/base/array.h"
#include "shared/base/random.h"
#include "shared/base/reader.h"

// The kinds of object that rules can hold. Their order is that of `pairs`.
typedef enum {
    KIND_NODE,
    KIND_PLAYER,
    KIND_BODY,
    KIND_INPUT,
    KIND_ACTION,
    KIND_HANDLE,
    KIND_JUGGLER,
    KIND_MATCH,
    KIND_PAIR,
    KIND_STICK,
    KIND_HIT,
    KIND_COPY,
    KIND_JOINT,
    KIND_CAMERA,
    KIND_COUNT,
} ObjectKind;

// Lua tables that only the bindings can reach.
typedef enum {
    TABLE_NODES,        // Id to node, weakly: a node that nothing holds costs no Lua memory.
    TABLE_PINNED,       // Id to node, for those that live and have data.
    TABLE_PLAYERS,      // Id to player, for those who are present and that Lua has seen.
    TABLE_DESCRIPTIONS, // Emitters and parallax layers as the rules wrote them, in msgpack.
    TABLE_ARGUMENTS,    // Reference to the arguments of a call, with their count at 0.
    TABLE_HANDLERS,     // Name to number, number to function, and negated number to name.
    TABLE_PLACES,       // While loading: each key of `game` to where it was assigned.
    TABLE_WANTED,       // While loading: each handler that has been named, to where.
    TABLE_CATEGORIES,   // Name to the number of its bit, and that number plus one to name.
    TABLE_REQUEST,      // At 1, until the tick ends: what match:present was last asked for.
    TABLE_COUNT,
} RulesTable;

enum { PLACE_BYTES = 160 }; // "file:line"

typedef struct Encoder Encoder;
typedef struct Decoder Decoder;
typedef struct WaitingGesture WaitingGesture;

struct Rules {
    RulesOptions options;
    Sandbox *sandbox;
    Scene *scene; // NULL while loading.
    Random random;
    GameInfo info;
    uint32_t category_count;
    Rewind *rewind;     // NULL unless the game declares it.
    Passbook *passbook; // Likewise.
    bool loaded;
    bool finished;
    bool presenting; // TABLE_REQUEST holds a request.

    Handler stages[STAGE_COUNT];
    void (*handler_hook)(void *context, const char *name); // See inspection.h. Usually NULL.
    void *handler_hook_context;
    ARRAY(WaitingGesture) gestures;
    Reference last_reference;
    Encoder *encoder; // Set only during rules_encode.
    Decoder *decoder; // And this during rules_restore.

    NodeId unfinished_node;  // Being filled in by `add`, and removed if that raises a mistake.
    char place[PLACE_BYTES]; // Blamed for a mistake that is found while no rule is running.
    Error error;             // For the calls that bindings make, to keep it off the C stack.
    Unpacker unpacker;

    int tables[TABLE_COUNT]; // Keys in the registry.
    int metatables[KIND_COUNT];
};

static inline Rules *rules_of(lua_State *lua) {
    return sandbox_context(lua);
}

static inline void rules_push_table(lua_State *lua, RulesTable table) {
    lua_rawgeti(lua, LUA_REGISTRYINDEX, rules_of(lua)->tables[table]);
}

// Pushes one entry of a table, and returns its type. It cannot raise.
static inline int rules_push_entry(lua_State *lua, RulesTable table, lua_Integer key) {
    rules_push_table(lua, table);
    const int type = lua_rawgeti(lua, -1, key);
    lua_remove(lua, -2);
    return type;
}

// Pops a value into a table.
static inline void rules_set_entry(lua_State *lua, RulesTable table, lua_Integer key) {
    rules_push_table(lua, table);
    lua_insert(lua, -2);
    lua_rawseti(lua, -2, key);
    lua_pop(lua, 1);
}

// It cannot raise, so hooks and finalisers may call it.
void rules_clear_entry(Rules *rules, RulesTable table, lua_Integer key);

// As sandbox_protect, for calling handlers: an observer may take a mistake and let the match go on.
MUST_USE Status rules_protect(const Rules *rules, void (*function)(lua_State *lua, void *argument),
                              void *argument, Error *error);
