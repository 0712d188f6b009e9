// `pairs` and `next` in one order: false, true, numbers, strings by their bytes, engine objects.
//
// Lua's own order follows addresses and the table's history. So a traversal sorts the keys once,
// and looks each value up as it gets there, skipping those that have been cleared. Charges depend
// on the keys alone, never on how the sort went.
#include <string.h>

#include "server/sandbox/internal.h"

enum { FEW_KEYS = 32, UNITS_PER_KEY = 4 };

typedef enum { RANK_BOOLEAN, RANK_NUMBER, RANK_STRING, RANK_OBJECT, RANK_NONE } Rank;

typedef struct {
    Rank rank;
    uint32_t position; // In the list, before sorting.
    union {
        double number; // An object's kind, too.
        const char *text;
    };
    uint64_t detail; // A string's size, or what settles a tie between numbers.
} Key;

typedef struct {
    lua_Integer count;
    bool is_list; // The keys are 1 to `count`.
} Census;

// Large integers round to the same double, so `detail` keeps their order. The only float key that
// can tie with one is 2^63, which is above them all.
static Key describe_number(lua_State *lua, int index) {
    Key key = {.rank = RANK_NUMBER, .number = lua_tonumber(lua, index), .detail = UINT64_MAX};
    int is_whole;
    const lua_Integer whole = lua_tointegerx(lua, index, &is_whole);
    if (is_whole) {
        key.detail = (uint64_t)whole - (whole > 0);
    }
    return key;
}

static Key describe_key(lua_State *lua, int index) {
    switch (lua_type(lua, index)) {
    case LUA_TSTRING: {
        size_t size;
        const char *text = lua_tolstring(lua, index, &size);
        return (Key){.rank = RANK_STRING, .text = text, .detail = size};
    }
    case LUA_TNUMBER:
        return describe_number(lua, index);
    case LUA_TBOOLEAN:
        return (Key){.rank = RANK_BOOLEAN, .number = lua_toboolean(lua, index)};
    default: {
        const SandboxOptions *options = &sandbox_of(lua)->options;
        SandboxIdentity identity;
        if (lua_isuserdata(lua, index) && options->identify &&
            options->identify(lua, lua_absindex(lua, index), &identity)) {
            return (Key){.rank = RANK_OBJECT, .number = identity.kind, .detail = identity.id};
        }
        return (Key){.rank = RANK_NONE};
    }
    }
}

static int compare_keys(const void *left, const void *right) {
    const Key *a = left;
    const Key *b = right;
    if (a->rank != b->rank) {
        return a->rank < b->rank ? -1 : 1;
    }
    if (a->rank == RANK_STRING) {
        const int order = memcmp(a->text, b->text, a->detail < b->detail ? a->detail : b->detail);
        if (order != 0) {
            return order;
        }
    } else if (a->number != b->number) {
        return a->number < b->number ? -1 : 1;
    }
    return (a->detail > b->detail) - (a->detail < b->detail);
}

static uint64_t units_to_compare(const Key *key) {
    return 1 + (key->rank == RANK_STRING ? key->detail / BYTES_PER_UNIT : 0);
}

static void refuse_key(lua_State *lua) {
    luaL_error(lua, "this table has a key with no fixed order, such as a table or a function; use "
                    "booleans, numbers, strings, nodes or players as keys");
}

static Census take_census(lua_State *lua, int table) {
    lua_Integer count = 0;
    lua_Unsigned highest = 0;
    for (lua_pushnil(lua); lua_next(lua, table); count++) {
        lua_pop(lua, 1);
        if (highest != UINT64_MAX) {
            const lua_Integer key = lua_isinteger(lua, -1) ? lua_tointeger(lua, -1) : 0;
            const lua_Unsigned reach = key > 0 ? (lua_Unsigned)key : UINT64_MAX;
            highest = reach > highest ? reach : highest;
        }
    }
    sandbox_charge(lua, UNITS_PER_KEY * ((uint64_t)count + 1));
    return (Census){count, highest == (lua_Unsigned)count};
}

