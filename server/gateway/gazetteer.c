#include "server/gateway/gazetteer.h"

#include <math.h>
#include <string.h>
#include <strings.h>

#include "protocol/company.h"
#include "shared/base/hash.h"

static const double CACHE_LAG_SECONDS = 1; // A census may be this much older than its request.

void gazetteer_free(Gazetteer *gazetteer) {
    array_free(&gazetteer->venues);
    array_free(&gazetteer->open);
    id_map_free(&gazetteer->places);
}

uint32_t gazetteer_game(const Gazetteer *gazetteer, const char *name) {
    uint32_t found = GAZETTEER_NO_GAME;
    for (uint32_t i = 0; i < gazetteer->game_count; i++) {
        if (strcmp(gazetteer->games[i]->name, name) == 0) {
            return i;
        }
        found = strcasecmp(gazetteer->games[i]->name, name) == 0 ? i : found;
    }
    return found;
}

// Private matches take the ids above all numbers. If two share one, the loser is asked for again.
static uint32_t id_of(const char *value) {
    char game[GAME_NAME_BYTES];
    uint32_t number;
    return membership_read_public_value(value, game, &number)
               ? number
               : (uint32_t)hash_add_bytes(0, value, strlen(value)) | (MEMBERSHIP_NUMBER_MAX + 1U);
}

static Venue *find_id(const Gazetteer *gazetteer, uint32_t id) {
    uint32_t place;
    return id && id_map_get(&gazetteer->places, id, &place) ? &gazetteer->venues.items[place]
                                                            : NULL;
}

Venue *gazetteer_find(const Gazetteer *gazetteer, const char *value) {
    Venue *venue = find_id(gazetteer, id_of(value));
    return venue && strcmp(venue->value.text, value) == 0 ? venue : NULL;
}

Venue *gazetteer_find_number(const Gazetteer *gazetteer, uint32_t number) {
    return number <= MEMBERSHIP_NUMBER_MAX ? find_id(gazetteer, number) : NULL;
}

Venue *gazetteer_add(Gazetteer *gazetteer, const Venue *venue) {
    const uint32_t id = id_of(venue->value.text), place = gazetteer->venues.count;
    Venue *slot = find_id(gazetteer, id);
    if (!slot) {
        if (!array_reserve(&gazetteer->venues, (size_t)place + 1) ||
            !array_reserve(&gazetteer->open, (size_t)gazetteer->open.count + 1) ||
            !id_map_put(&gazetteer->places, id, place)) {
            return NULL;
        }
        if (venue->number) {
            gazetteer->open.items[gazetteer->open.count++] = place;
        }
        slot = &gazetteer->venues.items[gazetteer->venues.count++];
    }
    *slot = *venue;
    return slot;
}

// Its place stays empty until the next census, so that no other moves.
void gazetteer_forget(Gazetteer *gazetteer, const char *value) {
    Venue *venue = gazetteer_find(gazetteer, value);
    if (venue) {
        id_map_remove(&gazetteer->places, id_of(value));
        *venue = (Venue){0};
    }
}

// A match that is moving is in two servers' lists.
static int credibility(const Venue *venue) {
    return 4 * (venue->is_running && !venue->is_closed) + 2 * venue->is_running +
           !venue->is_retiring;
}

static bool offer(Gazetteer *gazetteer, const Venue *venue) {
    const Venue *rival = gazetteer_find(gazetteer, venue->value.text);
    return (rival && credibility(rival) >= credibility(venue)) || gazetteer_add(gazetteer, venue);
}

static Venue venue_on(const Gazetteer *gazetteer, const CensusEntry *entry, MatchValue value) {
    Venue venue = {.value = value,
                   .server = entry->server,
                   .game = GAZETTEER_NO_GAME,
                   .is_retiring = entry->is_retiring,
                   .placed_at = -(double)INFINITY,
                   .touched_at = -(double)INFINITY};
    char game[GAME_NAME_BYTES];
    if (membership_read_public_value(value.text, game, &venue.number)) {
        venue.game = gazetteer_game(gazetteer, game);
    }
    return venue;
}

static void count_match(Gazetteer *gazetteer, const Occupancy *match) {
    const uint32_t game = gazetteer_game(gazetteer, match->game);
    gazetteer->matches++;
    gazetteer->players += match->players;
    if (game < gazetteer->listing.game_count) {
        gazetteer->listing.games[game].matches++;
        gazetteer->listing.games[game].players += match->players;
    }
}

static bool add_server(Gazetteer *gazetteer, const CensusEntry *entry) {
    gazetteer->servers++;
    if (!entry->is_retiring && entry->capacity > entry->value_count) {
        gazetteer->free_slots += entry->capacity - (uint32_t)entry->value_count;
    }
    bool fits = true;
    for (size_t i = 0; fits && i < entry->match_count; i++) {
        const Occupancy *match = &entry->matches[i];
        count_match(gazetteer, match);
        if (match->number) {
            Venue venue =
                venue_on(gazetteer, entry, membership_public_value(match->game, match->number));
            venue.is_running = true;
            venue.is_closed = match->is_closed;
            venue.players = match->players;
            venue.max_players = match->max_players;
            venue.spectators = match->spectators;
            fits = offer(gazetteer, &venue);
        }
    }
    for (size_t i = 0; fits && i < entry->value_count; i++) {
        const Venue venue = venue_on(gazetteer, entry, entry->values[i]);
        fits = offer(gazetteer, &venue);
    }
    return fits;
}

