#include "server/rules/inspection.h"

#include <ctype.h>
#include <math.h>
#include <stdio.h>
#include <string.h>

#include "server/rules/node_object.h"
#include "server/sim/node.h"
#include "shared/base/printable.h"

static const double EXACT_INTEGER_MAX = 0x1p53;

// The fields worth showing. Those that are nil are left out.
static const char *const NODE_FIELDS[] = {
    "name",    "parent", "x",           "y",      "z",      "rotation",   "scale_x",
    "scale_y", "width",  "height",      "alpha",  "hidden", "texture",    "color",
    "blend",   "flip_x", "color_blend", "flip_y", "anchor", "time_scale", "paused",
    "text",    "on_tap", "value",       NULL,
};
static const char *const TEXT_FIELDS[] = {"font", "font_size", "bold", "outline", NULL};
static const char *const SCENE_FIELDS[] = {"gravity", "physics_speed", NULL};
static const char *const BODY_FIELDS[] = {
    "vx",
    "vy",
    "spin",
    "dynamic",
    "mass",
    "density",
    "friction",
    "restitution",
    "linear_damping",
    "angular_damping",
    "max_speed",
    "affected_by_gravity",
    "allows_rotation",
    "precise",
    "category",
    "sleeping",
    NULL,
};

// Setting walks the same list as showing, so the two cannot read a path differently.
typedef struct {
    lua_State *lua;
    NodeId node;
    InspectionVisit *visit;
    void *context;
    const char *wanted; // The path to set, or NULL.
    double value;
    bool was_set;
    bool is_over;
    uint32_t count;
    uint32_t depth;
    const void *open[INSPECTION_DEPTH_MAX];
} Walk;

typedef struct {
    char text[INSPECTION_PATH_BYTES];
    bool is_vague;  // It may not name this value alone.
    bool is_locked; // The value must not change.
} Path;

static void show(Walk *walk, const Inspected *value) {
    const bool goes_on = !walk->visit || walk->visit(walk->context, value);
    walk->is_over |= !goes_on || ++walk->count == INSPECTION_VALUES_MAX;
}

static bool is_identifier(const char *text, size_t size) {
    static const char LETTERS[] = "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ_0123456789";
    return size > 0 && !isdigit((unsigned char)text[0]) && strspn(text, LETTERS) == size;
}

// Whether it reads the same between quotes, on one line.
static bool is_quotable(const char *text, size_t size) {
    for (size_t offset = 0; offset < size;) {
        const uint32_t character = utf8_next(text, size, &offset);
        if (printable_is_unwanted(character) || character == '"' ||
            (character != ' ' && printable_is_space(character))) {
            return false;
        }
    }
    return true;
}

static void describe_object(lua_State *lua, int index, char *out, size_t capacity) {
    const Object *object = object_at(lua, index);
    const ObjectKind kind = object->class->kind;
    if (kind == KIND_PAIR || kind == KIND_STICK) {
        lua_geti(lua, index, 1);
        lua_geti(lua, index, 2);
        snprintf(out, capacity, "{ %g, %g }", lua_tonumber(lua, -2), lua_tonumber(lua, -1));
        lua_pop(lua, 2);
    } else if (kind <= KIND_PLAYER) {
        const bool is_named = lua_getiuservalue(lua, index, KEPT_NAME) == LUA_TSTRING;
        snprintf(out, capacity, "%s %u%s%s", object->class->name, (unsigned)object->id,
                 is_named ? " " : "", is_named ? lua_tostring(lua, -1) : "");
        lua_pop(lua, 1);
    } else {
        snprintf(out, capacity, "%s", object->class->phrase);
    }
}

// Not by `tostring`, which could run the rules' own __tostring.
static void describe(lua_State *lua, int index, char *out, size_t capacity) {
    index = lua_absindex(lua, index);
    if (lua_isinteger(lua, index)) {
        snprintf(out, capacity, "%lld", (long long)lua_tointeger(lua, index));
    } else if (lua_type(lua, index) == LUA_TNUMBER) {
        snprintf(out, capacity, "%.7g", lua_tonumber(lua, index));
    } else if (lua_isboolean(lua, index)) {
        snprintf(out, capacity, "%s", lua_toboolean(lua, index) ? "true" : "false");
    } else if (lua_type(lua, index) == LUA_TSTRING) {
        char start[INSPECTION_TEXT_BYTES - sizeof "\"...\""];
        const bool is_whole = utf8_copy(start, sizeof start, lua_tostring(lua, index));
        snprintf(out, capacity, "\"%s%s\"", start, is_whole ? "" : "...");
    } else if (object_at(lua, index)) {
        describe_object(lua, index, out, capacity);
    } else {
        snprintf(out, capacity, "a %s", luaL_typename(lua, index));
    }
}

