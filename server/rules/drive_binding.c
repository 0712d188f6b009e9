#include "server/rules/drive_binding.h"

#include <stdio.h>

#include "server/rules/body_object.h"
#include "server/rules/copy.h"
#include "server/rules/input_object.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/sim/driving.h"
#include "server/sim/node.h"

static const char *const BUTTON_OPTIONS[DRIVE_KIND_COUNT] = {
    [DRIVE_THRUST] = "thrust", [DRIVE_TOWARD_POINTER] = "hold", [DRIVE_PLATFORMER] = "jump"};

static DriveKind read_kind(lua_State *lua, int options) {
    const char *kinds[DRIVE_KIND_COUNT];
    for (int kind = 0; kind < DRIVE_KIND_COUNT; kind++) {
        kinds[kind] = drive_kind_name((DriveKind)kind);
    }
    value_push_option(lua, options, "kind");
    return (DriveKind)value_choice(lua, -1, "kind", kinds, DRIVE_KIND_COUNT);
}

static void check_names(lua_State *lua, int options, DriveKind kind) {
    const char *names[DRIVE_OPTION_COUNT + 3] = {"kind"};
    size_t count = 1;
    if (kind != DRIVE_TOWARD_POINTER) {
        names[count++] = "input";
    }
    if (BUTTON_OPTIONS[kind]) {
        names[count++] = BUTTON_OPTIONS[kind];
    }
    for (int i = 0; i < DRIVE_OPTION_COUNT; i++) {
        if (DRIVE_OPTIONS[i].kinds >> kind & 1) {
            names[count++] = DRIVE_OPTIONS[i].name;
        }
    }
    char what[64];
    snprintf(what, sizeof what, "a %s drive's table of options", drive_kind_name(kind));
    value_options(lua, options, what, names, count);
}

static void read_controls(lua_State *lua, int options, Drive *drive) {
    const GameInfo *info = &rules_of(lua)->info;
    if (drive->kind != DRIVE_TOWARD_POINTER &&
        (value_push_option(lua, options, "input") || info->stick_count != 1)) {
        drive->stick = input_object_check_stick(lua, -1);
    }
    const char *button = BUTTON_OPTIONS[drive->kind];
    if (button && value_push_option(lua, options, button)) {
        drive->button = 1U << input_object_check_button(lua, -1);
    } else if (drive->kind == DRIVE_PLATFORMER && !value_push_option(lua, options, "jump_height")) {
        mistake_raise(lua, "a platformer drive needs `jump`, the name of a button in game.inputs; "
                           "or jump_height = 0, if it never jumps");
    } else if (drive->kind == DRIVE_PLATFORMER && lua_tonumber(lua, -1) != 0) {
        mistake_raise(lua, "jump_height needs `jump`, the name of a button in game.inputs");
    }
}

Drive drive_binding_read(lua_State *lua, int options) {
    value_table(lua, options, "a drive's table of options");
    Drive drive = drive_default(read_kind(lua, options));
    check_names(lua, options, drive.kind);
    read_controls(lua, options, &drive);
    for (int i = 0; i < DRIVE_OPTION_COUNT; i++, lua_pop(lua, 1)) {
        const DriveOption *option = &DRIVE_OPTIONS[i];
        if (value_push_option(lua, options, option->name)) {
            drive_set_option(&drive, option, value_float(lua, -1, option->name));
        }
    }
    return drive;
}

void drive_binding_get_grounded(const Access *access) {
    lua_pushboolean(access->lua,
                    player_object_find(access->lua, access->id)->drive_state.ground != 0);
}

void drive_binding_get_ground(const Access *access) {
    const NodeId ground = player_object_find(access->lua, access->id)->drive_state.ground;
    if (ground && node_exists(access->scene, ground)) {
        node_object_push(access->lua, ground);
    } else {
        lua_pushnil(access->lua);
    }
}

void drive_binding_get_one_way(const Access *access) {
    const Vec2 way =
        world_body_settings(body_world(access->scene), body_of(access->scene, access->id)).one_way;
    if (way.x == 0 && way.y >= 0) {
        lua_pushboolean(access->lua, way.y > 0);
    } else {
        copy_push_pair(access->lua, &PAIR_CLASS, 0, vec2_unit(way));
    }
}

void drive_binding_set_one_way(const Access *access) {
    lua_State *lua = access->lua;
    Vec2 way = {0, (float)lua_toboolean(lua, access->value)};
    if (lua_istable(lua, access->value) || lua_isuserdata(lua, access->value)) {
        way = vec2_unit(value_pair(lua, access->value, "one_way"));
        if (way.x == 0 && way.y == 0) {
            mistake_raise(lua, "one_way has no direction; use true for up, or false to end it");
        }
    } else if (!lua_isboolean(lua, access->value) && !lua_isnil(lua, access->value)) {
        mistake_wrong_value(lua, access->value, "one_way",
                            "true, false or a direction such as { 1, 0 }");
    }
    World *world = body_world(access->scene);
    const BodyId id = body_of(access->scene, access->id);
    BodySettings settings = world_body_settings(world, id);
    settings.one_way = way;
    mistake_check(lua, world_set_settings(world, id, &settings, mistake_error(lua)));
}

int drive_binding_drop_through(lua_State *lua) {
    const NodeId id = (NodeId)object_self(lua, &BODY_CLASS)->id;
    lua_pushboolean(lua, driving_drop_through(rules_of(lua)->scene, id));
    return 1;
}
