#include "server/rules/node_object.h"

#include "server/rules/body_object.h"
#include "server/rules/camera_object.h"
#include "server/rules/copy.h"
#include "server/rules/habits.h"
#include "server/rules/map_methods.h"
#include "server/rules/mistake.h"
#include "server/rules/node_filter.h"
#include "server/rules/node_looks.h"
#include "server/rules/node_methods.h"
#include "server/rules/node_viewing.h"
#include "server/rules/node_visibility.h"
#include "server/rules/text_fields.h"
#include "server/rules/value.h"
#include "server/rules/widget_fields.h"
#include "server/sim/node.h"

void node_object_push(lua_State *lua, NodeId id) {
    if (rules_push_entry(lua, TABLE_NODES, id) != LUA_TNIL || id == 0) {
        return;
    }
    lua_pop(lua, 1);
    object_push(lua, &NODE_CLASS, id, sizeof(Object));
    // The name is taken now, because nothing may be allocated while a node is being removed.
    const Scene *scene = rules_of(lua)->scene;
    if (scene && node_exists(scene, id)) {
        lua_pushstring(lua, node_name(scene, id));
        lua_setiuservalue(lua, -2, KEPT_NAME);
    }
    lua_pushvalue(lua, -1);
    rules_set_entry(lua, TABLE_NODES, id);
}

NodeId node_object_check(lua_State *lua, int index, const char *what) {
    return (NodeId)object_check(lua, index, &NODE_CLASS, what)->id;
}

void node_object_forget(Rules *rules, NodeId id) {
    rules_clear_entry(rules, TABLE_PINNED, id);
    node_looks_forget(rules, id);
}

static void check_alive(lua_State *lua, const Object *object, int self) {
    if (node_exists(rules_of(lua)->scene, (NodeId)object->id)) {
        return;
    }
    const bool named = lua_getiuservalue(lua, self, KEPT_NAME) == LUA_TSTRING;
    mistake_raise(lua, "node %u%s has been removed; test its `alive` before using it",
                  (NodeId)object->id,
                  named ? lua_pushfstring(lua, " ('%s')", lua_tostring(lua, -1)) : "");
}

static void get_id(const Access *access) {
    lua_pushinteger(access->lua, access->id);
}

static void get_alive(const Access *access) {
    lua_pushboolean(access->lua, node_exists(access->scene, access->id));
}

static void get_name(const Access *access) {
    lua_getiuservalue(access->lua, access->self, KEPT_NAME);
}

static void set_name(const Access *access) {
    lua_State *lua = access->lua;
    const char *name =
        lua_isnil(lua, access->value) ? NULL : value_string(lua, access->value, "name");
    mistake_check(lua, node_set_name(access->scene, access->id, name, mistake_error(lua)));
    lua_pushvalue(lua, access->value);
    lua_setiuservalue(lua, access->self, KEPT_NAME);
}

// Makes the value on top the node's data, and leaves it there.
static void keep_data(const Access *access) {
    lua_State *lua = access->lua;
    lua_pushvalue(lua, -1);
    lua_setiuservalue(lua, access->self, KEPT_DATA);
    if (node_exists(access->scene, access->id)) {
        lua_pushvalue(lua, access->self);
        rules_set_entry(lua, TABLE_PINNED, access->id);
    }
}

static void get_data(const Access *access) {
    if (lua_getiuservalue(access->lua, access->self, KEPT_DATA) == LUA_TNIL) {
        lua_newtable(access->lua);
        keep_data(access);
    }
}

static void set_data(const Access *access) {
    if (!lua_istable(access->lua, access->value) && !lua_isnil(access->lua, access->value)) {
        mistake_wrong_value(access->lua, access->value, "data", "a table in braces");
    }
    lua_pushvalue(access->lua, access->value);
    keep_data(access);
}

static void get_parent(const Access *access) {
    node_object_push(access->lua, node_parent(access->scene, access->id));
}

static void set_parent(const Access *access) {
    lua_State *lua = access->lua;
    if (lua_isnil(lua, access->value)) {
        mistake_raise(lua, "a node's parent cannot be nil; to take it away, call its :remove()");
    }
    const NodeId parent = node_object_check(lua, access->value, "parent");
    sandbox_charge(lua, 100);
    mistake_check(lua, node_set_parent(access->scene, access->id, parent, mistake_error(lua)));
}

