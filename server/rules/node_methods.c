#include "server/rules/node_methods.h"

#include "server/rules/action_object.h"
#include "server/rules/burst_method.h"
#include "server/rules/cloning.h"
#include "server/rules/joint_object.h"
#include "server/rules/map_methods.h"
#include "server/rules/match_object.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/node_visibility.h"
#include "server/rules/query_methods.h"
#include "server/rules/sound_binding.h"
#include "server/rules/steer_method.h"
#include "server/rules/value.h"
#include "server/sim/geometry.h"
#include "server/sim/level.h"
#include "server/sim/node.h"
#include "server/sim/runner.h"

enum { WORK_TO_ADD = 100, WORK_TO_RUN = 50, WORK_TO_LIST = 10 };

static NodeId self_of(lua_State *lua) {
    return (NodeId)object_self(lua, &NODE_CLASS)->id;
}

static Scene *scene_of(lua_State *lua) {
    return rules_of(lua)->scene;
}

// For a walk of the tree below a node, of which the whole scene is the most that there can be.
static void charge_walk(lua_State *lua, NodeId top) {
    uint64_t count = 0;
    const Scene *scene = scene_of(lua);
    if (top == SCENE_ROOT) {
        count = scene_node_count(scene);
    }
    for (NodeId at = top == SCENE_ROOT ? 0 : node_first_child(scene, top); at; count++) {
        NodeId next = node_first_child(scene, at);
        for (; !next && at != top; at = node_parent(scene, at)) {
            next = node_next_sibling(scene, at);
        }
        at = next;
    }
    sandbox_charge(lua, count);
}

static int add(lua_State *lua) {
    Rules *rules = rules_of(lua);
    const NodeId parent = self_of(lua);
    const bool has_fields = !lua_isnone(lua, 2);
    if (object_at(lua, 2) && object_at(lua, 2)->class == &NODE_CLASS) {
        mistake_raise(lua, "add makes a new node from a table; to move one, assign its `parent`");
    }
    if (has_fields) {
        value_table(lua, 2, "the list of fields");
    }
    sandbox_charge(lua, WORK_TO_ADD);
    NodeId id = 0;
    mistake_check(lua, node_create(rules->scene, parent, &id, mistake_error(lua)));
    node_object_push(lua, id);
    if (has_fields) {
        rules->unfinished_node = id;
        object_assign(lua, lua_gettop(lua), 2, NULL, 0);
        rules->unfinished_node = 0;
    }
    return 1;
}

static int remove_node(lua_State *lua) {
    const NodeId id = (NodeId)object_any_self(lua, &NODE_CLASS)->id;
    if (node_exists(scene_of(lua), id) && !node_parent(scene_of(lua), id)) {
        mistake_raise(lua, "the scene and the huds cannot be removed; remove their :children()");
    }
    node_remove(scene_of(lua), id);
    return 0;
}

static int teleport(lua_State *lua) {
    const NodeId id = self_of(lua);
    const Vec2 to = value_point(lua, 2);
    const uint64_t before = node_work(scene_of(lua));
    mistake_check(lua,
                  node_teleport(scene_of(lua), id, (double)to.x, (double)to.y, mistake_error(lua)));
    sandbox_charge(lua, node_work(scene_of(lua)) - before);
    return 0;
}

static void append_node(lua_State *lua, NodeId id, lua_Integer position) {
    sandbox_charge(lua, WORK_TO_LIST);
    node_object_push(lua, id);
    lua_rawseti(lua, -2, position);
}

static int children(lua_State *lua) {
    const NodeId id = self_of(lua);
    const Scene *scene = scene_of(lua);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (NodeId child = node_first_child(scene, id); child;
         child = node_next_sibling(scene, child)) {
        if (level_is_patch(scene, child)) {
            sandbox_charge(lua, 1);
        } else {
            append_node(lua, child, ++count);
        }
    }
    return 1;
}

static int find(lua_State *lua) {
    const NodeId id = self_of(lua);
    const char *name = value_string(lua, 2, "the name");
    charge_walk(lua, id);
    node_object_push(lua, node_find(scene_of(lua), id, name, 0));
    return 1;
}

static int find_all(lua_State *lua) {
    const NodeId id = self_of(lua);
    const char *name = value_string(lua, 2, "the name");
    charge_walk(lua, id);
    lua_newtable(lua);
    lua_Integer count = 0;
    for (NodeId found = 0; (found = node_find(scene_of(lua), id, name, found));) {
        append_node(lua, found, ++count);
    }
    return 1;
}

