#include "server/rules/handler.h"

#include <stdio.h>
#include <string.h>

#include "server/rules/mistake.h"
#include "server/rules/source_words.h"
#include "server/rules/value.h"
#include "shared/base/hash.h"
#include "shared/base/suggest.h"

static const char *const STAGE_NAMES[STAGE_COUNT] = {
    "start",          "join",          "leave",         "bot",
    "update",         "after_actions", "after_physics", "engine_reloaded",
    "engine_migrate", "engine_scores",
};

Handler handler_number_of(const char *name) {
    const Handler number = (Handler)hash_add_bytes(0, name, strlen(name));
    return number ? number : 1;
}

void handler_push(lua_State *lua, Handler handler) {
    rules_push_entry(lua, TABLE_HANDLERS, handler);
}

void handler_push_name(lua_State *lua, Handler handler) {
    rules_push_entry(lua, TABLE_HANDLERS, -(lua_Integer)handler);
}

// A function written with a colon would take its first argument as `self`, and lose the last.
static void refuse_self(lua_State *lua, Handler handler, const char *name) {
    handler_push(lua, handler);
    const char *parameter = lua_getlocal(lua, NULL, 1);
    lua_pop(lua, 1);
    if (parameter && strcmp(parameter, "self") == 0) {
        mistake_raise(lua,
                      "the handler game:%s is written with a colon, or takes 'self'; write "
                      "function game.%s(...), with a dot",
                      name, name);
    }
}

static Handler find(lua_State *lua, int index) {
    rules_push_table(lua, TABLE_HANDLERS);
    lua_pushvalue(lua, index);
    const bool found = lua_rawget(lua, -2) != LUA_TNIL;
    const Handler handler = (Handler)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    const char *name = lua_tostring(lua, index);
    if (found) {
        lua_pop(lua, 1);
        refuse_self(lua, handler, name);
        return handler;
    }
    Suggestion suggestion = suggest_begin(strncmp(name, "game.", 5) == 0 ? name + 5 : name);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) {
            suggest_offer(&suggestion, lua_tostring(lua, -2));
        }
    }
    if (suggestion.nearest) {
        mistake_raise(lua, "there is no handler '%.64s'%s", name,
                      suggest_hint(suggestion.nearest).text);
    }
    mistake_raise(lua, "there is no handler '%.64s'; write function game.%.64s(...)", name, name);
}

Handler handler_check(lua_State *lua, int index, const char *what) {
    index = lua_absindex(lua, index);
    if (lua_isfunction(lua, index)) {
        mistake_raise(lua,
                      "%s is a function, but handlers are named, so that a match can be saved; "
                      "write function game.my_handler(...) and give \"my_handler\" here",
                      what);
    }
    if (lua_type(lua, index) != LUA_TSTRING) {
        mistake_wrong_value(lua, index, what, "the name of a function of `game`, in quotes");
    }
    const char *name = value_string(lua, index, what);
    if (rules_of(lua)->loaded) {
        return find(lua, index);
    }
    char place[PLACE_BYTES];
    mistake_locate(lua, place);
    rules_push_table(lua, TABLE_WANTED);
    lua_pushstring(lua, place);
    lua_setfield(lua, -2, name);
    lua_pop(lua, 1);
    return handler_number_of(name);
}

static void release_arguments(void *context, Reference arguments) {
    rules_clear_entry(context, TABLE_ARGUMENTS, arguments);
}

void handler_keep_arguments(lua_State *lua, ActionCall *call) {
    Rules *rules = rules_of(lua);
    rules_set_entry(lua, TABLE_ARGUMENTS, ++rules->last_reference);
    call->arguments = rules->last_reference;
    call->release = release_arguments;
    call->context = rules;
}

ActionCall handler_check_call(lua_State *lua, int index) {
    Rules *rules = rules_of(lua);
    ActionCall call = {.handler = handler_check(lua, index, "the handler")};
    const int count = lua_gettop(lua) - index;
    if (count == 0) {
        return call;
    }
    if (count > ARGUMENTS_MAX) {
        mistake_raise(lua, "a handler takes at most %d arguments; put them in a table",
                      ARGUMENTS_MAX);
    }
    if (rules->last_reference == UINT32_MAX) {
        mistake_raise(lua, "this match has made too many calls with arguments; reuse actions");
    }
    lua_createtable(lua, count, 1);
    for (int position = 1; position <= count; position++) {
        if (lua_isfunction(lua, index + position)) {
            mistake_raise(lua, "a function cannot be kept as an argument, since a match could not "
                               "be saved with it; pass its name instead");
        }
        if (!rules->loaded &&
            (lua_istable(lua, index + position) || lua_isuserdata(lua, index + position))) {
            sandbox_keep(lua, index + position);
        }
        lua_pushvalue(lua, index + position);
        lua_rawseti(lua, -2, position);
    }
    lua_pushinteger(lua, count);
    lua_rawseti(lua, -2, 0);
    handler_keep_arguments(lua, &call);
    return call;
}

