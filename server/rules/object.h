// The engine's values in Lua: userdata whose fields and methods come from tables. An object holds
// an id, never a pointer into the scene, so it can outlive what it names.
#pragma once

#include "server/rules/context.h"

typedef struct Class Class;
typedef struct Field Field;

// How every such userdata begins.
typedef struct {
    const Class *class;
    uint64_t id;
} Object;

// One reading or assignment of a field.
typedef struct {
    lua_State *lua;
    Scene *scene;
    const Field *field;
    Object *object;
    uint32_t id; // The object's.
    int self;    // Absolute places on the stack.
    int value;   // When assigning. It may be nil.
} Access;

struct Field {
    const char *name;
    void (*get)(const Access *access); // Leaves the value on top.
    void (*set)(const Access *access); // NULL if it is read only. May leave things on the stack.
    int detail;                        // For functions that serve several fields.
    bool outlives;                     // It can still be read once the object is gone.
};

enum { CLASS_FIELDS_MAX = 64 };

struct Class {
    ObjectKind kind;
    const char *name;    // "node"
    const char *phrase;  // "a node"
    const Field *fields; // In the order that a table of them is applied.
    size_t field_count;
    const luaL_Reg *methods;     // Either list may be NULL.
    const luaL_Reg *metamethods; // These win over the usual ones.
    int user_values;
    bool needs_scene;
    // Raises a mistake if the object at `self` is gone. NULL if it cannot be.
    void (*check_alive)(lua_State *lua, const Object *object, int self);
    // Deal with keys that are neither fields nor methods; false or NULL makes that a mistake.
    bool (*index_other)(lua_State *lua, Object *object);
    bool (*assign_other)(lua_State *lua, Object *object);
    const char *unknown_hint; // Added when an unknown field is near no real one.

    // A save keeps an object's id, its user values, and this many floats that follow the Object.
    // Nothing else may follow it. A class whose functions are safe with any id needs no more.
    size_t number_count;
    // For any other: once the scene is back, pushes the object for an id that may come from anyone,
    // or returns false. User values that it leaves nil are then filled in, with any value.
    bool (*restore)(lua_State *lua, uint64_t id);
};

const Class *rules_class(ObjectKind kind);
const Class *object_class_named(const char *name); // NULL if there is none.

// Pushes a new object of `size` bytes, which begin with an Object.
void *object_push(lua_State *lua, const Class *class, uint64_t id, size_t size);

// NULL for any other value. Rules can reach no userdata but objects.
static inline Object *object_at(lua_State *lua, int index) {
    return lua_type(lua, index) == LUA_TUSERDATA ? lua_touserdata(lua, index) : NULL;
}

// These raise a mistake unless the value is of that class and, but for object_any_self, alive.
Object *object_check(lua_State *lua, int index, const Class *class, const char *what);
Object *object_self(lua_State *lua, const Class *class); // A method's first argument.
Object *object_any_self(lua_State *lua, const Class *class);

// Assigns each entry of the table at `table` to the object at `self`, but for the keys in `others`.
void object_assign(lua_State *lua, int self, int table, const char *const *others,
                   size_t other_count);
// Only checks that each of those keys is a field. Returns a bit for each field that is given.
uint64_t object_check_keys(lua_State *lua, int self, int table, const char *const *others,
                           size_t other_count);

int object_equal_ids(lua_State *lua); // An __eq, for classes whose objects are made afresh.

// How many of its user values a save keeps. Those of a node or a player that come after its name
// and its data are made again when they are wanted.
static inline int object_saved_values(const Class *class) {
    return class->kind <= KIND_PLAYER ? 2 : class->user_values;
}