static int push_frame(lua_State *lua, Frame frame) {
    lua_pushnumber(lua, (double)frame.x);
    lua_pushnumber(lua, (double)frame.y);
    lua_pushnumber(lua, (double)frame.width);
    lua_pushnumber(lua, (double)frame.height);
    return 4;
}

static int frame(lua_State *lua) {
    const NodeId id = self_of(lua);
    return push_frame(lua, geometry_frame(scene_of(lua), id));
}

static int accumulated_frame(lua_State *lua) {
    const NodeId id = self_of(lua);
    charge_walk(lua, id);
    return push_frame(lua, geometry_accumulated_frame(scene_of(lua), id));
}

static int bounds_in(lua_State *lua) {
    const NodeId id = self_of(lua);
    const NodeId other = node_object_check(lua, 2, "the other node");
    return push_frame(lua, geometry_bounds_in(scene_of(lua), id, other));
}

static int contains(lua_State *lua) {
    const NodeId id = self_of(lua);
    lua_pushboolean(lua, geometry_contains(scene_of(lua), id, value_point(lua, 2)));
    return 1;
}

static int convert(lua_State *lua) {
    const NodeId id = self_of(lua);
    const Vec2 from = value_point(lua, 2);
    const NodeId other = node_object_check(lua, 4, "the other node");
    const Vec2 to = geometry_convert(scene_of(lua), id, from, other);
    lua_pushnumber(lua, (double)to.x);
    lua_pushnumber(lua, (double)to.y);
    return 2;
}

// Starting or stopping one looks through those that the node has.
static void charge_runs(lua_State *lua, NodeId id) {
    sandbox_charge(lua, 2 * (uint64_t)runner_count_on_node(scene_of(lua), id));
}

static int run(lua_State *lua) {
    static const char *const names[] = {"key", "juggler"};
    const NodeId id = self_of(lua);
    Action *action = action_object_check(lua, 2, "what it runs");
    RunOptions options = {0};
    if (!lua_isnoneornil(lua, 3)) {
        value_options(lua, 3, "run's table of options", names, COUNT_OF(names));
        if (value_push_option(lua, 3, "key")) {
            options.key = value_string(lua, -1, "key");
        }
        if (value_push_option(lua, 3, "juggler")) {
            options.juggler = match_object_check_juggler(lua, -1);
        }
    }
    sandbox_charge(lua, WORK_TO_RUN);
    charge_runs(lua, id);
    RunId handle = 0;
    mistake_check(lua,
                  runner_start(scene_of(lua), id, action, options, &handle, mistake_error(lua)));
    match_object_push_handle(lua, handle);
    return 1;
}

static int cancel(lua_State *lua) {
    const NodeId id = self_of(lua);
    charge_runs(lua, id);
    runner_cancel_node(scene_of(lua), id,
                       lua_isnone(lua, 2) ? NULL : value_string(lua, 2, "the key"));
    return 0;
}

const luaL_Reg NODE_METHODS[] = {
    {"add", add},
    {"remove", remove_node},
    {"clone", cloning_clone_node},
    {"joint", joint_object_create},
    {"teleport", teleport},
    {"hide_from", node_visibility_hide_from},
    {"show_to", node_visibility_show_to},
    {"children", children},
    {"find", find},
    {"find_all", find_all},
    {"frame", frame},
    {"accumulated_frame", accumulated_frame},
    {"bounds_in", bounds_in},
    {"contains", contains},
    {"convert", convert},
    {"intersects", query_methods_intersects},
    {"ray", query_methods_ray},
    {"at", query_methods_at},
    {"within", query_methods_within},
    {"near", query_methods_near},
    {"steer", steer_method},
    {"burst", burst_method},
    {"play", sound_binding_play_on_node},
    {"run", run},
    {"cancel", cancel},
    {"load_map", map_methods_load_map},
    {"layer", map_methods_layer},
    {"objects", map_methods_objects},
    {"remove_object", map_methods_remove_object},
    {"cell_at", map_methods_cell_at},
    {"cell_center", map_methods_cell_center},
    {"tile", map_methods_tile},
    {"tile_at", map_methods_tile_at},
    {"set_tile", map_methods_set_tile},
    {"set_tile_at", map_methods_set_tile_at},
    {NULL, NULL},
};
