// Reads what encoding.c wrote into rules that have only been loaded. The bytes may come from
// anyone, so nothing in them reaches a binding in a shape that the bindings could not have made.
//
// The scene comes first, since objects are checked against it. Then every entry is made, empty, so
// that references can point forwards; then each is filled; and metatables are set last.
#include <math.h>

#include "server/rules/action_object.h"
#include "server/rules/copy.h"
#include "server/rules/encoding.h"
#include "server/rules/handler.h"
#include "server/rules/names.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/sim/node.h"

enum { SHARED_STRING_BYTES = 40, CLASS_NAME_BYTES = 32 };

// What lies at the bottom of the stack throughout.
enum {
    PATHS = 1, // From sandbox_push_paths.
    ENTRIES,   // By number.
    STRINGS,   // Each long one to itself: the rules may have held one string in many places.
};

struct Decoder {
    lua_State *lua;
    Rules *rules;
    Reader *reader;
    SceneDecoder *scene;
    uint32_t entry_count;
    Status status; // What a raised error stands for, where that is not damage.
};

static _Noreturn void refuse(lua_State *lua) {
    lua_error(lua);
    __builtin_unreachable();
}

static void expect(const Decoder *decoder, bool condition, const char *what) {
    if (!condition || *decoder->reader->failed) {
        lua_pushfstring(decoder->lua, "the rules' state is damaged, at %s", what);
        refuse(decoder->lua);
    }
}

static void pass_on(Decoder *decoder, Status status) {
    if (status != STATUS_OK) {
        decoder->status = status;
        lua_pushstring(decoder->lua, decoder->rules->error.message);
        refuse(decoder->lua);
    }
}

static void push_string(const Decoder *decoder, const char *text, size_t size) {
    lua_State *lua = decoder->lua;
    lua_pushlstring(lua, text, size);
    if (size <= SHARED_STRING_BYTES) {
        return;
    }
    lua_pushvalue(lua, -1);
    if (lua_rawget(lua, STRINGS) != LUA_TNIL) {
        lua_remove(lua, -2);
        return;
    }
    lua_copy(lua, -2, -1);
    lua_pushvalue(lua, -1);
    lua_rawset(lua, STRINGS);
}

// Returns the value's type.
static int push_value(const Decoder *decoder, Reader *reader) {
    lua_State *lua = decoder->lua;
    switch (reader_peek(reader)) {
    case MSGPACK_OBJECT_BOOLEAN:
        lua_pushboolean(lua, reader_bool(reader));
        break;
    case MSGPACK_OBJECT_POSITIVE_INTEGER:
    case MSGPACK_OBJECT_NEGATIVE_INTEGER:
        lua_pushinteger(lua, reader_int(reader, INT64_MIN, INT64_MAX));
        break;
    case MSGPACK_OBJECT_FLOAT32:
    case MSGPACK_OBJECT_FLOAT64:
        lua_pushnumber(lua, reader_any(reader)->via.f64);
        break;
    case MSGPACK_OBJECT_STR: {
        const msgpack_object_str text = reader_text(reader);
        push_string(decoder, text.ptr, text.size);
        break;
    }
    case MSGPACK_OBJECT_BIN: {
        const msgpack_object_bin bytes = reader_binary(reader);
        push_string(decoder, bytes.ptr, bytes.size);
        break;
    }
    case MSGPACK_OBJECT_ARRAY: {
        Reader reference = reader_array(reader);
        expect(decoder, reference.left == 1, "a reference");
        lua_rawgeti(lua, ENTRIES, reader_int(&reference, 1, decoder->entry_count));
        break;
    }
    default:
        expect(decoder, reader_skip_nil(reader), "a value");
        lua_pushnil(lua);
    }
    expect(decoder, true, "a value");
    return lua_type(lua, -1);
}

// ---- Making each entry ----

typedef struct {
    Reader parts; // Those after its name.
    bool is_table;
    const Class *class; // NULL for a table, and for what was loaded.
} Entry;

static Entry open_entry(const Decoder *decoder, Reader *entries) {
    Entry entry = {.parts = reader_array(entries)};
    char name[CLASS_NAME_BYTES];
    reader_string(&entry.parts, name, sizeof name);
    entry.is_table = strcmp(name, "table") == 0;
    if (!entry.is_table && strcmp(name, "loaded") != 0) {
        entry.class = object_class_named(name);
        expect(decoder, entry.class != NULL, "an entry's kind");
    }
    return entry;
}

