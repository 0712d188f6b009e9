#include "server/rules/rules.h"

#include <stdio.h>
#include <stdlib.h>

#include "server/rules/action_object.h"
#include "server/rules/atlas_library.h"
#include "server/rules/audit.h"
#include "server/rules/body_object.h"
#include "server/rules/camera_object.h"
#include "server/rules/context.h"
#include "server/rules/copy.h"
#include "server/rules/declarations.h"
#include "server/rules/encoding.h"
#include "server/rules/handler_call.h"
#include "server/rules/input_object.h"
#include "server/rules/joint_object.h"
#include "server/rules/match_object.h"
#include "server/rules/node_object.h"
#include "server/rules/player_object.h"
#include "server/rules/sound_binding.h"

enum { SMALL_STATE_BYTES = 256 * 1024 }; // Collected whole in a fraction of a millisecond.

static const Class *const CLASSES[KIND_COUNT] = {
    &NODE_CLASS,   &PLAYER_CLASS,  &BODY_CLASS,  &INPUT_CLASS,  &ACTION_CLASS,
    &HANDLE_CLASS, &JUGGLER_CLASS, &MATCH_CLASS, &PAIR_CLASS,   &STICK_CLASS,
    &HIT_CLASS,    &COPY_CLASS,    &JOINT_CLASS, &CAMERA_CLASS,
};

const Class *rules_class(ObjectKind kind) {
    return CLASSES[kind];
}

void rules_clear_entry(Rules *rules, RulesTable table, lua_Integer key) {
    // With no sandbox, this is a finaliser at the end of the match.
    lua_State *lua = rules->sandbox ? sandbox_lua(rules->sandbox) : NULL;
    if (!lua || !lua_checkstack(lua, 3)) {
        return;
    }
    rules_push_table(lua, table);
    if (lua_rawgeti(lua, -1, key) != LUA_TNIL) {
        lua_pushnil(lua);
        lua_rawseti(lua, -3, key);
    }
    lua_pop(lua, 2);
}

static bool identify(lua_State *lua, int index, SandboxIdentity *out) {
    const Object *object = object_at(lua, index);
    if (!object || object->class->kind > KIND_PLAYER) {
        return false;
    }
    *out = (SandboxIdentity){.kind = object->class->kind, .id = object->id};
    return true;
}

static void print_line(void *context, const char *text, size_t size) {
    const RulesOptions *options = &((const Rules *)context)->options;
    if (options->print) {
        options->print(options->print_context, text, size);
    }
}

static bool is_overdue(void *context, bool is_loading) {
    const RulesOptions *options = &((const Rules *)context)->options;
    return options->is_overdue(options->print_context, is_loading);
}

static void install(lua_State *lua, void *argument) {
    Rules *rules = argument;
    for (int table = 0; table < TABLE_COUNT; table++) {
        lua_newtable(lua);
        rules->tables[table] = luaL_ref(lua, LUA_REGISTRYINDEX);
    }
    rules_push_table(lua, TABLE_NODES);
    lua_createtable(lua, 0, 1);
    lua_pushliteral(lua, "v");
    lua_setfield(lua, -2, "__mode");
    lua_setmetatable(lua, -2);

    node_object_push(lua, SCENE_ROOT);
    lua_setglobal(lua, "scene");
    object_push(lua, &MATCH_CLASS, 0, sizeof(Object));
    lua_setglobal(lua, "match");
    action_object_install(lua);
    atlas_library_install(lua);
    declarations_install(lua);
}

static void finish_loading(lua_State *lua, void *argument) {
    Rules *rules = argument;
    declarations_read(lua);
    rules->loaded = true;
    luaL_unref(lua, LUA_REGISTRYINDEX, rules->tables[TABLE_PLACES]);
    luaL_unref(lua, LUA_REGISTRYINDEX, rules->tables[TABLE_WANTED]);
}

