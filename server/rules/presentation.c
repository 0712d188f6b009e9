#include "server/rules/presentation.h"

#include <stdio.h>

#include "server/rules/handler_call.h"
#include "server/rules/match_object.h"
#include "server/rules/mistake.h"
#include "server/rules/node_filter.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/sim/player.h"
#include "server/sim/stage.h"

enum { SCENES_PER_TICK_MAX = 8, WORK_TO_REQUEST = 100, WORK_TO_REMOVE = 10 };

// In TABLE_REQUEST, as a userdata whose user value is the list of arguments.
typedef struct {
    Handler builder;
    Handler enter;
    Transition transition;
    int argument_count;
    uint32_t node_count;
    uint32_t run_count;
    char place[PLACE_BYTES];
    NodeId nodes[STAGE_KEPT_MAX];
    RunId runs[STAGE_KEPT_MAX];
} Request;

static void read_kept(lua_State *lua, int list, Request *request) {
    const uint32_t count = value_list(lua, list, "keep", STAGE_KEPT_MAX);
    for (uint32_t index = 0; index < count; index++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, list, index + 1);
        const Object *object = object_at(lua, -1);
        if (object && object->class == &HANDLE_CLASS) {
            request->runs[request->run_count++] = object->id;
        } else if (!object || object->class != &NODE_CLASS) {
            mistake_wrong_value(lua, -1, "each entry of keep", "a node or a timer's handle");
        } else if (object->id == SCENE_ROOT) {
            mistake_raise(lua, "the scene itself cannot be kept; keep some of its :children()");
        } else {
            request->nodes[request->node_count++] = (NodeId)object->id;
        }
    }
}

static void read_options(lua_State *lua, int options, Request *request) {
    static const char *const names[] = {"enter", "keep", "transition"};
    const int top = lua_gettop(lua);
    value_options(lua, options, "present's table of options", names, COUNT_OF(names));
    if (value_push_option(lua, options, "enter")) {
        request->enter = handler_check(lua, -1, "enter");
    }
    if (value_push_option(lua, options, "keep")) {
        read_kept(lua, lua_gettop(lua), request);
    }
    if (value_push_option(lua, options, "transition")) {
        request->transition = node_filter_read_transition(lua, lua_gettop(lua));
    }
    lua_settop(lua, top);
}

int presentation_request(lua_State *lua) {
    object_self(lua, &MATCH_CLASS);
    const int last = lua_gettop(lua);
    const int handler = lua_istable(lua, 2) ? 3 : 2;
    const Handler builder = handler_check(lua, handler, "the scene's handler");
    sandbox_charge(lua, WORK_TO_REQUEST + sizeof(Request) / 16);
    Request *request = lua_newuserdatauv(lua, sizeof *request, 1);
    *request = (Request){.builder = builder, .argument_count = last - handler};
    mistake_locate(lua, request->place);
    if (handler == 3) {
        read_options(lua, 2, request);
    }
    lua_createtable(lua, request->argument_count, 0);
    for (int position = 1; position <= request->argument_count; position++) {
        lua_pushvalue(lua, handler + position);
        lua_rawseti(lua, -2, position);
    }
    lua_setiuservalue(lua, -2, 1);
    rules_set_entry(lua, TABLE_REQUEST, 1);
    rules_of(lua)->presenting = true;
    return 0;
}

void presentation_get_name(const Access *access) {
    const Handler builder = stage_presented(access->scene).builder;
    if (builder) {
        handler_push_name(access->lua, builder);
    } else {
        lua_pushliteral(access->lua, "start");
    }
}

// A root outlives its scene, so what Lua keeps for it must be dropped by hand.
static void forget_root(lua_State *lua, const Request *request, NodeId root) {
    for (uint32_t index = 0; index < request->node_count; index++) {
        if (request->nodes[index] == root) {
            return;
        }
    }
    node_object_push(lua, root);
    for (int kept = KEPT_NAME; root && kept <= KEPT_DATA; kept++) {
        lua_pushnil(lua);
        lua_setiuservalue(lua, -2, kept);
    }
    lua_pop(lua, 1);
    node_object_forget(rules_of(lua), root);
}

static void clear_scene(lua_State *lua, const Request *request) {
    Scene *scene = rules_of(lua)->scene;
    sandbox_charge(lua, WORK_TO_REMOVE * (uint64_t)scene_node_count(scene));
    const StageKept kept = {request->nodes, request->node_count, request->runs, request->run_count};
    mistake_check(
        lua, stage_present(scene, request->builder, request->enter, &kept, mistake_error(lua)));
    forget_root(lua, request, SCENE_ROOT);
    forget_root(lua, request, SCENE_HUD);
    for (uint32_t index = 0; index < player_count(scene); index++) {
        forget_root(lua, request, player_at(scene, index)->hud);
    }
}

static void enter(lua_State *lua, void *player) {
    const Handler handler = stage_presented(rules_of(lua)->scene).enter;
    handler_push(lua, handler);
    player_object_push(lua, *(const PlayerId *)player);
    handler_call(lua, handler, 1, 0);
}

static void present(lua_State *lua, void *earlier) {
    Rules *rules = rules_of(lua);
    rules->presenting = false;
    rules_push_entry(lua, TABLE_REQUEST, 1);
    const Request *request = lua_touserdata(lua, 1);
    rules_clear_entry(rules, TABLE_REQUEST, 1);
    snprintf(rules->place, sizeof rules->place, "%s", request->place);
    if (*(const int *)earlier == SCENES_PER_TICK_MAX) {
        mistake_raise(lua,
                      "scenes have presented one another %d times in one tick; present the next "
                      "from a timer, or when something happens",
                      SCENES_PER_TICK_MAX);
    }
    clear_scene(lua, request);
    if (request->transition.seconds > 0) {
        node_filter_begin_transition(lua, request->transition);
    }
    lua_getiuservalue(lua, 1, 1);
    luaL_checkstack(lua, request->argument_count + LUA_MINSTACK, NULL);
    handler_push(lua, request->builder);
    for (int position = 1; position <= request->argument_count; position++) {
        lua_rawgeti(lua, 2, position);
    }
    handler_call(lua, request->builder, request->argument_count, 0);
    for (uint32_t index = 0; request->enter && index < player_count(rules->scene); index++) {
        enter(lua, &(PlayerId){player_at(rules->scene, index)->id});
    }
}

Status rules_present(Rules *rules, Error *error) {
    if (!rules->presenting) {
        return STATUS_OK;
    }
    // Building a level is like loading, but to grant that budget on every tick would be no limit.
    const Presented last = stage_presented(rules->scene);
    if (last.tick == 0 || scene_tick(rules->scene) - last.tick >= rules->info.tick_rate) {
        sandbox_refill_as_for_loading(rules->sandbox);
    }
    Status status = STATUS_OK;
    for (int earlier = 0; rules->presenting && status == STATUS_OK; earlier++) {
        status = sandbox_protect(rules->sandbox, present, &earlier, error);
    }
    return status;
}

Status rules_enter(Rules *rules, PlayerId player, Error *error) {
    return stage_presented(rules->scene).enter
               ? sandbox_protect(rules->sandbox, enter, &player, error)
               : STATUS_OK;
}
