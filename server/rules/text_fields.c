#include "server/rules/text_fields.h"

#include <stdio.h>
#include <string.h>

#include "server/rules/mistake.h"
#include "server/rules/value.h"
#include "server/sim/node.h"
#include "shared/content/font_list.h"

static const char *const VERTICAL_NAMES[VERTICAL_COUNT] = {"center", "top", "bottom"};

static TextStyle style_of(const Access *access) {
    TextStyle style;
    text_style_decode(node_appearance(access->scene, access->id)->declared[DECLARED_TEXT_STYLE],
                      &style);
    return style;
}

void text_fields_get(const Access *access) {
    lua_State *lua = access->lua;
    const TextStyle style = style_of(access);
    char color[16];
    switch (access->field->detail) {
    case STYLE_FONT:
        lua_pushstring(lua, style.font[0] ? style.font : NULL);
        break;
    case STYLE_FONT_SIZE:
        lua_pushnumber(lua, (double)style.font_size);
        break;
    case STYLE_BOLD:
        lua_pushboolean(lua, style.bold);
        break;
    case STYLE_ALIGN:
        lua_pushstring(lua, text_style_align_name(style.align));
        break;
    case STYLE_VERTICAL_ALIGN:
        lua_pushstring(lua, VERTICAL_NAMES[style.vertical_align]);
        break;
    case STYLE_LINE_SPACING:
        lua_pushnumber(lua, (double)style.line_spacing);
        break;
    case STYLE_OUTLINE:
        lua_pushnumber(lua, (double)style.outline);
        break;
    default:
        snprintf(color, sizeof color, "#%06x", style.outline_color);
        lua_pushstring(lua, color);
    }
}

static void read_font(lua_State *lua, int value, char out[FONT_NAME_BYTES]) {
    static const FontList none = {0};
    const FontList *fonts = rules_of(lua)->options.source->fonts;
    uint32_t index = 0;
    out[0] = 0;
    if (!lua_isnil(lua, value)) {
        fonts = fonts ? fonts : &none;
        const char *name = value_string(lua, value, "font");
        mistake_check(lua, font_list_find(fonts, name, &index, mistake_error(lua)));
        memcpy(out, fonts->names[index], FONT_NAME_BYTES);
    }
}

static uint32_t read_color(lua_State *lua, int value, const char *what) {
    float levels[3];
    value_color(lua, value, what, levels);
    uint32_t bits = 0;
    for (int i = 0; i < 3; i++) {
        bits = bits << 8 | (uint32_t)lroundf(levels[i] * 255);
    }
    return bits;
}

void text_fields_set(const Access *access) {
    lua_State *lua = access->lua;
    const int value = access->value;
    const char *name = access->field->name;
    TextStyle style = style_of(access);
    switch (access->field->detail) {
    case STYLE_FONT:
        read_font(lua, value, style.font);
        break;
    case STYLE_FONT_SIZE:
        style.font_size = value_float(lua, value, name);
        break;
    case STYLE_BOLD:
        style.bold = value_boolean(lua, value, name);
        break;
    case STYLE_ALIGN:
        mistake_check(lua, text_style_align_from_name(value_string(lua, value, name), &style.align,
                                                      mistake_error(lua)));
        break;
    case STYLE_VERTICAL_ALIGN:
        style.vertical_align =
            (VerticalAlign)value_choice(lua, value, name, VERTICAL_NAMES, VERTICAL_COUNT);
        break;
    case STYLE_LINE_SPACING:
        style.line_spacing = value_float(lua, value, name);
        break;
    case STYLE_OUTLINE:
        style.outline = value_float(lua, value, name);
        break;
    default:
        style.outline_color = read_color(lua, value, name);
    }
    Blob *blob = NULL;
    mistake_check(lua, text_style_encode(&style, &blob, mistake_error(lua)));
    node_declare(access->scene, access->id, DECLARED_TEXT_STYLE, blob);
    blob_release(blob);
}