static void make_loaded(Decoder *decoder, Reader *parts) {
    lua_State *lua = decoder->lua;
    expect(decoder, push_value(decoder, parts) == LUA_TSTRING, "a path");
    lua_pushvalue(lua, -1);
    const int type = lua_rawget(lua, PATHS);
    if (type != LUA_TTABLE && type != LUA_TUSERDATA) {
        pass_on(decoder, error_set(&decoder->rules->error, STATUS_NOT_FOUND,
                                   "the match holds %.200s, which these rules do not make while "
                                   "loading; use the rules that it was saved with",
                                   lua_tostring(lua, -2)));
    }
}

static void make_object(const Decoder *decoder, const Class *class, uint64_t id) {
    lua_State *lua = decoder->lua;
    if (class->kind <= KIND_PLAYER) {
        expect(decoder, id > 0 && id <= UINT32_MAX, class->phrase);
    }
    if (class->kind == KIND_NODE) {
        node_object_push(lua, (NodeId)id);
    } else if (class->kind == KIND_PLAYER && player_find(decoder->rules->scene, (PlayerId)id)) {
        player_object_push(lua, (PlayerId)id);
    } else if (class->restore) {
        expect(decoder, class->restore(lua, id), class->phrase);
    } else {
        object_push(lua, class, id, sizeof(Object) + class->number_count * sizeof(float));
    }
}

static void make_state(const Decoder *decoder, const Entry *entry) {
    lua_State *lua = decoder->lua;
    expect(decoder, entry->is_table, "`state`");
    lua_getglobal(lua, "state");
    // Files may hold this very table, so it is emptied of what loading put there, not replaced.
    for (lua_pushnil(lua); lua_next(lua, -2);) {
        lua_copy(lua, -2, -1);
        lua_pushnil(lua);
        lua_rawset(lua, -4);
    }
}

// With the sizes that it will have, or a restored match could need more memory than the saved one.
static void make_table(const Decoder *decoder, Reader parts) {
    reader_any(&parts);
    Reader pairs = reader_map(&parts);
    const uint32_t count = pairs.left / 2;
    uint32_t listed = 0;
    while (pairs.left > 0) {
        const msgpack_object *key = reader_any(&pairs);
        listed += key->type == MSGPACK_OBJECT_POSITIVE_INTEGER && key->via.u64 == listed + 1;
        reader_any(&pairs);
    }
    lua_createtable(decoder->lua, (int)listed, (int)(count - listed));
}

// Leaves it on top.
static void make_entry(Decoder *decoder, Entry entry) {
    lua_State *lua = decoder->lua;
    if (entry.is_table) {
        make_table(decoder, entry.parts);
    } else if (!entry.class) {
        make_loaded(decoder, &entry.parts);
    } else if (entry.class->kind == KIND_ACTION) {
        Action *action = scene_decoder_read_action(decoder->scene, &entry.parts);
        expect(decoder, action != NULL, "an action");
        action_object_push(lua, action);
    } else if (entry.class->kind == KIND_COPY) {
        object_push(lua, &COPY_CLASS, 0, sizeof(Object));
    } else {
        make_object(decoder, entry.class, reader_uint64(&entry.parts));
    }
}

static void make_entries(Decoder *decoder, Reader entries) {
    lua_State *lua = decoder->lua;
    const int top = lua_gettop(lua);
    for (lua_Integer number = 1; entries.left > 0; number++, lua_settop(lua, top)) {
        const Entry entry = open_entry(decoder, &entries);
        if (number == 1) {
            make_state(decoder, &entry);
        } else {
            make_entry(decoder, entry);
        }
        lua_rawseti(lua, ENTRIES, number);
    }
}

// ---- Filling them. The entry is on top. ----

static bool is_key(lua_State *lua, int type) {
    const Object *object = object_at(lua, -1);
    return type == LUA_TBOOLEAN || type == LUA_TSTRING ||
           (type == LUA_TNUMBER && !isnan(lua_tonumber(lua, -1))) ||
           (object && object->class->kind <= KIND_PLAYER);
}

