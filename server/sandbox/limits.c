// The budget of work, the memory cap and the depth of calls.
#include <inttypes.h>

#include "server/sandbox/internal.h"

enum {
    INSTRUCTIONS_PER_LOOK = 500,
    // A table that is just under the cap briefly needs three times its size in order to grow.
    MEMORY_HEADROOM = 4,
    MEMORY_WITHIN_TICK = 2,
    // Lua shares short strings, so whether making one allocates depends on the collector. Blocks
    // above this size are always new, and so can be charged for.
    SHARED_STRING_BYTES = 128,
    MANY_ARGUMENTS = 256,
    WORK_PER_CLOCK = 16384,
    CHARGES_PER_CLOCK = 256, // However small they are.
};

static void look(lua_State *lua, lua_Debug *running);

static void look_after(Sandbox *sandbox, int instructions) {
    const int watched = sandbox->watcher ? LUA_MASKLINE | LUA_MASKRET : 0;
    lua_sethook(sandbox->lua, look, LUA_MASKCOUNT | watched, instructions);
}

// No rule gets past its next instruction, not even a __close handler that unwinding runs.
static void note_halt(Sandbox *sandbox, Halt halt) {
    if (!sandbox->halt) {
        sandbox->halt = halt;
        sandbox->halt_place = report_place(sandbox->lua);
    }
    lua_sethook(sandbox->lua, look, LUA_MASKCOUNT, 1);
}

// Lua collects and asks again after a refusal, so being short of room is no halt by itself.
static bool may_grow(Sandbox *sandbox, size_t growth, bool is_string) {
    if (is_string && growth > SHARED_STRING_BYTES) {
        if (growth > SANDBOX_STRING_BYTES_MAX + SHARED_STRING_BYTES) {
            note_halt(sandbox, HALT_STRING);
            return false;
        }
        sandbox->work_left -= (int64_t)(growth / BYTES_PER_UNIT);
        if (sandbox->work_left < 0) {
            note_halt(sandbox, HALT_WORK);
        }
    }
    if (growth <= sandbox->options.memory_bytes * MEMORY_HEADROOM - sandbox->memory_used) {
        return true;
    }
    sandbox->is_starved = false;
    // At other allocations, Lua's stack may be in the middle of moving.
    if (is_string && !sandbox->halt) {
        sandbox->halt_place = report_place(sandbox->lua);
    }
    return false;
}

// After a second one Lua gives up, and may call that a stack overflow, which pcall could catch. Its
// stack may be in the middle of moving, so the place is left unknown.
static void note_refusal(Sandbox *sandbox) {
    sandbox->is_starved = true;
    if (sandbox->was_refused && sandbox->lua && !sandbox->halt) {
        sandbox->halt = HALT_MACHINE;
        lua_sethook(sandbox->lua, look, LUA_MASKCOUNT, 1);
    }
}

void *limits_allocate(void *owner, void *block, size_t old_size, size_t size) {
    Sandbox *sandbox = owner;
    const size_t had = block ? old_size : 0; // For a new block, `old_size` is the object's type.
    if (size == 0) {
        free(block);
        sandbox->memory_used -= had;
        return NULL;
    }
    if (size > had && !may_grow(sandbox, size - had, !block && old_size == LUA_TSTRING)) {
        return NULL;
    }
    void *moved = block ? realloc(block, size) : malloc(size);
    if (moved) {
        sandbox->memory_used = sandbox->memory_used - had + size;
    } else {
        note_refusal(sandbox);
    }
    sandbox->was_refused = !moved;
    return moved;
}

// What a finaliser lets go, such as an action's arguments, is freed only by the next collection.
static bool keeps_more_than(Sandbox *sandbox, size_t bytes) {
    for (size_t before = SIZE_MAX; sandbox->memory_used > bytes && sandbox->memory_used < before;) {
        before = sandbox->memory_used;
        lua_gc(sandbox->lua, LUA_GCCOLLECT);
    }
    return sandbox->memory_used > bytes;
}

// Only for a runaway, which it stops at a line. The cap itself is kept by sandbox_check_memory.
static void look_at_memory(Sandbox *sandbox) {
    const size_t most = MEMORY_WITHIN_TICK * sandbox->options.memory_bytes;
    if (keeps_more_than(sandbox, most)) {
        limits_halt(sandbox, HALT_MEMORY);
    }
    // Rules that live just under that must not cause a collection at every look.
    const size_t roomy = sandbox->memory_used + most / 8;
    sandbox->memory_mark = roomy > most ? roomy : most;
}

Status sandbox_check_memory(Sandbox *sandbox, Error *error) {
    if (!keeps_more_than(sandbox, sandbox->options.memory_bytes)) {
        return STATUS_OK;
    }
    note_halt(sandbox, HALT_MEMORY);
    error->message[0] = '\0';
    return limits_describe(sandbox, error);
}

static void tell_watcher(const Sandbox *sandbox, int level) {
    lua_Debug frame;
    for (; lua_getstack(sandbox->lua, level, &frame); level++) {
        lua_getinfo(sandbox->lua, "Sl", &frame);
        if (frame.currentline > 0) {
            sandbox->watcher(sandbox->watcher_context, frame.short_src, frame.currentline);
            return;
        }
    }
    sandbox->watcher(sandbox->watcher_context, "", 0);
}

