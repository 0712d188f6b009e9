#include "server/rules/steer_method.h"

#include "server/rules/body_object.h"
#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "server/sim/steering.h"
#include "shared/physics/crowd.h"

enum { OPTIONS = 2, WORK_TO_STEER = 100, WORK_FOR_A_BEHAVIOR = 40, NODES_PER_UNIT = 256 };

// Splits the table at `index` in two, and pushes them: its named entries, then its list.
static void split_table(lua_State *lua, int index) {
    const lua_Integer count = sandbox_push_keys(lua, index);
    const int keys = lua_gettop(lua);
    lua_newtable(lua);
    lua_newtable(lua);
    for (lua_Integer position = 1; position <= count; position++) {
        lua_rawgeti(lua, keys, position);
        const int half = lua_isinteger(lua, -1) ? keys + 2 : keys + 1;
        lua_pushvalue(lua, -1);
        lua_rawget(lua, index);
        lua_rawset(lua, half);
    }
    lua_remove(lua, keys);
}

static void read_amount(lua_State *lua, int table, const char *name, float *out) {
    if (value_push_option(lua, table, name)) {
        *out = value_float(lua, -1, name);
    }
    lua_pop(lua, 1);
}

static void read_details(lua_State *lua, int table, BehaviorKind kind, Behavior *behavior) {
    const char *names[] = {"weight", kind == BEHAVIOR_WANDER ? "turn" : "within", "stop"};
    value_options(lua, table, steering_behavior_name(kind), names, kind == BEHAVIOR_ARRIVE ? 3 : 2);
    read_amount(lua, table, "weight", &behavior->weight);
    read_amount(lua, table, "within", &behavior->within);
    read_amount(lua, table, "stop", &behavior->stop);
    read_amount(lua, table, "turn", &behavior->turn);
}

// A node, even a removed one, or a point in any of its forms.
static void read_target(lua_State *lua, int index, const char *name, Behavior *behavior) {
    const Object *object = object_at(lua, index);
    if (object && object->class == &NODE_CLASS) {
        behavior->node = (NodeId)object->id;
    } else if (object && object->class == &PAIR_CLASS) {
        const float *numbers = ((const CopyNumbers *)object)->numbers;
        behavior->point = (Vec2){numbers[0], numbers[1]};
    } else if (lua_istable(lua, index)) {
        behavior->point = value_pair(lua, index, name);
    } else {
        mistake_wrong_value(lua, index, name, "a node, or a point such as { 100, 200 }");
    }
}

static bool has_entry(lua_State *lua, int table, const char *name) {
    const bool has = value_push_option(lua, table, name);
    lua_pop(lua, 1);
    return has;
}

static void read_aim(lua_State *lua, int value, BehaviorKind kind, Behavior *behavior) {
    const char *name = steering_behavior_name(kind);
    if (!lua_istable(lua, value) || has_entry(lua, value, "x")) {
        read_target(lua, value, name, behavior);
        return;
    }
    split_table(lua, value);
    read_details(lua, value + 1, kind, behavior);
    const lua_Integer length = value_length(lua, value + 2);
    if (length == 1) {
        lua_rawgeti(lua, value + 2, 1);
    } else if (length != 2) {
        mistake_raise(lua,
                      "%s needs its target first, and it may be nil here; write { node, weight = 2 "
                      "} or { x, y, weight = 2 }",
                      name);
    }
    read_target(lua, lua_gettop(lua), name, behavior);
}

// For the behaviours with no target. Leaves any categories on top, and returns whether it has.
static bool read_habit(lua_State *lua, int value, BehaviorKind kind, Behavior *behavior) {
    const char *name = steering_behavior_name(kind);
    if (lua_type(lua, value) == LUA_TNUMBER) {
        behavior->weight = value_float(lua, value, name);
    } else if (lua_istable(lua, value) && kind == BEHAVIOR_WANDER) {
        read_details(lua, value, kind, behavior);
    } else if (lua_istable(lua, value)) {
        split_table(lua, value);
        read_details(lua, value + 1, kind, behavior);
        return value_length(lua, value + 2) != 0;
    } else if (!lua_isboolean(lua, value) && kind == BEHAVIOR_WANDER) {
        mistake_wrong_value(lua, value, name, "true, a weight or a table");
    } else if (!lua_isboolean(lua, value)) {
        return true;
    }
    return false;
}

