// The methods by which a test checks what happened.
#include <math.h>
#include <string.h>

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "server/trial/attempt.h"
#include "shared/base/utf8.h"

enum { DEPTH_MAX = 32, QUOTED_BYTES = 200, WORK_PER_VALUE = 20 };

static const double MARGIN = 0.001;

static _Noreturn void fail(lua_State *lua, int note, const char *what) {
    if (lua_isnil(lua, note)) {
        mistake_raise(lua, "%s", what);
    }
    mistake_raise(lua, "%.200s: %s", sandbox_push_text(lua, note, NULL), what);
}

static const char *push_account(lua_State *lua, int index) {
    if (lua_type(lua, index) == LUA_TSTRING) {
        char start[QUOTED_BYTES];
        const bool whole = utf8_copy(start, sizeof start, lua_tostring(lua, index));
        return lua_pushfstring(lua, "\"%s%s\"", start, whole ? "" : "...");
    }
    const Object *object = object_at(lua, index);
    if (!object || object->class->kind > KIND_PLAYER) {
        return mistake_describe(lua, index);
    }
    const bool is_named = lua_getiuservalue(lua, index, KEPT_NAME) == LUA_TSTRING;
    return lua_pushfstring(lua, is_named ? "%s %I (%s)" : "%s %I", object->class->name,
                           (lua_Integer)object->id, lua_tostring(lua, -1));
}

// So that scene.gravity, say, can be compared with { 0, -10 }.
static void make_plain(lua_State *lua, int index) {
    const Object *object = object_at(lua, index);
    if (object && (object->class->kind == KIND_PAIR || object->class->kind == KIND_STICK)) {
        lua_createtable(lua, 2, 0);
        for (int axis = 0; axis < 2; axis++) {
            lua_pushnumber(lua, (double)((const CopyNumbers *)object)->numbers[axis]);
            lua_rawseti(lua, -2, axis + 1);
        }
        lua_replace(lua, index);
    } else {
        copy_unwrap(lua, index);
    }
}

static const char *push_step(lua_State *lua, const char *path, int key) {
    if (lua_type(lua, key) == LUA_TSTRING) {
        return lua_pushfstring(lua, "%s%s%s", path, path[0] ? "." : "", lua_tostring(lua, key));
    }
    return lua_pushfstring(lua, "%s[%s]", path, push_account(lua, key));
}

static const char *push_mismatch(lua_State *lua, int got, int wanted, const char *path) {
    const bool is_close = lua_type(lua, got) == LUA_TNUMBER &&
                          lua_type(lua, wanted) == LUA_TNUMBER &&
                          fabs(lua_tonumber(lua, got) - lua_tonumber(lua, wanted)) <= MARGIN;
    const char *first = push_account(lua, got);
    return lua_pushfstring(lua, "got %s, wanted %s%s%s%s", first, push_account(lua, wanted),
                           path[0] ? ", at " : "", path,
                           is_close ? "; compare fractions with t:near" : "");
}

// NULL if the two are alike. Otherwise it leaves the stack as it is, to keep the text alive.
static const char *find_difference(lua_State *lua, int got, int wanted, const char *path,
                                   int depth) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    sandbox_charge(lua, WORK_PER_VALUE);
    make_plain(lua, got);
    make_plain(lua, wanted);
    if (lua_compare(lua, got, wanted, LUA_OPEQ)) {
        return NULL;
    }
    if (!lua_istable(lua, got) || !lua_istable(lua, wanted)) {
        return push_mismatch(lua, got, wanted, path);
    }
    if (depth == DEPTH_MAX) {
        mistake_raise(lua,
                      "tables are compared %d deep, and these go deeper or hold themselves; "
                      "compare their parts",
                      DEPTH_MAX);
    }
    const int keys = lua_gettop(lua) + 1, key = keys + 1;
    for (int side = 0; side < 2; side++, lua_settop(lua, keys - 1)) {
        const lua_Integer count = sandbox_push_keys(lua, side ? got : wanted);
        for (lua_Integer position = 1; position <= count; position++, lua_settop(lua, keys)) {
            lua_rawgeti(lua, keys, position);
            lua_pushvalue(lua, key);
            lua_rawget(lua, got);
            lua_pushvalue(lua, key);
            if (lua_rawget(lua, wanted) != LUA_TNIL && side) {
                continue; // The first pass compared it.
            }
            const char *difference =
                find_difference(lua, key + 1, key + 2, push_step(lua, path, key), depth + 1);
            if (difference) {
                return difference;
            }
        }
    }
    return NULL;
}

static int equal(lua_State *lua) {
    if (lua_gettop(lua) < 3) {
        mistake_raise(lua, "equal takes two values; write t:equal(got, wanted)");
    }
    lua_settop(lua, 4);
    const char *difference = find_difference(lua, 2, 3, "", 0);
    if (difference) {
        fail(lua, 4, difference);
    }
    return 0;
}

static int near(lua_State *lua) {
    lua_settop(lua, 5);
    if (lua_type(lua, 4) == LUA_TSTRING && lua_isnil(lua, 5)) {
        lua_insert(lua, 4); // A note, with no margin before it.
    }
    const double wanted = value_number(lua, 3, "what is wanted");
    const double margin = lua_isnil(lua, 4) ? MARGIN : value_number(lua, 4, "the margin");
    if (lua_type(lua, 2) != LUA_TNUMBER || !(fabs(lua_tonumber(lua, 2) - wanted) <= margin)) {
        const char *got = push_account(lua, 2);
        fail(lua, 5,
             lua_pushfstring(lua, "got %s, wanted %s give or take %f", got, push_account(lua, 3),
                             margin));
    }
    return 0;
}

static int ok(lua_State *lua) {
    lua_settop(lua, 3);
    if (!lua_toboolean(lua, 2)) {
        fail(lua, 3, lua_pushfstring(lua, "got %s, wanted something true", push_account(lua, 2)));
    }
    return 0;
}

static int fails(lua_State *lua) {
    lua_settop(lua, 4);
    if (!lua_isfunction(lua, 2)) {
        mistake_wrong_value(lua, 2, "the action", "a function, as in function() ... end");
    }
    const char *text = lua_isnil(lua, 3) ? "" : value_string(lua, 3, "the text");
    Error error;
    lua_pushvalue(lua, 2);
    if (sandbox_call(attempt_of(lua)->sandbox, 0, 0, &error) == STATUS_OK) {
        fail(lua, 4, "got no error, wanted one");
    }
    char *traceback = strstr(error.message, "\nstack traceback:");
    if (traceback) {
        *traceback = '\0';
    }
    if (!strstr(error.message, text)) {
        fail(lua, 4,
             lua_pushfstring(lua, "got the error \"%s\", wanted one that holds \"%s\"",
                             error.message, text));
    }
    return 0;
}

const luaL_Reg CHECK_METHODS[] = {
    {"equal", equal}, {"near", near}, {"ok", ok}, {"fails", fails}, {NULL, NULL},
};
