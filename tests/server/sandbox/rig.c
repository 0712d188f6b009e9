#include "tests/server/sandbox/rig.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

static void record_line(void *context, const char *text, size_t size) {
    Rig *rig = context;
    const size_t used = strlen(rig->printed);
    snprintf(rig->printed + used, sizeof rig->printed - used, "%.*s\n", (int)size, text);
}

static bool identify(lua_State *lua, int index, SandboxIdentity *out) {
    *out = *(const SandboxIdentity *)lua_touserdata(lua, index);
    return true;
}

static int make_object(lua_State *lua) {
    SandboxIdentity *identity = lua_newuserdatauv(lua, sizeof *identity, 0);
    *identity = (SandboxIdentity){luaL_checkinteger(lua, 1), luaL_checkinteger(lua, 2)};
    return 1;
}

static void install(lua_State *lua, void *rig) {
    REQUIRE(sandbox_context(lua) == rig);
    lua_register(lua, "object", make_object);
}

int rig_setup(void **state) {
    Rig *rig = calloc(1, sizeof *rig);
    assert_that(rig);
    rig->options = sandbox_default_options();
    rig->options.files = rig->files;
    rig->options.random = &rig->random;
    rig->options.context = rig;
    rig->options.print = record_line;
    rig->options.identify = identify;
    rig->options.tick_budget = RIG_TICK_BUDGET;
    rig->options.memory_bytes = RIG_MEMORY_BYTES;
    rig_add_file(rig, "game.lua", "");
    *state = rig;
    return 0;
}

int rig_teardown(void **state) {
    Rig *rig = *state;
    sandbox_destroy(rig->sandbox);
    free(rig);
    return 0;
}

void rig_add_file(Rig *rig, const char *path, const char *text) {
    assert_that(rig->options.file_count < COUNT_OF(rig->files));
    rig->files[rig->options.file_count++] = (SandboxFile){path, text, strlen(text)};
}

Status rig_load(Rig *rig, const char *game) {
    sandbox_destroy(rig->sandbox);
    rig->printed[0] = '\0';
    rig->files[0] = (SandboxFile){"game.lua", game, strlen(game)};
    assert_ok(sandbox_create(&rig->options, &rig->sandbox, &rig->error), &rig->error);
    assert_ok(sandbox_protect(rig->sandbox, install, rig, &rig->error), &rig->error);
    const Status status = sandbox_load(rig->sandbox, "game.lua", &rig->error);
    return status == STATUS_OK ? sandbox_seal(rig->sandbox, &rig->error) : status;
}

static void call_tick(lua_State *lua, void *unused) {
    (void)unused;
    lua_getglobal(lua, "tick");
    lua_call(lua, 0, 0);
}

Status rig_tick(Rig *rig) {
    sandbox_refill(rig->sandbox);
    const Status status = sandbox_protect(rig->sandbox, call_tick, NULL, &rig->error);
    assert_int_equal(lua_gettop(sandbox_lua(rig->sandbox)), 0);
    return status == STATUS_OK ? sandbox_check_memory(rig->sandbox, &rig->error) : status;
}

Status rig_run(Rig *rig, const char *body) {
    char game[4096];
    snprintf(game, sizeof game, "function tick() %s\nend", body);
    assert_ok(rig_load(rig, game), &rig->error);
    const Status status = rig_tick(rig);
    rig->files[0] = (SandboxFile){"game.lua", "", 0};
    return status;
}

void rig_expect(Rig *rig, const char *body, const char *line) {
    assert_ok(rig_run(rig, body), &rig->error);
    assert_that(rig->printed[0]);
    rig->printed[strlen(rig->printed) - 1] = '\0';
    assert_string_equal(rig->printed, line);
}

void rig_expect_failure(Rig *rig, const char *body, Status status, const char *message) {
    const Status actual = rig_run(rig, body);
    if (actual != status) {
        fail_msg("status %d, not %d, from %s: %s", actual, status, body, rig->error.message);
    }
    assert_contains(rig->error.message, message);
}
