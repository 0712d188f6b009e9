#include "server/rules/joint_object.h"

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "shared/physics/joint.h"

enum { WORK_TO_JOIN = 200, WORK_TO_MEASURE = 10 };

static const char *const KINDS[JOINT_KIND_COUNT] = {"pin", "fixed", "spring", "slide", "limit"};

// The keys of the table that makes a joint. Those from KEY_COLLIDE on are its settings.
typedef enum {
    KEY_KIND,
    KEY_A,
    KEY_B,
    KEY_ANCHOR,
    KEY_ANCHOR_A,
    KEY_ANCHOR_B,
    KEY_AXIS,
    KEY_COLLIDE,
    KEY_MIN,
    KEY_MAX,
    KEY_MOTOR_SPEED,
    KEY_MAX_TORQUE,
    KEY_MAX_FORCE,
    KEY_LENGTH,
    KEY_FREQUENCY,
    KEY_DAMPING,
    KEY_COUNT,
} Key;

static const char *const KEYS[KEY_COUNT] = {
    "kind", "a",   "b",           "anchor",     "anchor_a",  "anchor_b", "axis",      "collide",
    "min",  "max", "motor_speed", "max_torque", "max_force", "length",   "frequency", "damping"};

// NULL if that kind has the key; otherwise, what the maker should know.
static const char *objection(JointKind kind, Key key) {
    const bool has_two_ends = kind == JOINT_SPRING || kind == JOINT_LIMIT;
    switch (key) {
    case KEY_ANCHOR:
        return has_two_ends ? "its two ends are anchor_a and anchor_b" : NULL;
    case KEY_AXIS:
        return kind == JOINT_SLIDE ? NULL : "that is for a slide";
    case KEY_MIN:
    case KEY_MAX:
        return kind == JOINT_FIXED ? "use a pin to let it turn, or a slide to let it move" : NULL;
    case KEY_MOTOR_SPEED:
        return kind == JOINT_PIN || kind == JOINT_SLIDE ? NULL : "pins and slides have motors";
    case KEY_MAX_TORQUE:
        return kind == JOINT_PIN ? NULL : "a pin has max_torque, and a slide has max_force";
    case KEY_MAX_FORCE:
        return kind == JOINT_SLIDE ? NULL : "a pin has max_torque, and a slide has max_force";
    case KEY_LENGTH:
        return kind == JOINT_SPRING ? NULL : "a spring has length, and a limit has min and max";
    case KEY_FREQUENCY:
    case KEY_DAMPING:
        return kind == JOINT_SPRING ? NULL : "that is for a spring";
    default:
        return NULL;
    }
}

static void check_key(lua_State *lua, JointKind kind, Key key) {
    const char *remedy = objection(kind, key);
    if (remedy) {
        mistake_raise(lua, "a %s joint has no '%s'; %s", KINDS[kind], KEYS[key], remedy);
    }
}

static float *number_in(JointSettings *settings, Key key) {
    float *const numbers[KEY_COUNT] = {[KEY_MIN] = &settings->min,
                                       [KEY_MAX] = &settings->max,
                                       [KEY_MOTOR_SPEED] = &settings->motor_speed,
                                       [KEY_MAX_TORQUE] = &settings->motor_strength,
                                       [KEY_MAX_FORCE] = &settings->motor_strength,
                                       [KEY_LENGTH] = &settings->length,
                                       [KEY_FREQUENCY] = &settings->frequency,
                                       [KEY_DAMPING] = &settings->damping};
    REQUIRE(numbers[key]);
    return numbers[key];
}

static void read_setting(lua_State *lua, int index, Key key, JointSettings *settings) {
    const bool cleared = lua_isnil(lua, index);
    if (key == KEY_COLLIDE) {
        settings->collide = value_boolean(lua, index, KEYS[key]);
    } else if (key == KEY_MOTOR_SPEED) {
        settings->has_motor = !cleared;
        settings->motor_speed = cleared ? 0 : value_float(lua, index, KEYS[key]);
    } else if (cleared && (key == KEY_MIN || key == KEY_MAX)) {
        *number_in(settings, key) = key == KEY_MIN ? -INFINITY : INFINITY;
    } else if (key == KEY_MAX_TORQUE || key == KEY_MAX_FORCE) {
        // Torques run far past the limit on other numbers. The world has its own, below this.
        settings->motor_strength =
            (float)fmax(-1e38, fmin(value_number(lua, index, KEYS[key]), 1e38));
    } else {
        *number_in(settings, key) = value_float(lua, index, KEYS[key]);
    }
}

static World *world_of(lua_State *lua) {
    return body_world(rules_of(lua)->scene);
}

