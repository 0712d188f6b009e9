#include "server/rules/encoding.h"

#include <math.h>

#include "server/rules/action_object.h"
#include "server/rules/audit.h"
#include "server/rules/copy.h"
#include "server/rules/handler.h"
#include "server/rules/mistake.h"
#include "server/rules/names.h"
#include "server/rules/node_object.h"
#include "shared/base/utf8.h"

// What lies at the bottom of the stack throughout.
enum {
    PATHS = 1, // From sandbox_push_paths.
    NUMBERS,   // Each table or object that has been met, to its entry's number.
    ENTRIES,   // The reverse.
};

struct Encoder {
    lua_State *lua;
    Writer *writer;
    SceneEncoder *scene;
    lua_Integer entry_count;
};

static void write_reference(Encoder *encoder, Writer *writer, int value) {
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
    }
    writer_array(writer, 1);
    writer_int(writer, number);
}

static void write_string(Writer *writer, const char *text, size_t size) {
    if (writer->failed) {
        return; // Many references to a long string must not cost more than the limit does.
    }
    if (utf8_is_valid(text, size)) {
        writer_text(writer, text, size);
    } else {
        writer_binary(writer, text, size);
    }
}

static void write_value(Encoder *encoder, Writer *writer, int value) {
    lua_State *lua = encoder->lua;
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
    case LUA_TSTRING:
        write_string(writer, lua_tostring(lua, value), lua_rawlen(lua, value));
        break;
    case LUA_TTABLE:
    case LUA_TUSERDATA:
        write_reference(encoder, writer, value);
        break;
    default:
        mistake_raise(lua, "a function cannot be saved"); // The audit says where it is.
    }
}

// Writes and pops the value on top.
static void write_top(Encoder *encoder) {
    write_value(encoder, encoder->writer, lua_gettop(encoder->lua));
    lua_pop(encoder->lua, 1);
}

static void write_table(Encoder *encoder, int table) {
    lua_State *lua = encoder->lua;
    writer_array(encoder->writer, 3);
    writer_string(encoder->writer, "table");
    if (!lua_getmetatable(lua, table)) {
        lua_pushnil(lua);
    }
    write_top(encoder);

    const lua_Integer count = sandbox_push_keys(lua, table); // This refuses any other kind of key.
    const int keys = lua_gettop(lua);
    writer_map(encoder->writer, (size_t)count);
    for (lua_Integer position = 1; position <= count; position++) {
        lua_rawgeti(lua, keys, position);
        write_value(encoder, encoder->writer, keys + 1);
        lua_rawget(lua, table);
        write_top(encoder);
    }
}

static void write_user_values(Encoder *encoder, int index, int count) {
    for (int number = 1; number <= count; number++) {
        lua_getiuservalue(encoder->lua, index, number);
        write_top(encoder);
    }
}

static void write_object(Encoder *encoder, int index) {
    lua_State *lua = encoder->lua;
    Writer *writer = encoder->writer;
    const Object *object = lua_touserdata(lua, index);
    const Class *class = object->class;
    if (class->kind == KIND_ACTION || class->kind == KIND_COPY) {
        writer_array(writer, 2);
        writer_string(writer, class->name);
        if (class->kind == KIND_ACTION) {
            scene_encoder_write_action(encoder->scene, action_object_check(lua, index, "it"),
                                       writer);
        } else {
            write_user_values(encoder, index, 1);
        }
        return;
    }
    REQUIRE(lua_rawlen(lua, index) == sizeof *object + class->number_count * sizeof(float));
    const int value_count = object_saved_values(class);
    writer_array(writer, 2 + class->number_count + (size_t)value_count);
    writer_string(writer, class->name);
    writer_uint(writer, object->id);
    for (size_t position = 0; position < class->number_count; position++) {
        const float number = ((const CopyNumbers *)object)->numbers[position];
        writer_float(writer, isnan(number) ? NAN : number);
    }
    write_user_values(encoder, index, value_count);
}

static void write_entry(Encoder *encoder, lua_Integer number) {
    lua_State *lua = encoder->lua;
    lua_rawgeti(lua, ENTRIES, number);
    const int entry = lua_gettop(lua);
    const Object *object = object_at(lua, entry);
    lua_pushvalue(lua, entry);
    // The scene is reached from a global, but its data changes. So does `state`, the first entry.
    const bool changes = number == 1 || (object && object->class->kind == KIND_NODE);
    if (lua_rawget(lua, PATHS) == LUA_TSTRING && !changes) {
        writer_array(encoder->writer, 2);
        writer_string(encoder->writer, "loaded");
        write_top(encoder);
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
    for (lua_Integer number = 1; number <= encoder->entry_count && !writer->failed; number++) {
        write_entry(encoder, number);
    }
    for (size_t byte = 1; byte < sizeof header && !writer->failed; byte++) {
        writer->bytes[start + byte] = (uint8_t)(encoder->entry_count >> (32 - 8 * byte));
    }
}

static void write_arguments(void *context, Reference arguments, Writer *writer) {
    Encoder *encoder = ((Rules *)context)->encoder;
    lua_State *lua = encoder->lua;
    const int top = lua_gettop(lua);
    luaL_checkstack(lua, ARGUMENTS_MAX + LUA_MINSTACK, NULL);
    const int count = handler_push_arguments(lua, arguments);
    writer_array(writer, (size_t)count);
    for (int position = 1; position <= count; position++) {
        write_value(encoder, writer, top + position);
    }
    lua_settop(lua, top);
}

static void write_all(lua_State *lua, void *argument) {
    Encoder *encoder = argument;
    Writer *writer = encoder->writer;
    const Rules *rules = rules_of(lua);
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    sandbox_push_paths(lua);
    lua_newtable(lua);
    lua_newtable(lua);

    writer_array(writer, 7);
    writer_uint(writer, ENCODING_VERSION);
    writer_uint(writer, rules->random.state);
    writer_bool(writer, rules->finished);
    writer_array(writer, 4);
    lua_getglobal(lua, "state");
    write_top(encoder);
    static const RulesTable roots[] = {TABLE_PINNED, TABLE_PLAYERS, TABLE_DESCRIPTIONS};
    for (size_t root = 0; root < COUNT_OF(roots); root++) {
        rules_push_table(lua, roots[root]);
        write_top(encoder);
    }
    scene_encoder_write_scene(encoder->scene, rules->scene, writer);
    write_entries(encoder);
    scene_encoder_write_table(encoder->scene, writer);
}

Status encoding_write(Rules *rules, Writer *writer, Error *error) {
    Status status = sandbox_check_unchanged(rules->sandbox, error);
    if (status != STATUS_OK) {
        return status;
    }
    const SaveHooks hooks = {
        .context = rules, .name_of = names_name_of, .encode_arguments = write_arguments};
    Encoder encoder = {.lua = sandbox_lua(rules->sandbox),
                       .writer = writer,
                       .scene = scene_encoder_create(&hooks)};
    if (!encoder.scene) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to save the match");
    }
    rules->encoder = &encoder;
    status = sandbox_protect_uncharged(rules->sandbox, write_all, &encoder, error);
    rules->encoder = NULL;
    scene_encoder_destroy(encoder.scene);
    if (status == STATUS_INVALID) {
        audit_explain(rules, error);
    }
    return status;
}
