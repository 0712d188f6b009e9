#include "server/rules/declarations.h"

#include <stdio.h>

#include "server/rules/habits.h"
#include "server/rules/handler.h"
#include "server/rules/mistake.h"
#include "server/rules/progress_binding.h"
#include "server/rules/source_words.h"
#include "server/rules/value.h"
#include "shared/base/suggest.h"
#include "shared/base/utf8.h"
#include "shared/content/control.h"

enum { VIEW_SIDE_MIN = 16, VIEW_SIDE_MAX = 8192, SNAPSHOT_RATE_USUAL = 30 };

// Notes where each key was first assigned, since they are checked only once all have been.
static int assign_key(lua_State *lua) {
    const char *name = value_string(lua, 2, "a key of `game`");
    if (rules_of(lua)->loaded) {
        mistake_raise(lua,
                      "game.%.64s is assigned after loading; declare it at the top level of a "
                      "file, or keep it in state.%.64s",
                      name, name);
    }
    char place[PLACE_BYTES];
    mistake_locate(lua, place);
    rules_push_table(lua, TABLE_PLACES);
    lua_pushstring(lua, place);
    lua_setfield(lua, -2, name);
    lua_settop(lua, 3);
    lua_rawset(lua, 1);
    return 0;
}

void declarations_install(lua_State *lua) {
    lua_newtable(lua);
    lua_createtable(lua, 0, 2);
    lua_pushcfunction(lua, assign_key);
    lua_setfield(lua, -2, "__newindex");
    lua_pushliteral(lua, "game");
    lua_setfield(lua, -2, "__metatable");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "game");
}

static void blame(lua_State *lua, const char *key) {
    Rules *rules = rules_of(lua);
    rules_push_table(lua, TABLE_PLACES);
    const bool known = value_push_option(lua, -1, key);
    snprintf(rules->place, sizeof rules->place, "%s",
             known ? lua_tostring(lua, -1) : rules->options.source->main_path);
    lua_pop(lua, 2);
}

static void copy_text(lua_State *lua, int index, const char *what, char *out, size_t capacity) {
    const char *text = value_string(lua, index, what);
    if (!*text || !utf8_copy(out, capacity, text)) {
        mistake_raise(lua, "%s must have from 1 to %zu bytes", what, capacity - 1);
    }
}

static void read_title(lua_State *lua, int value, GameInfo *info) {
    copy_text(lua, value, "game.title", info->title, sizeof info->title);
}

static void read_size(lua_State *lua, int value, GameInfo *info) {
    if (!lua_istable(lua, value) || value_length(lua, value) != 2) {
        mistake_raise(lua, "game.size must be a width and a height, such as { 960, 540 }");
    }
    lua_rawgeti(lua, value, 1);
    info->width =
        (uint32_t)value_integer(lua, -1, "the width in game.size", VIEW_SIDE_MIN, VIEW_SIDE_MAX);
    lua_rawgeti(lua, value, 2);
    info->height =
        (uint32_t)value_integer(lua, -1, "the height in game.size", VIEW_SIDE_MIN, VIEW_SIDE_MAX);
}

static void read_scale_mode(lua_State *lua, int value, GameInfo *info) {
    static const char *const names[SCALE_MODE_COUNT] = {"fit", "fill", "stretch", "resize"};
    info->scale_mode =
        (ScaleMode)value_choice(lua, value, "game.scale_mode", names, COUNT_OF(names));
}

static void read_max_players(lua_State *lua, int value, GameInfo *info) {
    info->max_players =
        (uint32_t)value_integer(lua, value, "game.max_players", 1, GAME_PLAYERS_MAX);
}

static void read_tick_rate(lua_State *lua, int value, GameInfo *info) {
    info->tick_rate = (uint32_t)value_integer(lua, value, "game.tick_rate", 1, GAME_TICK_RATE_MAX);
    const uint32_t ticks = info->tick_rate / SNAPSHOT_RATE_USUAL;
    info->ticks_per_snapshot = ticks ? ticks : 1;
}

