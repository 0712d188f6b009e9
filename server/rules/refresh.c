#include "server/rules/refresh.h"

#include "server/rules/context.h"
#include "server/rules/names.h"
#include "server/sim/art_reload.h"
#include "server/sim/level_reload.h"
#include "server/sim/node.h"
#include "shared/node/emitter_keys.h"

// A node's object keeps a copy of its name, and a map's file may have renamed the node.
static void refresh_names(lua_State *lua, void *argument) {
    const Scene *scene = argument;
    rules_push_table(lua, TABLE_NODES);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const NodeId id = (NodeId)lua_tointeger(lua, -2);
        if (node_exists(scene, id) && node_name(scene, id)) {
            lua_pushstring(lua, node_name(scene, id));
            lua_setfield(lua, -2, "name");
        }
    }
}

static Status refresh_maps(Rules *rules, const Rules *old, Error *error) {
    const char *categories[BODY_CATEGORIES_MAX];
    for (uint32_t bit = 0; bit < rules->category_count; bit++) {
        categories[bit] = names_name_of(rules, NAME_CATEGORY, bit);
    }
    const Status status =
        level_reload_rebuild(rules->scene, old->scene, categories, rules->category_count, error);
    return status == STATUS_OK
               ? sandbox_protect_uncharged(rules->sandbox, refresh_names, rules->scene, error)
               : status;
}

// An emitter whose description no longer reads, as when its file is gone, goes on as it was.
static Status refresh_emitter(Rules *rules, NodeId id, const Description *description,
                              Error *error) {
    const Appearance *look =
        node_exists(rules->scene, id) ? node_appearance(rules->scene, id) : NULL;
    const Blob *declared = look ? look->declared[DECLARED_EMITTER] : NULL;
    Emitter present, fresh;
    const EmitterFile *file = NULL;
    if (!declared || !emitter_decode(declared, &present) ||
        emitter_read(description, &fresh, &file, error) != STATUS_OK || !file) {
        return STATUS_OK;
    }
    fresh.start_tick = present.start_tick;
    if (fresh.target.kind == TARGET_NODE) {
        fresh.target = present.target; // A clone's may not be the one that is described.
    }
    Blob *blob = NULL;
    const Status status = emitter_keys_encode(&fresh, &blob, error);
    if (status == STATUS_OK) {
        node_declare(rules->scene, id, DECLARED_EMITTER, blob);
    }
    blob_release(blob);
    return status;
}

// Nothing here can raise, and no emitter depends on another, so the table's order is of no account.
static Status refresh_emitters(Rules *rules, Error *error) {
    const RulesSource *source = rules->options.source;
    lua_State *lua = sandbox_lua(rules->sandbox);
    if (!lua_checkstack(lua, 4)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to reload the emitters");
    }
    Status status = STATUS_OK;
    rules_push_table(lua, TABLE_DESCRIPTIONS);
    for (lua_pushnil(lua); lua_next(lua, -2); lua_pop(lua, 1)) {
        const lua_Integer key = lua_tointeger(lua, -2);
        if (status == STATUS_OK && (key & 0xff) == DECLARED_EMITTER &&
            lua_type(lua, -1) == LUA_TSTRING) {
            Description description = {.textures = catalog_lookup(source->catalog),
                                       .emitters = source->emitters};
            description.bytes = lua_tolstring(lua, -1, &description.size);
            status = refresh_emitter(rules, (NodeId)(key >> 8), &description, error);
        }
    }
    lua_pop(lua, 1);
    return status;
}

static Status tell_rules(Rules *rules, RulesStage stage, Error *error) {
    if (rules->finished || !rules_handles(rules, stage)) {
        return STATUS_OK;
    }
    sandbox_refill_as_for_loading(rules->sandbox); // It may build a level, as game.start does.
    const Status status = rules_run(rules, stage, 0, error);
    return status == STATUS_OK ? rules_present(rules, error) : status;
}

Status refresh_migrate(Rules *rules, Error *error) {
    return tell_rules(rules, STAGE_MIGRATE, error);
}

Status refresh_rules(Rules *rules, const Rules *old, Error *error) {
    Status status = refresh_maps(rules, old, error);
    if (status == STATUS_OK) {
        status = art_reload(rules->scene, old->options.source->catalog,
                            rules->options.source->catalog, error);
    }
    if (status == STATUS_OK) {
        status = refresh_emitters(rules, error);
    }
    if (status == STATUS_OK) {
        status = refresh_migrate(rules, error);
    }
    return status == STATUS_OK ? tell_rules(rules, STAGE_RELOADED, error) : status;
}
