#include "server/rules/encoding.h"

#include <math.h>
#include <string.h>

#include "server/rules/action_object.h"
#include "server/rules/copy.h"
#include "server/rules/mistake.h"
#include "server/rules/node_object.h"
#include "shared/base/utf8.h"

enum { ENCODING_VERSION = 1, PATH_STEPS_MAX = 12 };

// What lies at the bottom of the stack throughout.
enum {
    PATHS = 1, // From sandbox_push_paths.
    NUMBERS,   // Each table or object that has been met, to its entry's number.
    ENTRIES,   // The reverse.
    HOLDERS,   // An entry's number to that of the entry in which it was met; zero for a root.
    KEYS,      // An entry's number to its key there.
};

struct Encoder {
    lua_State *lua;
    Writer *writer;
    lua_Integer entry_count;
    lua_Integer current; // The entry that is being written.
};

static const struct {
    RulesTable table;
    const char *name;
} ROOTS[] = {
    {TABLE_PINNED, "nodes"},
    {TABLE_PLAYERS, "players"},
    {TABLE_DESCRIPTIONS, "descriptions"},
};

// Replaces the key on top with the way that it is written after a table.
static void spell_key(lua_State *lua) {
    const bool is_name = lua_type(lua, -1) == LUA_TSTRING;
    lua_pushfstring(lua, is_name ? ".%s" : "[%s]",
                    sandbox_push_text(lua, lua_gettop(lua), &(size_t){0}));
    lua_replace(lua, -3);
    lua_pop(lua, 1);
}

// Pushes the name of an entry, such as `state.enemies[2]` or `node 7.data`.
static void push_path(lua_State *lua, lua_Integer entry, int steps) {
    luaL_checkstack(lua, 8, NULL);
    lua_rawgeti(lua, HOLDERS, entry);
    const lua_Integer holder = lua_tointeger(lua, -1);
    lua_rawgeti(lua, ENTRIES, entry);
    const Object *object = object_at(lua, -1);
    lua_pop(lua, 2);
    if (object) {
        lua_pushfstring(lua, "%s %I's ", object->class->name, (lua_Integer)object->id);
        lua_pushliteral(lua, "");
    } else if (holder == 0 || steps == PATH_STEPS_MAX) {
        lua_pushstring(lua, holder == 0 ? "" : "...");
        lua_rawgeti(lua, KEYS, entry);
        sandbox_push_text(lua, lua_gettop(lua), &(size_t){0});
        lua_remove(lua, -2);
    } else {
        push_path(lua, holder, steps + 1);
        lua_rawgeti(lua, ENTRIES, holder);
        const bool in_object = object_at(lua, -1) != NULL;
        lua_pop(lua, 1);
        lua_rawgeti(lua, KEYS, entry);
        if (!in_object) {
            spell_key(lua);
        }
    }
    lua_concat(lua, 2);
}

static _Noreturn void refuse(const Encoder *encoder, int value, int key, const char *problem) {
    lua_State *lua = encoder->lua;
    if (lua_isfunction(lua, value)) {
        mistake_locate_function(lua, value, rules_of(lua)->place);
    }
    push_path(lua, encoder->current, 0);
    lua_pushvalue(lua, key);
    spell_key(lua);
    mistake_raise(lua, "%s%s %s", lua_tostring(lua, -2), lua_tostring(lua, -1), problem);
}

static void write_reference(Encoder *encoder, int value, int key) {
    lua_State *lua = encoder->lua;
    lua_pushvalue(lua, value);
    const bool known = lua_rawget(lua, NUMBERS) != LUA_TNIL;
    const lua_Integer number = known ? lua_tointeger(lua, -1) : ++encoder->entry_count;
    lua_pop(lua, 1);
    if (!known) {
        lua_pushvalue(lua, value);
        lua_pushinteger(lua, number);
        lua_rawset(lua, NUMBERS);
        lua_pushvalue(lua, value);
        lua_rawseti(lua, ENTRIES, number);
        lua_pushinteger(lua, encoder->current);
        lua_rawseti(lua, HOLDERS, number);
        lua_pushvalue(lua, key);
        lua_rawseti(lua, KEYS, number);
    }
    writer_array(encoder->writer, 1);
    writer_int(encoder->writer, number);
}

