#include "server/rules/body_object.h"

#include <math.h>

#include "server/rules/body_shapes.h"
#include "server/rules/copy.h"
#include "server/rules/drive_binding.h"
#include "server/rules/handler.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/value.h"
#include "server/sim/node.h"

static void check_alive(lua_State *lua, const Object *object, int self) {
    const Scene *scene = rules_of(lua)->scene;
    const NodeId id = (NodeId)object->id;
    if (!node_exists(scene, id)) {
        lua_getiuservalue(lua, self, 1);
        node_object_check(lua, -1, "its node");
    }
    if (!body_of(scene, id)) {
        mistake_raise(lua, "node %u no longer has a body; test its `body` before using it", id);
    }
}

static World *world_of(const Access *access) {
    return body_world(access->scene);
}

static BodyId id_of(const Access *access) {
    return body_of(access->scene, access->id);
}

static BodySettings settings_of(const Access *access) {
    return world_body_settings(world_of(access), id_of(access));
}

// For settings, a field's detail is its place in BodySettings.
static void read_setting(const Access *access, void *out, size_t size) {
    const BodySettings settings = settings_of(access);
    memcpy(out, (const char *)&settings + access->field->detail, size);
}

static void write_setting(const Access *access, const void *value, size_t size) {
    BodySettings settings = settings_of(access);
    memcpy((char *)&settings + access->field->detail, value, size);
    mistake_check(access->lua, world_set_settings(world_of(access), id_of(access), &settings,
                                                  mistake_error(access->lua)));
}

static void get_flag(const Access *access) {
    bool flag = false;
    read_setting(access, &flag, sizeof flag);
    lua_pushboolean(access->lua, flag);
}

static void set_flag(const Access *access) {
    const bool flag = value_boolean(access->lua, access->value, access->field->name);
    write_setting(access, &flag, sizeof flag);
}

static void refuse_to_move_scene(const Access *access, bool would_move) {
    if (would_move && node_parent(access->scene, access->id) == 0) {
        mistake_raise(access->lua, "the scene cannot move; give this body to a node of its own");
    }
}

static void set_dynamic(const Access *access) {
    refuse_to_move_scene(access, value_boolean(access->lua, access->value, "dynamic"));
    set_flag(access);
}

static void get_amount(const Access *access) {
    float amount = 0;
    read_setting(access, &amount, sizeof amount);
    if (isinf(amount)) {
        lua_pushnil(access->lua);
    } else {
        lua_pushnumber(access->lua, (double)amount);
    }
}

static void set_amount(const Access *access) {
    const float amount = value_float(access->lua, access->value, access->field->name);
    write_setting(access, &amount, sizeof amount);
}

static void set_max_speed(const Access *access) {
    if (lua_isnil(access->lua, access->value) ||
        lua_tonumber(access->lua, access->value) == HUGE_VAL) {
        write_setting(access, &(float){INFINITY}, sizeof(float));
    } else {
        set_amount(access);
    }
}

static void get_mass(const Access *access) {
    lua_pushnumber(access->lua, (double)world_body_mass(world_of(access), id_of(access)).mass);
}

static void set_mass(const Access *access) {
    lua_State *lua = access->lua;
    const float mass = value_float(lua, access->value, "mass");
    mistake_check(lua, world_set_mass(world_of(access), id_of(access), mass, mistake_error(lua)));
}

static void get_area(const Access *access) {
    lua_pushnumber(access->lua, (double)world_body_mass(world_of(access), id_of(access)).area);
}

static void get_sleeping(const Access *access) {
    lua_pushboolean(access->lua, world_body_is_sleeping(world_of(access), id_of(access)));
}

static void get_motion(const Access *access) {
    const BodyState state = world_body_state(world_of(access), id_of(access));
    const float motion[] = {state.velocity.x, state.velocity.y, state.spin};
    lua_pushnumber(access->lua, (double)motion[access->field->detail]);
}

static void set_velocity(const Access *access) {
    lua_State *lua = access->lua;
    Vec2 velocity = world_body_state(world_of(access), id_of(access)).velocity;
    *(access->field->detail ? &velocity.y : &velocity.x) =
        value_float(lua, access->value, access->field->name);
    refuse_to_move_scene(access, velocity.x != 0 || velocity.y != 0);
    mistake_check(
        lua, world_set_velocity(world_of(access), id_of(access), velocity, mistake_error(lua)));
}

static void set_spin(const Access *access) {
    lua_State *lua = access->lua;
    const float spin = value_float(lua, access->value, "spin");
    refuse_to_move_scene(access, spin != 0);
    mistake_check(lua, world_set_spin(world_of(access), id_of(access), spin, mistake_error(lua)));
}

static uint32_t check_category(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    const char *name = value_string(lua, index, "a category");
    rules_push_table(lua, TABLE_CATEGORIES);
    if (!value_push_option(lua, -1, name)) {
        mistake_unknown_key(lua, index, "game.categories", "category", -2);
    }
    const uint32_t bit = (uint32_t)lua_tointeger(lua, -1);
    lua_pop(lua, 2);
    return bit;
}