// Some instructions take far longer than others, such as a search of a table whose keys collide.
static void look_at_time(Sandbox *sandbox) {
    const SandboxOptions *options = &sandbox->options;
    sandbox->work_until_clock = WORK_PER_CLOCK;
    if (options->is_overdue &&
        options->is_overdue(options->context, sandbox->budget > options->tick_budget)) {
        limits_halt(sandbox, HALT_TIME);
    }
}

static void look(lua_State *lua, lua_Debug *running) {
    Sandbox *sandbox = sandbox_of(lua);
    if (running->event != LUA_HOOKCOUNT) {
        if (sandbox->watcher) {
            tell_watcher(sandbox, running->event == LUA_HOOKRET);
        }
        return;
    }
    if (sandbox->halt) {
        limits_halt(sandbox, sandbox->halt);
    }
    const int instructions = lua_gethookcount(lua);
    if (instructions != INSTRUCTIONS_PER_LOOK) {
        look_after(sandbox, INSTRUCTIONS_PER_LOOK);
    } else {
        look_at_time(sandbox);
    }
    sandbox_charge(lua, (uint64_t)instructions + detours_take_units());
    // One instruction can copy all of `...`, so a long one makes instructions dearer.
    for (int count = MANY_ARGUMENTS; lua_getlocal(lua, running, -count); count *= 2) {
        lua_pop(lua, 1);
        limits_spend(sandbox, (uint32_t)(instructions * (count / MANY_ARGUMENTS)));
    }
    lua_Debug deepest;
    if (lua_getstack(lua, SANDBOX_CALL_DEPTH_MAX, &deepest)) {
        limits_halt(sandbox, HALT_DEPTH);
    }
    if (sandbox->memory_used > sandbox->memory_mark) {
        look_at_memory(sandbox);
    }
}

void limits_set_budget(Sandbox *sandbox, uint32_t budget) {
    detours_take_units(); // They were some other tick's.
    sandbox->budget = budget;
    sandbox->work_left = budget;
    look_after(sandbox, 1);
}

void sandbox_watch(Sandbox *sandbox, SandboxWatcher *watcher, void *context) {
    sandbox->watcher = watcher;
    sandbox->watcher_context = context;
    look_after(sandbox, 1);
}

void limits_halt(Sandbox *sandbox, Halt halt) {
    note_halt(sandbox, halt);
    lua_pushnil(sandbox->lua);
    lua_error(sandbox->lua);
    abort();
}

bool limits_halted(Sandbox *sandbox, int lua_status) {
    if (lua_status == LUA_ERRMEM && !sandbox->halt) {
        sandbox->halt = sandbox->is_starved ? HALT_MACHINE : HALT_MEMORY;
    }
    return sandbox->halt != HALT_NONE;
}

void sandbox_halt_for_memory(lua_State *lua) {
    limits_halt(sandbox_of(lua), HALT_MACHINE);
}

void limits_check_string(lua_State *lua, size_t size) {
    if (size > SANDBOX_STRING_BYTES_MAX) {
        limits_halt(sandbox_of(lua), HALT_STRING);
    }
}

void sandbox_charge(lua_State *lua, uint64_t units) {
    Sandbox *sandbox = sandbox_of(lua);
    if (units > UINT32_MAX) {
        limits_halt(sandbox, HALT_WORK);
    }
    limits_spend(sandbox, (uint32_t)units);
    sandbox->work_until_clock -= (int64_t)units + WORK_PER_CLOCK / CHARGES_PER_CLOCK;
    if (sandbox->work_until_clock < 0) {
        look_at_time(sandbox);
    }
}

// Puts the reason before what `error` already says.
Status limits_describe(const Sandbox *sandbox, Error *error) {
    if (sandbox->halt == HALT_WORK) {
        error_format_prefix(error,
                            "the rules used up their budget of %" PRIu32 " units of work %s; look "
                            "for an endless loop, or spread the work over several ticks",
                            sandbox->budget, sandbox->sealed ? "in one tick" : "while loading");
    } else if (sandbox->halt == HALT_MEMORY) {
        error_format_prefix(error,
                            "the rules keep more than their %zu KiB of memory; look for a table "
                            "that only ever grows",
                            sandbox->options.memory_bytes / 1024);
    } else if (sandbox->halt == HALT_STRING) {
        error_format_prefix(error,
                            "a string would be longer than %d KiB; keep it in several pieces",
                            SANDBOX_STRING_BYTES_MAX / 1024);
    } else if (sandbox->halt == HALT_TIME) {
        error_format_prefix(error, "the rules held up the server for too long at once; look for an "
                                   "endless or slow loop, or spread the work over several ticks");
    } else if (sandbox->halt == HALT_MACHINE) {
        error_format_prefix(error, "the server has no memory left for the rules; give it more, or "
                                   "lower --max-matches");
    } else {
        error_format_prefix(error,
                            "calls nest more than %d deep; look for a function that calls itself "
                            "without end, or use a loop",
                            SANDBOX_CALL_DEPTH_MAX);
    }
    if (sandbox->halt_place.line > 0) {
        error_format_prefix(error, "%s:%d: ", sandbox->halt_place.file, sandbox->halt_place.line);
    } else if (sandbox->main_path) {
        error_format_prefix(error, "%s: ", sandbox->main_path);
    }
    return sandbox->halt == HALT_MACHINE ? STATUS_NO_MEMORY : STATUS_FULL;
}
