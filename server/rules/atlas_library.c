#include "server/rules/atlas_library.h"

#include "server/rules/mistake.h"
#include "server/rules/value.h"
#include "shared/content/name.h"

enum { NAME_COST = 8 }; // In Lua instructions.

static int list_names(lua_State *lua) {
    const Catalog *catalog = rules_of(lua)->options.source->catalog;
    const char *name = value_string(lua, 1, "an atlas' name");
    const char *prefix = lua_isnoneornil(lua, 2) ? "" : value_string(lua, 2, "the prefix");
    CatalogAtlas atlas;
    mistake_check(lua, catalog_atlas(catalog, name, &atlas, mistake_error(lua)));
    sandbox_charge(lua, (uint64_t)atlas.count * NAME_COST);
    lua_newtable(lua);
    lua_Integer listed = 0;
    for (uint32_t i = 0; i < atlas.count; i++) {
        const char *frame = catalog_texture(catalog, atlas.numbers[i])->name;
        if (name_has_prefix(frame, prefix)) {
            lua_pushstring(lua, frame);
            lua_rawseti(lua, -2, ++listed);
        }
    }
    if (listed == 0) {
        mistake_raise(lua,
                      "no texture of the atlas \"%s\" begins with \"%.64s\"; its first is \"%s\"",
                      name, prefix, catalog_texture(catalog, atlas.numbers[0])->name);
    }
    return 1;
}

static int refuse_unknown(lua_State *lua) {
    mistake_unknown_key(lua, 2, "atlas", "function", 1);
}

void atlas_library_install(lua_State *lua) {
    lua_createtable(lua, 0, 1);
    lua_pushcfunction(lua, list_names);
    lua_setfield(lua, -2, "names");
    lua_createtable(lua, 0, 2);
    lua_pushliteral(lua, "atlas");
    lua_setfield(lua, -2, "__metatable");
    lua_pushcfunction(lua, refuse_unknown);
    lua_setfield(lua, -2, "__index");
    lua_setmetatable(lua, -2);
    lua_setglobal(lua, "atlas");
}
