#include "server/rules/widget_fields.h"

#include <math.h>
#include <stdio.h>

#include "server/rules/copy.h"
#include "server/rules/handler.h"
#include "server/rules/mistake.h"
#include "server/rules/names.h"
#include "server/rules/node_looks.h"
#include "server/rules/value.h"
#include "server/sim/node.h"
#include "shared/base/utf8.h"

enum { WORK_PER_WIDGET = 100, OPTIONS_MAX = 11 };

#define COMMON_OPTIONS "color", "focus", "hover_texture", "pressed_texture", "disabled_texture"

static const struct {
    const char *field;
    Vec2 size;
    size_t option_count;
    const char *options[OPTIONS_MAX];
} KINDS[WIDGET_KIND_COUNT] = {
    {"button", {200, 48}, 6, {"label", COMMON_OPTIONS}},
    {"slider", {240, 32}, 11, {"min", "max", "step", "value", "on_change", "knob", COMMON_OPTIONS}},
    {"text_field",
     {280, 44},
     10,
     {"placeholder", "max_length", "value", "on_change", "on_submit", COMMON_OPTIONS}},
};

static const char *const TEXTURE_OPTIONS[WIDGET_TEXTURE_COUNT] = {
    "hover_texture", "pressed_texture", "disabled_texture", "knob"};
static const char *const HANDLER_OPTIONS[WIDGET_HANDLER_COUNT] = {"on_change", "on_submit"};

void widget_fields_get_on_tap(const Access *access) {
    if (node_appearance(access->scene, access->id)->words[WORD_FLAGS] & FLAG_TAP_THROUGH) {
        lua_pushboolean(access->lua, false);
    } else {
        handler_push_name(access->lua, node_tap_handler(access->scene, access->id));
    }
}

void widget_fields_set_on_tap(const Access *access) {
    lua_State *lua = access->lua;
    const bool has_handler = lua_toboolean(lua, access->value);
    node_set_tap_handler(access->scene, access->id,
                         has_handler ? handler_check(lua, access->value, "on_tap") : 0);
    node_set_tap_through(access->scene, access->id, lua_isboolean(lua, access->value));
}

bool widget_fields_load(lua_State *lua, NodeId node, Widget *out) {
    Rules *rules = rules_of(lua);
    const Blob *blob = node_appearance(rules->scene, node)->declared[DECLARED_WIDGET];
    sandbox_charge(lua, blob ? WORK_PER_WIDGET + blob->size : 0);
    return widget_decode(blob, &rules->unpacker, out);
}

void widget_fields_store(lua_State *lua, NodeId node, const Widget *widget) {
    sandbox_charge(lua, WORK_PER_WIDGET + strlen(widget->text));
    Blob *blob = NULL;
    mistake_check(lua, widget_encode(widget, &blob, mistake_error(lua)));
    node_declare(rules_of(lua)->scene, node, DECLARED_WIDGET, blob);
    blob_release(blob);
}

static void push_number(lua_State *lua, const Widget *slider, double number) {
    const bool counts = slider->step >= 1 && slider->step == floor(slider->step) &&
                        slider->min == floor(slider->min);
    if (counts && number == floor(number)) {
        lua_pushinteger(lua, (lua_Integer)number);
    } else {
        lua_pushnumber(lua, number);
    }
}

void widget_fields_push_value(lua_State *lua, const Widget *widget) {
    if (widget->kind == WIDGET_SLIDER) {
        push_number(lua, widget, widget->number);
    } else {
        lua_pushstring(lua, widget->text);
    }
}

void widget_fields_read_value(lua_State *lua, int index, Widget *widget) {
    if (widget->kind == WIDGET_SLIDER) {
        widget->number = value_number(lua, index, "a slider's value");
        return;
    }
    const char *text = value_string(lua, index, "a text field's value");
    sandbox_charge(lua, strlen(text));
    widget_confine_text(widget->text, widget->max_length, text);
}

// Options

