#include "server/trial/attempt.h"

#include <string.h>

#include "server/rules/mistake.h"
#include "server/rules/value.h"
#include "server/sandbox/syntax.h"
#include "shared/base/utf8.h"
#include "shared/content/name.h"

// Upvalues, after the attempt.
enum { UPVALUE_TABLE = 2, UPVALUE_METHOD, UPVALUE_HELPERS = UPVALUE_METHOD };

static void keep_line(void *context, const char *text, size_t size) {
    char *output = ((Attempt *)context)->output;
    if (size >= TRIAL_OUTPUT_BYTES) {
        text += size - (TRIAL_OUTPUT_BYTES - 1);
        size = TRIAL_OUTPUT_BYTES - 1;
    }
    size_t kept = strlen(output);
    const size_t room = TRIAL_OUTPUT_BYTES - 1 - size;
    if (kept > room) {
        memmove(output, output + kept - room, room);
        kept = room;
    }
    for (size_t index = 0; index < size; index++) {
        output[kept++] = (char)(text[index] ? text[index] : '?');
    }
    memcpy(output + kept, "\n", 2);
}

// Takes t.tick() as well as t:tick(). No table is left at 1, where mistake_raise would take it for
// `action`.
static int call_method(lua_State *lua) {
    if (lua_rawequal(lua, 1, lua_upvalueindex(UPVALUE_TABLE))) {
        lua_remove(lua, 1);
    }
    lua_pushnil(lua);
    lua_insert(lua, 1);
    if (attempt_of(lua)->in_tick) {
        mistake_raise(lua, "the rules cannot use a test's functions; call them from the test");
    }
    return lua_tocfunction(lua, lua_upvalueindex(UPVALUE_METHOD))(lua);
}

static int refuse_method(lua_State *lua) {
    mistake_unknown_key(lua, 2, "a test", "method", 1);
}

static void add_methods(lua_State *lua, Attempt *attempt, const luaL_Reg *methods) {
    for (; methods->name; methods++) {
        lua_pushlightuserdata(lua, attempt);
        lua_pushvalue(lua, -2);
        lua_pushcfunction(lua, methods->func);
        lua_pushcclosure(lua, call_method, 3);
        lua_setfield(lua, -2, methods->name);
    }
}

// Pops the __index of the table below it.
static void set_fallback(lua_State *lua) {
    lua_newtable(lua);
    lua_insert(lua, -2);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
}

static void push_methods(lua_State *lua, Attempt *attempt) {
    lua_newtable(lua);
    add_methods(lua, attempt, PLAYING_METHODS);
    add_methods(lua, attempt, CHECK_METHODS);
    lua_pushcfunction(lua, refuse_method);
    set_fallback(lua);
}

static int declare_test(lua_State *lua) {
    Attempt *attempt = attempt_of(lua);
    if (attempt->in_test) {
        mistake_raise(lua,
                      "a test cannot hold another; move this one to the top level of the file");
    }
    if (lua_type(lua, 1) != LUA_TSTRING || !lua_rawlen(lua, 1) || !lua_isfunction(lua, 2)) {
        mistake_raise(lua, "a test takes a name and a function; write test(\"what it shows\", "
                           "function(t) ... end)");
    }
    if (attempt->cases.count == TRIAL_TESTS_PER_FILE_MAX) {
        mistake_raise(lua, "a file may hold %d tests; split it", TRIAL_TESTS_PER_FILE_MAX);
    }
    TestCase test = {0};
    utf8_copy(test.name, sizeof test.name, lua_tostring(lua, 1));
    lua_Debug body;
    lua_pushvalue(lua, 2);
    lua_getinfo(lua, ">S", &body);
    test.line = body.linedefined > 0 ? (uint32_t)body.linedefined : 0;
    if (!array_push(&attempt->cases, test)) {
        mistake_raise(lua, "no memory for another test");
    }
    lua_settop(lua, 2);
    lua_rawseti(lua, lua_upvalueindex(UPVALUE_TABLE), attempt->cases.count);
    return 0;
}

