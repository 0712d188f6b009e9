#include "server/rules/player_object.h"

#include "server/rules/camera_object.h"
#include "server/rules/drive_binding.h"
#include "server/rules/gestures.h"
#include "server/rules/input_object.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/progress_binding.h"
#include "server/rules/sound_binding.h"
#include "server/rules/value.h"

enum { KEPT_INPUT = KEPT_DATA + 1 };

void player_object_push(lua_State *lua, PlayerId id) {
    if (rules_push_entry(lua, TABLE_PLAYERS, id) != LUA_TNIL) {
        return;
    }
    lua_pop(lua, 1);
    object_push(lua, &PLAYER_CLASS, id, sizeof(Object));
    lua_pushstring(lua, player_object_find(lua, id)->name);
    lua_setiuservalue(lua, -2, KEPT_NAME);
    lua_newtable(lua);
    lua_setiuservalue(lua, -2, KEPT_DATA);
    object_push(lua, &INPUT_CLASS, id, sizeof(Object));
    lua_setiuservalue(lua, -2, KEPT_INPUT);
    lua_pushvalue(lua, -1);
    rules_set_entry(lua, TABLE_PLAYERS, id);
}

const Player *player_object_find(lua_State *lua, PlayerId id) {
    const Player *player = player_find(rules_of(lua)->scene, id);
    if (!player) {
        mistake_raise(lua, "player %u has left; test their `alive` before using them", id);
    }
    return player;
}

static void check_alive(lua_State *lua, const Object *object, int self) {
    (void)self;
    player_object_find(lua, (PlayerId)object->id);
}

static void get_id(const Access *access) {
    lua_pushinteger(access->lua, access->id);
}

static void get_alive(const Access *access) {
    lua_pushboolean(access->lua, player_find(access->scene, access->id) != NULL);
}

static void get_kept(const Access *access) {
    lua_getiuservalue(access->lua, access->self, access->field->detail);
}

static void set_data(const Access *access) {
    if (!lua_istable(access->lua, access->value)) {
        mistake_wrong_value(access->lua, access->value, "data", "a table in braces");
    }
    lua_pushvalue(access->lua, access->value);
    lua_setiuservalue(access->lua, access->self, KEPT_DATA);
}

static void get_is_bot(const Access *access) {
    lua_pushboolean(access->lua, player_object_find(access->lua, access->id)->is_bot);
}

static void get_connected(const Access *access) {
    lua_pushboolean(access->lua, player_object_find(access->lua, access->id)->connected);
}

static void get_hud(const Access *access) {
    NodeId hud = 0;
    mistake_check(access->lua,
                  player_hud(access->scene, access->id, &hud, mistake_error(access->lua)));
    node_object_push(access->lua, hud);
}

static const Player *self_of(lua_State *lua) {
    return player_object_find(lua, (PlayerId)object_any_self(lua, &PLAYER_CLASS)->id);
}

static int pressed(lua_State *lua) {
    const Player *player = self_of(lua);
    lua_pushboolean(lua, (player->pressed >> input_object_check_button(lua, 2) & 1) != 0);
    return 1;
}

static int released(lua_State *lua) {
    const Player *player = self_of(lua);
    lua_pushboolean(lua, (player->released >> input_object_check_button(lua, 2) & 1) != 0);
    return 1;
}

static int drive(lua_State *lua) {
    const PlayerId id = self_of(lua)->id;
    Scene *scene = rules_of(lua)->scene;
    if (lua_isnoneornil(lua, 2) && lua_isnone(lua, 3)) {
        mistake_check(lua, player_drive(scene, id, 0, NULL, mistake_error(lua)));
        return 0;
    }
    const NodeId node = node_object_check(lua, 2, "what is driven");
    const Drive options = drive_binding_read(lua, 3);
    mistake_check(lua, player_drive(scene, id, node, &options, mistake_error(lua)));
    return 0;
}

static const Field FIELDS[] = {
    {"id", get_id, NULL, 0, true},
    {"alive", get_alive, NULL, 0, true},
    {"name", get_kept, NULL, KEPT_NAME, true},
    {"data", get_kept, set_data, KEPT_DATA, true},
    {"is_bot", get_is_bot, NULL, 0, false},
    {"connected", get_connected, NULL, 0, false},
    {"input", get_kept, input_object_set_all, KEPT_INPUT, false},
    {"pointer", input_object_get_pointer, input_object_set_pointer, 0, false},
    {"grounded", drive_binding_get_grounded, NULL, 0, false},
    {"ground", drive_binding_get_ground, NULL, 0, false},
    {"music", sound_binding_get_music, sound_binding_set_music, 0, false},
    {"hud", get_hud, NULL, 0, false},
    {"camera", camera_object_get, camera_object_set, 0, false},
};

static const luaL_Reg METHODS[] = {
    {"pressed", pressed},
    {"released", released},
    {"drive", drive},
    {"play", sound_binding_play_for_player},
    {"tap", gestures_tap},
    {"change", gestures_change},
    {"submit", gestures_submit},
    {"follow", camera_object_follow},
    {"load", progress_binding_load},
    {"save", progress_binding_save},
    {NULL, NULL},
};

const Class PLAYER_CLASS = {
    .kind = KIND_PLAYER,
    .name = "player",
    .phrase = "a player",
    .fields = FIELDS,
    .field_count = COUNT_OF(FIELDS),
    .methods = METHODS,
    .user_values = KEPT_INPUT,
    .check_alive = check_alive,
    .unknown_hint = "keep values of your own in their `data`",
};
