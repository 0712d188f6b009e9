#include "server/rules/camera_object.h"

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/sim/cameras.h"
#include "server/sim/node.h"

#define SHAKE_SECONDS_USUAL 0.4F

// A camera while it is being read or changed.
typedef struct {
    lua_State *lua;
    Scene *scene;
    PlayerId player;
    Vec2 game_size;
    Camera own;
    Camera resolved;
} Lens;

static Lens open_lens(lua_State *lua, PlayerId player) {
    enum { WORK_TO_DECODE = 100 };
    sandbox_charge(lua, WORK_TO_DECODE);
    const Rules *rules = rules_of(lua);
    const Vec2 size = {(float)rules->info.width, (float)rules->info.height};
    return (Lens){.lua = lua,
                  .scene = rules->scene,
                  .player = player,
                  .game_size = size,
                  .own = cameras_get(rules->scene, player),
                  .resolved = cameras_resolve(rules->scene, player, size)};
}

static Lens open_self(lua_State *lua) {
    return open_lens(lua, (PlayerId)object_self(lua, &CAMERA_CLASS)->id);
}

static void store(const Lens *lens) {
    mistake_check(lens->lua,
                  cameras_set(lens->scene, lens->player, &lens->own, mistake_error(lens->lua)));
}

static Shot present_shot(const Lens *lens) {
    return camera_confine(&lens->resolved, cameras_aim(lens->scene, &lens->resolved),
                          lens->game_size);
}

// Notes whether an assignment gives a setting or, being nil, leaves it to the defaults.
static bool gives(Lens *lens, const Access *access, uint32_t setting) {
    const bool is_given = !lua_isnil(access->lua, access->value);
    lens->own.given = is_given ? lens->own.given | setting : lens->own.given & ~setting;
    return is_given;
}

static void aim_at(Lens *lens, NodeId target, Vec2 position) {
    lens->own.target = target;
    lens->own.position = position;
    lens->own.moved_from = (Vec2){0, 0};
    lens->own.move = (CameraSpell){0};
}

static void get_position(const Access *access) {
    const Lens lens = open_lens(access->lua, access->id);
    const Vec2 centre = present_shot(&lens).centre;
    lua_pushnumber(access->lua, (double)(access->field->detail ? centre.y : centre.x));
}

static void set_position(const Access *access) {
    Lens lens = open_lens(access->lua, access->id);
    Vec2 position = {0, 0};
    if (gives(&lens, access, CAMERA_AIM)) {
        position = cameras_aim(lens.scene, &lens.resolved).centre;
        *(access->field->detail ? &position.y : &position.x) =
            value_float(access->lua, access->value, access->field->name);
    }
    aim_at(&lens, 0, position);
    store(&lens);
}

static void get_target(const Access *access) {
    const NodeId target = open_lens(access->lua, access->id).resolved.target;
    node_object_push(access->lua, node_exists(access->scene, target) ? target : 0);
}

// The position is for a client that has the camera before it has the node.
static void follow_node(Lens *lens, int index) {
    const NodeId target = node_object_check(lens->lua, index, "what a camera follows");
    if (target != lens->own.target) {
        lens->resolved.target = target;
        aim_at(lens, target, cameras_aim(lens->scene, &lens->resolved).centre);
    }
}

static void set_target(const Access *access) {
    Lens lens = open_lens(access->lua, access->id);
    if (gives(&lens, access, CAMERA_AIM)) {
        follow_node(&lens, access->value);
    } else {
        aim_at(&lens, 0, (Vec2){0, 0});
    }
    store(&lens);
}

static void get_offset(const Access *access) {
    copy_push_pair(access->lua, &PAIR_CLASS, 0, open_lens(access->lua, access->id).resolved.offset);
}

static void set_offset(const Access *access) {
    Lens lens = open_lens(access->lua, access->id);
    lens.own.offset = gives(&lens, access, CAMERA_OFFSET)
                          ? value_pair(access->lua, access->value, "offset")
                          : (Vec2){0, 0};
    store(&lens);
}