static BodyId read_body(lua_State *lua, int table, Key key) {
    if (!value_push_option(lua, table, KEYS[key]) && key == KEY_B) {
        return 0;
    }
    const NodeId node = node_object_check(lua, -1, KEYS[key]);
    const BodyId body = body_of(rules_of(lua)->scene, node);
    if (!body) {
        mistake_raise(lua, "%s has no body to join; %s", KEYS[key],
                      key == KEY_A ? "give it one first"
                                   : "give it one, or leave b out to join a to the world");
    }
    return body;
}

static void read_anchors(lua_State *lua, int table, JointKind kind, const BodyId bodies[JOINT_ENDS],
                         Vec2 anchors[JOINT_ENDS]) {
    const bool is_shared = !objection(kind, KEY_ANCHOR);
    anchors[JOINT_A] = world_body_state(world_of(lua), bodies[JOINT_A]).position;
    for (Key key = KEY_ANCHOR; key <= KEY_ANCHOR_A; key++) {
        if (value_push_option(lua, table, KEYS[key])) {
            anchors[JOINT_A] = value_pair(lua, -1, KEYS[key]);
        }
        if (key == KEY_ANCHOR) {
            anchors[JOINT_B] = anchors[JOINT_A];
        }
    }
    if (value_push_option(lua, table, KEYS[KEY_ANCHOR_B])) {
        anchors[JOINT_B] = value_pair(lua, -1, KEYS[KEY_ANCHOR_B]);
    } else if (!is_shared && bodies[JOINT_B]) {
        anchors[JOINT_B] = world_body_state(world_of(lua), bodies[JOINT_B]).position;
    } else if (!is_shared) {
        mistake_raise(lua, "a %s joint needs another end; give b, a node, or anchor_b, a point",
                      KINDS[kind]);
    }
}

static JointOptions read_options(lua_State *lua, int table) {
    luaL_checkstack(lua, LUA_MINSTACK + KEY_COUNT, NULL);
    value_options(lua, table, "a joint", KEYS, KEY_COUNT);
    value_push_option(lua, table, KEYS[KEY_KIND]);
    const JointKind kind = (JointKind)value_choice(lua, -1, "kind", KINDS, JOINT_KIND_COUNT);
    for (Key key = KEY_ANCHOR; key < KEY_COUNT; key++, lua_pop(lua, 1)) {
        if (value_push_option(lua, table, KEYS[key])) {
            check_key(lua, kind, key);
        }
    }
    BodyId bodies[JOINT_ENDS];
    bodies[JOINT_A] = read_body(lua, table, KEY_A);
    bodies[JOINT_B] = read_body(lua, table, KEY_B);
    Vec2 anchors[JOINT_ENDS];
    read_anchors(lua, table, kind, bodies, anchors);
    JointOptions options = world_default_joint(world_of(lua), kind, bodies, anchors);
    if (value_push_option(lua, table, KEYS[KEY_AXIS])) {
        options.axis = value_pair(lua, -1, KEYS[KEY_AXIS]);
    }
    JointSettings *settings = &options.settings;
    for (Key key = KEY_COLLIDE; key < KEY_COUNT; key++) {
        if (value_push_option(lua, table, KEYS[key])) {
            read_setting(lua, lua_gettop(lua), key, settings);
        } else if (key == KEY_MAX && settings->max < settings->min) {
            settings->max = settings->min;
        }
    }
    return options;
}

int joint_object_create(lua_State *lua) {
    if (object_self(lua, &NODE_CLASS)->id != SCENE_ROOT) {
        mistake_raise(lua, "only the scene makes joints; write scene:joint { a = node, ... }");
    }
    sandbox_charge(lua, WORK_TO_JOIN);
    lua_settop(lua, 2);
    const JointOptions options = read_options(lua, 2);
    Object *object = object_push(lua, &JOINT_CLASS, 0, sizeof *object);
    JointId id = 0;
    mistake_check(lua, world_add_joint(world_of(lua), &options, &id, mistake_error(lua)));
    object->id = id;
    return 1;
}

static JointState state_of(const Access *access) {
    sandbox_charge(access->lua, WORK_TO_MEASURE);
    return world_joint_state(world_of(access->lua), access->id);
}

// What a joint's kind does not have reads as nil, as does a limit or a motor that it lacks.
static void get_key(const Access *access) {
    lua_State *lua = access->lua;
    const Key key = (Key)access->field->detail;
    const JointState state = state_of(access);
    JointSettings settings = world_joint_settings(world_of(lua), access->id);
    if (objection(state.kind, key) || (key == KEY_MOTOR_SPEED && !settings.has_motor) ||
        (key > KEY_COLLIDE && isinf(*number_in(&settings, key)))) {
        lua_pushnil(lua);
    } else if (key == KEY_KIND) {
        lua_pushstring(lua, KINDS[state.kind]);
    } else if (key <= KEY_B) {
        node_object_push(lua, state.owners[key == KEY_B]);
    } else if (key <= KEY_AXIS) {
        copy_push_pair(lua, &PAIR_CLASS, 0,
                       key == KEY_AXIS ? state.axis : state.anchors[key == KEY_ANCHOR_B]);
    } else if (key == KEY_COLLIDE) {
        lua_pushboolean(lua, settings.collide);
    } else {
        lua_pushnumber(lua, (double)*number_in(&settings, key));
    }
}