static Status load(Rules *rules, Error *error) {
    const RulesSource *source = rules->options.source;
    SandboxOptions options = sandbox_default_options();
    options.files = source->files;
    options.file_count = source->file_count;
    options.random = &rules->random;
    options.context = rules;
    options.print = print_line;
    options.is_overdue = rules->options.is_overdue ? is_overdue : NULL;
    options.identify = identify;
    Status status = sandbox_create(&options, &rules->sandbox, error);
    if (status == STATUS_OK) {
        status = sandbox_protect(rules->sandbox, install, rules, error);
    }
    if (status == STATUS_OK) {
        status = sandbox_load(rules->sandbox, source->main_path, error);
    }
    if (status == STATUS_OK) {
        status = sandbox_protect(rules->sandbox, finish_loading, rules, error);
    }
    return status == STATUS_OK ? sandbox_seal(rules->sandbox, error) : status;
}

Status rules_create(const RulesOptions *options, Rules **out, Error *error) {
    REQUIRE(options && options->source && out && error);
    *out = NULL;
    Rules *rules = calloc(1, sizeof *rules);
    if (!rules) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the rules");
    }
    rules->options = *options;
    rules->random.state = options->seed;
    snprintf(rules->place, sizeof rules->place, "%s", options->source->main_path);
    const Status status = load(rules, error);
    if (status != STATUS_OK) {
        rules_destroy(rules);
        return status;
    }
    if (options->observer) {
        options->observer->rules = rules;
    }
    *out = rules;
    return STATUS_OK;
}

void rules_destroy(Rules *rules) {
    if (!rules) {
        return;
    }
    Sandbox *sandbox = rules->sandbox;
    rules->sandbox = NULL;
    sandbox_destroy(sandbox);
    reader_free_unpacker(&rules->unpacker);
    array_free(&rules->gestures);
    rewind_destroy(rules->rewind);
    passbook_destroy(rules->passbook);
    free(rules);
}

// One call of a handler. It is given those of these that are set, in this order.
typedef struct {
    Handler handler;
    PlayerId player;
    NodeId node;
    NodeId other;
    const Hit *hit;
    const double *seconds;
    Reference arguments;
} Call;

static void make_call(lua_State *lua, void *argument) {
    const Call *call = argument;
    handler_push(lua, call->handler);
    if (call->player) {
        player_object_push(lua, call->player);
    }
    if (call->node) {
        node_object_push(lua, call->node);
    }
    if (call->hit) {
        node_object_push(lua, call->other);
        copy_push_hit(lua, call->hit);
    }
    if (call->seconds) {
        lua_pushnumber(lua, *call->seconds);
    }
    handler_push_arguments(lua, call->arguments);
    handler_call(lua, call->handler, lua_gettop(lua) - 1, 0);
}

Status rules_protect(const Rules *rules, void (*function)(lua_State *lua, void *argument),
                     void *argument, Error *error) {
    const Status status = sandbox_protect(rules->sandbox, function, argument, error);
    const RulesObserver *observer = rules->options.observer;
    if (status == STATUS_INVALID && observer && observer->on_error) {
        observer->on_error(observer->context, error);
        return STATUS_OK;
    }
    return status;
}

static Status enter(const Rules *rules, Call call, Error *error) {
    return rules_protect(rules, make_call, &call, error);
}

static Status on_call(void *context, Handler handler, NodeId node, Reference arguments,
                      Error *error) {
    return enter(context, (Call){.handler = handler, .node = node, .arguments = arguments}, error);
}

static Status on_custom(void *context, Handler handler, NodeId node, double elapsed, Error *error) {
    return enter(context, (Call){.handler = handler, .node = node, .seconds = &elapsed}, error);
}

static Status on_contact(void *context, Handler handler, NodeId node, NodeId other, const Hit *hit,
                         Error *error) {
    return enter(context, (Call){.handler = handler, .node = node, .other = other, .hit = hit},
                 error);
}

static void on_removed(void *context, NodeId node) {
    node_object_forget(context, node);
}

SceneHooks rules_hooks(Rules *rules) {
    return (SceneHooks){.context = rules,
                        .call = on_call,
                        .custom = on_custom,
                        .sound = sound_binding_on_sound,
                        .contact = on_contact,
                        .removed = on_removed};
}

