// The methods by which a test plays its match. Each goes the way that a real client's doings go.
#include <math.h>

#include "server/match/match_progress.h"
#include "server/rules/gestures.h"
#include "server/rules/input_object.h"
#include "server/rules/mistake.h"
#include "server/rules/player_object.h"
#include "server/rules/progress_binding.h"
#include "server/rules/saved_data.h"
#include "server/rules/value.h"
#include "server/trial/attempt.h"
#include "shared/base/utf8.h"

enum { PATIENCE_SECONDS = 10, LAG_SECONDS_MAX = 10 };

static void run_tick(lua_State *lua) {
    Attempt *attempt = attempt_of(lua);
    if (attempt->ticks == TRIAL_TICKS_MAX) {
        mistake_raise(lua, "a test may run %d ticks; look for an endless loop", TRIAL_TICKS_MAX);
    }
    attempt->ticks++;
    Error error;
    attempt->in_tick = true;
    const Status status = match_tick(attempt->match, &error);
    attempt->in_tick = false;
    if (status != STATUS_OK) {
        attempt->broken = true;
        lua_pushstring(lua, error.message);
        lua_error(lua);
    }
    sandbox_refill_as_for_loading(attempt->sandbox);
}

static int run_ticks(lua_State *lua, lua_Integer count) {
    for (; count > 0; count--) {
        run_tick(lua);
    }
    return 0;
}

static int tick(lua_State *lua) {
    return run_ticks(
        lua, lua_isnoneornil(lua, 2) ? 1 : value_integer(lua, 2, "the count", 0, TRIAL_TICKS_MAX));
}

static lua_Integer ticks_in(lua_State *lua, double seconds) {
    const uint32_t rate = rules_info(rules_of(lua))->tick_rate;
    // Without the allowance, a sum such as 0.1 + 0.2 would take a tick too many.
    const double ticks = ceil(seconds * rate - 1e-6);
    if (seconds < 0 || ticks > TRIAL_TICKS_MAX) {
        mistake_raise(lua, "a test can wait from 0 to %u seconds, not %g", TRIAL_TICKS_MAX / rate,
                      seconds);
    }
    return (lua_Integer)ticks;
}

static int wait_seconds(lua_State *lua) {
    return run_ticks(lua, ticks_in(lua, value_number(lua, 2, "the time")));
}

static int wait_until(lua_State *lua) {
    if (!lua_isfunction(lua, 2)) {
        mistake_wrong_value(lua, 2, "the condition", "a function, as in function() return ... end");
    }
    const double seconds =
        lua_isnoneornil(lua, 3) ? PATIENCE_SECONDS : value_number(lua, 3, "the time");
    for (lua_Integer left = ticks_in(lua, seconds);; left--) {
        lua_pushvalue(lua, 2);
        lua_call(lua, 0, 1);
        if (lua_toboolean(lua, -1)) {
            return 1;
        }
        lua_pop(lua, 1);
        if (match_finished(attempt_of(lua)->match)) {
            mistake_raise(lua, "the match finished before the condition held");
        }
        if (left == 0) {
            mistake_raise(lua, "the condition still did not hold after %g seconds", seconds);
        }
        run_tick(lua);
    }
}

static int finished(lua_State *lua) {
    lua_pushboolean(lua, match_finished(attempt_of(lua)->match));
    return 1;
}

static void tell(lua_State *lua, const Writer *news) {
    if (!match_tell(attempt_of(lua)->match, news->bytes, news->size)) {
        mistake_raise(lua, "no memory for progress and scores");
    }
}

static void tell_saved(lua_State *lua, uint32_t player, const Writer *saved) {
    uint8_t buffer[PASSBOOK_NEWS_BYTES_MAX];
    Writer news = writer_into(buffer, sizeof buffer);
    passbook_write_account_news(&news, player, ACCOUNT_OPEN, saved->bytes, saved->size);
    tell(lua, &news);
}

static int scores(lua_State *lua) {
    static const char *const keys[] = {"name", "score"};
    const uint32_t index = progress_binding_check_table(lua, 2);
    ScoreTable table = rules_passbook(rules_of(lua))->tables.items[index];
    table.count = 0;
    const uint32_t count = value_list(lua, 3, "the scores", PASSBOOK_ROWS);
    for (uint32_t position = 1; position <= count; position++) {
        lua_settop(lua, 3);
        lua_rawgeti(lua, 3, position);
        value_options(lua, 4, "a score", keys, COUNT_OF(keys));
        value_push_option(lua, 4, "name");
        value_push_option(lua, 4, "score");
        // For now each has a player of its own, since a table keeps one row for each.
        ScoreRow row = {.player = position, .value = value_number(lua, 6, "score")};
        utf8_copy(row.name, sizeof row.name, value_string(lua, 5, "name"));
        passbook_place(&table, &row);
    }
    for (uint32_t place = 0; place < table.count; place++) {
        table.rows[place].player = 0;
    }
    uint8_t buffer[PASSBOOK_NEWS_BYTES_MAX];
    Writer news = writer_into(buffer, sizeof buffer);
    passbook_write_table_news(&news, &table);
    tell(lua, &news);
    return 0;
}

