#include "server/rules/match_object.h"

#include "server/rules/handler.h"
#include "server/rules/mistake.h"
#include "server/rules/player_object.h"
#include "server/rules/presentation.h"
#include "server/rules/progress_binding.h"
#include "server/rules/sound_binding.h"
#include "server/rules/value.h"
#include "server/sim/player.h"

static const luaL_Reg EQUAL_BY_ID[] = {{"__eq", object_equal_ids}, {NULL, NULL}};

void match_object_push_handle(lua_State *lua, RunId id) {
    object_push(lua, &HANDLE_CLASS, id, sizeof(Object));
}

static void get_running(const Access *access) {
    lua_pushboolean(access->lua, runner_is_running(access->scene, access->object->id));
}

static int cancel(lua_State *lua) {
    const RunId id = object_self(lua, &HANDLE_CLASS)->id;
    runner_cancel(rules_of(lua)->scene, id);
    return 0;
}

static const Field HANDLE_FIELDS[] = {{"running", get_running, NULL, 0, false}};
static const luaL_Reg HANDLE_METHODS[] = {{"cancel", cancel}, {NULL, NULL}};

const Class HANDLE_CLASS = {
    .kind = KIND_HANDLE,
    .name = "handle",
    .phrase = "a handle",
    .fields = HANDLE_FIELDS,
    .field_count = COUNT_OF(HANDLE_FIELDS),
    .methods = HANDLE_METHODS,
    .metamethods = EQUAL_BY_ID,
};

JugglerId match_object_check_juggler(lua_State *lua, int index) {
    const Object *object = object_at(lua, index);
    if (object && object->class == &JUGGLER_CLASS) {
        return (JugglerId)object->id;
    }
    const char *name = value_string(lua, index, "a juggler's name");
    JugglerId id = 0;
    mistake_check(lua, juggler_named(rules_of(lua)->scene, name, &id, mistake_error(lua)));
    return id;
}

static void get_name(const Access *access) {
    lua_pushstring(access->lua, juggler_name(access->scene, access->id));
}

static void get_speed(const Access *access) {
    lua_pushnumber(access->lua, (double)juggler_speed(access->scene, access->id));
}

static void set_speed(const Access *access) {
    lua_State *lua = access->lua;
    const double speed = value_number(lua, access->value, "speed");
    mistake_check(lua, juggler_set_speed(access->scene, access->id, speed, mistake_error(lua)));
}

static void get_paused(const Access *access) {
    lua_pushboolean(access->lua, juggler_paused(access->scene, access->id));
}

static void set_paused(const Access *access) {
    juggler_set_paused(access->scene, access->id,
                       value_boolean(access->lua, access->value, "paused"));
}

static int clear(lua_State *lua) {
    const JugglerId id = (JugglerId)object_self(lua, &JUGGLER_CLASS)->id;
    sandbox_charge(lua, 1000 + runner_count(rules_of(lua)->scene));
    juggler_clear(rules_of(lua)->scene, id);
    return 0;
}

static bool restore_juggler(lua_State *lua, uint64_t id) {
    object_push(lua, &JUGGLER_CLASS, id, sizeof(Object));
    return id >= 1 && id <= juggler_count(rules_of(lua)->scene);
}

static const Field JUGGLER_FIELDS[] = {
    {"name", get_name, NULL, 0, false},
    {"speed", get_speed, set_speed, 0, false},
    {"paused", get_paused, set_paused, 0, false},
};
static const luaL_Reg JUGGLER_METHODS[] = {{"clear", clear}, {NULL, NULL}};

const Class JUGGLER_CLASS = {
    .kind = KIND_JUGGLER,
    .name = "juggler",
    .phrase = "a juggler",
    .fields = JUGGLER_FIELDS,
    .field_count = COUNT_OF(JUGGLER_FIELDS),
    .methods = JUGGLER_METHODS,
    .restore = restore_juggler,
    .metamethods = EQUAL_BY_ID,
};

static void get_tick(const Access *access) {
    lua_pushinteger(access->lua, scene_tick(access->scene));
}

static void get_time(const Access *access) {
    lua_pushnumber(access->lua,
                   (double)scene_tick(access->scene) / rules_of(access->lua)->info.tick_rate);
}

static int start_timer(lua_State *lua,
                       Status (*start)(Scene *, double, ActionCall, RunId *, Error *)) {
    object_self(lua, &MATCH_CLASS);
    const double seconds = value_number(lua, 2, "the number of seconds");
    sandbox_charge(lua, 80);
    RunId id = 0;
    mistake_check(lua, start(rules_of(lua)->scene, seconds, handler_check_call(lua, 3), &id,
                             mistake_error(lua)));
    match_object_push_handle(lua, id);
    return 1;
}

static int after(lua_State *lua) {
    return start_timer(lua, runner_after);
}

static int every(lua_State *lua) {
    return start_timer(lua, runner_every);
}

static int juggler(lua_State *lua) {
    object_self(lua, &MATCH_CLASS);
    object_push(lua, &JUGGLER_CLASS, match_object_check_juggler(lua, 2), sizeof(Object));
    return 1;
}

static int players(lua_State *lua) {
    object_self(lua, &MATCH_CLASS);
    const Scene *scene = rules_of(lua)->scene;
    const uint32_t count = player_count(scene);
    sandbox_charge(lua, 4 * (uint64_t)count);
    lua_createtable(lua, (int)count, 0);
    for (uint32_t index = 0; index < count; index++) {
        player_object_push(lua, player_at(scene, index)->id);
        lua_rawseti(lua, -2, index + 1);
    }
    return 1;
}

static int finish(lua_State *lua) {
    object_self(lua, &MATCH_CLASS);
    rules_of(lua)->finished = true;
    return 0;
}

static const Field MATCH_FIELDS[] = {
    {"tick", get_tick, NULL, 0, false},
    {"music", sound_binding_get_music, sound_binding_set_music, 0, false},
    {"time", get_time, NULL, 0, false},
    {"scene", presentation_get_name, NULL, 0, false},
};
static const luaL_Reg MATCH_METHODS[] = {
    {"after", after},
    {"every", every},
    {"juggler", juggler},
    {"players", players},
    {"finish", finish},
    {"present", presentation_request},
    {"high_scores", progress_binding_scores},
    {"submit_score", progress_binding_submit_score},
    {NULL, NULL},
};

const Class MATCH_CLASS = {
    .kind = KIND_MATCH,
    .name = "match",
    .phrase = "the match",
    .fields = MATCH_FIELDS,
    .field_count = COUNT_OF(MATCH_FIELDS),
    .methods = MATCH_METHODS,
    .needs_scene = true,
    .unknown_hint = "keep values of your own in `state`",
};
