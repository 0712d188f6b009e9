#include "server/rules/node_looks.h"

#include <math.h>
#include <stdio.h>

#include "server/rules/copy.h"
#include "server/rules/description.h"
#include "server/rules/mistake.h"
#include "server/rules/value.h"
#include "server/sim/node.h"
#include "shared/node/emitter.h"
#include "shared/node/figure.h"
#include "shared/node/parallax.h"

enum { TEXT_BYTES_MAX = DECLARED_BYTES_MAX - 3 }; // Less the longest header that it can need.

static const char *const BLEND_NAMES[BLEND_COUNT] = {"alpha", "add", "multiply", "replace"};

static const Appearance *appearance_of(const Access *access) {
    return node_appearance(access->scene, access->id);
}

static void put_number(const Access *access, NumberField field, float value) {
    mistake_check(access->lua, node_set_number(access->scene, access->id, field, (double)value,
                                               mistake_error(access->lua)));
}

// Takes over the caller's hold on `blob`.
static void declare(const Access *access, DeclaredField field, Blob *blob) {
    node_declare(access->scene, access->id, field, blob);
    blob_release(blob);
}

static const CatalogTexture *texture_numbered(lua_State *lua, uint32_t number) {
    return catalog_texture(rules_of(lua)->options.source->catalog, number);
}

void node_looks_get_texture(const Access *access) {
    const CatalogTexture *texture =
        texture_numbered(access->lua, appearance_of(access)->words[WORD_TEXTURE]);
    lua_pushstring(access->lua, texture ? texture->name : NULL);
}

// A sheet's pivot is the anchor of a node that has not chosen one.
static void take_pivot(const Access *access, const CatalogTexture *texture) {
    const float *numbers = appearance_of(access)->numbers;
    if ((texture->pivot_x != 0 || texture->pivot_y != 0) && numbers[NUMBER_ANCHOR_X] == 0.5F &&
        numbers[NUMBER_ANCHOR_Y] == 0.5F) {
        put_number(access, NUMBER_ANCHOR_X, 0.5F + texture->pivot_x);
        put_number(access, NUMBER_ANCHOR_Y, 0.5F + texture->pivot_y);
    }
}

void node_looks_set_texture(const Access *access) {
    lua_State *lua = access->lua;
    const uint32_t number = lua_isnil(lua, access->value) ? 0 : value_texture(lua, access->value);
    if (number && appearance_of(access)->words[WORD_TEXTURE] == 0) {
        take_pivot(access, texture_numbered(lua, number));
    }
    node_set_texture(access->scene, access->id, number);
    const float *numbers = appearance_of(access)->numbers;
    if (number && numbers[NUMBER_WIDTH] == 0 && numbers[NUMBER_HEIGHT] == 0) {
        const CatalogTexture *texture = texture_numbered(lua, number);
        put_number(access, NUMBER_WIDTH, texture->width);
        put_number(access, NUMBER_HEIGHT, texture->height);
    }
}

void node_looks_get_color(const Access *access) {
    uint32_t bits = 0;
    for (int field = NUMBER_RED; field <= NUMBER_BLUE; field++) {
        const float level = fminf(fmaxf(appearance_of(access)->numbers[field], 0), 1);
        bits = bits << 8 | (uint32_t)lroundf(level * 255);
    }
    char text[16];
    snprintf(text, sizeof text, "#%06x", bits);
    lua_pushstring(access->lua, text);
}

void node_looks_set_color(const Access *access) {
    float color[3];
    value_color(access->lua, access->value, "color", color);
    put_number(access, NUMBER_RED, color[0]);
    put_number(access, NUMBER_GREEN, color[1]);
    put_number(access, NUMBER_BLUE, color[2]);
}

void node_looks_get_blend(const Access *access) {
    const uint32_t flags = appearance_of(access)->words[WORD_FLAGS];
    lua_pushstring(access->lua, BLEND_NAMES[(flags & FLAG_BLEND_MASK) >> FLAG_BLEND_SHIFT]);
}

void node_looks_set_blend(const Access *access) {
    const size_t blend =
        value_choice(access->lua, access->value, "blend", BLEND_NAMES, BLEND_COUNT);
    node_set_blend(access->scene, access->id, (Blend)blend);
}

void node_looks_get_hidden(const Access *access) {
    lua_pushboolean(access->lua, (appearance_of(access)->words[WORD_FLAGS] & FLAG_HIDDEN) != 0);
}

void node_looks_set_hidden(const Access *access) {
    node_set_hidden(access->scene, access->id, value_boolean(access->lua, access->value, "hidden"));
}

void node_looks_get_flip(const Access *access) {
    const uint32_t flags = appearance_of(access)->words[WORD_FLAGS];
    lua_pushboolean(access->lua, (flags & (uint32_t)access->field->detail) != 0);
}

void node_looks_set_flip(const Access *access) {
    node_set_flipped(access->scene, access->id, (uint32_t)access->field->detail,
                     value_boolean(access->lua, access->value, access->field->name));
}

void node_looks_get_text(const Access *access) {
    enum { STRING_8 = 0xd9, STRING_16 = 0xda }; // The shortest strings have their size in the type.
    const Blob *blob = appearance_of(access)->declared[DECLARED_TEXT];
    if (!blob) {
        lua_pushnil(access->lua);
        return;
    }
    const size_t header = blob->bytes[0] == STRING_16 ? 3 : blob->bytes[0] == STRING_8 ? 2 : 1;
    lua_pushlstring(access->lua, (const char *)blob->bytes + header, blob->size - header);
}

