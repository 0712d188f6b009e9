// Turns a Lua error into what a maker reads: the place, a hint and a traceback.
#include <string.h>

#include "server/sandbox/hints.h"

bool report_find_frame(lua_State *lua, lua_Debug *frame) {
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
    if (lua && report_find_frame(lua, &frame)) {
        memcpy(place.file, frame.short_src, strlen(frame.short_src) + 1);
        place.line = frame.currentline;
    }
    return place;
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
    const char *hint = hints_push(lua, message, &place);
    if (place.line > 0 && !strcasestr(message, ".lua:")) {
        message = lua_pushfstring(lua, "%s:%d: %s", place.file, place.line, message);
    }
    push_traceback(lua);
    lua_pushfstring(lua, "%s%s%s", message, hint, lua_tostring(lua, -1));
    return 1;
}
