#include "server/rules/query_methods.h"

#include "server/rules/body_object.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/value.h"
#include "server/sim/geometry.h"

enum { WORK_TO_ASK = 50, WORK_TO_LIST = 20, WORK_FOR_A_HIT = 60, WORK_TO_MEET_MAX = 2000000 };

static World *world_of_self(lua_State *lua, const char *method) {
    if (object_self(lua, &NODE_CLASS)->id != SCENE_ROOT) {
        mistake_raise(lua, "only the scene has '%s'; write scene:%s(...)", method, method);
    }
    return body_world(rules_of(lua)->scene);
}

static void read_seen_by(lua_State *lua, int index, QueryFilter *filter) {
    Rules *rules = rules_of(lua);
    const Object *object = object_at(lua, index);
    if (!object || object->class != &PLAYER_CLASS) {
        mistake_wrong_value(lua, index, "seen_by", "a player");
    }
    if (!rules->rewind) {
        mistake_raise(lua, "seen_by needs the match to remember where bodies were; write "
                           "game.rewind = 0.3 at the top of game.lua");
    }
    sandbox_charge(lua, world_body_count(body_world(rules->scene)));
    mistake_check(lua, rewind_look(rules->rewind, rules->scene, (PlayerId)object->id, filter,
                                   mistake_error(lua)));
}

// `all` is NULL for a query that has no such option.
static QueryFilter read_options(lua_State *lua, int index, bool *all) {
    static const char *const names[] = {"category", "except", "ignore", "seen_by", "all"};
    QueryFilter filter = {0};
    if (lua_isnoneornil(lua, index)) {
        return filter;
    }
    value_options(lua, index, "a query's table of options", names, COUNT_OF(names) - (all ? 0 : 1));
    if (value_push_option(lua, index, "category")) {
        filter.by_category = true;
        filter.category = body_object_check_categories(lua, -1, "category");
    }
    if (value_push_option(lua, index, "except")) {
        filter.except = body_object_check_categories(lua, -1, "except");
    }
    if (value_push_option(lua, index, "ignore")) {
        // A shot may outlive its shooter, so a removed node will do.
        const Object *object = object_at(lua, -1);
        if (!object || object->class != &NODE_CLASS) {
            mistake_wrong_value(lua, -1, "ignore", "a node");
        }
        filter.ignore = (uint32_t)object->id;
    }
    if (value_push_option(lua, index, "seen_by")) {
        read_seen_by(lua, -1, &filter);
    }
    if (all && value_push_option(lua, index, "all")) {
        *all = value_boolean(lua, -1, "all");
    }
    return filter;
}

static void set_number(lua_State *lua, const char *name, float value) {
    lua_pushnumber(lua, (double)value);
    lua_setfield(lua, -2, name);
}

static void push_hit(lua_State *lua, const QueryHit *hit) {
    lua_createtable(lua, 0, 6);
    node_object_push(lua, hit->owner);
    lua_setfield(lua, -2, "node");
    set_number(lua, "x", hit->point.x);
    set_number(lua, "y", hit->point.y);
    set_number(lua, "normal_x", hit->normal.x);
    set_number(lua, "normal_y", hit->normal.y);
    set_number(lua, "distance", hit->distance);
}

static Vec2 read_end(lua_State *lua, int index, const char *x_name, const char *y_name) {
    const float x = value_float(lua, index, x_name);
    return (Vec2){x, value_float(lua, index + 1, y_name)};
}

int query_methods_ray(lua_State *lua) {
    World *world = world_of_self(lua, "ray");
    const Vec2 from = read_end(lua, 2, "x1", "y1");
    const Vec2 to = read_end(lua, 4, "x2", "y2");
    bool all = false;
    const QueryFilter filter = read_options(lua, 6, &all);
    QueryResult result;
    mistake_check(lua, query_ray(world, from, to, all, filter, &result, mistake_error(lua)));
    sandbox_charge(lua, WORK_TO_ASK + result.work + (uint64_t)WORK_FOR_A_HIT * result.count);
    if (all) {
        lua_createtable(lua, (int)result.count, 0);
        for (uint32_t i = 0; i < result.count; i++) {
            push_hit(lua, &result.hits[i]);
            lua_rawseti(lua, -2, i + 1);
        }
        return 1;
    }
    if (result.count == 0) {
        lua_pushnil(lua);
        return 1;
    }
    node_object_push(lua, result.hits->owner);
    push_hit(lua, result.hits);
    return 2;
}

static int list_nodes(lua_State *lua, World *world, QueryArea area, int options) {
    const QueryFilter filter = read_options(lua, options, NULL);
    QueryResult result;
    mistake_check(lua, query_area(world, &area, filter, &result, mistake_error(lua)));
    sandbox_charge(lua, WORK_TO_ASK + result.work + (uint64_t)WORK_TO_LIST * result.count);
    lua_createtable(lua, (int)result.count, 0);
    for (uint32_t i = 0; i < result.count; i++) {
        node_object_push(lua, result.hits[i].owner);
        lua_rawseti(lua, -2, i + 1);
    }
    return 1;
}

static float read_size(lua_State *lua, int index, const char *what) {
    const float size = value_float(lua, index, what);
    if (size < 0) {
        mistake_wrong_value(lua, index, what, "zero or more");
    }
    return size;
}

int query_methods_at(lua_State *lua) {
    World *world = world_of_self(lua, "at");
    return list_nodes(lua, world, query_circle(value_point(lua, 2), 0), 4);
}

int query_methods_within(lua_State *lua) {
    World *world = world_of_self(lua, "within");
    const Vec2 low = value_point(lua, 2);
    const float width = read_size(lua, 4, "the width");
    const float height = read_size(lua, 5, "the height");
    return list_nodes(lua, world, query_box(low, vec2_add(low, (Vec2){width, height})), 6);
}

int query_methods_near(lua_State *lua) {
    World *world = world_of_self(lua, "near");
    const Vec2 center = value_point(lua, 2);
    return list_nodes(lua, world, query_circle(center, read_size(lua, 4, "the radius")), 5);
}

int query_methods_intersects(lua_State *lua) {
    const NodeId id = (NodeId)object_self(lua, &NODE_CLASS)->id;
    const NodeId other = node_object_check(lua, 2, "the other node");
    QueryMeeting meeting;
    mistake_check(lua, geometry_intersects(rules_of(lua)->scene, id, other, WORK_TO_MEET_MAX,
                                           &meeting, mistake_error(lua)));
    sandbox_charge(lua, WORK_TO_ASK + meeting.work);
    if (!meeting.touching && meeting.work > WORK_TO_MEET_MAX) {
        mistake_raise(lua, "these two bodies have too many shapes in one place to compare; give "
                           "one of them a simpler outline");
    }
    lua_pushboolean(lua, meeting.touching);
    return 1;
}