static void put_number(const Access *access, int field, double value) {
    mistake_check(access->lua, node_set_number(access->scene, access->id, (NumberField)field, value,
                                               mistake_error(access->lua)));
}

static void get_number(const Access *access) {
    const Appearance *appearance = node_appearance(access->scene, access->id);
    lua_pushnumber(access->lua, (double)appearance->numbers[access->field->detail]);
}

static void set_number(const Access *access) {
    habits_check_number(access->lua, access->value, access->field->detail, access->field->name);
    put_number(access, access->field->detail,
               value_number(access->lua, access->value, access->field->name));
}

static void set_scale(const Access *access) {
    const double scale = value_number(access->lua, access->value, "scale");
    put_number(access, NUMBER_SCALE_X, scale);
    put_number(access, NUMBER_SCALE_Y, scale);
}

static void get_anchor(const Access *access) {
    const float *numbers = node_appearance(access->scene, access->id)->numbers;
    copy_push_pair(access->lua, &PAIR_CLASS, 0,
                   (Vec2){numbers[NUMBER_ANCHOR_X], numbers[NUMBER_ANCHOR_Y]});
}

static void set_anchor(const Access *access) {
    const Vec2 anchor = value_pair(access->lua, access->value, "anchor");
    put_number(access, NUMBER_ANCHOR_X, (double)anchor.x);
    put_number(access, NUMBER_ANCHOR_Y, (double)anchor.y);
}

static void get_time_scale(const Access *access) {
    lua_pushnumber(access->lua, (double)node_time_scale(access->scene, access->id));
}

static void set_time_scale(const Access *access) {
    lua_State *lua = access->lua;
    const double scale = value_number(lua, access->value, "time_scale");
    mistake_check(lua, node_set_time_scale(access->scene, access->id, scale, mistake_error(lua)));
}

static void get_paused(const Access *access) {
    lua_pushboolean(access->lua, node_paused(access->scene, access->id));
}

static void set_paused(const Access *access) {
    node_set_paused(access->scene, access->id, value_boolean(access->lua, access->value, "paused"));
}

static void check_scene(const Access *access) {
    if (access->id != SCENE_ROOT) {
        mistake_raise(access->lua, "only the scene has '%s'; write scene.%s", access->field->name,
                      access->field->name);
    }
}

static void get_hud(const Access *access) {
    check_scene(access);
    node_object_push(access->lua, SCENE_HUD);
}

static void get_gravity(const Access *access) {
    check_scene(access);
    copy_push_pair(access->lua, &PAIR_CLASS, 0, world_gravity(body_world(access->scene)));
}

static void set_gravity(const Access *access) {
    lua_State *lua = access->lua;
    check_scene(access);
    const Vec2 gravity = value_pair(lua, access->value, "gravity");
    mistake_check(lua, world_set_gravity(body_world(access->scene), gravity, mistake_error(lua)));
}

static void get_physics_speed(const Access *access) {
    check_scene(access);
    lua_pushnumber(access->lua, (double)body_physics_speed(access->scene));
}

static void set_physics_speed(const Access *access) {
    lua_State *lua = access->lua;
    check_scene(access);
    const double speed = value_number(lua, access->value, "physics_speed");
    mistake_check(lua, body_set_physics_speed(access->scene, speed, mistake_error(lua)));
}

