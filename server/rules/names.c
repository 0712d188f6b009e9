#include "server/rules/names.h"

#include <string.h>

#include "server/rules/context.h"
#include "server/rules/handler.h"

static const char *name_in_table(const Rules *rules, RulesTable table, lua_Integer key) {
    lua_State *lua = sandbox_lua(rules->sandbox);
    if (!lua_checkstack(lua, 2)) {
        return NULL;
    }
    const bool found = rules_push_entry(lua, table, key) == LUA_TSTRING;
    const char *name = found ? lua_tostring(lua, -1) : NULL; // The table keeps it alive.
    lua_pop(lua, 1);
    return name;
}

const char *names_name_of(void *context, NameKind kind, uint32_t number) {
    const Rules *rules = context;
    switch (kind) {
    case NAME_TEXTURE: {
        const CatalogTexture *texture = catalog_texture(rules->options.source->catalog, number);
        return texture ? texture->name : NULL;
    }
    case NAME_HANDLER:
        return name_in_table(rules, TABLE_HANDLERS, -(lua_Integer)number);
    case NAME_CATEGORY:
        return name_in_table(rules, TABLE_CATEGORIES, (lua_Integer)number + 1);
    case NAME_STICK:
        return number < rules->info.stick_count ? rules->info.sticks[number].name : NULL;
    case NAME_BUTTON:
        return number < rules->info.button_count ? rules->info.buttons[number].name : NULL;
    }
    return NULL;
}

static bool is_named(void *context, NameKind kind, uint32_t number, const char *name) {
    const char *own = names_name_of(context, kind, number);
    return own && strcmp(own, name) == 0;
}

bool names_number_of(void *context, NameKind kind, const char *name, uint32_t *number) {
    if (kind == NAME_TEXTURE) {
        *number = catalog_find(((const Rules *)context)->options.source->catalog, name);
        return *number != 0;
    }
    if (kind == NAME_HANDLER) {
        *number = handler_number_of(name);
        return is_named(context, kind, *number, name);
    }
    for (*number = 0; names_name_of(context, kind, *number); ++*number) {
        if (is_named(context, kind, *number, name)) {
            return true;
        }
    }
    return false;
}