static void show_observer(const Rules *rules) {
    const RulesObserver *observer = rules->options.observer;
    if (observer && observer->on_line) {
        const bool is_due = observer->tick == scene_tick(rules->scene);
        sandbox_watch(rules->sandbox, is_due ? observer->on_line : NULL, observer->context);
    }
}

// Lua collects only once its memory has doubled, so a match whose ticks allocate little would keep
// the garbage of starting and of joins for good. Freed at once, it makes room for the next match.
static void drop_garbage(const Rules *rules) {
    if (sandbox_memory_used(rules->sandbox) <= SMALL_STATE_BYTES) {
        lua_gc(sandbox_lua(rules->sandbox), LUA_GCCOLLECT);
    }
}

Status rules_start(Rules *rules, Scene *scene, Error *error) {
    REQUIRE(scene && !rules->scene);
    rules->scene = scene;
    show_observer(rules);
    // Building a level is more like loading than like a tick, so it spends that larger budget.
    Status status = rules_run(rules, STAGE_START, 0, error);
    if (status == STATUS_OK) {
        status = rules_present(rules, error);
    }
    drop_garbage(rules);
    return status;
}

void rules_begin_tick(Rules *rules) {
    show_observer(rules);
    sandbox_refill(rules->sandbox);
    if (rules->passbook) {
        passbook_begin_tick(rules->passbook);
    }
}

bool rules_handles(const Rules *rules, RulesStage stage) {
    return rules->stages[stage] != 0;
}

Status rules_run(Rules *rules, RulesStage stage, PlayerId player, Error *error) {
    if (!rules->stages[stage]) {
        return STATUS_OK;
    }
    const double seconds = 1.0 / rules->info.tick_rate;
    const Call call = {.handler = rules->stages[stage],
                       .player = player,
                       .seconds = stage == STAGE_UPDATE ? &seconds : NULL};
    const Status status = enter(rules, call, error);
    if (stage == STAGE_JOIN) {
        drop_garbage(rules);
    }
    return status;
}

void rules_forget_player(Rules *rules, PlayerId player) {
    rules_clear_entry(rules, TABLE_PLAYERS, player);
    if (rules->passbook) {
        passbook_forget(rules->passbook, player);
    }
}

Passbook *rules_passbook(const Rules *rules) {
    return rules->passbook;
}

Status rules_show_scores(Rules *rules, Error *error) {
    if (!rules->passbook || !rules->passbook->scores_changed) {
        return STATUS_OK;
    }
    rules->passbook->scores_changed = false;
    return rules_run(rules, STAGE_SCORES, 0, error);
}

const GameInfo *rules_info(const Rules *rules) {
    return &rules->info;
}

bool rules_finished(const Rules *rules) {
    return rules->finished;
}

size_t rules_memory_bytes(const Rules *rules) {
    return sizeof *rules + sandbox_memory_used(rules->sandbox) + rewind_bytes(rules->rewind) +
           (rules->passbook ? passbook_bytes(rules->passbook) : 0);
}

Rewind *rules_rewind(const Rules *rules) {
    return rules->rewind;
}

Status rules_encode(Rules *rules, Writer *writer, Error *error) {
    return encoding_write(rules, writer, error);
}

Status rules_restore(Rules *rules, Scene *scene, Reader *reader, Error *error) {
    REQUIRE(scene && !rules->scene);
    rules->scene = scene;
    const Status status = decoding_read(rules, reader, error);
    drop_garbage(rules);
    return status;
}

Status rules_audit(Rules *rules, bool with_holes, SandboxReport *report, void *context,
                   Error *error) {
    const Status status = sandbox_list_changes(rules->sandbox, report, context, error);
    return status == STATUS_OK ? audit_values(rules, with_holes, report, context, error) : status;
}

Status rules_end_tick(Rules *rules, Error *error) {
    const Status status =
        rules->rewind ? rewind_record(rules->rewind, rules->scene, error) : STATUS_OK;
    return status == STATUS_OK ? sandbox_check_memory(rules->sandbox, error) : status;
}
