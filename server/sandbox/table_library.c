// `table`, with a stable sort, and with each loop charged before it runs.
#include <string.h>

#include "server/sandbox/internal.h"

enum { COMPARE_UNITS = 4, JOIN_UNITS = 4 };

// An engine object that acts as a list will do.
static void check_list(lua_State *lua, int index) {
    if (lua_type(lua, index) != LUA_TUSERDATA) {
        luaL_checktype(lua, index, LUA_TTABLE);
    }
}

static lua_Integer checked_length(lua_State *lua) {
    check_list(lua, 1);
    const lua_Integer length = luaL_len(lua, 1);
    luaL_argcheck(lua, length >= 0 && length < INT32_MAX, 1, "not a list's length");
    return length;
}

// From the first argument to the list at `target`. The two runs may overlap.
static void copy_items(lua_State *lua, lua_Integer from, lua_Integer count, int target,
                       lua_Integer to) {
    sandbox_charge(lua, (uint64_t)count);
    const bool backwards = to > from && lua_rawequal(lua, 1, target);
    for (lua_Integer done = 0; done < count; done++) {
        const lua_Integer offset = backwards ? count - 1 - done : done;
        lua_geti(lua, 1, from + offset);
        lua_seti(lua, target, to + offset);
        sandbox_charge(lua, 0); // Either may have followed a long chain of metatables.
    }
}

static int table_insert(lua_State *lua) {
    const lua_Integer end = checked_length(lua) + 1;
    const int count = lua_gettop(lua);
    if (count != 2 && count != 3) {
        return luaL_error(lua, "wrong number of arguments to 'insert'");
    }
    const lua_Integer position = count == 3 ? luaL_checkinteger(lua, 2) : end;
    luaL_argcheck(lua, position >= 1 && position <= end, 2, "position out of bounds");
    copy_items(lua, position, end - position, 1, position + 1);
    lua_seti(lua, 1, position);
    return 0;
}

static int table_remove(lua_State *lua) {
    const lua_Integer length = checked_length(lua);
    const lua_Integer position = luaL_optinteger(lua, 2, length);
    luaL_argcheck(lua, position == length || (position >= 1 && position <= length + 1), 2,
                  "position out of bounds");
    lua_geti(lua, 1, position);
    const lua_Integer later = position < length ? length - position : 0;
    copy_items(lua, position + 1, later, 1, position);
    lua_pushnil(lua);
    lua_seti(lua, 1, position + later);
    return 1;
}

static int table_move(lua_State *lua) {
    const int target = lua_isnoneornil(lua, 5) ? 1 : 5;
    check_list(lua, 1);
    const lua_Integer first = luaL_checkinteger(lua, 2);
    const lua_Integer last = luaL_checkinteger(lua, 3);
    const lua_Integer to = luaL_checkinteger(lua, 4);
    check_list(lua, target);
    if (first <= last) {
        const uint64_t span = (uint64_t)last - (uint64_t)first;
        luaL_argcheck(lua, span < LUA_MAXINTEGER, 3, "too many elements to move");
        luaL_argcheck(lua, to <= LUA_MAXINTEGER - (lua_Integer)span, 4, "destination wrap around");
        copy_items(lua, first, (lua_Integer)span + 1, target, to);
    }
    lua_pushvalue(lua, target);
    return 1;
}

static int table_concat(lua_State *lua) {
    const lua_Integer length = checked_length(lua);
    size_t separator_size;
    const char *separator = luaL_optlstring(lua, 2, "", &separator_size);
    const lua_Integer first = luaL_optinteger(lua, 3, 1);
    const lua_Integer last = luaL_optinteger(lua, 4, length);
    luaL_Buffer text;
    luaL_buffinit(lua, &text);
    for (lua_Integer i = first; i <= last; i++) {
        lua_geti(lua, 1, i);
        size_t size;
        if (!lua_tolstring(lua, -1, &size)) {
            return luaL_error(lua, "invalid value (%s) at index %I in table for 'concat'",
                              luaL_typename(lua, -1), i);
        }
        sandbox_charge(lua, JOIN_UNITS + (size + separator_size) / BYTES_PER_UNIT);
        luaL_addvalue(&text);
        limits_check_string(lua, luaL_bufflen(&text));
        if (i == last) {
            break; // Before the counter can overflow.
        }
        luaL_addlstring(&text, separator, separator_size);
    }
    luaL_pushresult(&text);
    return 1;
}

