// `require`, over the files that the sandbox was given. A file runs once, however it is spelt.
#include <string.h>
#include <strings.h>

#include "server/sandbox/internal.h"
#include "server/sandbox/syntax.h"

enum { MODULE_NAME_BYTES = 1024, REQUIRE_UNITS = 50 };

// A game made where case does not matter works here too.
const SandboxFile *modules_find(const Sandbox *sandbox, const char *path) {
    const SandboxFile *other_case = NULL;
    for (size_t i = 0; i < sandbox->options.file_count; i++) {
        const SandboxFile *file = &sandbox->options.files[i];
        if (strcmp(file->path, path) == 0) {
            return file;
        }
        if (!other_case && strcasecmp(file->path, path) == 0) {
            other_case = file;
        }
    }
    return other_case;
}

// The files that are still loading are the ones whose main chunks are on the call stack.
static void refuse_cycle(lua_State *lua, const SandboxFile *file) {
    lua_pushstring(lua, file->path);
    lua_Debug frame;
    for (int level = 0; lua_getstack(lua, level, &frame); level++) {
        lua_getinfo(lua, "S", &frame);
        if (strcmp(frame.what, "main") != 0) {
            continue;
        }
        const char *chain =
            lua_pushfstring(lua, "%s -> %s", frame.source + 1, lua_tostring(lua, -1));
        lua_remove(lua, -2);
        if (strcmp(frame.source + 1, file->path) == 0) {
            luaL_error(lua,
                       "files require each other in a circle (%s); move what they share into "
                       "a file of its own",
                       chain);
        }
    }
    lua_pop(lua, 1);
}

void modules_push_chunk(lua_State *lua, const SandboxFile *file) {
    sandbox_charge(lua, file->size);
    size_t start = file->size >= 3 && memcmp(file->text, "\xEF\xBB\xBF", 3) == 0 ? 3 : 0;
    if (start < file->size && file->text[start] == '#') {
        while (start < file->size && file->text[start] != '\n' && file->text[start] != '\r') {
            start++;
        }
    }
    if (file->size >= 4 && memcmp(file->text, LUA_SIGNATURE, 4) == 0) {
        luaL_error(lua, "%s:1: this is compiled Lua; use its source instead", file->path);
    }
    syntax_compile(lua, file->path, file->size > 0 ? file->text + start : "", file->size - start);
}

void modules_push(lua_State *lua, const SandboxFile *file) {
    slot_push(lua, SLOT_MODULES);
    if (lua_getfield(lua, -1, file->path) == LUA_TNIL) {
        lua_pop(lua, 1);
        if (sandbox_of(lua)->sealed) {
            luaL_error(lua,
                       "cannot load %s after loading has ended, since a restored match would "
                       "lack it; require it at the top of the file",
                       file->path);
        }
        refuse_cycle(lua, file);
        modules_push_chunk(lua, file);
        // As in stock Lua, `...` is the module's name, from which libraries find their other files.
        const size_t stem = strlen(file->path) - (strlen(file->path) > 4 ? 4 : 0);
        luaL_gsub(lua, lua_pushlstring(lua, file->path, stem), "/", ".");
        lua_remove(lua, -2);
        lua_call(lua, 1, 1);
        if (lua_isnil(lua, -1)) {
            lua_pop(lua, 1);
            lua_pushboolean(lua, true);
        }
        lua_pushvalue(lua, -1);
        lua_setfield(lua, -3, file->path);
    }
    lua_remove(lua, -2);
}

static int refuse_missing(lua_State *lua, const char *name, const char *path) {
    const SandboxOptions *options = &sandbox_of(lua)->options;
    Suggestion suggestion = suggest_begin(path);
    for (size_t i = 0; i < options->file_count; i++) {
        sandbox_charge(lua, REQUIRE_UNITS);
        suggest_offer(&suggestion, options->files[i].path);
    }
    return luaL_error(lua, "cannot require '%s': the game's folder has no %s%s", name, path,
                      suggest_hint(suggestion.nearest).text);
}

int modules_require(lua_State *lua) {
    const Sandbox *sandbox = sandbox_of(lua);
    size_t size;
    const char *name = luaL_checklstring(lua, 1, &size);
    luaL_argcheck(lua, size <= MODULE_NAME_BYTES && strlen(name) == size, 1, "not a file's name");
    sandbox_charge(lua, REQUIRE_UNITS + size + sandbox->options.file_count);

    const char *bare = strncmp(name, "./", 2) == 0 ? name + 2 : name;
    const char *stem = luaL_gsub(lua, luaL_gsub(lua, bare, "\\", "/"), ".", "/");
    const char *path = lua_pushfstring(lua, "%s.lua", stem);
    const SandboxFile *file = modules_find(sandbox, path);
    if (!file) {
        file = modules_find(sandbox, lua_pushfstring(lua, "%s/init.lua", stem));
    }
    if (!file) {
        file = modules_find(sandbox, bare);
    }
    if (!file) {
        return refuse_missing(lua, name, strcasestr(bare, ".lua") ? bare : path);
    }
    modules_push(lua, file);
    return 1;
}
