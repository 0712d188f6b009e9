#include "server/match/match_progress.h"

#include "server/match/match_state.h"
#include "server/rules/refresh.h"
#include "server/sim/player.h"

Passbook *match_passbook(Match *match) {
    return rules_passbook(match->rules);
}

uint32_t match_list_people(const Match *match, uint32_t players[MATCH_PEOPLE_MAX]) {
    uint32_t count = 0;
    for (uint32_t index = 0; index < player_count(match->scene); index++) {
        const Player *player = player_at(match->scene, index);
        if (!player->is_bot) {
            players[count++] = player->id;
        }
    }
    for (uint32_t index = 0; index < match->arrivals.count && count < MATCH_PEOPLE_MAX; index++) {
        const Arrival *arrival = &match->arrivals.items[index];
        if (arrival->joins && !arrival->is_bot) {
            players[count++] = arrival->player;
        }
    }
    return count;
}

bool match_has_bot(const Match *match, uint32_t player) {
    for (uint32_t index = match->arrivals.count; index-- > 0;) {
        const Arrival *arrival = &match->arrivals.items[index];
        if (arrival->player == player) {
            return arrival->joins && arrival->is_bot;
        }
    }
    const Player *present = player_find(match->scene, player);
    return present && present->is_bot;
}

bool match_tell(Match *match, const void *bytes, size_t size) {
    Passbook *passbook = match_passbook(match);
    uint32_t people[MATCH_PEOPLE_MAX];
    const uint32_t count = match_list_people(match, people);
    if (!passbook || !passbook_take_news(passbook, bytes, size, people, count)) {
        return false;
    }
    match_note(match, &(KeptCall){.kind = KEPT_TELL, .told = {bytes, size}});
    return true;
}

Status match_migrate(Match *match, Error *error) {
    return refresh_migrate(match->rules, error);
}