static void get_smoothing(const Access *access) {
    lua_pushnumber(access->lua, (double)open_lens(access->lua, access->id).resolved.smoothing);
}

static void set_smoothing(const Access *access) {
    Lens lens = open_lens(access->lua, access->id);
    lens.own.smoothing = gives(&lens, access, CAMERA_SMOOTHING)
                             ? value_float(access->lua, access->value, "smoothing")
                             : 0;
    store(&lens);
}

static void get_bounds(const Access *access) {
    const Camera camera = open_lens(access->lua, access->id).resolved;
    if (camera.bounds_size.x == 0) {
        lua_pushnil(access->lua);
        return;
    }
    const float numbers[] = {camera.bounds_corner.x, camera.bounds_corner.y, camera.bounds_size.x,
                             camera.bounds_size.y};
    lua_createtable(access->lua, 4, 0);
    for (int i = 0; i < 4; i++) {
        lua_pushnumber(access->lua, (double)numbers[i]);
        lua_rawseti(access->lua, -2, i + 1);
    }
    copy_wrap(access->lua);
}

static void read_bounds(lua_State *lua, int index, float numbers[4]) {
    copy_unwrap(lua, index);
    const bool is_list = lua_istable(lua, index) && value_length(lua, index) == 4;
    for (int i = 0; is_list && i < 4; i++) {
        lua_rawgeti(lua, index, i + 1);
        numbers[i] = value_float(lua, -1, "each number of bounds");
    }
    if (numbers[2] <= 0 || numbers[3] <= 0) {
        mistake_raise(lua, "a camera's bounds must be { x, y, width, height }, with a width and a "
                           "height above 0, such as { 0, 0, 4000, 2000 }");
    }
}

static void set_bounds(const Access *access) {
    Lens lens = open_lens(access->lua, access->id);
    float numbers[4] = {0};
    if (gives(&lens, access, CAMERA_BOUNDS) && lua_toboolean(access->lua, access->value)) {
        read_bounds(access->lua, access->value, numbers);
    }
    lens.own.bounds_corner = (Vec2){numbers[0], numbers[1]};
    lens.own.bounds_size = (Vec2){numbers[2], numbers[3]};
    store(&lens);
}

static void get_zoom(const Access *access) {
    const Lens lens = open_lens(access->lua, access->id);
    lua_pushnumber(access->lua, (double)present_shot(&lens).zoom);
}

static void set_zoom(const Access *access) {
    Lens lens = open_lens(access->lua, access->id);
    lens.own.zoom = lens.own.zoomed_from =
        gives(&lens, access, CAMERA_ZOOM) ? value_float(access->lua, access->value, "zoom") : 0;
    lens.own.zooming = (CameraSpell){0};
    store(&lens);
}

static CameraSpell read_spell(const Lens *lens, int index, float usual) {
    return (CameraSpell){scene_tick(lens->scene), lua_isnoneornil(lens->lua, index)
                                                      ? usual
                                                      : value_float(lens->lua, index, "seconds")};
}

static int move_to(lua_State *lua) {
    Lens lens = open_self(lua);
    aim_at(&lens, 0, value_point(lua, 2));
    lens.own.given |= CAMERA_AIM;
    lens.own.moved_from = present_shot(&lens).centre;
    lens.own.move = read_spell(&lens, 4, 0);
    store(&lens);
    return 0;
}

static int zoom_to(lua_State *lua) {
    Lens lens = open_self(lua);
    lens.own.given |= CAMERA_ZOOM;
    lens.own.zoom = value_float(lua, 2, "zoom");
    lens.own.zoomed_from = present_shot(&lens).zoom;
    lens.own.zooming = read_spell(&lens, 3, 0);
    store(&lens);
    return 0;
}

