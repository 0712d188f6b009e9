#include "server/rules/node_filter.h"

#include "server/rules/description.h"
#include "server/rules/mistake.h"
#include "server/rules/node_looks.h"
#include "server/sim/node.h"
#include "shared/node/filter.h"

void node_filter_set(const Access *access) {
    lua_State *lua = access->lua;
    const bool is_none = lua_isnil(lua, access->value);
    Description description = {0};
    if (is_none) {
        lua_pushnil(lua);
    } else {
        description = description_push_encoded(lua, access->value, "filter");
    }
    const Blob *previous = node_appearance(access->scene, access->id)->declared[DECLARED_FILTER];
    Blob *blob = NULL;
    mistake_check(
        lua, filter_declare(is_none ? NULL : &description, previous, &blob, mistake_error(lua)));
    node_declare(access->scene, access->id, DECLARED_FILTER, blob);
    blob_release(blob);
    node_looks_keep_described(access);
}

Transition node_filter_read_transition(lua_State *lua, int index) {
    const Description description = description_push_encoded(lua, index, "transition");
    Transition transition = {0};
    mistake_check(lua, transition_read(&description, &transition, mistake_error(lua)));
    return transition;
}

void node_filter_begin_transition(lua_State *lua, Transition transition) {
    Scene *scene = rules_of(lua)->scene;
    Blob *blob = NULL;
    transition.start_tick = scene_tick(scene);
    mistake_check(lua, transition_encode(&transition, &blob, mistake_error(lua)));
    node_declare(scene, SCENE_ROOT, DECLARED_FILTER, blob);
    blob_release(blob);
}