static int table_unpack(lua_State *lua) {
    const lua_Integer first = luaL_optinteger(lua, 2, 1);
    const lua_Integer last = lua_isnoneornil(lua, 3) ? luaL_len(lua, 1) : luaL_checkinteger(lua, 3);
    if (last < first) {
        return 0;
    }
    const uint64_t span = (uint64_t)last - (uint64_t)first;
    if (span >= INT32_MAX - 2 || !lua_checkstack(lua, (int)span + 2)) {
        return luaL_error(lua, "too many results to unpack");
    }
    for (lua_Integer offset = 0; offset <= (lua_Integer)span; offset++) {
        sandbox_charge(lua, 1);
        lua_geti(lua, 1, first + offset);
    }
    return (int)span + 1;
}

// The stack of `sort`. It orders the positions of a copy, so an error leaves the list as it was.
enum { SORT_LIST = 1, SORT_COMPARISON, SORT_COPY };

static bool comes_before(lua_State *lua, uint32_t a, uint32_t b) {
    const bool custom = !lua_isnil(lua, SORT_COMPARISON);
    lua_pushvalue(lua, SORT_COMPARISON);
    const bool is_text = lua_rawgeti(lua, SORT_COPY, a) == LUA_TSTRING;
    sandbox_charge(lua, COMPARE_UNITS + (is_text ? lua_rawlen(lua, -1) / BYTES_PER_UNIT : 0));
    lua_rawgeti(lua, SORT_COPY, b);
    if (custom) {
        lua_call(lua, 2, 1);
    }
    const bool before = custom ? lua_toboolean(lua, -1) : lua_compare(lua, -2, -1, LUA_OPLT);
    lua_pop(lua, custom ? 1 : 3);
    return before;
}

static void merge_sort(lua_State *lua, uint32_t *items, uint32_t count, uint32_t *spare) {
    if (count < 2) {
        return;
    }
    const uint32_t half = count / 2;
    merge_sort(lua, items, half, spare);
    merge_sort(lua, items + half, count - half, spare);
    // Rules often sort a list that is nearly in order from the last tick.
    if (count > 2 && !comes_before(lua, items[half], items[half - 1])) {
        return;
    }
    memcpy(spare, items, half * sizeof *items);
    for (uint32_t left = 0, right = half, to = 0; left < half; to++) {
        const bool take_right = right < count && comes_before(lua, items[right], spare[left]);
        items[to] = take_right ? items[right++] : spare[left++];
    }
}

static int table_sort(lua_State *lua) {
    const uint32_t count = (uint32_t)checked_length(lua);
    if (!lua_isnoneornil(lua, SORT_COMPARISON)) {
        luaL_checktype(lua, SORT_COMPARISON, LUA_TFUNCTION);
    }
    lua_settop(lua, SORT_COMPARISON);
    sandbox_charge(lua, 2 * (uint64_t)count);
    lua_createtable(lua, (int)count, 0);
    copy_items(lua, 1, count, SORT_COPY, 1);
    uint32_t *positions =
        lua_newuserdatauv(lua, ((size_t)count + count / 2) * sizeof *positions, 0);
    for (uint32_t i = 0; i < count; i++) {
        positions[i] = i + 1;
    }
    merge_sort(lua, positions, count, positions + count);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(lua, SORT_COPY, positions[i]);
        lua_seti(lua, SORT_LIST, i + 1);
        sandbox_charge(lua, 0);
    }
    return 0;
}

void table_library_amend(lua_State *lua) {
    static const luaL_Reg REPLACED[] = {
        {"concat", table_concat},
        {"insert", table_insert},
        {"move", table_move},
        {"remove", table_remove},
        {"sort", table_sort},
        {"unpack", table_unpack},
        {NULL, NULL},
    };
    luaL_setfuncs(lua, REPLACED, 0);
}