static int shake(lua_State *lua) {
    Lens lens = open_self(lua);
    const float left = camera_shake_left(&lens.own, cameras_time(lens.scene));
    lens.own.shake_points = value_float(lua, 2, "the shake's size");
    lens.own.shake = read_spell(&lens, 3, SHAKE_SECONDS_USUAL);
    const bool is_mistake = lens.own.shake_points < 0 || lens.own.shake.seconds < 0;
    if (lens.own.shake_points >= left || is_mistake) {
        store(&lens);
    }
    return 0;
}

static int cut(lua_State *lua) {
    Lens lens = open_self(lua);
    lens.own.cuts++;
    store(&lens);
    return 0;
}

static int view(lua_State *lua) {
    const Lens lens = open_self(lua);
    const Frame frame = cameras_view(lens.scene, lens.player, lens.game_size, lens.game_size);
    lua_pushnumber(lua, (double)frame.x);
    lua_pushnumber(lua, (double)frame.y);
    lua_pushnumber(lua, (double)frame.width);
    lua_pushnumber(lua, (double)frame.height);
    return 4;
}

static void check_alive(lua_State *lua, const Object *object, int self) {
    (void)self;
    if ((PlayerId)object->id != 0) {
        player_object_find(lua, (PlayerId)object->id);
    }
}

// The offset comes before the target, whose place it moves.
static const Field FIELDS[] = {
    {"x", get_position, set_position, 0, false},
    {"y", get_position, set_position, 1, false},
    {"offset", get_offset, set_offset, 0, false},
    {"target", get_target, set_target, 0, false},
    {"smoothing", get_smoothing, set_smoothing, 0, false},
    {"bounds", get_bounds, set_bounds, 0, false},
    {"zoom", get_zoom, set_zoom, 0, false},
};

static const luaL_Reg METHODS[] = {{"move_to", move_to}, {"zoom_to", zoom_to}, {"shake", shake},
                                   {"cut", cut},         {"view", view},       {NULL, NULL}};

static const luaL_Reg METAMETHODS[] = {{"__eq", object_equal_ids}, {NULL, NULL}};

const Class CAMERA_CLASS = {
    .kind = KIND_CAMERA,
    .name = "camera",
    .phrase = "a camera",
    .fields = FIELDS,
    .field_count = COUNT_OF(FIELDS),
    .methods = METHODS,
    .metamethods = METAMETHODS,
    .needs_scene = true,
    .check_alive = check_alive,
};

static PlayerId owner_of(const Access *access) {
    if (access->object->class == &PLAYER_CLASS) {
        return access->id;
    }
    if (access->id != SCENE_ROOT) {
        mistake_raise(access->lua, "only the scene and players have a camera; write scene.camera, "
                                   "or player:follow(node)");
    }
    return 0;
}

void camera_object_get(const Access *access) {
    object_push(access->lua, &CAMERA_CLASS, owner_of(access), sizeof(Object));
}

static void assign_fields(lua_State *lua, PlayerId player, int table) {
    value_table(lua, table, "a camera's settings");
    object_push(lua, &CAMERA_CLASS, player, sizeof(Object));
    object_assign(lua, lua_gettop(lua), table, NULL, 0);
}

void camera_object_set(const Access *access) {
    Lens lens = open_lens(access->lua, owner_of(access));
    lens.own = (Camera){.is_own = lens.own.is_own, .cuts = lens.own.cuts};
    if (lua_isnil(access->lua, access->value)) {
        store(&lens);
        return;
    }
    value_table(access->lua, access->value, "camera");
    store(&lens);
    assign_fields(access->lua, lens.player, access->value);
}

int camera_object_follow(lua_State *lua) {
    Lens lens = open_lens(lua, (PlayerId)object_self(lua, &PLAYER_CLASS)->id);
    lua_settop(lua, 3);
    if (lua_isnil(lua, 2)) {
        aim_at(&lens, 0, cameras_aim(lens.scene, &lens.resolved).centre);
    } else {
        follow_node(&lens, 2);
    }
    lens.own.given |= CAMERA_AIM;
    store(&lens);
    if (!lua_isnil(lua, 3)) {
        assign_fields(lua, lens.player, 3);
    }
    return 0;
}