static uint32_t own_categories(lua_State *lua, NodeId id, const char *name) {
    const Scene *scene = rules_of(lua)->scene;
    const BodyId body = body_of(scene, id);
    const uint32_t categories = body ? world_body_settings(body_world(scene), body).category : 0;
    if (!categories) {
        mistake_raise(lua,
                      "%s looks for bodies of this node's category, but it has none; give its "
                      "body a `category`, or name one: %s = \"bird\"",
                      name, name);
    }
    return categories;
}

static void read_behavior(lua_State *lua, NodeId id, BehaviorKind kind, Behavior *behavior) {
    const char *name = steering_behavior_name(kind);
    const int value = lua_gettop(lua) + 1;
    value_push_option(lua, OPTIONS, name);
    if (lua_toboolean(lua, value)) {
        sandbox_charge(lua, WORK_FOR_A_BEHAVIOR);
        copy_unwrap(lua, value);
        behavior->weight = 1;
        if (kind < BEHAVIOR_WANDER) {
            read_aim(lua, value, kind, behavior);
        } else if (read_habit(lua, value, kind, behavior)) {
            behavior->category = body_object_check_categories(lua, -1, name);
        } else if (kind != BEHAVIOR_WANDER) {
            behavior->category = own_categories(lua, id, name);
        }
    }
    lua_settop(lua, value - 1);
}

static SteeringOptions read_options(lua_State *lua, NodeId id) {
    const char *names[BEHAVIOR_COUNT + 4] = {
        [BEHAVIOR_COUNT] = "speed", "acceleration", "face", "neighbors"};
    for (BehaviorKind kind = 0; kind < BEHAVIOR_COUNT; kind++) {
        names[kind] = steering_behavior_name(kind);
    }
    value_options(lua, OPTIONS, "steer's table of options", names, COUNT_OF(names));
    value_push_option(lua, OPTIONS, "speed");
    SteeringOptions options = steering_default_options(value_float(lua, -1, "speed"));
    read_amount(lua, OPTIONS, "acceleration", &options.acceleration);
    if (value_push_option(lua, OPTIONS, "neighbors")) {
        options.neighbors = (uint32_t)value_integer(lua, -1, "neighbors", 1, CROWD_NEIGHBORS_MAX);
    }
    if (value_push_option(lua, OPTIONS, "face") && !lua_isboolean(lua, -1)) {
        if (lua_type(lua, -1) != LUA_TNUMBER) {
            mistake_wrong_value(lua, -1, "face", "true, or the angle at which the art points");
        }
        options.art_angle = value_float(lua, -1, "face");
    }
    options.faces = lua_toboolean(lua, -1);
    for (BehaviorKind kind = 0; kind < BEHAVIOR_COUNT; kind++) {
        read_behavior(lua, id, kind, &options.behaviors[kind]);
    }
    return options;
}

int steer_method(lua_State *lua) {
    const NodeId id = (NodeId)object_self(lua, &NODE_CLASS)->id;
    Scene *scene = rules_of(lua)->scene;
    // Starting or stopping shifts a list that can be as long as the scene.
    sandbox_charge(lua, WORK_TO_STEER + scene_node_count(scene) / NODES_PER_UNIT);
    if (lua_isnoneornil(lua, OPTIONS)) {
        steering_stop(scene, id);
        return 0;
    }
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    const SteeringOptions options = read_options(lua, id);
    mistake_check(lua, steering_start(scene, id, &options, mistake_error(lua)));
    return 0;
}
