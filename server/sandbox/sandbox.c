#include "server/sandbox/sandbox.h"

#include <string.h>

#include <lualib.h>

#include "server/sandbox/internal.h"

enum { MEMORY_BYTES_MIN = 64 * 1024, MEMORY_BYTES_MAX = 512 * 1024 * 1024 };

typedef struct {
    SandboxFunction *function;
    void *argument;
} Errand;

SandboxOptions sandbox_default_options(void) {
    return (SandboxOptions){
        .memory_bytes = 16 * 1024 * 1024,
        .tick_budget = 5 * 1000 * 1000,
        .load_budget = 30 * 1000 * 1000,
    };
}

void slot_push_weak_table(lua_State *lua, Slot slot) {
    if (slot_push(lua, slot) == LUA_TTABLE) {
        return;
    }
    lua_pop(lua, 1);
    lua_newtable(lua);
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "k");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);
    lua_pushvalue(lua, -1);
    slot_set(lua, slot);
}

// Not through luaL_requiref: Lua searches what that registers, in an order that varies, for a name
// to give a function in an error.
static void open_library(lua_State *lua, const char *name, lua_CFunction open,
                         void (*amend)(lua_State *lua)) {
    lua_pushcfunction(lua, open);
    lua_call(lua, 0, 1);
    amend(lua);
    lua_setglobal(lua, name);
}

static int furnish(lua_State *lua) {
    detours_verify(lua);
    for (int slot = 0; slot < SLOT_COUNT; slot++) {
        lua_pushboolean(lua, false);
        sandbox_of(lua)->slots[slot] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    lua_newtable(lua);
    slot_set(lua, SLOT_MODULES);
    open_library(lua, LUA_GNAME, luaopen_base, base_library_amend);
    open_library(lua, LUA_MATHLIBNAME, luaopen_math, math_library_amend);
    open_library(lua, LUA_STRLIBNAME, luaopen_string, string_library_amend);
    open_library(lua, LUA_TABLIBNAME, luaopen_table, table_library_amend);
    open_library(lua, LUA_UTF8LIBNAME, luaopen_utf8, utf8_library_amend);
    lua_newtable(lua);
    lua_setglobal(lua, "state");
    globals_install(lua);
    return 0;
}

static bool open_lua(Sandbox *sandbox) {
    sandbox->lua = lua_newstate(limits_allocate, sandbox);
    if (!sandbox->lua) {
        return false;
    }
    *(Sandbox **)lua_getextraspace(sandbox->lua) = sandbox;
    limits_set_budget(sandbox, sandbox->options.load_budget);
    lua_pushcfunction(sandbox->lua, furnish);
    return lua_pcall(sandbox->lua, 0, 0, 0) == LUA_OK;
}

Status sandbox_create(const SandboxOptions *options, Sandbox **out, Error *error) {
    REQUIRE(options && options->random && out && error);
    *out = NULL;
    if (options->memory_bytes < MEMORY_BYTES_MIN || options->memory_bytes > MEMORY_BYTES_MAX) {
        return error_set(error, STATUS_INVALID, "memory_bytes is %zu; use %d to %d",
                         options->memory_bytes, MEMORY_BYTES_MIN, MEMORY_BYTES_MAX);
    }
    Sandbox *sandbox = malloc(sizeof *sandbox);
    if (sandbox) {
        *sandbox = (Sandbox){
            .context = options->context,
            .options = *options,
            .memory_mark = options->memory_bytes,
        };
    }
    if (!sandbox || !open_lua(sandbox)) {
        sandbox_destroy(sandbox);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a Lua state");
    }
    *out = sandbox;
    return STATUS_OK;
}

void sandbox_destroy(Sandbox *sandbox) {
    if (!sandbox) {
        return;
    }
    if (sandbox->lua) {
        lua_close(sandbox->lua);
    }
    array_free(&sandbox->ledger.records);
    free(sandbox);
}

lua_State *sandbox_lua(const Sandbox *sandbox) {
    return sandbox->lua;
}

size_t sandbox_memory_used(const Sandbox *sandbox) {
    return sandbox->memory_used;
}

// What report_error made is on top of the stack. After a halt, that is at most a traceback.
static Status describe_failure(Sandbox *sandbox, int lua_status, Error *error) {
    const char *text =
        lua_type(sandbox->lua, -1) == LUA_TSTRING ? lua_tostring(sandbox->lua, -1) : "error";
    if (!limits_halted(sandbox, lua_status)) {
        return error_set(error, STATUS_INVALID, "%s", text);
    }
    error_format(error, "%s", text[0] == '\n' ? text : "");
    return limits_describe(sandbox, error);
}

Status sandbox_call(Sandbox *sandbox, int argument_count, int result_count, Error *error) {
    lua_State *lua = sandbox->lua;
    const int handler = lua_gettop(lua) - argument_count;
    REQUIRE(handler > 0 && error);
    if (sandbox->halt) {
        lua_settop(lua, handler - 1);
        error->message[0] = '\0';
        return limits_describe(sandbox, error);
    }
    lua_pushcfunction(lua, report_error);
    lua_insert(lua, handler);
    const int lua_status = lua_pcall(lua, argument_count, result_count, handler);
    if (lua_status == LUA_OK && !sandbox->halt) {
        lua_remove(lua, handler);
        return STATUS_OK;
    }
    const Status status = describe_failure(sandbox, lua_status, error);
    lua_settop(lua, handler - 1);
    return status;
}

static int run_errand(lua_State *lua) {
    const Errand *errand = lua_touserdata(lua, 1);
    lua_settop(lua, 0);
    errand->function(lua, errand->argument);
    return 0;
}

Status sandbox_protect(Sandbox *sandbox, SandboxFunction *function, void *argument, Error *error) {
    if (!lua_checkstack(sandbox->lua, 3)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a call into Lua");
    }
    Errand errand = {function, argument};
    lua_pushcfunction(sandbox->lua, run_errand);
    lua_pushlightuserdata(sandbox->lua, &errand);
    return sandbox_call(sandbox, 1, 0, error);
}

static void load_file(lua_State *lua, void *argument) {
    modules_push(lua, *(const SandboxFile **)argument);
}

Status sandbox_load(Sandbox *sandbox, const char *path, Error *error) {
    REQUIRE(!sandbox->sealed);
    const SandboxFile *file = modules_find(sandbox, path);
    if (!file) {
        return error_set(error, STATUS_NOT_FOUND, "%s: the game has no such file", path);
    }
    if (!sandbox->main_path) {
        sandbox->main_path = file->path;
    }
    return sandbox_protect(sandbox, load_file, &file, error);
}

static void compile_file(lua_State *lua, void *argument) {
    modules_push_chunk(lua, *(const SandboxFile **)argument);
}

Status sandbox_compile(Sandbox *sandbox, const SandboxFile *file, Error *error) {
    return sandbox_protect_uncharged(sandbox, compile_file, &file, error);
}

void sandbox_refill(Sandbox *sandbox) {
    limits_set_budget(sandbox, sandbox->options.tick_budget);
    sandbox->missed_place.line = 0;
    // A restored match would have no cursors, and must spend what this one spends.
    lua_pushboolean(sandbox->lua, false);
    slot_set(sandbox->lua, SLOT_CURSORS);
}

void sandbox_refill_as_for_loading(Sandbox *sandbox) {
    sandbox_refill(sandbox);
    limits_set_budget(sandbox, sandbox->options.load_budget);
}