uint32_t body_object_check_categories(lua_State *lua, int index, const char *what) {
    index = lua_absindex(lua, index);
    if (lua_type(lua, index) == LUA_TSTRING) {
        return 1U << check_category(lua, index);
    }
    const uint32_t count = value_list(lua, index, what, BODY_CATEGORIES_MAX);
    uint32_t mask = 0;
    for (uint32_t position = 1; position <= count; position++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, index, position);
        mask |= 1U << check_category(lua, -1);
    }
    return mask;
}

static uint32_t check_categories(const Access *access) {
    return body_object_check_categories(access->lua, access->value, access->field->name);
}

static void push_categories(lua_State *lua, uint32_t mask) {
    lua_newtable(lua);
    for (lua_Integer count = 1; mask; mask &= mask - 1, count++) {
        rules_push_entry(lua, TABLE_CATEGORIES, __builtin_ctz(mask) + 1);
        lua_rawseti(lua, -2, count);
    }
    copy_wrap(lua);
}

static void get_category(const Access *access) {
    const uint32_t mask = settings_of(access).category;
    if (mask == 0) {
        lua_pushnil(access->lua);
    } else if ((mask & (mask - 1)) == 0) {
        rules_push_entry(access->lua, TABLE_CATEGORIES, __builtin_ctz(mask) + 1);
    } else {
        push_categories(access->lua, mask);
    }
}

static void set_category(const Access *access) {
    const uint32_t mask = lua_isnil(access->lua, access->value) ? 0 : check_categories(access);
    write_setting(access, &mask, sizeof mask);
}

static void get_collides(const Access *access) {
    const uint32_t mask = settings_of(access).collides;
    if (mask == BODY_COLLIDES_ALL) {
        lua_pushnil(access->lua);
    } else {
        push_categories(access->lua, mask);
    }
}

static void set_collides(const Access *access) {
    const uint32_t mask =
        lua_isnil(access->lua, access->value) ? BODY_COLLIDES_ALL : check_categories(access);
    write_setting(access, &mask, sizeof mask);
}

static void get_handlers(const Access *access) {
    lua_State *lua = access->lua;
    lua_newtable(lua);
    for (uint32_t bit = 0; bit < rules_of(lua)->category_count; bit++) {
        const Handler handler =
            body_handler(access->scene, access->id, (TouchKind)access->field->detail, bit);
        if (handler) {
            rules_push_entry(lua, TABLE_CATEGORIES, bit + 1);
            handler_push_name(lua, handler);
            lua_rawset(lua, -3);
        }
    }
    copy_wrap(lua);
}

static void read_handlers(const Access *access, Handler handlers[BODY_CATEGORIES_MAX]) {
    lua_State *lua = access->lua;
    const char *what = access->field->name;
    value_table(lua, access->value, what);
    const lua_Integer count = sandbox_push_keys(lua, access->value);
    for (lua_Integer position = 1; position <= count; position++, lua_pop(lua, 1)) {
        if (lua_rawgeti(lua, -1, position) != LUA_TSTRING) {
            mistake_raise(lua, "%s gives a handler for each category: { coin = \"collect\" }",
                          what);
        }
        const uint32_t bit = check_category(lua, -1);
        lua_rawget(lua, access->value);
        handlers[bit] = handler_check(lua, -1, "a contact's handler");
    }
}

static void set_handlers(const Access *access) {
    lua_State *lua = access->lua;
    Handler handlers[BODY_CATEGORIES_MAX] = {0};
    if (!lua_isnil(lua, access->value)) {
        read_handlers(access, handlers);
    }
    const TouchKind kind = (TouchKind)access->field->detail;
    for (uint32_t bit = 0; bit < rules_of(lua)->category_count; bit++) {
        if (handlers[bit] != body_handler(access->scene, access->id, kind, bit)) {
            mistake_check(lua, body_set_handler(access->scene, access->id, kind, bit, handlers[bit],
                                                mistake_error(lua)));
        }
    }
}

static BodyId self_of(lua_State *lua) {
    const NodeId id = (NodeId)object_self(lua, &BODY_CLASS)->id;
    return body_of(rules_of(lua)->scene, id);
}

static int push(lua_State *lua, Status (*apply)(World *, BodyId, Vec2, const Vec2 *, Error *)) {
    const BodyId id = self_of(lua);
    const Vec2 amount = value_point(lua, 2);
    const bool has_point = lua_gettop(lua) > 3;
    const Vec2 point = has_point ? value_point(lua, 4) : (Vec2){0, 0};
    mistake_check(lua, apply(body_world(rules_of(lua)->scene), id, amount,
                             has_point ? &point : NULL, mistake_error(lua)));
    return 0;
}

