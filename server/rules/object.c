#include "server/rules/object.h"

#include <string.h>

#include "server/rules/habits.h"
#include "server/rules/mistake.h"
#include "server/rules/value.h"
#include "server/sim/node.h"
#include "shared/base/suggest.h"

enum { NAMES_MAX = 2 * CLASS_FIELDS_MAX, WORK_TO_ASSIGN = 8 };

// A metatable holds the class's members here: each name to its Field or its method.
enum { METATABLE_MEMBERS = 1 };

static _Noreturn void refuse_key(lua_State *lua, const Class *class, int key,
                                 const char *const *others, size_t other_count) {
    habits_check_field(lua, class, key);
    const char *names[NAMES_MAX];
    size_t count = 0;
    for (size_t index = 0; index < other_count; index++) {
        names[count++] = others[index];
    }
    for (size_t index = 0; index < class->field_count; index++) {
        names[count++] = class->fields[index].name;
    }
    for (const luaL_Reg *method = class->methods; method && method->name; method++) {
        names[count++] = method->name;
    }
    if (class->unknown_hint && lua_type(lua, key) == LUA_TSTRING &&
        !suggest_nearest(lua_tostring(lua, key), names, count)) {
        mistake_raise(lua, "%s has no field '%.64s'; %s", class->phrase, lua_tostring(lua, key),
                      class->unknown_hint);
    }
    mistake_unknown_name(lua, key, class->phrase, "field", names, count);
}

static void check_usable(lua_State *lua, const Object *object, int self, bool outlives) {
    if (object->class->needs_scene && !rules_of(lua)->scene) {
        mistake_unless_started(lua);
    }
    if (object->class->check_alive && !outlives) {
        object->class->check_alive(lua, object, self);
    }
}

static Access begin_access(lua_State *lua, Object *object, int self, const Field *field) {
    return (Access){.lua = lua,
                    .scene = rules_of(lua)->scene,
                    .field = field,
                    .object = object,
                    .id = (uint32_t)object->id,
                    .self = self};
}

static int index_object(lua_State *lua) {
    Object *object = lua_touserdata(lua, 1);
    lua_pushvalue(lua, 2);
    const int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TLIGHTUSERDATA) {
        const Field *field = lua_touserdata(lua, -1);
        check_usable(lua, object, 1, field->outlives);
        const Access access = begin_access(lua, object, 1, field);
        field->get(&access);
    } else if (type == LUA_TNIL &&
               !(object->class->index_other && object->class->index_other(lua, object))) {
        refuse_key(lua, object->class, 2, NULL, 0);
    }
    return 1;
}

static void set_field(lua_State *lua, Object *object, int self, const Field *field, int value) {
    if (!field->set) {
        mistake_raise(lua, "%s.%s can be read, but not assigned", object->class->name, field->name);
    }
    Access access = begin_access(lua, object, self, field);
    access.value = value;
    const uint64_t before = access.scene ? node_work(access.scene) : 0;
    field->set(&access);
    sandbox_charge(lua, WORK_TO_ASSIGN + (access.scene ? node_work(access.scene) - before : 0));
}

static _Noreturn void refuse_method(lua_State *lua, const Class *class, int key) {
    const char *name = lua_tostring(lua, key);
    mistake_raise(lua, "%s is a method, which cannot be assigned; call it as %s:%s(...)", name,
                  class->name, name);
}

static int assign_object(lua_State *lua) {
    Object *object = lua_touserdata(lua, 1);
    check_usable(lua, object, 1, false);
    lua_pushvalue(lua, 2);
    const int type = lua_rawget(lua, lua_upvalueindex(1));
    if (type == LUA_TLIGHTUSERDATA) {
        set_field(lua, object, 1, lua_touserdata(lua, -1), 3);
    } else if (type != LUA_TNIL) {
        refuse_method(lua, object->class, 2);
    } else if (!(object->class->assign_other && object->class->assign_other(lua, object))) {
        refuse_key(lua, object->class, 2, NULL, 0);
    }
    return 0;
}

// Goes by the order of `pairs`, so that which key is blamed does not depend on the table's layout.
static _Noreturn void refuse_table(lua_State *lua, const Class *class, int members, int table,
                                   const char *const *others, size_t other_count) {
    sandbox_push_keys(lua, table);
    const int key = lua_gettop(lua) + 1;
    for (lua_Integer position = 1;; position++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, key - 1, position);
        lua_pushvalue(lua, key);
        const int type = lua_rawget(lua, members);
        if (type == LUA_TFUNCTION) {
            refuse_method(lua, class, key);
        }
        if (type == LUA_TNIL && value_find(lua, key, others, other_count) == other_count) {
            refuse_key(lua, class, key, others, other_count);
        }
    }
}

