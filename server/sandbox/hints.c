// What to write instead, for an error that Lua raised while the rules ran.
#include "server/sandbox/hints.h"

#include <string.h>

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

// Names from other languages and engines.
static const struct {
    const char *name;
    const char *remedy;
} FOREIGN[] = {
    {"False", "write false"},
    {"None", "write nil"},
    {"True", "write true"},
    {"atan2", "write math.atan(y, x)"},
    {"len", "write #list for a length"},
    {"love", "handlers belong to `game`, as in function game.start()"},
    {"null", "write nil"},
    {"player", "take it as an argument, as in function game.join(player), or from match:players()"},
    {"round", "write math.floor(x + 0.5)"},
    {"self", "only a function declared with a colon has it; name the node or player instead"},
    {"sleep", "rules never wait: use match:after(seconds, \"handler\")"},
    {"str", "write tostring(x)"},
    {"wait",
     "rules never wait: use match:after(seconds, \"handler\"), or run action.wait(seconds)"},
};

// For Lua's own messages, which say what went wrong but not what to do. The first that fits wins.
static const struct {
    const char *said;
    const char *remedy;
} REMEDIES[] = {
    {"index a nil value (field 'body')", "give the node one first, as in body = { circle = 16 }"},
    {"a nil value (field 'integer index')",
     "the list has no such item: lists begin at 1, and end at #list"},
    {"a nil value (field '?')", "the table has no such item: lists begin at 1, and end at #list"},
    {"a nil value (field 'length')", "write #list for a length"},
    {"index a nil value (field '",
     "nothing has been put there yet: assign it first, as in state.things = {} in game.start"},
    {"a nil value (field '",
     "nothing has been put there yet: check its spelling, and give it a first value, as in "
     "state.score = 0 in game.start"},
    {"attempt to call a nil value (method '", "check its spelling, and that it is a function"},
    {"attempt to index a nil value",
     "what stands before the dot or colon is nil, as when :find() finds nothing; test it with 'if' "
     "first"},
    {"attempt to index a function value", "call it first, with (), as in match:players()[1]"},
    {"attempt to add a 'string'", "join texts with .., as in \"Score: \" .. score"},
    {"attempt to concatenate a", "only strings and numbers can be joined; use tostring(value)"},
    {"attempt to call a table value (for iterator", "write: for _, item in ipairs(list) do"},
    {"' on bad self", "call it with a dot, not a colon"},
    {"number has no integer representation", "make it whole first, with math.floor"},
    {"compare number with stick", "a stick has two numbers: compare its .x or its .y"},
    {"compare stick with number", "a stick has two numbers: compare its .x or its .y"},
    {"arithmetic on a stick value", "a stick has two numbers: use its .x or its .y"},
    {"attempt to compare number with nil",
     "one side has no value yet: check its spelling, and give it a first value"},
    {"attempt to compare nil with number",
     "one side has no value yet: check its spelling, and give it a first value"},
    {"(table expected, got nil)", "make the table first, as in state.things = {} in game.start"},
};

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
    if (report_find_frame(lua, &frame)) {
        const char *local;
        for (int i = 1; (local = lua_getlocal(lua, &frame, i)); i++) {
            suggest_offer(&suggestion, local);
            lua_pop(lua, 1);
        }
    }
    return suggestion.nearest;
}

static bool file_holds(lua_State *lua, const char *lead, const char *name, const char *tail) {
    const SandboxFile *file = modules_find(sandbox_of(lua), report_place(lua).file);
    const char *text = lua_pushfstring(lua, "%s%s%s", lead, name, tail);
    return file && file->size > 0 && memmem(file->text, file->size, text, strlen(text));
}

// What to write for a name that is no slip of the finger, or NULL.
static const char *push_other_spelling(lua_State *lua, const char *name) {
    static const char *const LIBRARIES[] = {"math", "table", "string"};
    for (size_t i = 0; i < COUNT_OF(FOREIGN); i++) {
        if (strcmp(name, FOREIGN[i].name) == 0) {
            return FOREIGN[i].remedy;
        }
    }
    for (size_t i = 0; i < COUNT_OF(LIBRARIES); i++) {
        slot_push(lua, SLOT_GLOBALS);
        lua_pushstring(lua, LIBRARIES[i]);
        const bool has_it = lua_rawget(lua, -2) == LUA_TTABLE && lua_pushstring(lua, name) &&
                            lua_rawget(lua, -2) != LUA_TNIL;
        if (has_it) {
            return lua_pushfstring(lua, "write %s.%s", LIBRARIES[i], name);
        }
    }
    return NULL;
}

static const char *push_global_hint(lua_State *lua, const char *name) {
    for (size_t i = 0; i < COUNT_OF(WITHHELD); i++) {
        if (strcmp(name, WITHHELD[i].name) == 0) {
            return lua_pushfstring(lua, "; rules have no '%s': %s", name, WITHHELD[i].remedy);
        }
    }
    const char *nearest = nearest_variable(lua, name);
    if ((nearest && strcmp(nearest, name) == 0) || file_holds(lua, "local function ", name, "(")) {
        return lua_pushfstring(lua, "; '%s' is a local elsewhere: declare it above this line",
                               name);
    }
    const char *remedy = push_other_spelling(lua, name);
    if (nearest && !remedy) {
        return lua_pushfstring(lua, "; '%s' is not defined%s", name, suggest_hint(nearest).text);
    }
    return lua_pushfstring(lua, "; '%s' is not defined; %s", name,
                           remedy ? remedy : "check its spelling, or declare it above this line");
}

// Lua does not say whose field it was, so look in each global table.
static const char *push_function_hint(lua_State *lua, const char *name) {
    if (strcmp(name, "round") == 0) {
        return lua_pushfstring(lua, "; %s", push_other_spelling(lua, name));
    }
    Suggestion suggestion = suggest_begin(name);
    slot_push(lua, SLOT_GLOBALS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        if (lua_istable(lua, -1)) {
            lua_pushvalue(lua, -1);
            offer_keys(lua, &suggestion);
        }
    }
    if (!suggestion.nearest || strcmp(suggestion.nearest, name) == 0) {
        return "; that table has no such function: check its spelling, or define it";
    }
    return lua_pushstring(lua, suggest_hint(suggestion.nearest).text);
}

static const char *push_name_after(lua_State *lua, const char *message, const char *lead) {
    const char *found = strstr(message, lead);
    if (!found) {
        return NULL;
    }
    found += strlen(lead);
    return lua_pushlstring(lua, found, strcspn(found, "'"));
}

const char *hints_push(lua_State *lua, const char *message, const Place *place) {
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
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
    for (size_t i = 0; i < COUNT_OF(REMEDIES); i++) {
        if (strstr(message, REMEDIES[i].said)) {
            return lua_pushfstring(lua, "; %s", REMEDIES[i].remedy);
        }
    }
    return "";
}