int handler_push_arguments(lua_State *lua, Reference arguments) {
    if (!arguments) {
        return 0;
    }
    rules_push_entry(lua, TABLE_ARGUMENTS, arguments);
    const int list = lua_gettop(lua);
    lua_rawgeti(lua, list, 0);
    const int count = (int)lua_tointeger(lua, -1);
    lua_pop(lua, 1);
    luaL_checkstack(lua, count, NULL);
    for (int position = 1; position <= count; position++) {
        lua_rawgeti(lua, list, position);
    }
    lua_remove(lua, list);
    return count;
}

// The name and the function are on top.
static void add_handler(lua_State *lua) {
    Rules *rules = rules_of(lua);
    const char *name = value_string(lua, -2, "a handler's name");
    const Handler handler = handler_number_of(name);
    mistake_locate_function(lua, -1, rules->place);
    if (rules_push_entry(lua, TABLE_HANDLERS, -(lua_Integer)handler) != LUA_TNIL) {
        mistake_raise(lua, "the handlers '%s' and '%s' have the same checksum; rename one", name,
                      lua_tostring(lua, -1));
    }
    lua_pop(lua, 1);
    rules_push_table(lua, TABLE_HANDLERS);
    lua_pushinteger(lua, handler);
    lua_setfield(lua, -2, name);
    lua_pushvalue(lua, -2);
    lua_rawseti(lua, -2, handler);
    lua_pushvalue(lua, -3);
    lua_rawseti(lua, -2, -(lua_Integer)handler);
    lua_pop(lua, 1);

    const size_t stage = value_find(lua, -2, STAGE_NAMES, STAGE_COUNT);
    if (stage < STAGE_COUNT) {
        refuse_self(lua, handler, name);
        rules->stages[stage] = handler;
    }
}

// A function that is never mentioned again, and is nearly named like a handler that the game lacks,
// was meant to be that handler. The name and the function are on top.
static void refuse_misspelt(lua_State *lua) {
    Rules *rules = rules_of(lua);
    const char *name = lua_tostring(lua, -2);
    Suggestion suggestion = suggest_begin(strncmp(name, "on_", 3) == 0 ? name + 3 : name);
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        if (!rules->stages[stage]) {
            suggest_offer(&suggestion, STAGE_NAMES[stage]);
        }
    }
    if (suggestion.nearest && source_words_count(rules->options.source, name) == 1) {
        mistake_locate_function(lua, -1, rules->place);
        mistake_raise(lua, "nothing calls game.%s%s", name, suggest_hint(suggestion.nearest).text);
    }
}

static void visit_functions(lua_State *lua, int game, void (*visit)(lua_State *lua)) {
    const lua_Integer count = sandbox_push_keys(lua, game);
    for (lua_Integer position = 1; position <= count; position++, lua_pop(lua, 2)) {
        const bool named = lua_rawgeti(lua, -1, position) == LUA_TSTRING;
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, game) == LUA_TFUNCTION && named) {
            visit(lua);
        }
    }
    lua_pop(lua, 1);
}

static void refuse_global_handlers(lua_State *lua) {
    Rules *rules = rules_of(lua);
    for (size_t stage = 0; stage < STAGE_COUNT; stage++) {
        const char *name = STAGE_NAMES[stage];
        if (rules->stages[stage] || source_words_count(rules->options.source, name) != 1) {
            continue;
        }
        if (lua_getglobal(lua, name) == LUA_TFUNCTION) {
            mistake_locate_function(lua, -1, rules->place);
            mistake_raise(lua, "nothing calls the function %s; write function game.%s(...)", name,
                          name);
        }
        lua_pop(lua, 1);
    }
}

void handler_collect(lua_State *lua, int game) {
    Rules *rules = rules_of(lua);
    visit_functions(lua, game, add_handler);
    visit_functions(lua, game, refuse_misspelt);
    refuse_global_handlers(lua);

    rules_push_table(lua, TABLE_WANTED);
    const int wanted = lua_gettop(lua);
    const lua_Integer count = sandbox_push_keys(lua, wanted);
    for (lua_Integer position = 1; position <= count; position++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, wanted + 1, position);
        value_push_option(lua, wanted, lua_tostring(lua, -1));
        snprintf(rules->place, sizeof rules->place, "%s", lua_tostring(lua, -1));
        find(lua, wanted + 2);
    }
    lua_pop(lua, 2);
}
