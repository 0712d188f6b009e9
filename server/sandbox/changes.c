// Sealing, and noticing that the rules have changed what a save would not keep.
#include <ctype.h>
#include <math.h>
#include <string.h>

#include "server/sandbox/internal.h"
#include "shared/base/hash.h"

// The stack while checking.
enum { LIST = 1, OBJECT, KEY };

enum { CHANGES_PER_TABLE_MAX = 8 };

typedef struct {
    SandboxReport *report; // With none, the first change is raised.
    void *context;
} Listener;

static uint64_t hash_without_digits(uint64_t hash, const char *text) {
    for (; *text; text++) {
        hash = isdigit((unsigned char)*text) ? hash : hash_add_bytes(hash, text, 1);
    }
    return hash;
}

uint64_t sandbox_problem_key(const char *first, const char *second) {
    return hash_without_digits(hash_without_digits(0, first), second);
}

static void tell(lua_State *lua, const Listener *listener, const SandboxProblem *problem) {
    if (!listener->report) {
        lua_pushfstring(lua, "%s: %s; %s", problem->place, problem->what, problem->remedy);
        lua_error(lua);
    } else {
        listener->report(listener->context, problem);
    }
    lua_settop(lua, OBJECT);
}

// Pops two values. 1 differs from 1.0 and 0.0 from -0.0, and NaN is the same as itself.
static bool pop_same(lua_State *lua) {
    bool same = lua_rawequal(lua, -1, -2);
    if (lua_type(lua, -1) == LUA_TNUMBER && lua_type(lua, -2) == LUA_TNUMBER) {
        const double a = lua_tonumber(lua, -1);
        const double b = lua_tonumber(lua, -2);
        same = same ? lua_isinteger(lua, -1) == lua_isinteger(lua, -2) && !signbit(a) == !signbit(b)
                    : isnan(a) && isnan(b);
    }
    lua_pop(lua, 2);
    return same;
}

static void check_locals(lua_State *lua, const Listener *listener, Record record) {
    for (uint32_t pair = 0; pair < record.pair_count; pair++) {
        lua_rawgeti(lua, LIST, record_key(record, pair));
        const int number = (int)lua_tointeger(lua, -1);
        lua_rawgeti(lua, LIST, record_key(record, pair) + 1);
        const char *name = lua_getupvalue(lua, OBJECT, number);
        if (!pop_same(lua)) {
            const Clue clue = {.name = name, .local = lua_upvalueid(lua, OBJECT, number)};
            SandboxProblem problem = {.key = hash_add_bytes(record.first, name, strlen(name)),
                                      .place = blame_push_place(lua, clue)};
            problem.what = lua_pushfstring(lua,
                                           "the file-level local '%s' has changed since loading, "
                                           "and a save would lose that",
                                           name);
            problem.remedy = lua_pushfstring(lua, "keep it in state.%s instead", name);
            tell(lua, listener, &problem);
        }
        lua_settop(lua, OBJECT);
    }
}

// The last word by which the rules would refer to the table: "boss" for levels[2].boss[1].
static const char *nearest_name(lua_State *lua, uint32_t index) {
    const Record *records = sandbox_of(lua)->ledger.records.items;
    for (; index >= RECORD_ROOTS; index = records[index].parent) {
        const Record record = records[index];
        const char *name = paths_local_name(lua, record);
        if (!name && record.object != records[record.parent].first &&
            record.parent != RECORD_MODULES) {
            name =
                ledger_push(lua, record.object - 1) == LUA_TSTRING ? lua_tostring(lua, -1) : NULL;
            lua_pop(lua, 1);
        }
        if (name) {
            return name;
        }
    }
    return NULL;
}

// The key that changed is at KEY; nil stands for the metatable.
static void refuse_table(lua_State *lua, const Listener *listener, uint32_t index) {
    const Clue clue = {
        .name = nearest_name(lua, index),
        .field = lua_type(lua, KEY) == LUA_TSTRING ? lua_tostring(lua, KEY) : NULL,
    };
    const char *place = blame_push_place(lua, clue);
    sandbox_push_paths(lua);
    lua_pushvalue(lua, OBJECT);
    const char *path = lua_rawget(lua, -2) == LUA_TSTRING ? lua_tostring(lua, -1) : "(a table)";
    if (lua_isnil(lua, KEY)) {
        lua_pushliteral(lua, "'s metatable");
    } else {
        paths_push_step(lua, KEY);
    }
    const char *step = lua_tostring(lua, -1);
    const SandboxProblem problem = {
        .key = sandbox_problem_key(path, step),
        .place = place,
        .what = lua_pushfstring(lua,
                                "%s%s has changed, but that table was made at load time and a "
                                "save would lose the change",
                                path, step),
        .remedy = "keep what changes in state, node.data or player.data, or change a copy",
    };
    tell(lua, listener, &problem);
}