static Path path_to(lua_State *lua, const Path *parent, int key) {
    Path path = *parent;
    size_t size = 0;
    const char *name = lua_type(lua, key) == LUA_TSTRING ? lua_tolstring(lua, key, &size) : NULL;
    const size_t used = strlen(path.text), room = sizeof path.text - used;
    int length;
    if (name && is_identifier(name, size)) {
        length = snprintf(path.text + used, room, "%s%s", used ? "." : "", name);
    } else if (name) {
        length = snprintf(path.text + used, room, "[\"%s\"]", name);
        path.is_vague |= !is_quotable(name, size);
    } else {
        char text[INSPECTION_TEXT_BYTES];
        describe(lua, key, text, sizeof text);
        length = snprintf(path.text + used, room, "[%s]", text);
        const Object *object = object_at(lua, key);
        path.is_vague |= object
                             ? object->class->kind > KIND_PLAYER || !is_quotable(text, strlen(text))
                             : !lua_isinteger(lua, key) && !lua_isboolean(lua, key);
    }
    path.is_vague |= (size_t)length >= room;
    return path;
}

static InspectedKind kind_of(lua_State *lua, const Path *path) {
    if (path->is_vague || path->is_locked) {
        return INSPECTED_TEXT;
    }
    if (lua_isboolean(lua, -1)) {
        return INSPECTED_FLAG;
    }
    if (lua_type(lua, -1) != LUA_TNUMBER || !isfinite(lua_tonumber(lua, -1))) {
        return INSPECTED_TEXT;
    }
    return lua_isinteger(lua, -1) ? INSPECTED_INTEGER : INSPECTED_NUMBER;
}

static void assign(Walk *walk, int owner, InspectedKind kind) {
    lua_State *lua = walk->lua;
    const double value = walk->value;
    lua_pushvalue(lua, -2);
    if (kind == INSPECTED_FLAG) {
        lua_pushboolean(lua, value != 0);
    } else if (kind == INSPECTED_INTEGER && value == floor(value) &&
               fabs(value) <= EXACT_INTEGER_MAX) {
        lua_pushinteger(lua, (lua_Integer)value);
    } else {
        lua_pushnumber(lua, value);
    }
    if (lua_istable(lua, owner)) {
        lua_rawset(lua, owner);
    } else {
        lua_settable(lua, owner);
    }
    walk->was_set = walk->is_over = true;
}

// Its key and the value are on top.
static void meet_value(Walk *walk, int owner, const Path *path) {
    lua_State *lua = walk->lua;
    const InspectedKind kind = kind_of(lua, path);
    if (walk->wanted && kind != INSPECTED_TEXT && strcmp(walk->wanted, path->text) == 0) {
        assign(walk, owner, kind);
        return;
    }
    char text[INSPECTION_TEXT_BYTES];
    describe(lua, -1, text, sizeof text);
    const double number = kind == INSPECTED_FLAG   ? lua_toboolean(lua, -1)
                          : kind == INSPECTED_TEXT ? 0
                                                   : lua_tonumber(lua, -1);
    show(walk, &(Inspected){path->text, text, kind, number});
}

static bool can_open(const Walk *walk, const void *table) {
    for (uint32_t depth = 0; depth < walk->depth; depth++) {
        if (walk->open[depth] == table) {
            return false;
        }
    }
    return walk->depth < INSPECTION_DEPTH_MAX;
}