uint64_t object_check_keys(lua_State *lua, int self, int table, const char *const *others,
                           size_t other_count) {
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    const Class *class = ((const Object *)lua_touserdata(lua, self))->class;
    lua_getmetatable(lua, self);
    lua_rawgeti(lua, -1, METATABLE_MEMBERS);
    const int members = lua_gettop(lua);

    uint64_t given = 0;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 2)) {
        lua_pushvalue(lua, -2);
        if (lua_rawget(lua, members) == LUA_TLIGHTUSERDATA) {
            given |= 1ULL << ((const Field *)lua_touserdata(lua, -1) - class->fields);
        } else if (value_find(lua, -3, others, other_count) == other_count) {
            refuse_table(lua, class, members, table, others, other_count);
        }
    }
    lua_pop(lua, 2);
    return given;
}

void object_assign(lua_State *lua, int self, int table, const char *const *others,
                   size_t other_count) {
    Object *object = lua_touserdata(lua, self);
    uint64_t given = object_check_keys(lua, self, table, others, other_count);
    sandbox_charge(lua, 16 * (uint64_t)__builtin_popcountll(given));
    for (const int top = lua_gettop(lua); given; given &= given - 1, lua_settop(lua, top)) {
        const Field *field = &object->class->fields[__builtin_ctzll(given)];
        value_push_option(lua, table, field->name);
        set_field(lua, object, self, field, top + 1);
    }
}

static int name_object(lua_State *lua) {
    const Object *object = lua_touserdata(lua, 1);
    if (object->id) {
        lua_pushfstring(lua, "%s %I", object->class->name, (lua_Integer)object->id);
    } else {
        lua_pushstring(lua, object->class->name);
    }
    return 1;
}

int object_equal_ids(lua_State *lua) {
    const Object *a = object_at(lua, 1);
    const Object *b = object_at(lua, 2);
    lua_pushboolean(lua, a && b && a->class == b->class && a->id == b->id);
    return 1;
}

static void push_members(lua_State *lua, const Class *class) {
    // Room to spare keeps most names in their first slot.
    lua_createtable(lua, 0, 2 * (int)class->field_count);
    for (size_t index = 0; index < class->field_count; index++) {
        lua_pushlightuserdata(lua, (void *)&class->fields[index]);
        lua_setfield(lua, -2, class->fields[index].name);
    }
    if (class->methods) {
        luaL_setfuncs(lua, class->methods, 0);
    }
}

static void register_class(lua_State *lua, const Class *class) {
    static const luaL_Reg usual[] = {
        {"__index", index_object}, {"__newindex", assign_object}, {NULL, NULL}};
    REQUIRE(class->field_count <= CLASS_FIELDS_MAX);
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    lua_createtable(lua, 1, 8);
    push_members(lua, class);
    lua_pushvalue(lua, -1);
    lua_rawseti(lua, -3, METATABLE_MEMBERS);
    luaL_setfuncs(lua, usual, 1);
    lua_pushcfunction(lua, name_object);
    lua_setfield(lua, -2, "__tostring");
    lua_pushstring(lua, class->name);
    lua_setfield(lua, -2, "__name");
    lua_pushstring(lua, class->name);
    lua_setfield(lua, -2, "__metatable");
    if (class->metamethods) {
        luaL_setfuncs(lua, class->metamethods, 0);
    }
    rules_of(lua)->metatables[class->kind] = luaL_ref(lua, LUA_REGISTRYINDEX);
}

const Class *object_class_named(const char *name) {
    for (int kind = 0; kind < KIND_COUNT; kind++) {
        const Class *class = rules_class((ObjectKind)kind);
        if (strcmp(class->name, name) == 0) {
            return class;
        }
    }
    return NULL;
}

void *object_push(lua_State *lua, const Class *class, uint64_t id, size_t size) {
    // Most games use few of the classes. Registering one spends no budget, so it may come any time.
    if (!rules_of(lua)->metatables[class->kind]) {
        register_class(lua, class);
    }
    Object *object = lua_newuserdatauv(lua, size, class->user_values);
    memset(object, 0, size);
    *object = (Object){.class = class, .id = id};
    lua_rawgeti(lua, LUA_REGISTRYINDEX, rules_of(lua)->metatables[class->kind]);
    lua_setmetatable(lua, -2);
    return object;
}

Object *object_check(lua_State *lua, int index, const Class *class, const char *what) {
    Object *object = object_at(lua, index);
    if (!object || object->class != class) {
        mistake_wrong_value(lua, index, what, class->phrase);
    }
    check_usable(lua, object, lua_absindex(lua, index), false);
    return object;
}

Object *object_any_self(lua_State *lua, const Class *class) {
    Object *object = object_at(lua, 1);
    if (!object || object->class != class) {
        lua_Debug frame;
        lua_getstack(lua, 0, &frame);
        lua_getinfo(lua, "n", &frame);
        const char *name = frame.name ? frame.name : "method";
        mistake_raise(lua, "%s is called on %s, with a colon: write :%s(...), not .%s(...)", name,
                      class->phrase, name, name);
    }
    check_usable(lua, object, 1, true);
    return object;
}

Object *object_self(lua_State *lua, const Class *class) {
    Object *object = object_any_self(lua, class);
    check_usable(lua, object, 1, false);
    return object;
}
