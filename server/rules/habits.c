#include "server/rules/habits.h"

#include <string.h>

#include "server/rules/mistake.h"
#include "server/rules/source_words.h"
#include "server/rules/value.h"

enum { DEGREES_STEP = 15, DEGREES_MIN = 30, DEGREES_MAX = 1080, SOURCE_BYTES_PER_UNIT = 64 };

// Each list of names has a space on both sides of every name.
static bool is_among(lua_State *lua, const char *name, const char *names) {
    const bool found = !strchr(name, ' ') && strstr(names, lua_pushfstring(lua, " %s ", name));
    lua_pop(lua, !strchr(name, ' '));
    return found;
}

void habits_check_field(lua_State *lua, const Class *class, int key) {
    static const struct {
        ObjectKind kind;
        const char *names;
        const char *remedy;
    } FIELDS[] = {
        {KIND_NODE, " position pos ", "use x and y"},
        {KIND_NODE, " angle ", "use rotation, in radians"},
        {KIND_NODE, " visible ", "use hidden, or visible_to to show it to some players only"},
        {KIND_NODE, " opacity ", "use alpha, from 0 to 1"},
        {KIND_NODE, " image sprite ", "use texture"},
        {KIND_NODE, " size w h ", "use width and height, or font_size for text"},
        {KIND_NODE, " vx vy velocity ", "its body moves it: use body.vx and body.vy"},
        {KIND_NODE, " destroy delete kill queue_free ", "call :remove()"},
        {KIND_BODY, " radius ", "write circle = RADIUS"},
        {KIND_BODY, " velocity ", "use vx and vy"},
        {KIND_BODY, " static ", "write dynamic = false"},
        {KIND_BODY, " bounce ", "use restitution, from 0 to 1"},
        {KIND_PLAYER, " x y position ",
         "a player is a person, not a node: keep their node in their `data`, as in "
         "player.data.ship.x"},
    };
    if (lua_type(lua, key) != LUA_TSTRING) {
        return;
    }
    const char *name = lua_tostring(lua, key);
    for (size_t index = 0; index < COUNT_OF(FIELDS); index++) {
        if (FIELDS[index].kind == class->kind && is_among(lua, name, FIELDS[index].names)) {
            mistake_raise(lua, "%s has no field '%s'; %s", class->phrase, name,
                          FIELDS[index].remedy);
        }
    }
}

// One that wraps the first mentions it a third time, and is left alone.
static void refuse_second(lua_State *lua, int function, const char *name) {
    Rules *rules = rules_of(lua);
    const RulesSource *source = rules->options.source;
    char second[PLACE_BYTES];
    if (!mistake_locate_function(lua, function, second) || strcmp(second, rules->place) == 0) {
        return;
    }
    const size_t count = source_words_count(source, lua_pushfstring(lua, "function game.%s", name));
    if (count > 1 && count == source_words_count(source, lua_pushfstring(lua, "game.%s", name))) {
        const char *first = lua_pushstring(lua, rules->place);
        memcpy(rules->place, second, PLACE_BYTES);
        mistake_raise(lua,
                      "this game.%s replaces the one at %s, which would never run; join them "
                      "into one function",
                      name, first);
    }
}

void habits_check_handler(lua_State *lua, int game, const char *name) {
    static const struct {
        const char *names;
        const char *ours;
        const char *remedy;
    } HANDLERS[] = {
        {" init load setup ready create ", "start", "write function game.start()"},
        {" tick step loop process ", "update", "write function game.update(dt)"},
        {" player_joined on_player_join connect ", "join", "write function game.join(player)"},
        {" draw render ", "", "nodes draw themselves: add them with scene:add{...}"},
        {" keypressed keydown on_key ", "", "declare game.inputs, and read player.input"},
    };
    const int function = lua_gettop(lua);
    refuse_second(lua, function, name);
    for (size_t index = 0; index < COUNT_OF(HANDLERS); index++) {
        if (is_among(lua, name, HANDLERS[index].names) &&
            !value_push_option(lua, game, HANDLERS[index].ours) &&
            source_words_count(rules_of(lua)->options.source, name) == 1) {
            mistake_raise(lua, "nothing calls game.%s; %s", name, HANDLERS[index].remedy);
        }
    }
    lua_settop(lua, function);
}

static bool is_spelt_out(lua_State *lua, const char *word, lua_Integer number) {
    const RulesSource *source = rules_of(lua)->options.source;
    for (size_t index = 0; index < source->file_count; index++) {
        sandbox_charge(lua, 1 + source->files[index].size / SOURCE_BYTES_PER_UNIT);
    }
    return source_words_give(source, word, number);
}

void habits_check_whole_number(lua_State *lua, int index, int field, const char *word) {
    const lua_Integer whole = lua_tointeger(lua, index);
    if (whole < -DEGREES_MAX || whole > DEGREES_MAX) {
        return;
    }
    const int number = (int)whole;
    if (field == NUMBER_ALPHA) {
        const bool is_usual = number == 50 || number == 100 || number == 128 || number == 255;
        if (is_usual && is_spelt_out(lua, word, whole)) {
            mistake_raise(lua, "alpha runs from 0 to 1, not to %d; write 0.5 for half", number);
        }
    } else if ((number >= DEGREES_MIN || number <= -DEGREES_MIN) && number % DEGREES_STEP == 0 &&
               is_spelt_out(lua, word, whole)) {
        mistake_raise(lua,
                      "%d looks like degrees, but angles are in radians; write math.rad(%d), "
                      "or %d.0 if you do mean radians",
                      number, number, number);
    }
}

const char *habits_push_texture_hint(lua_State *lua, const char *name) {
    const char *slash = strrchr(name, '/');
    const char *file = slash ? slash + 1 : name;
    const char *dot = strrchr(file, '.');
    const char *stem = lua_pushlstring(lua, file, dot ? (size_t)(dot - file) : strlen(file));
    const bool is_hinted = strstr(mistake_error(lua)->message, "did you mean") != NULL;
    return !is_hinted && catalog_find(rules_of(lua)->options.source->catalog, stem)
               ? lua_pushfstring(lua, ", so write \"%s\"", stem)
               : "";
}