// Pops a value into the table below it.
static void put(lua_State *lua, const char *key) {
    lua_setfield(lua, -2, key);
}

static void put_own_options(const Access *access, const Widget *widget) {
    lua_State *lua = access->lua;
    if (widget->kind == WIDGET_BUTTON) {
        node_looks_get_text(access);
        put(lua, "label");
        return;
    }
    if (widget->kind == WIDGET_SLIDER) {
        push_number(lua, widget, widget->min);
        put(lua, "min");
        push_number(lua, widget, widget->max);
        put(lua, "max");
        push_number(lua, widget, widget->step);
        put(lua, "step");
    } else {
        lua_pushinteger(lua, widget->max_length);
        put(lua, "max_length");
        lua_pushstring(lua, widget->placeholder);
        put(lua, "placeholder");
    }
    widget_fields_push_value(lua, widget);
    put(lua, "value");
}

void widget_fields_get_options(const Access *access) {
    lua_State *lua = access->lua;
    Widget widget;
    if (!widget_fields_load(lua, access->id, &widget) ||
        widget.kind != (WidgetKind)access->field->detail) {
        lua_pushnil(lua);
        return;
    }
    lua_newtable(lua);
    put_own_options(access, &widget);
    char color[16];
    snprintf(color, sizeof color, "#%06x", widget.color);
    lua_pushstring(lua, color);
    put(lua, "color");
    lua_pushboolean(lua, widget.takes_focus);
    put(lua, "focus");
    for (int i = 0; i < WIDGET_TEXTURE_COUNT; i++) {
        lua_pushstring(lua, names_name_of(rules_of(lua), NAME_TEXTURE, widget.textures[i]));
        put(lua, TEXTURE_OPTIONS[i]);
    }
    for (int i = 0; i < WIDGET_HANDLER_COUNT; i++) {
        handler_push_name(lua, widget.handlers[i]);
        put(lua, HANDLER_OPTIONS[i]);
    }
    copy_wrap(lua);
}

static void read_common_options(lua_State *lua, int table, Widget *widget) {
    if (value_push_option(lua, table, "color")) {
        float levels[3];
        value_color(lua, -1, "color", levels);
        widget->color = 0;
        for (int i = 0; i < 3; i++) {
            widget->color = widget->color << 8 | (uint32_t)lroundf(levels[i] * 255);
        }
    }
    widget->takes_focus = value_push_option(lua, table, "focus") && value_boolean(lua, -1, "focus");
    for (int i = 0; i < WIDGET_TEXTURE_COUNT; i++) {
        if (value_push_option(lua, table, TEXTURE_OPTIONS[i])) {
            widget->textures[i] = value_texture(lua, lua_gettop(lua));
        }
    }
    for (int i = 0; i < WIDGET_HANDLER_COUNT; i++) {
        if (value_push_option(lua, table, HANDLER_OPTIONS[i])) {
            widget->handlers[i] = handler_check(lua, -1, HANDLER_OPTIONS[i]);
        }
    }
}

static double number_option(lua_State *lua, int table, const char *name, double usual) {
    return value_push_option(lua, table, name) ? value_number(lua, -1, name) : usual;
}

// The keys have been checked, so those of other kinds are absent.
static void read_own_options(lua_State *lua, int table, Widget *widget) {
    widget->min = number_option(lua, table, "min", widget->min);
    widget->max = number_option(lua, table, "max", widget->max);
    widget->step = number_option(lua, table, "step", widget->step);
    if (value_push_option(lua, table, "max_length")) {
        widget->max_length = (uint32_t)value_integer(lua, -1, "max_length", 1, WIDGET_LENGTH_MAX);
    }
    if (value_push_option(lua, table, "placeholder") &&
        !utf8_copy(widget->placeholder, sizeof widget->placeholder,
                   value_string(lua, -1, "placeholder"))) {
        mistake_raise(lua, "a placeholder has at most %d bytes; shorten it",
                      WIDGET_PLACEHOLDER_BYTES - 1);
    }
    if (value_push_option(lua, table, "value")) {
        widget_fields_read_value(lua, lua_gettop(lua), widget);
    }
}