static int admit(lua_State *lua, bool is_bot) {
    Match *match = attempt_of(lua)->match;
    uint8_t buffer[PASSBOOK_SAVED_BYTES_MAX];
    Writer saved = writer_into(buffer, sizeof buffer);
    if (!is_bot && !lua_isnoneornil(lua, 3)) {
        progress_binding_check(lua);
        saved_data_write(lua, 3, &saved);
    }
    const char *name = lua_isnoneornil(lua, 2)
                           ? lua_pushfstring(lua, "%s %d", is_bot ? "Bot" : "Player",
                                             (int)match_player_count(match) + 1)
                           : value_string(lua, 2, "the name");
    if (match_finished(match)) {
        mistake_raise(lua, "the match has finished, so nobody can join it");
    }
    uint32_t player = 0;
    mistake_check(lua, match_join(match, name, is_bot, &player, mistake_error(lua)));
    if (saved.size > 0) {
        tell_saved(lua, player, &saved);
    }
    run_tick(lua);
    player_object_push(lua, player);
    return 1;
}

static int join(lua_State *lua) {
    return admit(lua, false);
}

static int bot(lua_State *lua) {
    return admit(lua, true);
}

static const Player *check_player(lua_State *lua) {
    const Object *object = object_check(lua, 2, &PLAYER_CLASS, "the first argument");
    return player_object_find(lua, (PlayerId)object->id);
}

static const Player *check_person(lua_State *lua) {
    const Player *player = check_player(lua);
    if (player->is_bot) {
        mistake_raise(lua, "%s is a bot, which plays by itself; add a person with t:join()",
                      player->name);
    }
    return player;
}

static int leave(lua_State *lua) {
    match_leave(attempt_of(lua)->match, check_player(lua)->id);
    return run_ticks(lua, 1);
}

static int disconnect(lua_State *lua) {
    const Player *player = check_person(lua);
    const InputFrame frame = input_at_rest(&player->queued);
    match_set_input(attempt_of(lua)->match, player->id, &frame);
    match_set_connected(attempt_of(lua)->match, player->id, false);
    return 0;
}

static int reconnect(lua_State *lua) {
    match_set_connected(attempt_of(lua)->match, check_person(lua)->id, true);
    return 0;
}

static int input(lua_State *lua) {
    const Player *player = check_person(lua);
    const InputFrame frame = input_object_read_controls(lua, 3, &player->queued);
    match_set_input(attempt_of(lua)->match, player->id, &frame);
    return 0;
}

static int press(lua_State *lua) {
    Match *match = attempt_of(lua)->match;
    const Player *player = check_person(lua);
    const PlayerId id = player->id;
    const uint32_t button = 1U << input_object_check_button(lua, 3);
    InputFrame up = player->queued, down = player->queued;
    up.buttons &= ~button;
    down.buttons |= button;
    match_set_input(match, id, &up); // So that it is a press even if the button was held.
    match_set_input(match, id, &down);
    run_tick(lua);
    match_set_input(match, id, &up);
    return 0;
}

static int point(lua_State *lua) {
    const Player *player = check_person(lua);
    if (!rules_info(rules_of(lua))->uses_pointer) {
        mistake_raise(lua, "clients do not send their pointer to this game; declare game.pointer = "
                           "true");
    }
    const Vec2 place = gesture_confine_point(value_point(lua, 3));
    InputFrame frame = player->queued;
    frame.pointer[0] = (int32_t)lroundf(place.x);
    frame.pointer[1] = (int32_t)lroundf(place.y);
    match_set_input(attempt_of(lua)->match, player->id, &frame);
    return 0;
}

static int lag(lua_State *lua) {
    const PlayerId id = check_person(lua)->id;
    const double seconds = value_number(lua, 3, "the delay");
    if (seconds < 0 || seconds > LAG_SECONDS_MAX) {
        mistake_raise(lua, "the delay is in seconds, from 0 to %d, not %g", LAG_SECONDS_MAX,
                      seconds);
    }
    if (!rules_rewind(rules_of(lua))) {
        mistake_raise(lua, "a delay changes only queries with seen_by, which need game.rewind; "
                           "write game.rewind = 0.3 at the top of game.lua");
    }
    match_set_view_delay(attempt_of(lua)->match, id, (uint32_t)ticks_in(lua, seconds));
    return 0;
}

static int tap(lua_State *lua) {
    check_player(lua);
    object_check(lua, 3, rules_class(KIND_NODE), "what is tapped");
    lua_remove(lua, 1);
    gestures_tap(lua);
    return run_ticks(lua, 1);
}

const luaL_Reg PLAYING_METHODS[] = {
    {"join", join},
    {"bot", bot},
    {"leave", leave},
    {"disconnect", disconnect},
    {"reconnect", reconnect},
    {"input", input},
    {"press", press},
    {"point", point},
    {"lag", lag},
    {"tap", tap},
    {"high_scores", scores},
    {"tick", tick},
    {"wait", wait_seconds},
    {"wait_until", wait_until},
    {"finished", finished},
    {NULL, NULL},
};
