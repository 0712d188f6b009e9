// A Lua 5.4 state that does the same thing on every run and every machine, and cannot run away.
//
// Its life: create; install bindings inside sandbox_protect; sandbox_load; sandbox_seal; then on
// each tick sandbox_refill and any number of calls. One thread at a time may use it.
//
// Rules get the base, string, table, math and utf8 libraries, without whatever reads the outside,
// shows an address or depends on the collector, and an empty global table `state`. Globals live
// behind a metatable: lua_getglobal and lua_setglobal work, and raw access finds nothing.
//
// Passing a limit *halts* the sandbox: pcall cannot catch that, and every later call fails alike.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include <lauxlib.h>
#include <lua.h>

#include "shared/base/error.h"
#include "shared/base/random.h"

enum {
    SANDBOX_CALL_DEPTH_MAX = 1000, // Looked at every few hundred instructions.
    SANDBOX_STRING_BYTES_MAX = 256 * 1024,
};

typedef struct Sandbox Sandbox;

// Where an engine object comes among a table's keys: after strings, by `kind` and then by `id`.
typedef struct {
    uint32_t kind;
    uint64_t id;
} SandboxIdentity;

typedef struct {
    const char *path; // Within the game, with "/" between folders: "enemies/bat.lua".
    const char *text; // UTF-8, with or without a byte order mark.
    size_t size;
} SandboxFile;

typedef struct {
    // The game's Lua files. Borrowed, like `random`, for the sandbox's life.
    const SandboxFile *files;
    size_t file_count;
    Random *random; // Behind math.random. Required.

    // For what the rules keep from one tick to the next; see sandbox_check_memory. Within a tick
    // they may keep twice as much, and with garbage four times.
    size_t memory_bytes;
    // Units of work between refills, and before the first one. A unit is one Lua instruction, or
    // about as much time spent in a library function.
    uint32_t tick_budget;
    uint32_t load_budget;

    void *context; // For `print`, and for bindings through sandbox_context.
    // One line, without its newline. NULL discards it.
    void (*print)(void *context, const char *text, size_t size);
    // Asked every few hundred instructions, unless it is NULL. True halts the sandbox.
    bool (*is_overdue)(void *context, bool is_loading);
    // Identifies the userdata at the absolute `index`, leaving the stack as it was. When it is NULL
    // or returns false, that userdata cannot be a key in `pairs`.
    bool (*identify)(lua_State *lua, int index, SandboxIdentity *out);
} SandboxOptions;

SandboxOptions sandbox_default_options(void);

// Copies `options`. The caller owns `*out`, which is NULL on failure.
MUST_USE Status sandbox_create(const SandboxOptions *options, Sandbox **out, Error *error);
void sandbox_destroy(Sandbox *sandbox); // Accepts NULL.

// Outside a protected call, use it only for what cannot allocate or raise.
lua_State *sandbox_lua(const Sandbox *sandbox);
size_t sandbox_memory_used(const Sandbox *sandbox); // Garbage included.

// ---- Entering Lua. These may nest. ----
// A mistake in the rules gives STATUS_INVALID, and a halt STATUS_FULL, or STATUS_NO_MEMORY if the
// machine ran out. The message is "file:line: what happened", then a traceback on further lines.

// Like lua_pcall, but a failure leaves nothing on the stack. Needs one free stack slot.
MUST_USE Status sandbox_call(Sandbox *sandbox, int argument_count, int result_count, Error *error);

// Runs `function`, which may raise Lua errors, on an empty stack, and drops what it leaves there.
// Inside it, plain lua_call is the cheapest way to run handlers.
typedef void SandboxFunction(lua_State *lua, void *argument);
MUST_USE Status sandbox_protect(Sandbox *sandbox, SandboxFunction *function, void *argument,
                                Error *error);

// Runs one of the files, such as "game.lua". STATUS_NOT_FOUND if there is no such file.
MUST_USE Status sandbox_load(Sandbox *sandbox, const char *path, Error *error);

