#include "server/rules/value.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "server/rules/copy.h"
#include "server/rules/habits.h"
#include "server/rules/mistake.h"
#include "shared/base/utf8.h"
#include "shared/node/appearance.h"

double value_number(lua_State *lua, int index, const char *what) {
    const double number = lua_tonumber(lua, index);
    if (lua_type(lua, index) != LUA_TNUMBER || !isfinite(number)) {
        mistake_wrong_value(lua, index, what, "a number");
    }
    return number;
}

float value_float(lua_State *lua, int index, const char *what) {
    const double number = value_number(lua, index, what);
    if (fabs(number) > (double)NUMBER_LIMIT) {
        mistake_wrong_value(lua, index, what, "a number from -100000000 to 100000000");
    }
    return (float)number;
}

lua_Integer value_integer(lua_State *lua, int index, const char *what, lua_Integer lowest,
                          lua_Integer highest) {
    index = lua_absindex(lua, index);
    int is_whole = 0;
    const lua_Integer number = lua_tointegerx(lua, index, &is_whole);
    if (lua_type(lua, index) != LUA_TNUMBER || !is_whole || number < lowest || number > highest) {
        lua_settop(lua, index > lua_gettop(lua) ? index : lua_gettop(lua));
        mistake_wrong_value(lua, index, what,
                            lua_pushfstring(lua, "a whole number from %I to %I", lowest, highest));
    }
    return number;
}

bool value_boolean(lua_State *lua, int index, const char *what) {
    if (!lua_isboolean(lua, index) && !lua_isnil(lua, index)) {
        mistake_wrong_value(lua, index, what, "true or false");
    }
    return lua_toboolean(lua, index);
}

const char *value_string(lua_State *lua, int index, const char *what) {
    if (lua_type(lua, index) != LUA_TSTRING) {
        mistake_wrong_value(lua, index, what, "a string in quotes");
    }
    size_t size = 0;
    const char *text = lua_tolstring(lua, index, &size);
    sandbox_charge(lua, size / 8);
    if (strlen(text) != size || !utf8_is_valid(text, size)) {
        mistake_raise(lua,
                      "%s must be UTF-8 text with no zero byte; to shorten a string, cut it where "
                      "utf8.offset says",
                      what);
    }
    return text;
}

size_t value_find(lua_State *lua, int index, const char *const *names, size_t count) {
    if (lua_type(lua, index) != LUA_TSTRING) {
        return count;
    }
    size_t size = 0;
    const char *text = lua_tolstring(lua, index, &size);
    size_t found = 0;
    while (found < count && (strcmp(text, names[found]) != 0 || strlen(text) != size)) {
        found++;
    }
    return found;
}

size_t value_choice(lua_State *lua, int index, const char *what, const char *const *names,
                    size_t count) {
    value_string(lua, index, what);
    const size_t found = value_find(lua, index, names, count);
    if (found == count) {
        mistake_unknown_name(lua, index, what, "choice", names, count);
    }
    return found;
}

void value_table(lua_State *lua, int index, const char *what) {
    if (!lua_istable(lua, index) && !copy_unwrap(lua, index)) {
        mistake_wrong_value(lua, index, what, "a table in braces");
    }
}

lua_Integer value_length(lua_State *lua, int index) {
    index = lua_absindex(lua, index);
    lua_Integer count = 0;
    lua_Integer highest = 0;
    bool numbered = true;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        const lua_Integer key = lua_isinteger(lua, -2) ? lua_tointeger(lua, -2) : 0;
        numbered = numbered && key > 0;
        highest = key > highest ? key : highest;
        count++;
    }
    sandbox_charge(lua, 4 * (uint64_t)count);
    return numbered && highest == count ? count : -1;
}

uint32_t value_list(lua_State *lua, int index, const char *what, uint32_t longest) {
    if (!lua_istable(lua, index) && !copy_unwrap(lua, index)) {
        mistake_wrong_value(lua, index, what, "a list in braces");
    }
    const lua_Integer length = value_length(lua, index);
    if (length < 0) {
        mistake_raise(lua, "%s must be a plain list, with no named entry and no nil in it", what);
    }
    if (length > longest) {
        mistake_raise(lua, "%s has %lld entries; use at most %u", what, length, longest);
    }
    return (uint32_t)length;
}