static int turn(lua_State *lua, Status (*apply)(World *, BodyId, float, Error *)) {
    const BodyId id = self_of(lua);
    const double amount = value_number(lua, 2, "the amount");
    // Inertia goes with the fourth power of size, so these outgrow the limit on other numbers.
    if (fabs(amount) > 1e30) {
        mistake_wrong_value(lua, 2, "the amount", "from -1e30 to 1e30");
    }
    mistake_check(lua,
                  apply(body_world(rules_of(lua)->scene), id, (float)amount, mistake_error(lua)));
    return 0;
}

static int force(lua_State *lua) {
    return push(lua, world_apply_force);
}

static int impulse(lua_State *lua) {
    return push(lua, world_apply_impulse);
}

static int torque(lua_State *lua) {
    return turn(lua, world_apply_torque);
}

static int angular_impulse(lua_State *lua) {
    return turn(lua, world_apply_angular_impulse);
}

#define SETTING(name, get, set) \
    { #name, get, set, offsetof(BodySettings, name), false }

// Velocities come last, since making a body not dynamic stops it.
static const Field FIELDS[] = {
    SETTING(dynamic, get_flag, set_dynamic),
    SETTING(affected_by_gravity, get_flag, set_flag),
    SETTING(allows_rotation, get_flag, set_flag),
    SETTING(precise, get_flag, set_flag),
    SETTING(allows_sleep, get_flag, set_flag),
    SETTING(density, get_amount, set_amount),
    SETTING(friction, get_amount, set_amount),
    SETTING(restitution, get_amount, set_amount),
    SETTING(linear_damping, get_amount, set_amount),
    SETTING(angular_damping, get_amount, set_amount),
    SETTING(max_speed, get_amount, set_max_speed),
    SETTING(category, get_category, set_category),
    SETTING(collides, get_collides, set_collides),
    {"one_way", drive_binding_get_one_way, drive_binding_set_one_way, 0, false},
    {"contacts", get_handlers, set_handlers, TOUCH_CONTACT, false},
    {"separations", get_handlers, set_handlers, TOUCH_SEPARATION, false},
    {"mass", get_mass, set_mass, 0, false},
    {"area", get_area, NULL, 0, false},
    {"sleeping", get_sleeping, NULL, 0, false},
    {"vx", get_motion, set_velocity, 0, false},
    {"vy", get_motion, set_velocity, 1, false},
    {"spin", get_motion, set_spin, 2, false},
};

static const luaL_Reg METHODS[] = {
    {"force", force},
    {"impulse", impulse},
    {"torque", torque},
    {"angular_impulse", angular_impulse},
    {"drop_through", drive_binding_drop_through},
    {NULL, NULL},
};

static bool restore(lua_State *lua, uint64_t id);

const Class BODY_CLASS = {
    .kind = KIND_BODY,
    .name = "body",
    .phrase = "a body",
    .fields = FIELDS,
    .field_count = COUNT_OF(FIELDS),
    .methods = METHODS,
    .user_values = 1, // Its node, which keeps it in turn: so each node has one such object.
    .needs_scene = true,
    .check_alive = check_alive,
    .restore = restore,
    .index_other = body_shapes_index,
    .assign_other = body_shapes_assign,
};

static void push_body(const Access *access) {
    lua_State *lua = access->lua;
    if (lua_getiuservalue(lua, access->self, KEPT_BODY) != LUA_TNIL) {
        return;
    }
    object_push(lua, &BODY_CLASS, access->id, sizeof(Object));
    lua_pushvalue(lua, access->self);
    lua_setiuservalue(lua, -2, 1);
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, access->self, KEPT_BODY);
}

static bool restore(lua_State *lua, uint64_t id) {
    if (id == 0 || id > UINT32_MAX) {
        return false;
    }
    node_object_push(lua, (NodeId)id);
    push_body(&(Access){.lua = lua, .id = (NodeId)id, .self = lua_gettop(lua)});
    return true;
}

void body_object_get(const Access *access) {
    if (id_of(access)) {
        push_body(access);
    } else {
        lua_pushnil(access->lua);
    }
}

void body_object_set(const Access *access) {
    lua_State *lua = access->lua;
    if (lua_isnil(lua, access->value)) {
        body_detach(access->scene, access->id);
        return;
    }
    value_table(lua, access->value, "body");
    push_body(access);
    const int body = lua_gettop(lua);
    object_check_keys(lua, body, access->value, BODY_SHAPE_KEYS, BODY_SHAPE_KEY_COUNT);
    BodyOptions options = world_default_body();
    options.shapes = body_shapes_read(lua, access->value, &options.shape_count);
    if (options.shape_count == 0) {
        mistake_raise(lua, "a body needs a shape, such as circle = 10 or rect = { 20, 10 }");
    }
    mistake_check(lua, body_attach(access->scene, access->id, &options, mistake_error(lua)));
    object_assign(lua, body, access->value, BODY_SHAPE_KEYS, BODY_SHAPE_KEY_COUNT);
}