static void read_snapshot_rate(lua_State *lua, int value, GameInfo *info) {
    uint32_t rate = (uint32_t)value_integer(lua, value, "game.snapshot_rate", 1, info->tick_rate);
    if (info->tick_rate % rate != 0) {
        while (info->tick_rate % rate != 0) {
            rate--;
        }
        mistake_raise(lua, "game.snapshot_rate must divide the tick rate, which is %u; try %u",
                      info->tick_rate, rate);
    }
    info->ticks_per_snapshot = info->tick_rate / rate;
}

static void read_pointer(lua_State *lua, int value, GameInfo *info) {
    info->uses_pointer = value_boolean(lua, value, "game.pointer");
}

static void read_rewind(lua_State *lua, int value, GameInfo *info) {
    const double seconds = value_number(lua, value, "game.rewind");
    if (seconds < 0 || seconds > REWIND_SECONDS_MAX) {
        mistake_raise(lua, "game.rewind must be from 0 to %d second; 0.3 suits most players",
                      REWIND_SECONDS_MAX);
    }
    const uint32_t ticks = (uint32_t)(seconds * info->tick_rate + 0.5);
    if (ticks > 0 && !(rules_of(lua)->rewind = rewind_create(ticks))) {
        sandbox_halt_for_memory(lua);
    }
}

static void read_categories(lua_State *lua, int value, GameInfo *info) {
    (void)info;
    const uint32_t count = value_list(lua, value, "game.categories", BODY_CATEGORIES_MAX);
    rules_push_table(lua, TABLE_CATEGORIES);
    const int categories = lua_gettop(lua);
    for (uint32_t bit = 0; bit < count; bit++) {
        lua_rawgeti(lua, value, bit + 1);
        const char *name = value_string(lua, -1, "each of game.categories");
        lua_rawseti(lua, categories, bit + 1);
        if (value_push_option(lua, categories, name)) {
            mistake_raise(lua, "game.categories has '%.64s' twice; remove one", name);
        }
        lua_pushinteger(lua, bit);
        lua_setfield(lua, categories, name);
        lua_pop(lua, 1);
    }
    rules_of(lua)->category_count = count;
}

static void read_stick(lua_State *lua, int name, int source, GameInfo *info) {
    static const char *const sources[] = {[STICK_LEFT] = "left", [STICK_RIGHT] = "right"};
    if (info->stick_count == INPUT_STICKS_MAX) {
        mistake_raise(lua, "game.inputs has too many sticks; use at most %d", INPUT_STICKS_MAX);
    }
    StickInfo *stick = &info->sticks[info->stick_count++];
    copy_text(lua, name, "an input's name", stick->name, sizeof stick->name);
    stick->source = (StickSource)value_choice(lua, source, "stick", sources, COUNT_OF(sources));
}

static void read_binding(lua_State *lua, int index, ButtonInfo *button) {
    const char *name = value_string(lua, index, "each of a button's keys");
    uint16_t *binding = &button->bindings[button->binding_count++];
    mistake_check(lua, control_from_name(name, binding, mistake_error(lua)));
}

static void read_button(lua_State *lua, int name, int bindings, GameInfo *info) {
    if (info->button_count == INPUT_BUTTONS_MAX) {
        mistake_raise(lua, "game.inputs has too many buttons; use at most %d", INPUT_BUTTONS_MAX);
    }
    ButtonInfo *button = &info->buttons[info->button_count++];
    copy_text(lua, name, "an input's name", button->name, sizeof button->name);
    if (lua_type(lua, bindings) == LUA_TSTRING) {
        read_binding(lua, bindings, button);
        return;
    }
    const uint32_t count = value_list(lua, bindings, "button", INPUT_BINDINGS_MAX);
    if (count == 0) {
        mistake_raise(lua, "the button '%s' has no key; name one, such as \"space\"", button->name);
    }
    for (uint32_t position = 1; position <= count; position++, lua_pop(lua, 1)) {
        lua_rawgeti(lua, bindings, position);
        read_binding(lua, -1, button);
    }
}