// Rearranges the list into the order of `keys`, one cycle at a time.
static void rearrange(lua_State *lua, int list, Key *keys, uint32_t count) {
    for (uint32_t start = 0; start < count; start++) {
        if (keys[start].position == start) {
            continue;
        }
        lua_rawgeti(lua, list, start + 1);
        for (uint32_t to = start;;) {
            const uint32_t from = keys[to].position;
            keys[to].position = to;
            if (from == start) {
                lua_rawseti(lua, list, to + 1);
                break;
            }
            lua_rawgeti(lua, list, from + 1);
            lua_rawseti(lua, list, to + 1);
            to = from;
        }
    }
}

// False if some key has no order.
static bool push_sorted_keys(lua_State *lua, int table, lua_Integer total) {
    luaL_checkstack(lua, 8, NULL);
    lua_createtable(lua, (int)total, 0);
    const int list = lua_gettop(lua);
    Key few[FEW_KEYS];
    Key *keys = total <= FEW_KEYS ? few : lua_newuserdatauv(lua, (size_t)total * sizeof *keys, 0);
    uint32_t count = 0;
    uint64_t units = 0;
    for (lua_pushnil(lua); lua_next(lua, table); count++) {
        lua_pop(lua, 1);
        keys[count] = describe_key(lua, -1);
        keys[count].position = count;
        units += units_to_compare(&keys[count]);
        lua_pushvalue(lua, -1);
        lua_rawseti(lua, list, count + 1);
    }
    for (uint32_t rest = count; rest > 0; rest /= 2) {
        sandbox_charge(lua, units);
    }
    qsort(keys, count, sizeof *keys, compare_keys);
    const bool ordered = count == 0 || keys[count - 1].rank != RANK_NONE;
    rearrange(lua, list, keys, count);
    lua_settop(lua, list);
    return ordered;
}

lua_Integer order_push_any_keys(lua_State *lua, int index) {
    const int table = lua_absindex(lua, index);
    const lua_Integer count = take_census(lua, table).count;
    push_sorted_keys(lua, table, count);
    return count;
}

lua_Integer sandbox_push_keys(lua_State *lua, int index) {
    const int table = lua_absindex(lua, index);
    luaL_checkstack(lua, 2, NULL);
    const lua_Integer count = take_census(lua, table).count;
    if (!push_sorted_keys(lua, table, count)) {
        refuse_key(lua);
    }
    return count;
}

// Pushes the first key after `position` that still has a value, and that value. Returns the key's
// position, or 0 when there is none. With no `list`, the keys are the positions themselves.
static lua_Integer push_next_pair(lua_State *lua, int table, int list, lua_Integer position,
                                  lua_Integer count) {
    while (position++ < count) {
        if (list) {
            lua_rawgeti(lua, list, position);
        } else {
            lua_pushinteger(lua, position);
        }
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) != LUA_TNIL) {
            return position;
        }
        lua_pop(lua, 2);
    }
    return 0;
}

enum { WALK_TABLE = 1, WALK_LIST, WALK_POSITION, WALK_COUNT };

static int walk(lua_State *lua) {
    const int list = lua_upvalueindex(WALK_LIST);
    const lua_Integer count = lua_tointeger(lua, lua_upvalueindex(WALK_COUNT));
    const lua_Integer position =
        push_next_pair(lua, lua_upvalueindex(WALK_TABLE), lua_toboolean(lua, list) ? list : 0,
                       lua_tointeger(lua, lua_upvalueindex(WALK_POSITION)), count);
    lua_pushinteger(lua, position ? position : count);
    lua_replace(lua, lua_upvalueindex(WALK_POSITION));
    if (position == 0) {
        lua_pushnil(lua);
        return 1;
    }
    return 2;
}

int order_pairs(lua_State *lua) {
    if (!lua_isnone(lua, 1) && luaL_getmetafield(lua, 1, "__pairs") != LUA_TNIL) {
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 3);
        return 3;
    }
    luaL_checktype(lua, 1, LUA_TTABLE);
    lua_settop(lua, 1);
    lua_pushvalue(lua, 1);
    globals_see_through(lua, 2);
    const Census census = take_census(lua, 2);
    if (census.is_list) {
        lua_pushnil(lua);
    } else if (!push_sorted_keys(lua, 2, census.count)) {
        refuse_key(lua);
    }
    lua_pushinteger(lua, 0);
    lua_pushinteger(lua, census.count);
    lua_pushcclosure(lua, walk, WALK_COUNT);
    lua_pushvalue(lua, 1);
    lua_pushnil(lua);
    return 3;
}

