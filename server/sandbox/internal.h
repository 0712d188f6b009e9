// What the files of this folder share. Nothing outside it includes this.
#pragma once

#include "server/sandbox/ledger.h"
#include "server/sandbox/sandbox.h"
#include "shared/base/suggest.h"

// Copying or scanning this many bytes is one unit of work.
enum { BYTES_PER_UNIT = 16 };

typedef enum {
    HALT_NONE,
    HALT_WORK,
    HALT_MEMORY,
    HALT_STRING,
    HALT_DEPTH,
    HALT_TIME,
    HALT_MACHINE
} Halt;

// The sandbox's own tables, in the registry. Each slot is false until it is filled.
typedef enum {
    SLOT_GLOBALS,    // The real ones, behind the empty table that rules see.
    SLOT_MODULES,    // Path -> what that file returned.
    SLOT_CURSORS,    // Table -> where `next` is in it.
    SLOT_METATABLES, // Set of those that rules have used.
    SLOT_LEDGER,     // The values that Ledger's records refer to.
    SLOT_LOADED,     // Set of the objects of those records.
    SLOT_KEPT,       // List of what sandbox_keep was given.
    SLOT_PATHS,      // Set of one: sandbox_push_paths' table, until it is collected.
    SLOT_COUNT,
} Slot;

typedef struct {
    char file[LUA_IDSIZE];
    int line; // 0 when the place is unknown.
} Place;

struct Sandbox {
    void *context; // First, for sandbox_context.
    lua_State *lua;
    SandboxOptions options;
    int slots[SLOT_COUNT];
    const void *environment; // The table that rules see as _G.

    int64_t work_left;
    uint32_t budget;
    int64_t work_until_clock; // Since C code may run for long between two instructions.
    size_t memory_used;
    size_t memory_mark; // Past this, collect and see how much is really kept.
    bool is_starved;    // The last refusal of memory was the machine's, and not the cap's.
    bool was_refused;   // The machine refused the last request.
    Halt halt;
    Place halt_place;

    char missed_global[SUGGEST_NAME_BYTES + 1]; // The last undefined one that was read.
    Place missed_place;

    SandboxWatcher *watcher;
    void *watcher_context;

    const char *main_path;
    bool sealed;
    Ledger ledger;
};

static inline Sandbox *sandbox_of(lua_State *lua) {
    return *(Sandbox **)lua_getextraspace(lua);
}

static inline int slot_push(lua_State *lua, Slot slot) {
    return lua_rawgeti(lua, LUA_REGISTRYINDEX, sandbox_of(lua)->slots[slot]);
}

// Pops the value. Never allocates.
static inline void slot_set(lua_State *lua, Slot slot) {
    lua_rawseti(lua, LUA_REGISTRYINDEX, sandbox_of(lua)->slots[slot]);
}

void slot_push_weak_table(lua_State *lua, Slot slot); // Makes it, if the slot is empty.

// limits.c
void *limits_allocate(void *owner, void *block, size_t old_size, size_t size);
void limits_set_budget(Sandbox *sandbox, uint32_t budget);
_Noreturn void limits_halt(Sandbox *sandbox, Halt halt);
bool limits_halted(Sandbox *sandbox, int lua_status); // Running out of memory is a halt too.
Status limits_describe(const Sandbox *sandbox, Error *error);
void limits_check_string(lua_State *lua, size_t size);

static inline void limits_spend(Sandbox *sandbox, uint32_t units) {
    sandbox->work_left -= units;
    if (sandbox->work_left < 0) {
        limits_halt(sandbox, HALT_WORK);
    }
}

// detours.c
void detours_verify(lua_State *lua); // That this Lua lays out its values as they expect.
uint64_t detours_take_units(void);   // The work of this thread's comparisons since the last call.

// report.c
Place report_place(lua_State *lua); // Of the innermost Lua function that is running.
int report_error(lua_State *lua);   // The message handler.

// globals.c
void globals_install(lua_State *lua);
void globals_see_through(lua_State *lua, int index); // Replaces _G there with the real globals.

// modules.c
const SandboxFile *modules_find(const Sandbox *sandbox, const char *path);
void modules_push(lua_State *lua, const SandboxFile *file);       // Runs the file, the first time.
void modules_push_chunk(lua_State *lua, const SandboxFile *file); // Only compiles it.
int modules_require(lua_State *lua);

// order.c
lua_Integer order_push_any_keys(lua_State *lua, int index); // Those with no order come last.
int order_pairs(lua_State *lua);
int order_next(lua_State *lua);

// *_library.c. Each amends the stock library, which is on top of the stack.
void base_library_amend(lua_State *lua);
void math_library_amend(lua_State *lua);
void string_library_amend(lua_State *lua);
void table_library_amend(lua_State *lua);
void utf8_library_amend(lua_State *lua);
void base_library_check_metatables(lua_State *lua);

// stock.c: standing in front of a stock function, in the library on top of the stack.
void stock_wrap(lua_State *lua, const char *name, lua_CFunction wrapper);
void stock_remove(lua_State *lua, const char *const *names, size_t count);
int stock_call(lua_State *lua);         // From a wrapper. Charges for each result.
int stock_call_reading(lua_State *lua); // Also charges for reading each string argument.