// Returns the place on the stack of the label, or zero for none.
static int read_options(lua_State *lua, int value, Widget *widget) {
    if (widget->kind == WIDGET_BUTTON && lua_isstring(lua, value)) {
        return value;
    }
    if (lua_isboolean(lua, value)) {
        return 0;
    }
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    value_options(lua, value, KINDS[widget->kind].field, KINDS[widget->kind].options,
                  KINDS[widget->kind].option_count);
    read_common_options(lua, value, widget);
    read_own_options(lua, value, widget);
    return value_push_option(lua, value, "label") ? lua_gettop(lua) : 0;
}

static void give_size(const Access *access, NumberField field, float size) {
    if (node_appearance(access->scene, access->id)->numbers[field] == 0) {
        mistake_check(access->lua, node_set_number(access->scene, access->id, field, (double)size,
                                                   mistake_error(access->lua)));
    }
}

void widget_fields_set_options(const Access *access) {
    lua_State *lua = access->lua;
    const WidgetKind kind = (WidgetKind)access->field->detail;
    Widget before;
    const bool was_widget = widget_fields_load(lua, access->id, &before);
    if (!lua_toboolean(lua, access->value)) {
        if (was_widget && before.kind == kind) {
            node_declare(access->scene, access->id, DECLARED_WIDGET, NULL);
        }
        return;
    }
    if (was_widget && before.kind != kind) {
        mistake_raise(lua, "this node is already a %s; give the %s a node of its own",
                      KINDS[before.kind].field, KINDS[kind].field);
    }
    if (!node_parent(access->scene, access->id)) {
        mistake_raise(lua, "the scene and the huds cannot be a %s; :add { %s = ... } to one",
                      KINDS[kind].field, KINDS[kind].field);
    }
    Widget widget = widget_default(kind);
    if (was_widget) {
        widget.disabled = before.disabled;
        widget.stamp = before.stamp;
        widget.number = before.number;
        memcpy(widget.text, before.text, sizeof widget.text);
    }
    Access label = *access;
    label.value = read_options(lua, access->value, &widget);
    widget_fields_store(lua, access->id, &widget);
    if (label.value) {
        node_looks_set_text(&label);
    }
    give_size(access, NUMBER_WIDTH, KINDS[kind].size.x);
    give_size(access, NUMBER_HEIGHT, KINDS[kind].size.y);
}

// State

void widget_fields_get_value(const Access *access) {
    Widget widget;
    if (widget_fields_load(access->lua, access->id, &widget) && widget.kind != WIDGET_BUTTON) {
        widget_fields_push_value(access->lua, &widget);
    } else {
        lua_pushnil(access->lua);
    }
}

void widget_fields_set_value(const Access *access) {
    Widget widget;
    if (!widget_fields_load(access->lua, access->id, &widget) || widget.kind == WIDGET_BUTTON) {
        mistake_raise(access->lua, "only a slider or a text_field has a `value`; keep values of "
                                   "your own in the node's `data`");
    }
    widget_fields_read_value(access->lua, access->value, &widget);
    widget_fields_store(access->lua, access->id, &widget);
}

void widget_fields_get_disabled(const Access *access) {
    Widget widget;
    lua_pushboolean(access->lua,
                    widget_fields_load(access->lua, access->id, &widget) && widget.disabled);
}

void widget_fields_set_disabled(const Access *access) {
    Widget widget;
    if (!widget_fields_load(access->lua, access->id, &widget)) {
        mistake_raise(access->lua, "only a button, a slider or a text_field can be `disabled`; to "
                                   "stop taps on this node, set its on_tap to nil or false");
    }
    widget.disabled = value_boolean(access->lua, access->value, "disabled");
    widget_fields_store(access->lua, access->id, &widget);
}
