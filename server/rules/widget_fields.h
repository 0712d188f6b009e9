// The fields of a node that make it answer to players: on_tap, and those of widgets.
#pragma once

#include "server/rules/object.h"
#include "shared/node/widget.h"

void widget_fields_get_on_tap(const Access *access);
void widget_fields_set_on_tap(const Access *access);
void widget_fields_get_options(const Access *access); // The detail is a WidgetKind.
void widget_fields_set_options(const Access *access);
void widget_fields_get_value(const Access *access);
void widget_fields_set_value(const Access *access);
void widget_fields_get_disabled(const Access *access);
void widget_fields_set_disabled(const Access *access);

bool widget_fields_load(lua_State *lua, NodeId node, Widget *out); // False if it is no widget.
void widget_fields_store(lua_State *lua, NodeId node, const Widget *widget);

// Of a slider or a text field.
void widget_fields_push_value(lua_State *lua, const Widget *widget);
void widget_fields_read_value(lua_State *lua, int index, Widget *widget);
