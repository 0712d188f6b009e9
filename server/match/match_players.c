// What reaches a match from its players between ticks: joins, departures and input.
#include <string.h>

#include "server/match/match_state.h"
#include "server/rules/gestures.h"
#include "server/sim/player.h"
#include "server/sim/rewind.h"
#include "shared/base/utf8.h"

enum { ARRIVALS_MAX = 4 * GAME_PLAYERS_MAX }; // Joins and departures that wait for one tick.

Status match_join(Match *match, const char *name, bool is_bot, uint32_t *player, Error *error) {
    REQUIRE(name && player && error);
    const uint32_t seats = game_info(match->game)->max_players;
    if (match->player_count >= seats) {
        return error_set(error, STATUS_FULL, "the match is full: it has %u of %u players",
                         match->player_count, seats);
    }
    if (match->arrivals.count >= ARRIVALS_MAX || match->last_player >= MATCH_JOINS_MAX) {
        return error_set(error, STATUS_FULL, "too many have joined this match at once; try again");
    }
    // With room for everyone's departure too, leaving cannot fail.
    if (!array_reserve(&match->arrivals, match->arrivals.count + match->player_count + 2)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for another player");
    }
    Arrival *arrival = &match->arrivals.items[match->arrivals.count++];
    *player = ++match->last_player;
    *arrival = (Arrival){.player = *player, .joins = true, .is_bot = is_bot, .connected = true};
    utf8_copy(arrival->name, sizeof arrival->name, name);
    match->player_count++;
    KeptCall call = {.kind = KEPT_JOIN, .join.is_bot = is_bot};
    memcpy(call.join.name, arrival->name, sizeof call.join.name);
    match_note(match, &call);
    return STATUS_OK;
}

// The last thing that waits to happen to this player, or NULL.
static Arrival *find_arrival(const Match *match, PlayerId player) {
    for (uint32_t index = match->arrivals.count; index-- > 0;) {
        if (match->arrivals.items[index].player == player) {
            return &match->arrivals.items[index];
        }
    }
    return NULL;
}

void match_leave(Match *match, uint32_t player) {
    const Arrival *arrival = find_arrival(match, player);
    if (arrival ? arrival->joins : player_find(match->scene, player) != NULL) {
        REQUIRE(match->arrivals.count < match->arrivals.capacity);
        match->arrivals.items[match->arrivals.count++] = (Arrival){.player = player};
        match->player_count--;
        match_note(match, &(KeptCall){.kind = KEPT_LEAVE, .player = player});
    }
}

void match_set_connected(Match *match, uint32_t player, bool connected) {
    Arrival *arrival = find_arrival(match, player);
    if (player_find(match->scene, player)) {
        player_set_connected(match->scene, player, connected);
    } else if (arrival && arrival->joins) {
        arrival->connected = connected;
    }
    match_note(match,
               &(KeptCall){.kind = KEPT_CONNECTED, .player = player, .connected = connected});
}

static void queue_input(Match *match, uint32_t player, const InputFrame *frame) {
    const Player *present = player_find(match->scene, player);
    if (present) {
        if (!present->is_bot) {
            player_queue_input(match->scene, player, frame);
        }
        return;
    }
    Arrival *arrival = find_arrival(match, player);
    if (arrival && arrival->joins && !arrival->is_bot) {
        arrival->input = *frame;
    }
}

void match_set_input(Match *match, uint32_t player, const InputFrame *frame) {
    queue_input(match, player, frame);
    // This is called too often to fill in a call for nothing.
    if (match->keeper || match->journal.note) {
        match_note(match, &(KeptCall){.kind = KEPT_INPUT, .player = player, .input = *frame});
    }
}

void match_set_view_delay(Match *match, uint32_t player, uint32_t ticks) {
    Rewind *rewind = rules_rewind(match->rules);
    if (rewind) {
        rewind_set_delay(rewind, match->scene, player, ticks);
        match_note(match,
                   &(KeptCall){.kind = KEPT_VIEW_DELAY, .player = player, .view_delay = ticks});
    }
}

bool match_add_gesture(Match *match, uint32_t player, const Gesture *gesture) {
    const bool is_taken = gestures_add(match->rules, player, gesture);
    if (is_taken) {
        match_note(match, &(KeptCall){.kind = KEPT_GESTURE, .player = player, .gesture = *gesture});
    }
    return is_taken;
}

static Status admit(Match *match, const Arrival *arrival, Error *error) {
    const PlayerId player = arrival->player;
    const Status status = player_join(match->scene, player, arrival->name, arrival->is_bot, error);
    if (status != STATUS_OK) {
        return status;
    }
    player_set_connected(match->scene, player, arrival->connected);
    player_set_input(match->scene, player, &arrival->input);
    const Status joined = rules_run(match->rules, STAGE_JOIN, player, error);
    return joined == STATUS_OK ? rules_enter(match->rules, player, error) : joined;
}

static Status dismiss(Match *match, PlayerId player, Error *error) {
    const Status status = rules_run(match->rules, STAGE_LEAVE, player, error);
    player_leave(match->scene, player);
    rules_forget_player(match->rules, player);
    return status;
}

Status match_run_arrivals(Match *match, Error *error) {
    Status status = STATUS_OK;
    uint32_t done = 0;
    while (status == STATUS_OK && done < match->arrivals.count) {
        const Arrival *arrival = &match->arrivals.items[done];
        if (arrival->joins && passbook_awaits(rules_passbook(match->rules), arrival->player)) {
            break; // Those behind it wait too, since ids must rise.
        }
        done++;
        status =
            arrival->joins ? admit(match, arrival, error) : dismiss(match, arrival->player, error);
    }
    // Those behind a failure go on waiting, so that a restart knows who has a seat.
    match->arrivals.count -= done;
    if (match->arrivals.count > 0) {
        memmove(match->arrivals.items, match->arrivals.items + done,
                match->arrivals.count * sizeof(Arrival));
    }
    return status;
}

uint32_t match_player_count(const Match *match) {
    return match->player_count;
}

uint32_t match_bot_count(const Match *match) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < player_count(match->scene); index++) {
        const Player *player = player_at(match->scene, index);
        count += player->is_bot && !find_arrival(match, player->id);
    }
    for (uint32_t index = 0; index < match->arrivals.count; index++) {
        const Arrival *arrival = &match->arrivals.items[index];
        count += arrival->is_bot && find_arrival(match, arrival->player) == arrival;
    }
    return count;
}