// Runs one of the tests' files with these globals, and pushes what it returns.
static void run_file(lua_State *lua, Attempt *attempt, const char *path, int globals) {
    blob_release(attempt->source);
    mistake_check(lua,
                  folder_read_text(attempt->tests, path, &attempt->source, mistake_error(lua)));
    syntax_compile(lua, lua_pushfstring(lua, FOLDER_TESTS "/%s", path),
                   (const char *)attempt->source->bytes, attempt->source->size);
    lua_pushvalue(lua, globals);
    lua_setupvalue(lua, -2, 1);
    lua_call(lua, 0, 1);
}

static int require_helper(lua_State *lua) {
    static const char PREFIX[] = FOLDER_TESTS "/";
    Attempt *attempt = attempt_of(lua);
    const char *name = luaL_gsub(lua, value_string(lua, 1, "the file's name"), ".", "/");
    if (!name_has_prefix(name, PREFIX) || strlen(name) < strlen(PREFIX)) {
        lua_getglobal(lua, "require");
        lua_pushvalue(lua, 1);
        lua_call(lua, 1, 1);
        return 1;
    }
    const char *path = lua_pushfstring(lua, "%s.lua", name + strlen(PREFIX));
    const FolderFile *file = folder_find(attempt->tests, path);
    if (!file) {
        mistake_raise(lua, "cannot require '%s': there is no %s%s", lua_tostring(lua, 1), PREFIX,
                      path);
    }
    const int helpers = lua_upvalueindex(UPVALUE_HELPERS);
    const int type = lua_getfield(lua, helpers, file->path);
    if (type == LUA_TLIGHTUSERDATA) {
        mistake_raise(lua,
                      "%s%s requires itself, in a circle; move what is shared into a file of "
                      "its own",
                      PREFIX, file->path);
    }
    if (type == LUA_TNIL) {
        lua_pushlightuserdata(lua, attempt); // Marks it as being loaded.
        lua_setfield(lua, helpers, file->path);
        run_file(lua, attempt, file->path, lua_upvalueindex(UPVALUE_TABLE));
        if (lua_isnil(lua, -1)) {
            lua_pushboolean(lua, true);
        }
        lua_pushvalue(lua, -1);
        lua_setfield(lua, helpers, file->path);
    }
    return 1;
}

// A test has globals of its own, in front of the rules', so that the rules see nothing of it.
static void run_in_match(lua_State *lua, void *argument) {
    enum { GLOBALS = 1, BODIES };
    Attempt *attempt = argument;
    lua_newtable(lua);
    lua_pushglobaltable(lua);
    set_fallback(lua);
    lua_newtable(lua);

    lua_pushlightuserdata(lua, attempt);
    lua_pushvalue(lua, BODIES);
    lua_pushcclosure(lua, declare_test, 2);
    lua_setfield(lua, GLOBALS, "test");
    lua_pushlightuserdata(lua, attempt);
    lua_pushvalue(lua, GLOBALS);
    lua_newtable(lua);
    lua_pushcclosure(lua, require_helper, 3);
    lua_setfield(lua, GLOBALS, "require");

    run_file(lua, attempt, attempt->path, GLOBALS);
    if (attempt->wanted) {
        attempt->in_test = true;
        lua_rawgeti(lua, BODIES, attempt->wanted);
        push_methods(lua, attempt);
        lua_call(lua, 1, 0);
    }
}

Status attempt_run(Attempt *attempt, Error *error) {
    RulesObserver observer = {0};
    MatchOptions options = match_default_options();
    options.seed = attempt->seed;
    options.print = keep_line;
    options.print_context = attempt;
    options.observer = &observer;
    Status status = match_create(attempt->game, &options, &attempt->match, error);
    if (status == STATUS_OK) {
        attempt->sandbox = observer.rules->sandbox;
        sandbox_refill_as_for_loading(attempt->sandbox);
        status = sandbox_protect(attempt->sandbox, run_in_match, attempt, error);
    }
    // A broken match that gets this far is one whose error the test expected.
    if (status == STATUS_OK && attempt->wanted && !attempt->broken) {
        status = match_hash(attempt->match, &(uint64_t){0}, error);
    }
    blob_release(attempt->source);
    match_destroy(attempt->match);
    return status;
}