static void read_inputs(lua_State *lua, int value, GameInfo *info) {
    static const char *const kinds[] = {"stick", "button"};
    value_table(lua, value, "game.inputs");
    const lua_Integer count = sandbox_push_keys(lua, value);
    const int keys = lua_gettop(lua);
    for (lua_Integer position = 1; position <= count; position++, lua_settop(lua, keys)) {
        if (lua_rawgeti(lua, keys, position) != LUA_TSTRING) {
            mistake_raise(lua, "each of game.inputs needs a name, as in "
                               "{ move = { stick = \"left\" } }");
        }
        const char *what = lua_pushfstring(lua, "game.inputs.%s", lua_tostring(lua, keys + 1));
        value_push_option(lua, value, lua_tostring(lua, keys + 1));
        value_options(lua, keys + 3, what, kinds, COUNT_OF(kinds));
        const bool is_stick = value_push_option(lua, keys + 3, "stick");
        if (is_stick == value_push_option(lua, keys + 3, "button")) {
            mistake_raise(
                lua, "%.80s must be either { stick = \"left\" } or { button = \"space\" }", what);
        }
        if (is_stick) {
            read_stick(lua, keys + 1, keys + 4, info);
        } else {
            read_button(lua, keys + 1, keys + 5, info);
        }
    }
}

static const struct {
    const char *name;
    void (*read)(lua_State *lua, int value, GameInfo *info);
} DECLARATIONS[] = {
    {"title", read_title},
    {"size", read_size},
    {"max_players", read_max_players},
    {"tick_rate", read_tick_rate},
    {"snapshot_rate", read_snapshot_rate}, // After the tick rate, which it must divide.
    {"rewind", read_rewind},
    {"pointer", read_pointer},
    {"scale_mode", read_scale_mode},
    {"categories", read_categories},
    {"inputs", read_inputs},
    {"progress", progress_binding_declare},
    {"high_scores", progress_binding_declare_scores},
};

static void refuse_unknown(lua_State *lua, int game) {
    const char *names[COUNT_OF(DECLARATIONS)];
    for (size_t index = 0; index < COUNT_OF(names); index++) {
        names[index] = DECLARATIONS[index].name;
    }
    const lua_Integer count = sandbox_push_keys(lua, game);
    for (lua_Integer position = 1; position <= count; position++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, -1, position);
        const char *name = value_string(lua, -1, "a key of `game`");
        value_push_option(lua, game, name);
        blame(lua, name);
        if (lua_isfunction(lua, -1)) {
            habits_check_handler(lua, game, name);
            continue;
        }
        if (value_find(lua, -2, names, COUNT_OF(names)) < COUNT_OF(names)) {
            continue;
        }
        const char *nearest = suggest_nearest(name, names, COUNT_OF(names));
        if (nearest) {
            mistake_raise(lua, "a game has no setting '%.64s'%s", name, suggest_hint(nearest).text);
        }
        mistake_raise(lua,
                      "game.%.64s is neither a setting nor a function; keep a constant in a local, "
                      "and what changes in `state`",
                      name);
    }
    lua_pop(lua, 1);
    blame(lua, "");
    if (count == 0 && source_words_count(rules_of(lua)->options.source, "local game") > 0) {
        mistake_raise(lua, "a local called `game` hides the real one, so nothing is declared; "
                           "remove the line with 'local game'");
    }
}

static void set_defaults(GameInfo *info, const RulesSource *source) {
    utf8_copy(info->name, sizeof info->name, source->name);
    utf8_copy(info->title, sizeof info->title, source->name);
    info->width = 960;
    info->height = 540;
    info->max_players = 8;
    info->tick_rate = 60;
    info->ticks_per_snapshot = info->tick_rate / SNAPSHOT_RATE_USUAL;
    // Clients must know from the start whether to send it, and rules need not declare it.
    info->uses_pointer = source_words_count(source, "pointer") > 0;
}

void declarations_read(lua_State *lua) {
    Rules *rules = rules_of(lua);
    set_defaults(&rules->info, rules->options.source);
    if (lua_getglobal(lua, "game") != LUA_TTABLE) {
        mistake_raise(lua, "the global `game` has been replaced; assign its fields instead");
    }
    const int game = lua_gettop(lua);
    refuse_unknown(lua, game);
    for (size_t index = 0; index < COUNT_OF(DECLARATIONS); index++, lua_settop(lua, game)) {
        if (value_push_option(lua, game, DECLARATIONS[index].name)) {
            blame(lua, DECLARATIONS[index].name);
            DECLARATIONS[index].read(lua, game + 1, &rules->info);
        }
    }
    handler_collect(lua, game);
    blame(lua, "");
}
