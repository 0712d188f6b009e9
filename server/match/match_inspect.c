#include "server/match/match_inspect.h"

#include <string.h>

#include "server/match/match_state.h"
#include "server/match/reload.h"
#include "server/sim/body.h"
#include "server/sim/node.h"
#include "server/sim/player.h"

Status match_inspect_list(Match *match, uint32_t node, InspectionVisit *visit, void *context,
                          Error *error) {
    return inspection_list(match->rules, node, visit, context, error);
}

Status match_inspect_set(Match *match, uint32_t node, const char *path, double value,
                         Error *error) {
    const Status status = inspection_set(match->rules, node, path, value, error);
    if (status == STATUS_OK) {
        match_note_edit(match);
    }
    return status;
}

void match_inspect_time(Match *match, HandlerHook *hook, void *context) {
    inspection_set_hook(match->rules, hook, context);
}

Status match_inspect_drag(Match *match, uint32_t node, double x, double y, Error *error) {
    Scene *scene = match->scene;
    if (!node_exists(scene, node) || !node_parent(scene, node)) {
        return error_set(error, STATUS_NOT_FOUND,
                         "node %u has been removed, or is a root; drag another", node);
    }
    Status status = node_teleport(scene, node, x, y, error);
    const BodyId body = body_of(scene, node);
    if (status == STATUS_OK && body) {
        status = world_set_velocity(body_world(scene), body, (Vec2){0, 0}, error);
    }
    if (status == STATUS_OK && body) {
        status = world_set_spin(body_world(scene), body, 0, error);
    }
    match_note_edit(match);
    return status;
}

// The players that a match will have once all that waits has happened.
typedef struct {
    MatchSitter items[GAME_PLAYERS_MAX];
    uint32_t count;
} Places;

static void add_place(const Match *match, Places *places, MatchSitter place) {
    for (uint32_t index = 0; index < match->arrivals.count; index++) {
        const Arrival *arrival = &match->arrivals.items[index];
        if (arrival->player == place.player && !arrival->joins) {
            return;
        }
    }
    REQUIRE(places->count < GAME_PLAYERS_MAX);
    places->items[places->count++] = place;
}

static void list_places(const Match *match, Places *places) {
    for (uint32_t index = 0; index < player_count(match->scene); index++) {
        const Player *player = player_at(match->scene, index);
        add_place(match, places, (MatchSitter){player->id, player->name, player->is_bot, true});
    }
    for (uint32_t index = 0; index < match->arrivals.count; index++) {
        const Arrival *next = &match->arrivals.items[index];
        if (next->joins) {
            add_place(match, places, (MatchSitter){next->player, next->name, next->is_bot, true});
        }
    }
}

static void take_places(Places *places, MatchSitter *sitters, uint32_t count, bool by_name) {
    for (MatchSitter *sitter = sitters; sitter < sitters + count; sitter++) {
        for (uint32_t index = 0; !sitter->player && index < places->count; index++) {
            MatchSitter *place = &places->items[index];
            if (place->player && place->is_bot == sitter->is_bot &&
                (!by_name || strcmp(place->name, sitter->name) == 0)) {
                sitter->player = place->player;
                place->player = 0;
            }
        }
    }
}

Status match_inspect_reseat(Match *match, MatchSitter *sitters, uint32_t count, Error *error) {
    Places places = {0};
    list_places(match, &places);
    for (uint32_t index = 0; index < count; index++) {
        sitters[index].player = 0;
    }
    take_places(&places, sitters, count, true);
    take_places(&places, sitters, count, false);
    for (uint32_t index = 0; index < places.count; index++) {
        if (places.items[index].player) {
            match_leave(match, places.items[index].player);
        }
    }
    Status status = STATUS_OK;
    for (MatchSitter *sitter = sitters; status == STATUS_OK && sitter < sitters + count; sitter++) {
        if (!sitter->player) {
            status = match_join(match, sitter->name, sitter->is_bot, &sitter->player, error);
        }
        match_set_connected(match, sitter->player, sitter->is_bot || sitter->connected);
    }
    match_note_edit(match);
    return status;
}
