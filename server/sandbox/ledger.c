#include "server/sandbox/ledger.h"

#include "server/sandbox/internal.h"

// The stack while building. SEEN holds the objects and upvalue ids that need no further record.
enum { LIST = 1, SEEN, OBJECT, KEYS };

void sandbox_keep(lua_State *lua, int index) {
    REQUIRE(!sandbox_of(lua)->sealed);
    index = lua_absindex(lua, index);
    if (slot_push(lua, SLOT_KEPT) != LUA_TTABLE) {
        lua_pop(lua, 1);
        lua_newtable(lua);
        lua_pushvalue(lua, -1);
        slot_set(lua, SLOT_KEPT);
    }
    lua_pushvalue(lua, index);
    lua_rawseti(lua, -2, (lua_Integer)lua_rawlen(lua, -2) + 1);
    lua_pop(lua, 1);
}

int ledger_push(lua_State *lua, uint32_t position) {
    slot_push(lua, SLOT_LEDGER);
    const int type = lua_rawgeti(lua, -1, position);
    lua_remove(lua, -2);
    return type;
}

static void append(lua_State *lua, Ledger *ledger) {
    lua_rawseti(lua, LIST, ++ledger->value_count);
}

// Pops a value. True the first time only.
static bool first_sight(lua_State *lua) {
    lua_pushvalue(lua, -1);
    const bool first = lua_rawget(lua, SEEN) == LUA_TNIL;
    lua_pop(lua, 1);
    lua_pushboolean(lua, true);
    lua_rawset(lua, SEEN);
    return first;
}

static void discover(lua_State *lua, Ledger *ledger, uint32_t position, uint32_t parent) {
    const int type = lua_rawgeti(lua, LIST, position);
    if (type != LUA_TTABLE && type != LUA_TUSERDATA &&
        (type != LUA_TFUNCTION || lua_iscfunction(lua, -1))) {
        lua_pop(lua, 1);
    } else if (first_sight(lua) &&
               !array_push(&ledger->records, (Record){.object = position, .parent = parent})) {
        sandbox_halt_for_memory(lua);
    }
}

static uint32_t copy_entries(lua_State *lua, Ledger *ledger) {
    const lua_Integer count = order_push_any_keys(lua, OBJECT);
    for (lua_Integer i = 1; i <= count; i++) {
        lua_rawgeti(lua, KEYS, i);
        lua_pushvalue(lua, -1);
        append(lua, ledger);
        lua_rawget(lua, OBJECT);
        append(lua, ledger);
    }
    return (uint32_t)count;
}

static uint32_t copy_upvalues(lua_State *lua, Ledger *ledger) {
    uint32_t count = 0;
    for (int number = 1; lua_getupvalue(lua, OBJECT, number); number++) {
        lua_pushlightuserdata(lua, lua_upvalueid(lua, OBJECT, number));
        if (first_sight(lua)) {
            lua_pushinteger(lua, number);
            append(lua, ledger);
            append(lua, ledger);
            count++;
        } else {
            lua_pop(lua, 1);
        }
    }
    return count;
}

static void copy_contents(lua_State *lua, Ledger *ledger, uint32_t index) {
    Record *record = &ledger->records.items[index];
    const int type = lua_rawgeti(lua, LIST, record->object);
    record->first = ledger->value_count + 1;
    if (type != LUA_TTABLE || !lua_getmetatable(lua, OBJECT)) {
        lua_pushboolean(lua, false);
    }
    append(lua, ledger);
    if (type != LUA_TUSERDATA) {
        record->pair_count =
            type == LUA_TTABLE ? copy_entries(lua, ledger) : copy_upvalues(lua, ledger);
    }
    lua_settop(lua, SEEN);
}

static void discover_contents(lua_State *lua, Ledger *ledger, uint32_t index, bool named_only) {
    const Record record = ledger->records.items[index];
    for (uint32_t pair = 0; pair < record.pair_count; pair++) {
        const uint32_t key = record_key(record, pair);
        const int type = lua_rawgeti(lua, LIST, key);
        lua_pop(lua, 1);
        if (!named_only || type == LUA_TSTRING || type == LUA_TNUMBER || type == LUA_TBOOLEAN) {
            discover(lua, ledger, key, index);
            discover(lua, ledger, key + 1, index);
        }
    }
    if (index >= RECORD_ROOTS) {
        discover(lua, ledger, record.first, index);
    }
}

static void record_named(lua_State *lua, Ledger *ledger) {
    for (; ledger->named_count < ledger->records.count; ledger->named_count++) {
        copy_contents(lua, ledger, ledger->named_count);
        discover_contents(lua, ledger, ledger->named_count, true);
    }
}

// The list grew by doubling, and stays for the whole match.
static void keep_snugly(lua_State *lua, Ledger *ledger) {
    lua_createtable(lua, (int)ledger->value_count, 0);
    for (uint32_t i = 1; i <= ledger->value_count; i++) {
        lua_rawgeti(lua, LIST, i);
        lua_rawseti(lua, -2, i);
    }
    slot_set(lua, SLOT_LEDGER);
}

void ledger_build(lua_State *lua) {
    Ledger *ledger = &sandbox_of(lua)->ledger;
    lua_settop(lua, 0);
    lua_newtable(lua);
    lua_newtable(lua);
    lua_pushglobaltable(lua);
    first_sight(lua);
    if (lua_getglobal(lua, "state") != LUA_TTABLE) {
        luaL_error(lua, "the global 'state' is a %s value; keep it a table",
                   luaL_typename(lua, -1));
    }
    first_sight(lua);

    static const Slot ROOTS[] = {[RECORD_GLOBALS] = SLOT_GLOBALS, [RECORD_MODULES] = SLOT_MODULES};
    for (uint32_t root = 0; root < RECORD_ROOTS; root++) {
        slot_push(lua, ROOTS[root]);
        append(lua, ledger);
        discover(lua, ledger, ledger->value_count, root);
    }
    record_named(lua, ledger);
    // These come last, so that whatever the rules can reach by a name goes by that name.
    lua_pushliteral(lua, KEPT_ROOT);
    append(lua, ledger);
    slot_push(lua, SLOT_KEPT);
    append(lua, ledger);
    discover(lua, ledger, ledger->value_count, RECORD_MODULES);
    record_named(lua, ledger);
    for (uint32_t i = 0; i < ledger->records.count; i++) {
        if (i >= ledger->named_count) {
            copy_contents(lua, ledger, i);
        }
        discover_contents(lua, ledger, i, false);
    }
    keep_snugly(lua, ledger);
}

void ledger_offer_locals(lua_State *lua, Suggestion *suggestion) {
    const Sandbox *sandbox = sandbox_of(lua);
    for (uint32_t i = 0; sandbox->sealed && i < sandbox->ledger.records.count; i++) {
        if (ledger_push(lua, sandbox->ledger.records.items[i].object) == LUA_TFUNCTION) {
            const char *name;
            for (int number = 1; (name = lua_getupvalue(lua, -1, number)); number++) {
                suggest_offer(suggestion, name);
                lua_pop(lua, 1);
            }
        }
        lua_pop(lua, 1);
    }
}
