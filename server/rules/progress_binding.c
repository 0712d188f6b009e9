#include "server/rules/progress_binding.h"

#include "server/rules/match_object.h"
#include "server/rules/mistake.h"
#include "server/rules/player_object.h"
#include "server/rules/saved_data.h"
#include "server/rules/value.h"
#include "shared/base/utf8.h"

enum { WORK_PER_POST = 200, WORK_PER_ROW = 20 };

static void check_memory(lua_State *lua, bool enough) {
    if (!enough) {
        sandbox_halt_for_memory(lua);
    }
}

static Passbook *make_passbook(lua_State *lua, const GameInfo *info) {
    Rules *rules = rules_of(lua);
    if (!rules->passbook) {
        rules->passbook = calloc(1, sizeof *rules->passbook);
    }
    check_memory(lua, rules->passbook != NULL);
    rules->passbook->tick_rate = info->tick_rate;
    return rules->passbook;
}

void progress_binding_declare(lua_State *lua, int value, GameInfo *info) {
    if (value_boolean(lua, value, "game.progress")) {
        make_passbook(lua, info)->keeps_progress = true;
    }
}

// It is part of an address in the admin API.
static bool is_table_name(const char *name) {
    const size_t size =
        strspn(name, "abcdefghijklmnopqrstuvwxyzABCDEFGHIJKLMNOPQRSTUVWXYZ0123456789_-");
    return size > 0 && size < PASSBOOK_TABLE_NAME_BYTES && name[size] == '\0';
}

void progress_binding_declare_scores(lua_State *lua, int value, GameInfo *info) {
    static const char *const orders[] = {"highest", "lowest"};
    value_table(lua, value, "game.high_scores");
    const lua_Integer count = sandbox_push_keys(lua, value);
    if (count > PASSBOOK_TABLES_MAX) {
        mistake_raise(lua, "game.high_scores has too many tables; use at most %d",
                      PASSBOOK_TABLES_MAX);
    }
    const int keys = lua_gettop(lua);
    for (lua_Integer position = 1; position <= count; position++, lua_settop(lua, keys)) {
        const bool is_named = lua_rawgeti(lua, keys, position) == LUA_TSTRING;
        const char *name = is_named ? value_string(lua, -1, "a key of game.high_scores") : "";
        if (!is_table_name(name)) {
            mistake_raise(
                lua,
                "each of game.high_scores needs a name of up to %d letters, digits, _ and -, "
                "as in { points = \"highest\", lap = \"lowest\" }",
                PASSBOOK_TABLE_NAME_BYTES - 1);
        }
        const char *what = lua_pushfstring(lua, "game.high_scores.%s", name);
        value_push_option(lua, value, name);
        ScoreTable table = {.lowest_wins =
                                value_choice(lua, keys + 3, what, orders, COUNT_OF(orders)) == 1};
        utf8_copy(table.name, sizeof table.name, name);
        Passbook *passbook = make_passbook(lua, info);
        check_memory(lua, array_push(&passbook->tables, table));
    }
}

Passbook *progress_binding_check(lua_State *lua) {
    Passbook *passbook = rules_of(lua)->passbook;
    if (!passbook || !passbook->keeps_progress) {
        mistake_raise(lua, "this game keeps no progress; write game.progress = true at the top of "
                           "game.lua");
    }
    return passbook;
}

uint32_t progress_binding_check_table(lua_State *lua, int index) {
    const Passbook *passbook = rules_of(lua)->passbook;
    const char *name = value_string(lua, index, "the name of a table of scores");
    if (!passbook || passbook->tables.count == 0) {
        mistake_raise(lua,
                      "this game has no tables of scores; write game.high_scores = { %.31s = "
                      "\"highest\" } at the top of game.lua",
                      name);
    }
    const uint32_t table = passbook_find_table(passbook, name);
    if (table == PASSBOOK_NO_TABLE) {
        const char *names[PASSBOOK_TABLES_MAX];
        for (uint32_t other = 0; other < passbook->tables.count; other++) {
            names[other] = passbook->tables.items[other].name;
        }
        mistake_unknown_name(lua, index, "game.high_scores", "table", names,
                             passbook->tables.count);
    }
    return table;
}

int progress_binding_load(lua_State *lua) {
    const PlayerId player = (PlayerId)object_self(lua, &PLAYER_CLASS)->id;
    const Account *account = passbook_account(progress_binding_check(lua), player);
    saved_data_push(lua, account ? account->saved : NULL);
    return 1;
}

int progress_binding_save(lua_State *lua) {
    const Player *player = player_object_find(lua, (PlayerId)object_self(lua, &PLAYER_CLASS)->id);
    Passbook *passbook = progress_binding_check(lua);
    sandbox_charge(lua, WORK_PER_POST);
    uint8_t buffer[PASSBOOK_SAVED_BYTES_MAX];
    Writer writer = writer_into(buffer, sizeof buffer);
    lua_settop(lua, 2);
    saved_data_write(lua, 2, &writer);
    check_memory(lua, passbook_save(passbook, player->id, player->name, player->is_bot, buffer,
                                    writer.size));
    return 0;
}

int progress_binding_submit_score(lua_State *lua) {
    object_self(lua, &MATCH_CLASS);
    const uint32_t table = progress_binding_check_table(lua, 2);
    const Object *object = object_check(lua, 3, &PLAYER_CLASS, "the one who scored");
    const Player *player = player_object_find(lua, (PlayerId)object->id);
    // Adding zero turns -0 into 0, which is how it would come back from the store.
    ScoreRow row = {.player = player->id, .value = value_number(lua, 4, "the score") + 0.0};
    utf8_copy(row.name, sizeof row.name, player->name);
    sandbox_charge(lua, WORK_PER_POST);
    check_memory(lua, player->is_bot || passbook_submit(rules_of(lua)->passbook, table, &row));
    return 0;
}

static void push_row(lua_State *lua, const ScoreRow *row) {
    lua_createtable(lua, 0, 3);
    lua_pushstring(lua, row->name);
    lua_setfield(lua, -2, "name");
    lua_pushnumber(lua, row->value);
    int is_whole = 0;
    const lua_Integer whole = lua_tointegerx(lua, -1, &is_whole);
    if (is_whole) { // So that it is shown as 120, and not as 120.0.
        lua_pop(lua, 1);
        lua_pushinteger(lua, whole);
    }
    lua_setfield(lua, -2, "score");
    if (row->player && player_find(rules_of(lua)->scene, row->player)) {
        player_object_push(lua, row->player);
        lua_setfield(lua, -2, "player");
    }
}

int progress_binding_scores(lua_State *lua) {
    object_self(lua, &MATCH_CLASS);
    const uint32_t index = progress_binding_check_table(lua, 2);
    const ScoreTable *table = &rules_of(lua)->passbook->tables.items[index];
    sandbox_charge(lua, WORK_PER_ROW * (uint64_t)table->count);
    lua_createtable(lua, (int)table->count, 0);
    for (uint32_t place = 0; place < table->count; place++) {
        push_row(lua, &table->rows[place]);
        lua_rawseti(lua, -2, (lua_Integer)place + 1);
    }
    return 1;
}