static void fill_table(const Decoder *decoder, Reader *parts) {
    reader_any(parts);
    for (Reader pairs = reader_map(parts); pairs.left > 0; lua_rawset(decoder->lua, -3)) {
        expect(decoder, is_key(decoder->lua, push_value(decoder, &pairs)), "a table's key");
        push_value(decoder, &pairs);
    }
}

static void fill_name_and_data(const Decoder *decoder, const Class *class, Reader *parts) {
    const bool may_lack = class->kind == KIND_NODE;
    int type = push_value(decoder, parts);
    expect(decoder, type == LUA_TSTRING || (may_lack && type == LUA_TNIL), "a name");
    lua_setiuservalue(decoder->lua, -2, KEPT_NAME);
    type = push_value(decoder, parts);
    expect(decoder, type == LUA_TTABLE || (may_lack && type == LUA_TNIL), "a `data`");
    lua_setiuservalue(decoder->lua, -2, KEPT_DATA);
}

static void fill_object(const Decoder *decoder, const Class *class, Reader *parts) {
    lua_State *lua = decoder->lua;
    CopyNumbers *object = lua_touserdata(lua, -1);
    for (size_t position = 0; position < class->number_count; position++) {
        const msgpack_object *number = reader_any(parts);
        expect(decoder, number->type == MSGPACK_OBJECT_FLOAT32, class->phrase);
        object->numbers[position] = (float)number->via.f64;
    }
    for (int number = 1; number <= class->user_values; number++) {
        const bool is_set = lua_getiuservalue(lua, -1, number) != LUA_TNIL;
        push_value(decoder, parts);
        expect(decoder, !is_set || lua_rawequal(lua, -1, -2), class->phrase);
        lua_setiuservalue(lua, -3, number);
        lua_pop(lua, 1);
    }
}

static void fill_entry(const Decoder *decoder, Entry entry) {
    const ObjectKind kind = entry.class ? entry.class->kind : KIND_COUNT;
    if (entry.is_table) {
        fill_table(decoder, &entry.parts);
    } else if (kind == KIND_COPY) {
        expect(decoder, push_value(decoder, &entry.parts) == LUA_TTABLE, "a copy");
        lua_setiuservalue(decoder->lua, -2, 1);
    } else {
        reader_any(&entry.parts); // Its path, action or id.
        if (kind <= KIND_PLAYER) {
            fill_name_and_data(decoder, entry.class, &entry.parts);
        } else if (entry.class && kind != KIND_ACTION) {
            fill_object(decoder, entry.class, &entry.parts);
        }
    }
    expect(decoder, entry.parts.left == 0, "an entry's end");
}

static void set_metatable(const Decoder *decoder, Entry entry) {
    if (entry.is_table) {
        const int type = push_value(decoder, &entry.parts);
        expect(decoder, type == LUA_TNIL || type == LUA_TTABLE, "a metatable");
        sandbox_set_metatable(decoder->lua, -2);
    }
}

static void visit_entries(const Decoder *decoder, Reader entries,
                          void (*visit)(const Decoder *, Entry)) {
    for (lua_Integer number = 1; entries.left > 0; number++, lua_pop(decoder->lua, 1)) {
        lua_rawgeti(decoder->lua, ENTRIES, number);
        visit(decoder, open_entry(decoder, &entries));
    }
}

// ---- The engine's own tables ----

// No entry exists yet, so the list's place in the message stands in for it until fill_arguments.
static Status read_arguments(void *context, Reader *reader, ActionCall *call, Error *error) {
    (void)error;
    const Decoder *decoder = ((Rules *)context)->decoder;
    lua_pushlightuserdata(decoder->lua, (void *)reader_any(reader));
    handler_keep_arguments(decoder->lua, call);
    return STATUS_OK;
}

static void fill_arguments(const Decoder *decoder, Reference arguments) {
    lua_State *lua = decoder->lua;
    if (rules_push_entry(lua, TABLE_ARGUMENTS, arguments) == LUA_TLIGHTUSERDATA) {
        Reader whole = {lua_touserdata(lua, -1), 1, decoder->reader->failed};
        Reader values = reader_array(&whole);
        expect(decoder, values.left <= ARGUMENTS_MAX, "a call's arguments");
        lua_createtable(lua, (int)values.left, 1);
        lua_pushinteger(lua, values.left);
        lua_rawseti(lua, -2, 0);
        for (lua_Integer position = 1; values.left > 0; position++) {
            push_value(decoder, &values);
            lua_rawseti(lua, -2, position);
        }
        rules_set_entry(lua, TABLE_ARGUMENTS, arguments);
    }
    lua_pop(lua, 1);
}