// Leaves at KEY the first key, in the order of `pairs`, that the record lacks. There must be one.
static void push_added_key(lua_State *lua, Record record) {
    lua_createtable(lua, 0, (int)record.pair_count);
    for (uint32_t pair = 0; pair < record.pair_count; pair++) {
        lua_rawgeti(lua, LIST, record_key(record, pair));
        lua_pushboolean(lua, true);
        lua_rawset(lua, KEY);
    }
    order_push_any_keys(lua, OBJECT);
    for (lua_Integer position = 1;; position++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, KEY + 1, position);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, KEY) == LUA_TNIL) {
            lua_copy(lua, -2, KEY);
            return;
        }
    }
}

static void check_table(lua_State *lua, const Listener *listener, Record record, uint32_t index) {
    uint32_t kept = 0, changes = 0;
    for (uint32_t pair = 0; pair < record.pair_count; pair++) {
        lua_rawgeti(lua, LIST, record_key(record, pair));
        kept += lua_rawget(lua, OBJECT) != LUA_TNIL;
        lua_rawgeti(lua, LIST, record_key(record, pair) + 1);
        if (!pop_same(lua) && changes++ < CHANGES_PER_TABLE_MAX) {
            lua_rawgeti(lua, LIST, record_key(record, pair));
            refuse_table(lua, listener, index);
        }
    }
    uint32_t count = 0;
    for (lua_pushnil(lua); lua_next(lua, OBJECT); lua_pop(lua, 1)) {
        count++;
    }
    if (count != kept) {
        push_added_key(lua, record);
        refuse_table(lua, listener, index);
    }
    if (!lua_getmetatable(lua, OBJECT)) {
        lua_pushboolean(lua, false);
    }
    lua_rawgeti(lua, LIST, record.first);
    if (!pop_same(lua)) {
        lua_pushnil(lua);
        refuse_table(lua, listener, index);
    }
}

static void check_all(lua_State *lua, void *listener) {
    const Ledger *ledger = &sandbox_of(lua)->ledger;
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    base_library_check_metatables(lua);
    slot_push(lua, SLOT_LEDGER);
    for (uint32_t i = RECORD_ROOTS; i < ledger->records.count; i++) {
        const Record record = ledger->records.items[i];
        const int type = lua_rawgeti(lua, LIST, record.object);
        if (type == LUA_TTABLE) {
            check_table(lua, listener, record, i);
        } else if (type == LUA_TFUNCTION) {
            check_locals(lua, listener, record);
        }
        lua_settop(lua, LIST);
    }
}

static void seal(lua_State *lua, void *unused) {
    (void)unused;
    base_library_check_metatables(lua);
    ledger_build(lua);
    lua_settop(lua, 0);
    lua_gc(lua, LUA_GCCOLLECT);
    Sandbox *sandbox = sandbox_of(lua);
    if (sandbox->memory_used > sandbox->options.memory_bytes) {
        limits_halt(sandbox, HALT_MEMORY);
    }
}

Status sandbox_protect_uncharged(Sandbox *sandbox, SandboxFunction *function, void *argument,
                                 Error *error) {
    const int64_t work_left = sandbox->work_left;
    sandbox->work_left = INT64_MAX;
    const Status status = sandbox_protect(sandbox, function, argument, error);
    sandbox->work_left = work_left;
    return status;
}

// No line of the rules is running, so a message may have no place of its own.
static Status run_placed(Sandbox *sandbox, SandboxFunction *function, void *argument,
                         Error *error) {
    const Status status = sandbox_protect_uncharged(sandbox, function, argument, error);
    if (status != STATUS_OK && sandbox->main_path && !strcasestr(error->message, ".lua:")) {
        return error_prefix(error, status, "%s: ", sandbox->main_path);
    }
    return status;
}

Status sandbox_seal(Sandbox *sandbox, Error *error) {
    REQUIRE(sandbox->ledger.records.count == 0);
    const Status status = run_placed(sandbox, seal, NULL, error);
    sandbox->sealed = status == STATUS_OK;
    return status;
}

Status sandbox_list_changes(Sandbox *sandbox, SandboxReport *report, void *context, Error *error) {
    REQUIRE(sandbox->sealed);
    return run_placed(sandbox, check_all, &(Listener){report, context}, error);
}

Status sandbox_check_unchanged(Sandbox *sandbox, Error *error) {
    return sandbox_list_changes(sandbox, NULL, NULL, error);
}