static void set_setting(const Access *access) {
    lua_State *lua = access->lua;
    const Key key = (Key)access->field->detail;
    check_key(lua, state_of(access).kind, key);
    JointSettings settings = world_joint_settings(world_of(lua), access->id);
    read_setting(lua, access->value, key, &settings);
    mistake_check(lua, world_set_joint(world_of(lua), access->id, &settings, mistake_error(lua)));
}

static void set_anchor(const Access *access) {
    lua_State *lua = access->lua;
    const Key key = (Key)access->field->detail;
    check_key(lua, state_of(access).kind, key);
    const Vec2 anchor = value_pair(lua, access->value, KEYS[key]);
    for (JointEnd end = 0; end < JOINT_ENDS; end++) {
        if (key == KEY_ANCHOR || (key == KEY_ANCHOR_B) == (end == JOINT_B)) {
            mistake_check(lua, world_set_joint_anchor(world_of(lua), access->id, end, anchor,
                                                      mistake_error(lua)));
        }
    }
}

enum { READ_POSITION, READ_SPEED, READ_FORCE, READ_FORCE_X, READ_FORCE_Y, READ_TORQUE };

static void get_reading(const Access *access) {
    const JointState state = state_of(access);
    const double x = (double)state.force.x;
    const double y = (double)state.force.y;
    const double readings[] = {
        (double)state.position, (double)state.speed, sqrt(x * x + y * y), x, y,
        (double)state.torque};
    lua_pushnumber(access->lua, readings[access->field->detail]);
}

static void get_alive(const Access *access) {
    lua_pushboolean(access->lua, world_has_joint(world_of(access->lua), access->id));
}

static void check_alive(lua_State *lua, const Object *object, int self) {
    (void)self;
    if (!world_has_joint(world_of(lua), (JointId)object->id)) {
        mistake_raise(lua, "this joint was removed, or one of its bodies was; test joint.alive");
    }
}

static int remove_joint(lua_State *lua) {
    const JointId id = (JointId)object_any_self(lua, &JOINT_CLASS)->id;
    world_remove_joint(world_of(lua), id);
    return 0;
}

static const Field FIELDS[] = {
    {"alive", get_alive, NULL, 0, true},
    {"kind", get_key, NULL, KEY_KIND, false},
    {"a", get_key, NULL, KEY_A, false},
    {"b", get_key, NULL, KEY_B, false},
    {"anchor", get_key, set_anchor, KEY_ANCHOR, false},
    {"anchor_a", get_key, set_anchor, KEY_ANCHOR_A, false},
    {"anchor_b", get_key, set_anchor, KEY_ANCHOR_B, false},
    {"axis", get_key, NULL, KEY_AXIS, false},
    {"collide", get_key, set_setting, KEY_COLLIDE, false},
    {"min", get_key, set_setting, KEY_MIN, false},
    {"max", get_key, set_setting, KEY_MAX, false},
    {"motor_speed", get_key, set_setting, KEY_MOTOR_SPEED, false},
    {"max_torque", get_key, set_setting, KEY_MAX_TORQUE, false},
    {"max_force", get_key, set_setting, KEY_MAX_FORCE, false},
    {"length", get_key, set_setting, KEY_LENGTH, false},
    {"frequency", get_key, set_setting, KEY_FREQUENCY, false},
    {"damping", get_key, set_setting, KEY_DAMPING, false},
    {"position", get_reading, NULL, READ_POSITION, false},
    {"speed", get_reading, NULL, READ_SPEED, false},
    {"force", get_reading, NULL, READ_FORCE, false},
    {"force_x", get_reading, NULL, READ_FORCE_X, false},
    {"force_y", get_reading, NULL, READ_FORCE_Y, false},
    {"torque", get_reading, NULL, READ_TORQUE, false},
};

static const luaL_Reg METHODS[] = {{"remove", remove_joint}, {NULL, NULL}};
static const luaL_Reg METAMETHODS[] = {{"__eq", object_equal_ids}, {NULL, NULL}};

const Class JOINT_CLASS = {
    .kind = KIND_JOINT,
    .name = "joint",
    .phrase = "a joint",
    .fields = FIELDS,
    .field_count = COUNT_OF(FIELDS),
    .methods = METHODS,
    .metamethods = METAMETHODS,
    .needs_scene = true,
    .check_alive = check_alive,
};
