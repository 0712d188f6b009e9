#include "server/rules/audit.h"

#include <stdio.h>

#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/source_words.h"
#include "shared/base/hash.h"
#include "shared/base/utf8.h"

enum { PATH_STEPS_MAX = 12, KEY_BYTES = 64 };

// What lies at the bottom of the stack throughout.
enum {
    PATHS = 1, // From sandbox_push_paths.
    SEEN,      // Set of the tables and objects that have been met.
    QUEUE,     // The same, by number.
    HOLDERS,   // A number to that of the table or object in which it was met; zero for a root.
    KEYS,      // A number to its key there.
};

typedef struct {
    lua_State *lua;
    bool with_holes;
    SandboxReport *report; // With none, problems are only counted.
    void *context;
    uint32_t problem_count;
    lua_Integer count;
    lua_Integer current;
} Audit;

// Replaces the key on top with the way that it is written after the entry `holder`.
static void spell_key(lua_State *lua, lua_Integer holder) {
    const bool is_name = lua_type(lua, -1) == LUA_TSTRING;
    const bool is_plain = !lua_istable(lua, -1) && !lua_isfunction(lua, -1);
    char text[KEY_BYTES];
    utf8_copy(text, sizeof text,
              is_plain ? sandbox_push_text(lua, -1, NULL) : mistake_describe(lua, -1));
    const bool in_table = lua_rawgeti(lua, QUEUE, holder) == LUA_TTABLE;
    lua_pop(lua, 3);
    lua_pushfstring(lua, !in_table ? "%s" : is_name ? ".%s" : "[%s]", text);
}

// Pushes the name of an entry, such as `state.enemies[2]` or `node 7's data`.
static const char *push_path(lua_State *lua, lua_Integer entry, int steps) {
    luaL_checkstack(lua, 8, NULL);
    lua_rawgeti(lua, HOLDERS, entry);
    const lua_Integer holder = lua_tointeger(lua, -1);
    lua_rawgeti(lua, QUEUE, entry);
    const Object *object = object_at(lua, -1);
    lua_pop(lua, 2);
    if (object) {
        return lua_pushfstring(lua, "%s %I's ", object->class->name, (lua_Integer)object->id);
    }
    if (holder == 0 || steps == PATH_STEPS_MAX) {
        lua_pushstring(lua, holder == 0 ? "" : "..");
    } else {
        push_path(lua, holder, steps + 1);
    }
    lua_rawgeti(lua, KEYS, entry);
    spell_key(lua, holder);
    lua_concat(lua, 2);
    return lua_tostring(lua, -1);
}

// The problem's `what` is put after the path of the present entry, and of `key` in it unless zero.
static void tell(Audit *audit, int key, SandboxProblem problem) {
    lua_State *lua = audit->lua;
    audit->problem_count++;
    if (!audit->report) {
        return;
    }
    const int top = lua_gettop(lua);
    const char *path = push_path(lua, audit->current, 0);
    if (key) {
        lua_pushvalue(lua, key);
        spell_key(lua, audit->current);
        lua_concat(lua, 2);
        path = lua_tostring(lua, -1);
    }
    problem.key = problem.key ? problem.key : sandbox_problem_key(path, problem.remedy);
    problem.place = problem.place ? problem.place : rules_of(lua)->options.source->main_path;
    problem.what = lua_pushfstring(lua, "%s %s", path, problem.what);
    audit->report(audit->context, &problem);
    lua_settop(lua, top);
}

static void tell_function(Audit *audit, int key, int function) {
    char place[PLACE_BYTES];
    const bool placed = mistake_locate_function(audit->lua, function, place);
    tell(audit, key,
         (SandboxProblem){.key = placed ? hash_add_bytes(1, place, strlen(place)) : 0,
                          .place = placed ? place : NULL,
                          .what = "holds a function, which cannot be saved",
                          .remedy = "make it a function of `game`, and store its name"});
}

// Takes note of the value on top, and pops it.
static void meet(Audit *audit, int key) {
    lua_State *lua = audit->lua;
    const int value = lua_gettop(lua);
    const int type = lua_type(lua, value);
    if (type == LUA_TFUNCTION) {
        tell_function(audit, key, value);
    } else if (type == LUA_TTABLE || type == LUA_TUSERDATA) {
        lua_pushvalue(lua, value);
        if (lua_rawget(lua, SEEN) == LUA_TNIL) {
            lua_pushvalue(lua, value);
            lua_pushboolean(lua, true);
            lua_rawset(lua, SEEN);
            lua_pushvalue(lua, value);
            lua_rawseti(lua, QUEUE, ++audit->count);
            lua_pushinteger(lua, audit->current);
            lua_rawseti(lua, HOLDERS, audit->count);
            lua_pushvalue(lua, key);
            lua_rawseti(lua, KEYS, audit->count);
        }
    }
    lua_settop(lua, value - 1);
}

static void meet_named(Audit *audit, const char *name) {
    lua_pushstring(audit->lua, name);
    lua_insert(audit->lua, -2);
    meet(audit, lua_gettop(audit->lua) - 1);
    lua_pop(audit->lua, 1);
}

// A table with gaps among its numbers may be a list or a map, and only the source can tell. Where
// that is silent, one that is at least half full is taken for a list.
static bool is_meant_as_list(const Audit *audit, lua_Integer count, lua_Integer highest) {
    lua_State *lua = audit->lua;
    const RulesSource *source = rules_of(lua)->options.source;
    const bool named = lua_rawgeti(lua, KEYS, audit->current) == LUA_TSTRING;
    const TableUse use =
        named ? source_words_table_use(source, lua_tostring(lua, -1)) : USE_UNKNOWN;
    lua_pop(lua, 1);
    return use == USE_AS_LIST || (use == USE_UNKNOWN && count >= highest - count);
}