// Of the table on top.
// NOLINTNEXTLINE(misc-no-recursion): INSPECTION_DEPTH_MAX bounds it.
static void walk_table(Walk *walk, Path path) {
    lua_State *lua = walk->lua;
    luaL_checkstack(lua, LUA_MINSTACK, NULL);
    const int table = lua_gettop(lua);
    path.is_locked |= sandbox_was_loaded(lua, table); // A match that changed it could not be saved.
    walk->open[walk->depth++] = lua_topointer(lua, table);
    const lua_Integer count = sandbox_push_keys(lua, table);
    for (lua_Integer place = 1; place <= count && place <= INSPECTION_ENTRIES_MAX && !walk->is_over;
         place++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, table + 1, place);
        const Path inner = path_to(lua, &path, table + 2);
        lua_pushvalue(lua, -1);
        if (lua_rawget(lua, table) == LUA_TTABLE && can_open(walk, lua_topointer(lua, -1))) {
            walk_table(walk, inner);
        } else {
            meet_value(walk, table, &inner);
        }
    }
    if (!walk->is_over && (count == 0 || count > INSPECTION_ENTRIES_MAX)) {
        char text[INSPECTION_TEXT_BYTES];
        snprintf(text, sizeof text, "and %lld more", (long long)count - INSPECTION_ENTRIES_MAX);
        show(walk, &(Inspected){.path = path.text, .text = count ? text : "{}"});
    }
    walk->depth--;
    lua_pop(lua, 1);
}

static bool is_read_only(const Class *class, const char *name) {
    for (size_t index = 0; index < class->field_count; index++) {
        if (strcmp(class->fields[index].name, name) == 0) {
            return !class->fields[index].set;
        }
    }
    return true;
}

static void walk_fields(Walk *walk, int owner, const Path *parent, const char *const *names) {
    lua_State *lua = walk->lua;
    for (; *names && !walk->is_over; names++, lua_pop(lua, 2)) {
        lua_pushstring(lua, *names);
        Path path = path_to(lua, parent, -1);
        path.is_locked = is_read_only(object_at(lua, owner)->class, *names);
        if (lua_getfield(lua, owner, *names) != LUA_TNIL) {
            meet_value(walk, owner, &path);
        }
    }
}

static void walk_node(Walk *walk) {
    lua_State *lua = walk->lua;
    const Path top = {0};
    node_object_push(lua, walk->node);
    const int node = lua_gettop(lua);
    walk_fields(walk, node, &top, NODE_FIELDS);
    if (lua_getfield(lua, node, "text") != LUA_TNIL) {
        walk_fields(walk, node, &top, TEXT_FIELDS);
    }
    if (walk->node == SCENE_ROOT) {
        walk_fields(walk, node, &top, SCENE_FIELDS);
    }
    if (lua_getfield(lua, node, "body") != LUA_TNIL) {
        walk_fields(walk, lua_gettop(lua), &(Path){.text = "body"}, BODY_FIELDS);
    }
    // Reading the field would give an empty table to a node that has none, and change the hash.
    if (lua_getiuservalue(lua, node, KEPT_DATA) == LUA_TTABLE) {
        walk_table(walk, (Path){.text = "data"});
    }
}

static void walk_all(lua_State *lua, void *argument) {
    Walk *walk = argument;
    walk->lua = lua;
    if (walk->node) {
        walk_node(walk);
    } else if (lua_getglobal(lua, "state") == LUA_TTABLE) {
        walk_table(walk, (Path){.text = "state"});
    }
}

static Status run(Rules *rules, Walk *walk, Error *error) {
    if (walk->node && !node_exists(rules->scene, walk->node)) {
        return error_set(error, STATUS_NOT_FOUND, "node %u has been removed; choose another",
                         walk->node);
    }
    const Status status = sandbox_protect_uncharged(rules->sandbox, walk_all, walk, error);
    if (status != STATUS_OK) { // No rule is at fault, so a place or a traceback would mislead.
        char *message = error->message;
        message[strcspn(message, "\n")] = '\0';
        const size_t place = strlen(rules->place);
        if (strncmp(message, rules->place, place) == 0 && strncmp(message + place, ": ", 2) == 0) {
            memmove(message, message + place + 2, strlen(message + place + 2) + 1);
        }
    }
    return status;
}

Status inspection_list(Rules *rules, NodeId node, InspectionVisit *visit, void *context,
                       Error *error) {
    return run(rules, &(Walk){.node = node, .visit = visit, .context = context}, error);
}

Status inspection_set(Rules *rules, NodeId node, const char *path, double value, Error *error) {
    Walk walk = {.node = node, .wanted = path, .value = value};
    const Status status = run(rules, &walk, error);
    if (status == STATUS_OK && !walk.was_set) {
        return error_set(error, STATUS_NOT_FOUND,
                         "%s is not a number or a flag that can be set; change it in the rules",
                         path);
    }
    return status;
}

void inspection_set_hook(Rules *rules, HandlerHook *hook, void *context) {
    rules->handler_hook = hook;
    rules->handler_hook_context = context;
}