// Only compiles it.
MUST_USE Status sandbox_compile(Sandbox *sandbox, const SandboxFile *file, Error *error);

// Starts a tick's budget. What the tick may do then depends on nothing that earlier ticks did.
void sandbox_refill(Sandbox *sandbox);
void sandbox_refill_as_for_loading(Sandbox *sandbox); // The same, with the larger budget.

// Ends a tick: halts if the rules keep more than `memory_bytes`. Garbage never counts, so the tick
// at which that happens does not depend on the collector.
MUST_USE Status sandbox_check_memory(Sandbox *sandbox, Error *error);

// ---- Load-time state ----

// Ends loading. From now on, assigning a global or requiring a new file is an error. Records every
// table, Lua function and file-level local that the globals and modules reach, other than through
// `state`, a userdata or a C function.
MUST_USE Status sandbox_seal(Sandbox *sandbox, Error *error);

// Something that a save would lose. The texts last only for the call that is given them.
typedef struct {
    uint64_t key;       // The same whenever this mistake is seen, on whichever item of a list.
    const char *place;  // A guess at "file:line", or only a file.
    const char *what;   // "levels[2].boss has changed..."
    const char *remedy; // One for each kind of problem.
} SandboxProblem;

typedef void SandboxReport(void *context, const SandboxProblem *problem);

// These look for changes to any of those. The first gives STATUS_INVALID, with the name, place and
// remedy; the second reports each, and goes on. Their cost grows with the size of what was
// recorded, and is not charged to the budget.
MUST_USE Status sandbox_check_unchanged(Sandbox *sandbox, Error *error);
MUST_USE Status sandbox_list_changes(Sandbox *sandbox, SandboxReport *report, void *context,
                                     Error *error);

// Like sandbox_protect, for the engine's own work: it leaves the budget as it was.
MUST_USE Status sandbox_protect_uncharged(Sandbox *sandbox, SandboxFunction *function,
                                          void *argument, Error *error);

// Calls `watcher` whenever the rules come to a line, or return to one; `line` is zero when they
// return to the engine. It may enter Lua, uncharged. NULL ends that.
typedef void SandboxWatcher(void *context, const char *file, int line);
void sandbox_watch(Sandbox *sandbox, SandboxWatcher *watcher, void *context);

// ---- For bindings, inside a protected call. All but sandbox_context may raise. ----

static inline void *sandbox_context(lua_State *lua) {
    return **(void ***)lua_getextraspace(lua);
}

// Spends budget on work done in C. `units` must be the same on every run. Even zero lets
// `is_overdue` be asked.
void sandbox_charge(lua_State *lua, uint64_t units);

// For an allocation that the machine refused. Rules that caught that would go on in a way that no
// other run of the match repeats, so it is a halt.
_Noreturn void sandbox_halt_for_memory(lua_State *lua);

// After sealing: whether the table at `index` is one of those that were recorded.
bool sandbox_was_loaded(lua_State *lua, int index);

// Before sealing: has the value at `index` recorded, even if only the engine can reach it.
void sandbox_keep(lua_State *lua, int index);

// As lua_setmetatable, but it refuses what the rules' own setmetatable would.
void sandbox_set_metatable(lua_State *lua, int index);

// A SandboxProblem's key: a hash of two texts, without their digits.
uint64_t sandbox_problem_key(const char *first, const char *second);

// Pushes a list of the keys of the table at `index`, in the order of `pairs`; returns their number.
// Use it instead of lua_next wherever order could show, even in which error comes first.
lua_Integer sandbox_push_keys(lua_State *lua, int index);

// Pushes the value at `index` as `tostring` gives it. luaL_tolstring would show an address.
const char *sandbox_push_text(lua_State *lua, int index, size_t *size);

// After sealing: pushes a table, only to be read, from each recorded table, function and userdata
// to its path, and from each path back. The same files give the same paths: `levels[2].boss` from a
// global, `game.lua:speeds` from a file-level local, `require("enemies.lua").bat` from a module.
void sandbox_push_paths(lua_State *lua);