static void write_value(Encoder *encoder, int value, int key) {
    lua_State *lua = encoder->lua;
    Writer *writer = encoder->writer;
    switch (lua_type(lua, value)) {
    case LUA_TNIL:
        writer_nil(writer);
        break;
    case LUA_TBOOLEAN:
        writer_bool(writer, lua_toboolean(lua, value));
        break;
    case LUA_TNUMBER:
        if (lua_isinteger(lua, value)) {
            writer_int(writer, lua_tointeger(lua, value));
        } else {
            // Processors differ in the bits that they give a NaN.
            const double number = lua_tonumber(lua, value);
            writer_double(writer, isnan(number) ? (double)NAN : number);
        }
        break;
    case LUA_TSTRING: {
        size_t size = 0;
        const char *text = lua_tolstring(lua, value, &size);
        if (writer->failed) {
            break; // Many references to a long string must not cost more than the limit does.
        }
        if (utf8_is_valid(text, size)) {
            writer_text(writer, text, size);
        } else {
            writer_binary(writer, text, size);
        }
        break;
    }
    case LUA_TTABLE:
    case LUA_TUSERDATA:
        write_reference(encoder, value, key);
        break;
    default:
        refuse(encoder, value, key,
               "holds a function, which cannot be saved; make it a function of `game`, and store "
               "its name");
    }
}

// Writes and pops the value on top, which `name` stands for in messages.
static void write_top(Encoder *encoder, const char *name) {
    const int value = lua_gettop(encoder->lua);
    lua_pushstring(encoder->lua, name);
    write_value(encoder, value, value + 1);
    lua_pop(encoder->lua, 2);
}

static void check_keys(const Encoder *encoder, int table) {
    lua_State *lua = encoder->lua;
    for (lua_pushnil(lua); lua_next(lua, table); lua_pop(lua, 1)) {
        const Object *object = object_at(lua, -2);
        if (lua_istable(lua, -2) || lua_isfunction(lua, -2) ||
            (object && object->class->kind > KIND_PLAYER)) {
            push_path(lua, encoder->current, 0);
            mistake_raise(lua,
                          "%s has a key that cannot be saved; use a boolean, a number, a string, "
                          "a node or a player",
                          lua_tostring(lua, -1));
        }
    }
}

static void write_table(Encoder *encoder, int table) {
    lua_State *lua = encoder->lua;
    writer_array(encoder->writer, 3);
    writer_string(encoder->writer, "table");
    if (!lua_getmetatable(lua, table)) {
        lua_pushnil(lua);
    }
    write_top(encoder, "(its metatable)");

    check_keys(encoder, table);
    const lua_Integer count = sandbox_push_keys(lua, table);
    const int key = lua_gettop(lua) + 1;
    writer_map(encoder->writer, (size_t)count);
    for (lua_Integer position = 1; position <= count; position++, lua_pop(lua, 2)) {
        lua_rawgeti(lua, key - 1, position);
        lua_pushvalue(lua, key);
        lua_rawget(lua, table);
        write_value(encoder, key, key);
        write_value(encoder, key + 1, key);
    }
}