// Checks the keys, and pushes a table of the pairs that can be saved and that lead any further.
static void push_sound_part(Audit *audit, int table) {
    lua_State *lua = audit->lua;
    lua_Integer count = 0, numbered = 0, highest = 0;
    bool sound = true;
    lua_newtable(lua);
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1), count++) {
        const Object *object = object_at(lua, -2);
        if (lua_istable(lua, -2) || lua_isfunction(lua, -2) ||
            (object && object->class->kind > KIND_PLAYER)) {
            sound = false;
            continue;
        }
        const lua_Integer number = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        numbered += number > 0;
        highest = number > highest ? number : highest;
        const int type = lua_type(lua, -1);
        if (object || type == LUA_TTABLE || type == LUA_TUSERDATA || type == LUA_TFUNCTION) {
            lua_pushvalue(lua, -2);
            lua_pushvalue(lua, -2);
            lua_rawset(lua, -5);
        }
    }
    if (!sound) {
        tell(audit, 0,
             (SandboxProblem){.what = "has a key that cannot be saved",
                              .remedy = "use a boolean, a number, a string, a node or a player"});
    }
    if (audit->with_holes && numbered == count && highest > count &&
        is_meant_as_list(audit, count, highest)) {
        tell(audit, 0,
             (SandboxProblem){.what = "is a list with holes, whose length can change in a restore",
                              .remedy = "take items out with table.remove, or put false in "
                                        "their place"});
    }
}

static void visit_table(Audit *audit, int table) {
    lua_State *lua = audit->lua;
    if (lua_getmetatable(lua, table)) {
        meet_named(audit, "(its metatable)");
    }
    push_sound_part(audit, table);
    const lua_Integer count = sandbox_push_keys(lua, -1);
    const int key = lua_gettop(lua) + 1;
    for (lua_Integer position = 1; position <= count; position++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, key - 1, position);
        lua_pushvalue(lua, key);
        meet(audit, key);
        lua_pushvalue(lua, key);
        lua_rawget(lua, table);
        meet(audit, key);
    }
}

static void visit_queue(Audit *audit, lua_Integer first) {
    lua_State *lua = audit->lua;
    const int entry = lua_gettop(lua) + 1;
    for (audit->current = first; audit->current <= audit->count; audit->current++) {
        lua_rawgeti(lua, QUEUE, audit->current);
        const Object *object = object_at(lua, entry);
        lua_pushvalue(lua, entry);
        if (object && object->class->kind != KIND_ACTION) {
            for (int number = 1; number <= object_saved_values(object->class); number++) {
                lua_getiuservalue(lua, entry, number);
                meet_named(audit, number == KEPT_DATA ? "data" : "contents");
            }
        } else if (!object && lua_rawget(lua, PATHS) == LUA_TNIL) {
            visit_table(audit, entry);
        }
        lua_settop(lua, entry - 1);
    }
    audit->current = 0;
}

static void meet_each(Audit *audit, RulesTable table) {
    lua_State *lua = audit->lua;
    rules_push_table(lua, table);
    const lua_Integer count = sandbox_push_keys(lua, -1);
    for (lua_Integer position = 1; position <= count; position++) {
        lua_rawgeti(lua, -1, position);
        lua_rawget(lua, -3);
        meet_named(audit, "(a call's arguments)");
    }
    lua_pop(lua, 2);
}

static void walk(lua_State *lua, void *argument) {
    Audit *audit = argument;
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    sandbox_push_paths(lua);
    for (int table = SEEN; table <= KEYS; table++) {
        lua_newtable(lua);
    }
    lua_getglobal(lua, "state");
    meet_named(audit, "state");
    meet_each(audit, TABLE_PINNED);
    meet_each(audit, TABLE_PLAYERS);
    visit_queue(audit, 1);
    // These come last, so that whatever has a better name goes by it.
    const lua_Integer first = audit->count + 1;
    meet_each(audit, TABLE_ARGUMENTS);
    visit_queue(audit, first);
}

static void collect_and_walk(lua_State *lua, void *audit) {
    lua_gc(lua, LUA_GCCOLLECT); // An action that is garbage may still hold arguments.
    walk(lua, audit);
}

Status audit_values(Rules *rules, bool with_holes, SandboxReport *report, void *context,
                    Error *error) {
    Audit audit = {.lua = sandbox_lua(rules->sandbox), .with_holes = with_holes};
    const Status status = sandbox_protect_uncharged(rules->sandbox, walk, &audit, error);
    if (status != STATUS_OK || audit.problem_count == 0) {
        return status;
    }
    audit =
        (Audit){.lua = audit.lua, .with_holes = with_holes, .report = report, .context = context};
    return sandbox_protect_uncharged(rules->sandbox, collect_and_walk, &audit, error);
}

static void keep_first(void *context, const SandboxProblem *problem) {
    Error *first = context;
    if (!first->message[0]) {
        error_format(first, "%s: %s; %s", problem->place, problem->what, problem->remedy);
    }
}

void audit_explain(Rules *rules, Error *error) {
    Error first = {""};
    if (audit_values(rules, false, keep_first, &first, &rules->error) == STATUS_OK &&
        first.message[0]) {
        *error = first;
    }
}
