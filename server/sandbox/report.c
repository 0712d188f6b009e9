// Turns a Lua error into what a maker reads: the place, a hint and a traceback.
#include <string.h>

#include "server/sandbox/internal.h"

static const struct {
    const char *name;
    const char *remedy;
} WITHHELD[] = {
    {"collectgarbage", "memory is collected for you"},
    {"coroutine", "use actions and timers, which can be saved"},
    {"debug", "use print"},
    {"dofile", "use require"},
    {"io", "use print for output, and require for data"},
    {"load", "use require"},
    {"loadfile", "use require"},
    {"os", "use match.time for the time"},
    {"package", "require finds the game's own files"},
    {"unpack", "use table.unpack"},
};

static bool find_lua_frame(lua_State *lua, lua_Debug *frame) {
    for (int level = 0; lua_getstack(lua, level, frame); level++) {
        lua_getinfo(lua, "Sl", frame);
        if (frame->currentline > 0) {
            return true;
        }
    }
    return false;
}

Place report_place(lua_State *lua) {
    Place place = {.line = 0};
    lua_Debug frame;
    if (lua && find_lua_frame(lua, &frame)) {
        memcpy(place.file, frame.short_src, strlen(frame.short_src) + 1);
        place.line = frame.currentline;
    }
    return place;
}

// Offers the names in the table on top of the stack, and pops it.
static void offer_keys(lua_State *lua, Suggestion *suggestion) {
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_type(lua, -2) == LUA_TSTRING) {
            suggest_offer(suggestion, lua_tostring(lua, -2));
        }
    }
    lua_pop(lua, 1);
}

// A misspelt local is a global too.
static const char *nearest_variable(lua_State *lua, const char *name) {
    Suggestion suggestion = suggest_begin(name);
    slot_push(lua, SLOT_GLOBALS);
    offer_keys(lua, &suggestion);
    ledger_offer_locals(lua, &suggestion);
    lua_Debug frame;
    if (find_lua_frame(lua, &frame)) {
        const char *local;
        for (int i = 1; (local = lua_getlocal(lua, &frame, i)); i++) {
            suggest_offer(&suggestion, local);
            lua_pop(lua, 1);
        }
    }
    return suggestion.nearest;
}

static const char *push_global_hint(lua_State *lua, const char *name) {
    for (size_t i = 0; i < COUNT_OF(WITHHELD); i++) {
        if (strcmp(name, WITHHELD[i].name) == 0) {
            return lua_pushfstring(lua, "; rules have no '%s': %s", name, WITHHELD[i].remedy);
        }
    }
    const char *nearest = nearest_variable(lua, name);
    if (nearest && strcmp(nearest, name) == 0) {
        return lua_pushfstring(lua, "; '%s' is a local elsewhere: declare it above this line",
                               name);
    }
    return lua_pushfstring(lua, "; '%s' is not defined%s", name, suggest_hint(nearest).text);
}

// Lua does not say whose field it was, so look in each global table.
static const char *push_function_hint(lua_State *lua, const char *name) {
    Suggestion suggestion = suggest_begin(name);
    slot_push(lua, SLOT_GLOBALS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_istable(lua, -1)) {
            lua_pushvalue(lua, -1);
            offer_keys(lua, &suggestion);
        }
    }
    return lua_pushstring(lua, suggest_hint(suggestion.distance ? suggestion.nearest : NULL).text);
}

static const char *push_name_after(lua_State *lua, const char *message, const char *lead) {
    const char *found = strstr(message, lead);
    if (!found) {
        return NULL;
    }
    found += strlen(lead);
    return lua_pushlstring(lua, found, strcspn(found, "'"));
}

static const char *push_hint(lua_State *lua, const char *message, const Place *place) {
    const char *name = push_name_after(lua, message, "a nil value (global '");
    if (name) {
        return push_global_hint(lua, name);
    }
    name = push_name_after(lua, message, "call a nil value (field '");
    if (name) {
        return push_function_hint(lua, name);
    }
    // Lua names no variable when the nil was passed to a function or compared.
    const Sandbox *sandbox = sandbox_of(lua);
    const bool missed_here = place->line > 0 && place->line == sandbox->missed_place.line &&
                             strcmp(place->file, sandbox->missed_place.file) == 0;
    if (missed_here && strstr(message, "nil")) {
        return push_global_hint(lua, sandbox->missed_global);
    }
    return "";
}

static const char *push_message(lua_State *lua) {
    if (lua_isstring(lua, 1) || luaL_getmetafield(lua, 1, "__tostring") != LUA_TNIL) {
        return sandbox_push_text(lua, 1, NULL);
    }
    return lua_pushfstring(lua, "error was given a %s value; give it a message",
                           luaL_typename(lua, 1));
}

// The frames that called into the rules are the engine's, and tell a maker nothing.
static void push_traceback(lua_State *lua) {
    static const char ENGINE_FRAME[] = "\n\t[C]: in ?";
    const size_t frame_size = sizeof ENGINE_FRAME - 1;
    luaL_traceback(lua, lua, "", 1);
    size_t size;
    const char *text = lua_tolstring(lua, -1, &size);
    while (size > frame_size && memcmp(text + size - frame_size, ENGINE_FRAME, frame_size) == 0) {
        size -= frame_size;
    }
    lua_pushlstring(lua, text, size > strlen("\nstack traceback:") ? size : 0);
}

int report_error(lua_State *lua) {
    if (sandbox_of(lua)->halt) {
        push_traceback(lua);
        return 1;
    }
    const char *message = push_message(lua);
    if (strstr(message, "\nstack traceback:")) {
        return 1; // A binding is passing on what a nested call reported.
    }
    const Place place = report_place(lua);
    const char *hint = push_hint(lua, message, &place);
    if (place.line > 0 && !strcasestr(message, ".lua:")) {
        message = lua_pushfstring(lua, "%s:%d: %s", place.file, place.line, message);
    }
    push_traceback(lua);
    lua_pushfstring(lua, "%s%s%s", message, hint, lua_tostring(lua, -1));
    return 1;
}