// The stack of `next`. A cursor is a sorted list of keys, with the position reached at index 0.
enum { NEXT_TABLE = 1, NEXT_KEY, NEXT_CURSORS, NEXT_CURSOR };

// Often only a test for emptiness, so it sorts nothing.
static int push_first_pair(lua_State *lua) {
    Key least = {.rank = RANK_NONE};
    uint64_t units = 0;
    bool ordered = true;
    for (lua_pushnil(lua); lua_next(lua, NEXT_TABLE);) {
        lua_pop(lua, 1);
        const Key key = describe_key(lua, -1);
        units += UNITS_PER_KEY + units_to_compare(&key);
        ordered = ordered && key.rank != RANK_NONE;
        if (compare_keys(&key, &least) < 0) {
            least = key;
            lua_copy(lua, -1, NEXT_KEY);
        }
    }
    sandbox_charge(lua, units);
    if (!ordered) {
        refuse_key(lua);
    }
    lua_pushvalue(lua, NEXT_KEY);
    lua_pushvalue(lua, NEXT_KEY);
    return lua_rawget(lua, NEXT_TABLE) == LUA_TNIL ? 1 : 2;
}

// 0 unless the table has a cursor that stands on the key.
static lua_Integer push_old_cursor(lua_State *lua) {
    lua_pushvalue(lua, NEXT_TABLE);
    if (lua_rawget(lua, NEXT_CURSORS) == LUA_TNIL) {
        return 0;
    }
    lua_rawgeti(lua, NEXT_CURSOR, 0);
    const lua_Integer position = lua_tointeger(lua, -1);
    lua_rawgeti(lua, NEXT_CURSOR, position);
    const bool in_step = lua_rawequal(lua, -1, NEXT_KEY);
    lua_pop(lua, 2);
    return in_step ? position : 0;
}

static void set_cursor(lua_State *lua, int cursor) {
    lua_pushvalue(lua, NEXT_TABLE);
    if (cursor) {
        lua_pushvalue(lua, cursor);
    } else {
        lua_pushnil(lua);
    }
    lua_rawset(lua, NEXT_CURSORS);
}

// Returns how many keys come no later than the given one, which may have been cleared.
static lua_Integer push_new_cursor(lua_State *lua) {
    const Key given = describe_key(lua, NEXT_KEY);
    luaL_argcheck(lua, given.rank != RANK_NONE, NEXT_KEY, "not a key with a fixed order");
    lua_settop(lua, NEXT_CURSORS);
    lua_Integer low = 0;
    lua_Integer high = sandbox_push_keys(lua, NEXT_TABLE);
    set_cursor(lua, NEXT_CURSOR);
    while (low < high) {
        const lua_Integer middle = (low + high) / 2;
        lua_rawgeti(lua, NEXT_CURSOR, middle + 1);
        const Key key = describe_key(lua, -1);
        lua_pop(lua, 1);
        if (compare_keys(&key, &given) <= 0) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

int order_next(lua_State *lua) {
    luaL_checktype(lua, NEXT_TABLE, LUA_TTABLE);
    lua_settop(lua, NEXT_KEY);
    globals_see_through(lua, NEXT_TABLE);
    if (lua_isnil(lua, NEXT_KEY)) {
        if (slot_push(lua, SLOT_CURSORS) == LUA_TTABLE) {
            set_cursor(lua, 0); // A new traversal must see keys added since the last.
        }
        return push_first_pair(lua);
    }
    sandbox_charge(lua, 2 * UNITS_PER_KEY);
    slot_push_weak_table(lua, SLOT_CURSORS);
    lua_Integer position = push_old_cursor(lua);
    if (position == 0) {
        position = push_new_cursor(lua);
    }
    position = push_next_pair(lua, NEXT_TABLE, NEXT_CURSOR, position,
                              (lua_Integer)lua_rawlen(lua, NEXT_CURSOR));
    if (position == 0) {
        set_cursor(lua, 0);
        lua_pushnil(lua);
        return 1;
    }
    lua_pushinteger(lua, position);
    lua_rawseti(lua, NEXT_CURSOR, 0);
    return 2;
}