static void list_games(Gazetteer *gazetteer) {
    Listing *listing = &gazetteer->listing;
    for (uint32_t i = 0; i < gazetteer->game_count && i < LISTING_GAMES_MAX; i++) {
        ListedGame *game = &listing->games[listing->game_count++];
        memcpy(game->name, gazetteer->games[i]->name, sizeof game->name);
        memcpy(game->title, gazetteer->games[i]->title, sizeof game->title);
        game->max_players = gazetteer->games[i]->max_players;
    }
}

static void list_matches(Gazetteer *gazetteer, bool with_free_seats) {
    Listing *listing = &gazetteer->listing;
    for (uint32_t i = 0; i < gazetteer->venues.count; i++) {
        const Venue *venue = &gazetteer->venues.items[i];
        if (!venue->is_running || (venue->players < venue->max_players) != with_free_seats) {
            continue;
        }
        if (listing->match_count < LISTING_MATCHES_MAX && venue->game < listing->game_count) {
            listing->matches[listing->match_count++] =
                (ListedMatch){venue->number, venue->game, venue->players, venue->spectators};
        } else {
            listing->matches_left_out++;
        }
    }
}

// Keeps what the census is too old to know.
static bool carry_over(Gazetteer *fresh, const Venue *old, double asked_at) {
    Venue *venue = gazetteer_find(fresh, old->value.text);
    if (old->placement || (!venue && asked_at < old->placed_at + CACHE_LAG_SECONDS)) {
        return gazetteer_add(fresh, old) != NULL;
    }
    const bool has_moved = venue && strcmp(venue->server.name, old->server.name) != 0;
    if (!venue || (has_moved && asked_at >= old->placed_at + CACHE_LAG_SECONDS)) {
        return true;
    }
    venue->placed_at = old->placed_at;
    venue->touched_at = old->touched_at;
    if (!venue->is_running && asked_at < old->placed_at + GAZETTEER_CLAIM_SECONDS) {
        *venue = *old;
    } else if (asked_at < old->touched_at + GAZETTEER_SETTLE_SECONDS) {
        venue->players = old->players > venue->players ? old->players : venue->players;
        venue->is_doubted = old->is_doubted;
    }
    return true;
}

bool gazetteer_update(Gazetteer *gazetteer, const Census *census, double asked_at) {
    Gazetteer fresh = {.games = gazetteer->games, .game_count = gazetteer->game_count};
    list_games(&fresh);
    bool fits = true;
    for (size_t i = 0; fits && i < census->count; i++) {
        fits = add_server(&fresh, &census->entries[i]);
    }
    list_matches(&fresh, true);
    list_matches(&fresh, false);
    for (uint32_t i = 0; fits && i < gazetteer->venues.count; i++) {
        const Venue *old = &gazetteer->venues.items[i];
        fits = !old->value.text[0] || carry_over(&fresh, old, asked_at);
    }
    gazetteer_free(fits ? gazetteer : &fresh);
    if (fits) {
        *gazetteer = fresh;
    }
    return fits;
}

static bool suits(const Venue *venue, const VenueWish *wish) {
    return venue->number && venue->game != GAZETTEER_NO_GAME &&
           (wish->game == GAZETTEER_NO_GAME || wish->game == venue->game) && !venue->is_closed &&
           !venue->is_doubted &&
           !(wish->shuns_server && strcmp(venue->server.name, wish->failed_server) == 0) &&
           (wish->spectates ? venue->is_running && venue->spectators < ROSTER_SPECTATORS_MAX
                            : venue->players < venue->max_players);
}

static int appeal(const Venue *venue, const VenueWish *wish) {
    const int step = 2 * GAME_PLAYERS_MAX, players = (int)venue->players;
    if (!wish->failed_server[0]) {
        return players - step * venue->is_retiring;
    }
    return -players - step * (strcmp(venue->server.name, wish->failed_server) == 0);
}

static Venue *better(Venue *best, Venue *venue, const VenueWish *wish) {
    return suits(venue, wish) && (!best || appeal(venue, wish) > appeal(best, wish)) ? venue : best;
}

Venue *gazetteer_choose(Gazetteer *gazetteer, const VenueWish *wish) {
    Venue *best = NULL;
    if (wish->spectates) {
        for (uint32_t i = 0; i < gazetteer->venues.count; i++) {
            best = better(best, &gazetteer->venues.items[i], wish);
        }
        return best;
    }
    // Most matches of a busy fleet are full, and only a census frees a seat.
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gazetteer->open.count; i++) {
        Venue *venue = &gazetteer->venues.items[gazetteer->open.items[i]];
        if (venue->players < venue->max_players) {
            gazetteer->open.items[kept++] = gazetteer->open.items[i];
            best = better(best, venue, wish);
        }
    }
    gazetteer->open.count = kept;
    return best;
}
