#include "server/rules/mistake.h"

#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "server/rules/object.h"
#include "server/sim/node.h"
#include "shared/base/suggest.h"
#include "shared/base/utf8.h"

enum { QUOTED_BYTES = 48, NAMES_LISTED_MAX = 48, WORK_TO_RAISE = 500 };

void mistake_locate(lua_State *lua, char place[PLACE_BYTES]) {
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "Sl", &frame);
        if (frame.currentline > 0) {
            snprintf(place, PLACE_BYTES, "%s:%d", frame.short_src, frame.currentline);
            return;
        }
    }
    memcpy(place, rules_of(lua)->place, PLACE_BYTES);
}

bool mistake_locate_function(lua_State *lua, int index, char place[PLACE_BYTES]) {
    if (lua_iscfunction(lua, index)) {
        return false;
    }
    lua_Debug function;
    lua_pushvalue(lua, index);
    lua_getinfo(lua, ">S", &function);
    snprintf(place, PLACE_BYTES, "%s:%d", function.short_src, function.linedefined);
    return true;
}

// The name by which the running binding was called, if it was called in the way that `how` names.
static const char *called_as(lua_State *lua, const char *how) {
    lua_Debug frame;
    if (!lua_getstack(lua, 0, &frame)) {
        return NULL;
    }
    lua_getinfo(lua, "n", &frame);
    return strcmp(frame.namewhat, how) == 0 ? frame.name : NULL;
}

void mistake_raise(lua_State *lua, const char *format, ...) {
    sandbox_charge(lua, WORK_TO_RAISE); // With pcall, rules can make mistakes without end.
    char text[1024];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    // Every method's first argument is an object, so a table there is `action` itself, and whatever
    // else seems wrong follows from that.
    const char *method = called_as(lua, "method");
    if (method && lua_istable(lua, 1)) {
        snprintf(text, sizeof text, "%s was called with a colon; write action.%s(...), with a dot",
                 method, method);
    }

    Rules *rules = rules_of(lua);
    if (rules->unfinished_node) {
        node_remove(rules->scene, rules->unfinished_node);
        rules->unfinished_node = 0;
    }

    char place[PLACE_BYTES];
    mistake_locate(lua, place);
    luaL_checkstack(lua, 4, NULL);
    lua_pushfstring(lua, "%s: %s", place, text);
    lua_error(lua);
    __builtin_unreachable();
}

const char *mistake_describe(lua_State *lua, int index) {
    luaL_checkstack(lua, 8, NULL);
    switch (lua_type(lua, index)) {
    case LUA_TNONE:
        return lua_pushstring(lua, "missing");
    case LUA_TNUMBER:
        if (isnan(lua_tonumber(lua, index))) {
            return lua_pushstring(lua, "NaN (not a number), which comes of sums such as 0/0");
        }
        if (isinf(lua_tonumber(lua, index))) {
            return lua_pushstring(lua, "infinite, which comes of dividing by zero");
        }
        return sandbox_push_text(lua, lua_absindex(lua, index), &(size_t){0});
    case LUA_TNIL:
    case LUA_TBOOLEAN:
        return sandbox_push_text(lua, lua_absindex(lua, index), &(size_t){0});
    case LUA_TSTRING: {
        char start[QUOTED_BYTES];
        const bool whole = utf8_copy(start, sizeof start, lua_tostring(lua, index));
        return lua_pushfstring(lua, "the string \"%s%s\"", start, whole ? "" : "...");
    }
    default: {
        const Object *object = object_at(lua, index);
        return object ? lua_pushstring(lua, object->class->phrase)
                      : lua_pushfstring(lua, "a %s", luaL_typename(lua, index));
    }
    }
}

void mistake_wrong_value(lua_State *lua, int index, const char *what, const char *wanted) {
    const char *method = called_as(lua, "method");
    const char *function = method ? method : called_as(lua, "field");
    mistake_raise(lua, "%s%s%s must be %s, but it is %s", function ? function : "",
                  function ? ": " : "", what, wanted, mistake_describe(lua, index));
}

static const char *push_list(lua_State *lua, const char *const *names, size_t count) {
    luaL_Buffer list;
    luaL_buffinit(lua, &list);
    for (size_t index = 0; index < count && index < NAMES_LISTED_MAX; index++) {
        luaL_addstring(&list, index ? ", " : "");
        luaL_addstring(&list, names[index]);
    }
    luaL_addstring(&list, count > NAMES_LISTED_MAX ? ", ..." : "");
    luaL_pushresult(&list);
    return lua_tostring(lua, -1);
}

void mistake_unknown_name(lua_State *lua, int index, const char *owner, const char *noun,
                          const char *const *names, size_t count) {
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, 8, NULL);
    if (lua_type(lua, index) != LUA_TSTRING) {
        mistake_raise(lua, "%s takes a name for each %s, but was given %s; use one of: %s", owner,
                      noun, mistake_describe(lua, index), push_list(lua, names, count));
    }
    const char *typed = lua_tostring(lua, index);
    const char *nearest = suggest_nearest(typed, names, count);
    if (nearest) {
        mistake_raise(lua, "%s has no %s '%.64s'%s", owner, noun, typed,
                      suggest_hint(nearest).text);
    }
    if (count == 0) {
        mistake_raise(lua, "%s has no %s '%.64s', nor any other; declare it first", owner, noun,
                      typed);
    }
    mistake_raise(lua, "%s has no %s '%.64s'; use one of: %s", owner, noun, typed,
                  push_list(lua, names, count));
}

void mistake_unknown_key(lua_State *lua, int index, const char *owner, const char *noun,
                         int table) {
    index = lua_absindex(lua, index);
    luaL_checkstack(lua, 8, NULL);
    const lua_Integer key_count = sandbox_push_keys(lua, lua_absindex(lua, table));
    const char **names = lua_newuserdatauv(lua, (size_t)key_count * sizeof *names, 0);
    size_t count = 0;
    for (lua_Integer position = 1; position <= key_count; position++) {
        if (lua_rawgeti(lua, -2, position) == LUA_TSTRING) {
            names[count++] = lua_tostring(lua, -1);
        }
        lua_pop(lua, 1);
    }
    mistake_unknown_name(lua, index, owner, noun, names, count);
}

Scene *mistake_unless_started(lua_State *lua) {
    Scene *scene = rules_of(lua)->scene;
    if (!scene) {
        mistake_raise(lua, "the scene and the match do not exist while the game is loading; move "
                           "this into function game.start()");
    }
    return scene;
}