// The key and the value are on top.
static bool belongs_in(lua_State *lua, RulesTable table) {
    if (!lua_isinteger(lua, -2)) {
        return false;
    }
    if (table == TABLE_DESCRIPTIONS) {
        return lua_type(lua, -1) == LUA_TSTRING &&
               reader_is_well_formed(lua_tostring(lua, -1), lua_rawlen(lua, -1));
    }
    const Scene *scene = rules_of(lua)->scene;
    const Object *object = object_at(lua, -1);
    if (!object || object->id != (uint64_t)lua_tointeger(lua, -2)) {
        return false;
    }
    return table == TABLE_PINNED
               ? object->class->kind == KIND_NODE && node_exists(scene, (NodeId)object->id)
               : object->class->kind == KIND_PLAYER && player_find(scene, (PlayerId)object->id);
}

// They are copied, so that no save can give the rules a way into the real ones.
static void read_roots(const Decoder *decoder, Reader roots) {
    static const RulesTable tables[] = {TABLE_PINNED, TABLE_PLAYERS, TABLE_DESCRIPTIONS};
    lua_State *lua = decoder->lua;
    reader_any(&roots); // `state` is always the first entry.
    for (size_t root = 0; root < COUNT_OF(tables); root++, lua_pop(lua, 1)) {
        expect(decoder, push_value(decoder, &roots) == LUA_TTABLE, "its roots");
        for (lua_pushnil(lua); lua_next(lua, -2);) {
            expect(decoder, belongs_in(lua, tables[root]), "its roots");
            rules_set_entry(lua, tables[root], lua_tointeger(lua, -2));
        }
    }
    expect(decoder, roots.left == 0, "its roots");
}

static void read_all(lua_State *lua, void *argument) {
    Decoder *decoder = argument;
    Rules *rules = decoder->rules;
    luaL_checkstack(lua, 2 * LUA_MINSTACK, NULL);
    sandbox_push_paths(lua);
    lua_newtable(lua);
    lua_newtable(lua);

    Reader parts = reader_array(decoder->reader);
    const uint32_t version = reader_uint32(&parts);
    expect(decoder, version == ENCODING_VERSION, "its version");
    rules->random.state = reader_uint64(&parts);
    rules->finished = reader_bool(&parts);
    const Reader roots = reader_array(&parts);
    Reader scene = parts;
    reader_any(&parts);
    const Reader entries = reader_array(&parts);
    decoder->entry_count = entries.left;
    expect(decoder, entries.left > 0 && parts.left == 1, "its start");

    const Reference loaded_references = rules->last_reference;
    pass_on(decoder, scene_decoder_read_table(decoder->scene, &parts, &rules->error));
    pass_on(decoder, scene_decoder_read_scene(decoder->scene, &scene, rules->scene, &rules->error));
    make_entries(decoder, entries);
    visit_entries(decoder, entries, fill_entry);
    visit_entries(decoder, entries, set_metatable);
    for (Reference last = loaded_references; last < rules->last_reference; last++) {
        fill_arguments(decoder, last + 1);
    }
    read_roots(decoder, roots);
}

Status decoding_read(Rules *rules, Reader *reader, Error *error) {
    const SaveHooks hooks = {
        .context = rules, .number_of = names_number_of, .decode_arguments = read_arguments};
    Decoder decoder = {.lua = sandbox_lua(rules->sandbox),
                       .rules = rules,
                       .reader = reader,
                       .scene = scene_decoder_create(&hooks)};
    if (!decoder.scene) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to restore the match");
    }
    rules->decoder = &decoder;
    const Status status = sandbox_protect_uncharged(rules->sandbox, read_all, &decoder, error);
    rules->decoder = NULL;
    scene_decoder_destroy(decoder.scene);
    return decoder.status != STATUS_OK ? decoder.status : status;
}
