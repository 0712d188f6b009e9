#include "server/rules/node_visibility.h"

#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/sim/node.h"
#include "server/sim/visibility.h"

enum { WORK_PER_NODE = 4 };

static void check_not_root(lua_State *lua, NodeId id) {
    if (node_parent(rules_of(lua)->scene, id) == 0) {
        mistake_raise(lua, "the scene and the huds cannot be hidden from players; "
                           "add a node, and hide that");
    }
}

static void charge(lua_State *lua, uint32_t nodes) {
    sandbox_charge(lua, (uint64_t)nodes * WORK_PER_NODE);
}

void node_visibility_get(const Access *access) {
    lua_State *lua = access->lua;
    if (!visibility_is_limited(access->scene, access->id)) {
        lua_pushnil(lua);
        return;
    }
    lua_newtable(lua);
    lua_Integer count = 0;
    for (uint32_t i = 0; i < player_count(access->scene); i++) {
        const PlayerId player = player_at(access->scene, i)->id;
        if (visibility_get(access->scene, access->id, player)) {
            player_object_push(lua, player);
            lua_rawseti(lua, -2, ++count);
        }
    }
    copy_wrap(lua);
}

// A team may well list someone who has left, so that is no mistake.
static PlayerId read_player(lua_State *lua, int index, const char *what) {
    const Object *object = object_at(lua, index);
    if (!object || object->class != &PLAYER_CLASS) {
        mistake_wrong_value(lua, index, what, "a player");
    }
    return (PlayerId)object->id;
}

static uint32_t read_players(lua_State *lua, int index, PlayerId players[GAME_PLAYERS_MAX]) {
    const Object *object = object_at(lua, index);
    if (object && object->class == &PLAYER_CLASS) {
        players[0] = (PlayerId)object->id;
        return 1;
    }
    if (!copy_unwrap(lua, index) && !lua_istable(lua, index)) {
        mistake_wrong_value(lua, index, "visible_to", "a player, a list of players, or nil");
    }
    const uint32_t count = value_list(lua, index, "visible_to", GAME_PLAYERS_MAX);
    for (uint32_t i = 0; i < count; i++) {
        lua_rawgeti(lua, index, i + 1);
        players[i] = read_player(lua, lua_gettop(lua), "each of visible_to");
        lua_pop(lua, 1);
    }
    return count;
}

void node_visibility_set(const Access *access) {
    lua_State *lua = access->lua;
    check_not_root(lua, access->id);
    PlayerId players[GAME_PLAYERS_MAX];
    const bool is_private = !lua_isnil(lua, access->value);
    const uint32_t count = is_private ? read_players(lua, access->value, players) : 0;
    charge(lua, visibility_limit(access->scene, access->id, is_private, players, count));
}

static int set_for_one(lua_State *lua, bool is_visible) {
    const NodeId id = (NodeId)object_self(lua, &NODE_CLASS)->id;
    const PlayerId player = read_player(lua, 2, "the first argument");
    check_not_root(lua, id);
    charge(lua, visibility_set(rules_of(lua)->scene, id, player, is_visible));
    return 0;
}

int node_visibility_hide_from(lua_State *lua) {
    return set_for_one(lua, false);
}

int node_visibility_show_to(lua_State *lua) {
    return set_for_one(lua, true);
}