void node_looks_set_text(const Access *access) {
    lua_State *lua = access->lua;
    if (lua_isnil(lua, access->value)) {
        declare(access, DECLARED_TEXT, NULL);
        return;
    }
    const char *text = lua_type(lua, access->value) == LUA_TNUMBER
                           ? sandbox_push_text(lua, access->value, &(size_t){0})
                           : value_string(lua, access->value, "text");
    if (strlen(text) > TEXT_BYTES_MAX) {
        mistake_raise(lua, "text has %zu bytes, and a node holds %d; split it among several",
                      strlen(text), TEXT_BYTES_MAX);
    }
    uint8_t buffer[DECLARED_BYTES_MAX];
    Writer writer = writer_into(buffer, sizeof buffer);
    writer_string(&writer, text);
    Blob *blob = blob_create(buffer, writer.size);
    if (!blob) {
        sandbox_halt_for_memory(lua);
    }
    declare(access, DECLARED_TEXT, blob);
}

void node_looks_get_scroll(const Access *access) {
    copy_push_pair(access->lua, &PAIR_CLASS, 0, node_scroll(access->scene, access->id));
}

void node_looks_set_scroll(const Access *access) {
    lua_State *lua = access->lua;
    const Vec2 speed = value_pair(lua, access->value, "scroll");
    mistake_check(lua, node_set_scroll(access->scene, access->id, speed, mistake_error(lua)));
}

static lua_Integer description_key(NodeId id, int field) {
    return (lua_Integer)id << 8 | field;
}

void node_looks_get_described(const Access *access) {
    const lua_Integer key = description_key(access->id, access->field->detail);
    if (rules_push_entry(access->lua, TABLE_DESCRIPTIONS, key) != LUA_TNIL) {
        description_push_decoded(access->lua, -1);
    }
}

void node_looks_set_described(const Access *access) {
    lua_State *lua = access->lua;
    const DeclaredField field = (DeclaredField)access->field->detail;
    Blob *blob = NULL;
    if (lua_isnil(lua, access->value)) {
        lua_pushnil(lua);
    } else {
        const Description description =
            description_push_encoded(lua, access->value, access->field->name);
        const Blob *previous = appearance_of(access)->declared[field];
        Error *error = mistake_error(lua);
        mistake_check(lua, field == DECLARED_EMITTER
                               ? emitter_declare(&description, scene_tick(access->scene), previous,
                                                 &blob, error)
                               : parallax_declare(&description, &blob, error));
    }
    declare(access, field, blob);
    rules_set_entry(lua, TABLE_DESCRIPTIONS, description_key(access->id, (int)field));
}

void node_looks_keep_described(const Access *access) {
    rules_set_entry(access->lua, TABLE_DESCRIPTIONS,
                    description_key(access->id, access->field->detail));
}

// A shape gives the node its size. One made of points gives the anchor that leaves them in place.
static void fit_to_shape(const Access *access, bool had_points) {
    const Appearance *look = appearance_of(access);
    Vec2 points[FIGURE_POINTS_MAX];
    Figure figure = {0};
    if (look->declared[DECLARED_SHAPE]) {
        figure_decode(look->declared[DECLARED_SHAPE], points, &figure);
    } else if (look->words[WORD_TEXTURE]) {
        return;
    }
    const FigureBox box = figure_box(&figure);
    put_number(access, NUMBER_WIDTH, box.size.x);
    put_number(access, NUMBER_HEIGHT, box.size.y);
    if (had_points || figure_has_points(&figure)) {
        put_number(access, NUMBER_ANCHOR_X, box.anchor.x);
        put_number(access, NUMBER_ANCHOR_Y, box.anchor.y);
    }
}

void node_looks_set_shape(const Access *access) {
    lua_State *lua = access->lua;
    const Blob *previous = appearance_of(access)->declared[DECLARED_SHAPE];
    Vec2 points[FIGURE_POINTS_MAX];
    Figure former;
    const bool had_points =
        previous && figure_decode(previous, points, &former) && figure_has_points(&former);
    Blob *blob = NULL;
    if (!lua_isnil(lua, access->value)) {
        const Description description = description_push_encoded(lua, access->value, "shape");
        mistake_check(lua, figure_declare(&description, &blob, mistake_error(lua)));
    } else if (previous) {
        lua_pushnil(lua);
    } else {
        return;
    }
    declare(access, DECLARED_SHAPE, blob);
    rules_set_entry(lua, TABLE_DESCRIPTIONS, description_key(access->id, DECLARED_SHAPE));
    fit_to_shape(access, had_points);
}

void node_looks_copy_shape(lua_State *lua, NodeId original, NodeId copy) {
    rules_push_entry(lua, TABLE_DESCRIPTIONS, description_key(original, DECLARED_SHAPE));
    rules_set_entry(lua, TABLE_DESCRIPTIONS, description_key(copy, DECLARED_SHAPE));
}

void node_looks_forget(Rules *rules, NodeId id) {
    rules_clear_entry(rules, TABLE_DESCRIPTIONS, description_key(id, DECLARED_SHAPE));
    rules_clear_entry(rules, TABLE_DESCRIPTIONS, description_key(id, DECLARED_FILTER));
    rules_clear_entry(rules, TABLE_DESCRIPTIONS, description_key(id, DECLARED_EMITTER));
    rules_clear_entry(rules, TABLE_DESCRIPTIONS, description_key(id, DECLARED_PARALLAX));
}
