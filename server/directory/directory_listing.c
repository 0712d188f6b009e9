// What the directory tells those who have yet to join: the list of matches, and the LAN advert.
#include <string.h>

#include "protocol/clean_text.h"
#include "server/directory/directory_parts.h"

static void list_matches(const Directory *directory, bool with_room, Listing *out) {
    for (uint32_t i = 0; i < directory->postings.count; i++) {
        const Posting *posting = &directory->postings.items[i];
        const GameInfo *info = &directory->infos[posting->game];
        if (posting->code.text[0] || (posting->players < info->max_players) != with_room) {
            continue;
        }
        if (posting->game < out->game_count && out->match_count < LISTING_MATCHES_MAX) {
            out->matches[out->match_count++] =
                (ListedMatch){posting->id, posting->game, posting->players, posting->spectators};
        } else {
            out->matches_left_out++;
        }
    }
}

void directory_list(Directory *directory, double now, Listing *out) {
    *out = (Listing){0};
    while (out->game_count < directory->options.game_count && out->game_count < LISTING_GAMES_MAX) {
        const GameInfo *info = &directory->infos[out->game_count];
        ListedGame *game = &out->games[out->game_count++];
        memcpy(game->name, info->name, sizeof game->name);
        memcpy(game->title, info->title, sizeof game->title);
        game->max_players = info->max_players;
    }
    uv_mutex_lock(&directory->lock);
    directory_expire_holds(directory, now);
    for (uint32_t i = 0; i < directory->postings.count; i++) {
        const Posting *posting = &directory->postings.items[i];
        if (posting->game < out->game_count) {
            out->games[posting->game].players += posting->players;
            out->games[posting->game].matches++;
        }
    }
    list_matches(directory, true, out);
    list_matches(directory, false, out);
    uv_mutex_unlock(&directory->lock);
}

void directory_advertise(Directory *directory, double now, Advert *advert) {
    advert->game_total = directory->options.game_count;
    while (advert->game_count < advert->game_total && advert->game_count < DISCOVERY_GAMES_MAX) {
        const GameInfo *info = &directory->infos[advert->game_count];
        AdvertGame *game = &advert->games[advert->game_count++];
        memcpy(game->name, info->name, sizeof game->name);
        clean_text(game->title, sizeof game->title, info->title, strlen(info->title));
    }
    uv_mutex_lock(&directory->lock);
    directory_expire_holds(directory, now);
    advert->matches = directory->postings.count;
    for (uint32_t i = 0; i < directory->postings.count; i++) {
        const Posting *posting = &directory->postings.items[i];
        advert->players += posting->players;
        if (posting->game < advert->game_count) {
            advert->games[posting->game].players += posting->players;
            advert->games[posting->game].matches++;
        }
    }
    uv_mutex_unlock(&directory->lock);
}