bool value_push_option(lua_State *lua, int table, const char *name) {
    table = lua_absindex(lua, table);
    lua_pushstring(lua, name);
    return lua_rawget(lua, table) != LUA_TNIL;
}

void value_options(lua_State *lua, int index, const char *what, const char *const *names,
                   size_t count) {
    index = lua_absindex(lua, index);
    value_table(lua, index, what);
    bool known = true;
    for (lua_pushnil(lua); lua_next(lua, index); lua_pop(lua, 1)) {
        known = known && value_find(lua, -2, names, count) < count;
    }
    if (known) {
        return;
    }
    // Which of several is blamed must not depend on the table's layout.
    sandbox_push_keys(lua, index);
    for (lua_Integer position = 1;; position++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, -1, position);
        if (value_find(lua, -1, names, count) == count) {
            mistake_unknown_name(lua, -1, what, "option", names, count);
        }
    }
}

Vec2 value_pair(lua_State *lua, int index, const char *what) {
    static const char *const names[] = {"x", "y"};
    index = lua_absindex(lua, index);
    if (!lua_istable(lua, index) && !copy_unwrap(lua, index)) {
        mistake_wrong_value(lua, index, what, "two numbers in braces, such as { 0, 1 }");
    }
    const lua_Integer length = value_length(lua, index);
    if (length == 2) {
        lua_rawgeti(lua, index, 1);
        lua_rawgeti(lua, index, 2);
    } else if (length < 0 && value_push_option(lua, index, "x") &&
               value_push_option(lua, index, "y")) {
        value_options(lua, index, what, names, COUNT_OF(names));
    } else {
        mistake_raise(lua, "%s must hold exactly two numbers, such as { 0, 1 }", what);
    }
    const float x = value_float(lua, -2, what);
    const float y = value_float(lua, -1, what);
    lua_pop(lua, 2);
    return (Vec2){x, y};
}

Vec2 value_point(lua_State *lua, int index) {
    const float x = value_float(lua, index, "x");
    return (Vec2){x, value_float(lua, index + 1, "y")};
}

const Vec2 *value_points(lua_State *lua, int index, const char *what, uint32_t most,
                         uint32_t *count) {
    index = lua_absindex(lua, index);
    const uint32_t length = value_list(lua, index, what, 2 * most);
    if (length % 2 != 0 || (length > 0 && lua_rawgeti(lua, index, 1) == LUA_TTABLE)) {
        mistake_raise(lua, "%s must list an x and a y for each point: { x1, y1, x2, y2, ... }",
                      what);
    }
    lua_pop(lua, length > 0 ? 1 : 0);
    *count = length / 2;
    Vec2 *points = lua_newuserdatauv(lua, *count * sizeof *points, 0);
    for (uint32_t point = 0; point < *count; point++) {
        lua_rawgeti(lua, index, 2 * (lua_Integer)point + 1);
        lua_rawgeti(lua, index, 2 * (lua_Integer)point + 2);
        points[point].x = value_float(lua, -2, "each x");
        points[point].y = value_float(lua, -1, "each y");
        lua_pop(lua, 2);
    }
    return points;
}

void value_color(lua_State *lua, int index, const char *what, float color[3]) {
    size_t size = 0;
    const char *text = lua_type(lua, index) == LUA_TSTRING ? lua_tolstring(lua, index, &size) : "";
    if (size != 7 || text[0] != '#' || strspn(text + 1, "0123456789abcdefABCDEF") != 6) {
        mistake_wrong_value(lua, index, what, "written as \"#rrggbb\", such as \"#ff8000\"");
    }
    const unsigned long bits = strtoul(text + 1, NULL, 16);
    for (int channel = 0; channel < 3; channel++) {
        color[channel] = (float)(bits >> (16 - 8 * channel) & 255) / 255;
    }
}

uint32_t value_texture(lua_State *lua, int index) {
    const char *name = value_string(lua, index, "a texture's name");
    const Catalog *catalog = rules_of(lua)->options.source->catalog;
    uint32_t number = 0;
    if (catalog_resolve(catalog, name, &number, mistake_error(lua)) != STATUS_OK) {
        mistake_raise(lua, "%s%s", mistake_error(lua)->message,
                      habits_push_texture_hint(lua, name));
    }
    return number;
}