static void write_object(Encoder *encoder, int index) {
    lua_State *lua = encoder->lua;
    Writer *writer = encoder->writer;
    const Object *object = lua_touserdata(lua, index);
    const ObjectKind kind = object->class->kind;
    if (kind == KIND_NODE || kind == KIND_PLAYER) {
        writer_array(writer, 4);
        writer_string(writer, object->class->name);
        writer_uint(writer, object->id);
        lua_getiuservalue(lua, index, KEPT_NAME);
        write_top(encoder, "name");
        lua_getiuservalue(lua, index, KEPT_DATA);
        write_top(encoder, "data");
    } else if (kind == KIND_ACTION) {
        writer_array(writer, 2);
        writer_string(writer, object->class->name);
        const SceneHooks hooks = rules_hooks(rules_of(lua));
        action_encode(action_object_check(lua, index, "it"), &hooks, writer);
    } else if (kind == KIND_COPY) {
        writer_array(writer, 2);
        writer_string(writer, object->class->name);
        lua_getiuservalue(lua, index, 1);
        write_top(encoder, "contents");
    } else {
        const size_t count = (lua_rawlen(lua, index) - sizeof *object) / sizeof(float);
        writer_array(writer, 2 + count);
        writer_string(writer, object->class->name);
        writer_uint(writer, object->id);
        for (size_t number = 0; number < count; number++) {
            writer_float(writer, ((const CopyNumbers *)object)->numbers[number]);
        }
    }
}

static void write_entry(Encoder *encoder) {
    lua_State *lua = encoder->lua;
    lua_rawgeti(lua, ENTRIES, encoder->current);
    const int entry = lua_gettop(lua);
    const Object *object = object_at(lua, entry);
    lua_pushvalue(lua, entry);
    // The scene is reached from a global, but its data changes. So does `state`, the first entry.
    const bool changes = encoder->current == 1 || (object && object->class->kind == KIND_NODE);
    if (lua_rawget(lua, PATHS) == LUA_TSTRING && !changes) {
        writer_array(encoder->writer, 2);
        writer_string(encoder->writer, "loaded");
        write_top(encoder, "path");
    } else if (object) {
        write_object(encoder, entry);
    } else {
        write_table(encoder, entry);
    }
    lua_settop(lua, entry - 1);
}

static void write_entries(Encoder *encoder) {
    // Their number is known only at the end, so the header has room for any.
    Writer *writer = encoder->writer;
    const uint8_t header[5] = {0xdd};
    const size_t start = writer->size;
    writer_raw(writer, header, sizeof header);
    while (encoder->current < encoder->entry_count && !writer->failed) {
        // The cap on memory bounds this work, so a big state must not be taken for a runaway.
        sandbox_refill(rules_of(encoder->lua)->sandbox);
        encoder->current++;
        write_entry(encoder);
    }
    for (size_t byte = 1; byte < sizeof header && !writer->failed; byte++) {
        writer->bytes[start + byte] = (uint8_t)(encoder->entry_count >> (32 - 8 * byte));
    }
}

void encoding_write_arguments(void *context, Reference arguments, Writer *writer) {
    Encoder *encoder = ((Rules *)context)->encoder;
    if (!encoder) {
        writer_nil(writer); // Someone is encoding the scene by itself.
        return;
    }
    rules_push_entry(encoder->lua, TABLE_ARGUMENTS, arguments);
    write_top(encoder, "(a call's arguments)");
}

void encoding_write(lua_State *lua, void *writer) {
    Rules *rules = rules_of(lua);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    sandbox_push_paths(lua);
    for (int table = NUMBERS; table <= KEYS; table++) {
        lua_newtable(lua);
    }
    Encoder *encoder = lua_newuserdatauv(lua, sizeof *encoder, 0);
    *encoder = (Encoder){.lua = lua, .writer = writer};
    rules->encoder = encoder;

    writer_array(writer, 6);
    writer_uint(writer, ENCODING_VERSION);
    writer_uint(writer, rules->random.state);
    writer_bool(writer, rules->finished);
    writer_array(writer, 1 + COUNT_OF(ROOTS));
    if (lua_getglobal(lua, "state") != LUA_TTABLE) {
        mistake_raise(lua, "the global `state` has been replaced; assign its fields instead");
    }
    write_top(encoder, "state");
    for (size_t root = 0; root < COUNT_OF(ROOTS); root++) {
        rules_push_table(lua, ROOTS[root].table);
        write_top(encoder, ROOTS[root].name);
    }
    scene_encode(rules->scene, writer); // It owns nothing, so a hook may raise through it.
    write_entries(encoder);
}