// In a table given to `add`, the general comes before the particular (scale before scale_x, and a
// texture's size before width), and the body comes once the node is in its place.
static const Field FIELDS[] = {
    {"id", get_id, NULL, 0, true},
    {"alive", get_alive, NULL, 0, true},
    {"name", get_name, set_name, 0, true},
    {"data", get_data, set_data, 0, true},
    {"parent", get_parent, set_parent, 0, false},
    {"x", get_number, set_number, NUMBER_X, false},
    {"y", get_number, set_number, NUMBER_Y, false},
    {"z", get_number, set_number, NUMBER_Z, false},
    {"rotation", get_number, set_number, NUMBER_ROTATION, false},
    {"scale", get_number, set_scale, NUMBER_SCALE_X, false},
    {"scale_x", get_number, set_number, NUMBER_SCALE_X, false},
    {"scale_y", get_number, set_number, NUMBER_SCALE_Y, false},
    {"shape", node_looks_get_described, node_looks_set_shape, DECLARED_SHAPE, false},
    {"flip_x", node_looks_get_flip, node_looks_set_flip, FLAG_FLIP_X, false},
    {"flip_y", node_looks_get_flip, node_looks_set_flip, FLAG_FLIP_Y, false},
    {"texture", node_looks_get_texture, node_looks_set_texture, 0, false},
    {"anchor", get_anchor, set_anchor, 0, false},
    {"width", get_number, set_number, NUMBER_WIDTH, false},
    {"height", get_number, set_number, NUMBER_HEIGHT, false},
    {"alpha", get_number, set_number, NUMBER_ALPHA, false},
    {"color", node_looks_get_color, node_looks_set_color, 0, false},
    {"color_blend", get_number, set_number, NUMBER_COLOR_BLEND, false},
    {"blend", node_looks_get_blend, node_looks_set_blend, 0, false},
    {"hidden", node_looks_get_hidden, node_looks_set_hidden, 0, false},
    {"visible_to", node_visibility_get, node_visibility_set, 0, false},
    {"text", node_looks_get_text, node_looks_set_text, 0, false},
    {"font", text_fields_get, text_fields_set, STYLE_FONT, false},
    {"font_size", text_fields_get, text_fields_set, STYLE_FONT_SIZE, false},
    {"bold", text_fields_get, text_fields_set, STYLE_BOLD, false},
    {"align", text_fields_get, text_fields_set, STYLE_ALIGN, false},
    {"vertical_align", text_fields_get, text_fields_set, STYLE_VERTICAL_ALIGN, false},
    {"line_spacing", text_fields_get, text_fields_set, STYLE_LINE_SPACING, false},
    {"outline", text_fields_get, text_fields_set, STYLE_OUTLINE, false},
    {"outline_color", text_fields_get, text_fields_set, STYLE_OUTLINE_COLOR, false},
    {"emitter", node_looks_get_described, node_looks_set_described, DECLARED_EMITTER, false},
    {"parallax", node_looks_get_described, node_looks_set_described, DECLARED_PARALLAX, false},
    {"filter", node_looks_get_described, node_filter_set, DECLARED_FILTER, false},
    {"scroll", node_looks_get_scroll, node_looks_set_scroll, 0, false},
    {"stack", node_viewing_get_stack, node_viewing_set_stack, 0, false},
    {"edge", node_viewing_get_edge, node_viewing_set_edge, 0, false},
    {"on_tap", widget_fields_get_on_tap, widget_fields_set_on_tap, 0, false},
    {"button", widget_fields_get_options, widget_fields_set_options, WIDGET_BUTTON, false},
    {"slider", widget_fields_get_options, widget_fields_set_options, WIDGET_SLIDER, false},
    {"text_field", widget_fields_get_options, widget_fields_set_options, WIDGET_TEXT_FIELD, false},
    {"value", widget_fields_get_value, widget_fields_set_value, 0, false},
    {"disabled", widget_fields_get_disabled, widget_fields_set_disabled, 0, false},
    {"time_scale", get_time_scale, set_time_scale, 0, false},
    {"paused", get_paused, set_paused, 0, false},
    {"body", body_object_get, body_object_set, 0, false},
    {"class", map_methods_get_class, NULL, 0, false},
    {"properties", map_methods_get_properties, NULL, 0, false},
    {"grid", map_methods_get_grid, NULL, 0, false},
    {"hud", get_hud, NULL, 0, false},
    {"camera", camera_object_get, camera_object_set, 0, false},
    {"gravity", get_gravity, set_gravity, 0, false},
    {"physics_speed", get_physics_speed, set_physics_speed, 0, false},
};

const Class NODE_CLASS = {
    .kind = KIND_NODE,
    .name = "node",
    .phrase = "a node",
    .fields = FIELDS,
    .field_count = COUNT_OF(FIELDS),
    .methods = NODE_METHODS,
    .user_values = KEPT_BODY,
    .needs_scene = true,
    .check_alive = check_alive,
    .unknown_hint = "keep values of your own in its `data`",
};
