// Which match a hello leads to, in a fleet.
#include <inttypes.h>
#include <math.h>
#include <string.h>

#include "server/gateway/gateway_parts.h"
#include "shared/base/hash.h"

static uint64_t hash_key(const Gateway *gateway, const Visitor *visitor) {
    return hash_add_bytes(gateway->salt, &visitor->info.key, sizeof visitor->info.key);
}

// All zero for a key that this gateway has not seen lately.
static Regular recall(const Gateway *gateway, const Visitor *visitor) {
    const uint64_t hash = hash_key(gateway, visitor);
    const Regular regular = gateway->regulars[hash % REGULAR_SLOTS];
    return regular.mark == hash >> 32 ? regular : (Regular){0};
}

static bool wants_own_match(const Hello *hello) {
    return !hello->code[0] && !hello->match_id && (hello->new_match || hello->is_private);
}

static void refer(Gateway *gateway, Visitor *visitor, const Venue *venue) {
    const GatewayOptions *options = &gateway->options;
    const bool joins_by_code = visitor->hello.code[0] != 0;
    const uint32_t game = joins_by_code ? visitor->game : venue->game;
    Referral referral = {
        .expires = (int64_t)options->wall_seconds(options->context) + REFERRAL_SECONDS,
        .may_create = venue->is_new && !joins_by_code, // Whoever arrives first starts it.
        .number = venue->number};
    memcpy(referral.server, venue->server.name, sizeof referral.server);
    memcpy(referral.code, visitor->code.text, sizeof referral.code);
    memcpy(referral.name, visitor->bound_name, sizeof referral.name);
    if (game != GAZETTEER_NO_GAME) {
        memcpy(referral.game, options->games[game]->name, sizeof referral.game);
    }
    Redirect redirect = {.address = venue->server.address,
                         .has_key = true,
                         .ticket = referral_sign(&referral, options->keys, &visitor->info.key)};
    memcpy(redirect.key, options->keys->public_key.bytes, sizeof redirect.key);
    message_send_redirect(options->transport, visitor->peer, &redirect);
    const uint64_t hash = hash_key(gateway, visitor);
    gateway->regulars[hash % REGULAR_SLOTS] =
        (Regular){(uint32_t)(hash >> 32), visitor->hello.spectate ? 0 : venue->number,
                  visitor->failed_server[0] != 0};
    gateway->figures.redirects++;
    gateway_dismiss(gateway, visitor);
}

static void await_request(Visitor *visitor, uint64_t tag) {
    visitor->state = VISITOR_ON_REQUEST;
    visitor->tag = tag;
}

static void await_census(Gateway *gateway, Visitor *visitor) {
    visitor->state = VISITOR_ON_CENSUS;
    visitor->tag = gateway->last_tag;
    gateway->wants_census = true;
}

static void send_to(Gateway *gateway, Visitor *visitor, Venue *venue) {
    if (venue->placement) {
        await_request(visitor, venue->placement);
    } else {
        refer(gateway, visitor, venue);
    }
}

static void take_seat(Gateway *gateway, Visitor *visitor, Venue *venue) {
    if (!visitor->hello.spectate && venue->players < venue->max_players) {
        venue->players++;
        venue->touched_at = gateway->now;
    }
    send_to(gateway, visitor, venue);
}

void usher_refuse_unreachable(Gateway *gateway, Visitor *visitor) {
    gateway_refuse(gateway, visitor, REFUSAL_OVERLOADED,
                   "the servers cannot be reached just now; try again in a moment");
}

static bool spend_creation(Gateway *gateway, Visitor *visitor) {
    const GatewayOptions *options = &gateway->options;
    const Address address = visitor->info.address;
    if (!options->creates_per_minute ||
        (address_is_loopback(address) && !options->limits_loopback)) {
        return true;
    }
    double *forgiven_at =
        &gateway->creator_forgiven_at[hash_add(gateway->salt, address.host) % CREATOR_SLOTS];
    const double now = gateway->now - gateway->started_at;
    const double cost = 60.0 / options->creates_per_minute;
    const double wait = *forgiven_at - now - (options->creates_per_minute - 1) * cost;
    if (wait > cost / 1000) { // Not zero, because of rounding.
        gateway_refuse(gateway, visitor, REFUSAL_TOO_MANY_TRIES,
                       "too many matches have been started from this address; wait %.0f s",
                       ceil(wait));
        return false;
    }
    *forgiven_at = fmax(*forgiven_at, now) + cost;
    return true;
}

static void name_match(const Gateway *gateway, Visitor *visitor, Venue *venue) {
    do {
        if (visitor->hello.is_private) {
            visitor->code = match_code_make();
            venue->value = membership_private_value(gateway->options.keys, visitor->code.text);
        } else {
            venue->number = membership_random_number();
            venue->value =
                membership_public_value(gateway->options.games[venue->game]->name, venue->number);
        }
    } while (gazetteer_find(&gateway->gazetteer, venue->value.text) ||
             gazetteer_find_number(&gateway->gazetteer, venue->number));
}

static void start_match(Gateway *gateway, Visitor *visitor) {
    if (!spend_creation(gateway, visitor)) {
        return;
    }
    Venue venue = {.game = visitor->game == GAZETTEER_NO_GAME ? 0 : visitor->game, .is_new = true};
    venue.max_players = gateway->options.games[venue.game]->max_players;
    name_match(gateway, visitor, &venue);
    Request *request = requests_add(gateway, KUBE_PLACE, venue.value.text);
    if (request && visitor->blames_server) {
        memcpy(request->shunned, visitor->failed_server, sizeof request->shunned);
    }
    venue.placement = request ? request->tag : 0;
    Venue *added = request ? gazetteer_add(&gateway->gazetteer, &venue) : NULL;
    if (added) {
        take_seat(gateway, visitor, added);
    } else {
        usher_refuse_unreachable(gateway, visitor);
    }
}

static void join_by_code(Gateway *gateway, Visitor *visitor) {
    if (!turnstile_allows(&gateway->guessers, visitor->info.address.host, gateway->now)) {
        gateway_refuse(gateway, visitor, REFUSAL_TOO_MANY_TRIES,
                       "too many wrong codes have come from this address; wait %d seconds",
                       MATCH_CODE_GUESS_SECONDS);
        return;
    }
    visitor->code = match_code_tidy(visitor->hello.code);
    const MatchValue value = membership_private_value(gateway->options.keys, visitor->code.text);
    Venue *venue = gazetteer_find(&gateway->gazetteer, value.text);
    if (venue && !venue->is_doubted) {
        send_to(gateway, visitor, venue);
        return;
    }
    // Each new search counts as a miss: a guesser need not wait to be told that it was one.
    const uint64_t last_tag = gateway->last_tag;
    const Request *request = requests_add(gateway, KUBE_FIND, value.text);
    if (request && request->tag > last_tag) {
        turnstile_count(&gateway->guessers, visitor->info.address.host, gateway->now);
    }
    if (request) {
        await_request(visitor, request->tag);
    } else {
        usher_refuse_unreachable(gateway, visitor);
    }
}

// A match that looks full is tried once even so, since one of its seats may be this player's.
static void join_by_number(Gateway *gateway, Visitor *visitor) {
    const uint32_t number = visitor->hello.match_id;
    Venue *venue = gazetteer_find_number(&gateway->gazetteer, number);
    if ((!venue || venue->is_doubted) && !visitor->has_fresh_census) {
        await_census(gateway, visitor);
    } else if (!venue && gateway->has_lost_api) {
        usher_refuse_unreachable(gateway, visitor);
    } else if (!venue || venue->game == GAZETTEER_NO_GAME) {
        gateway_refuse(gateway, visitor, REFUSAL_NO_SUCH_MATCH,
                       "there is no match %" PRIu32 "; it may have ended", number);
    } else if (visitor->game != GAZETTEER_NO_GAME && visitor->game != venue->game) {
        gateway_refuse(gateway, visitor, REFUSAL_NO_SUCH_MATCH,
                       "match %" PRIu32 " is playing %s, not %s", number,
                       gateway->options.games[venue->game]->name, visitor->hello.game);
    } else {
        take_seat(gateway, visitor, venue);
    }
}

static Venue *former_match(const Gateway *gateway, const Visitor *visitor) {
    if (visitor->failed_server[0] || visitor->hello.spectate) {
        return NULL;
    }
    Venue *venue = gazetteer_find_number(&gateway->gazetteer, recall(gateway, visitor).number);
    return venue && (visitor->game == GAZETTEER_NO_GAME || visitor->game == venue->game) ? venue
                                                                                         : NULL;
}

static void join_any(Gateway *gateway, Visitor *visitor) {
    const VenueWish wish = {visitor->game, visitor->hello.spectate, visitor->failed_server,
                            visitor->blames_server};
    Venue *venue = former_match(gateway, visitor);
    if (venue) {
        send_to(gateway, visitor, venue);
        return;
    }
    venue = gazetteer_choose(&gateway->gazetteer, &wish);
    if (venue) {
        take_seat(gateway, visitor, venue);
    } else if ((wish.spectates || !gateway->figures.has_census) && !visitor->has_fresh_census) {
        await_census(gateway, visitor);
    } else if (wish.spectates) {
        gateway_refuse(gateway, visitor, REFUSAL_NO_SUCH_MATCH,
                       "there is no match to watch; join as a player to start one");
    } else {
        start_match(gateway, visitor);
    }
}

void usher_decide(Gateway *gateway, Visitor *visitor) {
    if (visitor->hello.code[0]) {
        join_by_code(gateway, visitor);
    } else if (visitor->hello.match_id) {
        join_by_number(gateway, visitor);
    } else if (wants_own_match(&visitor->hello)) {
        start_match(gateway, visitor);
    } else {
        join_any(gateway, visitor);
    }
}

// Only a recent ticket counts, so that nobody can keep a match in doubt with an old one.
static void note_failed_ticket(Gateway *gateway, Visitor *visitor) {
    const GatewayOptions *options = &gateway->options;
    Referral failed;
    if (!referral_open(&visitor->hello.ticket, options->keys, &visitor->info.key, &failed) ||
        referral_has_expired(&failed, options->wall_seconds(options->context))) {
        return;
    }
    gateway->figures.returns++;
    visitor->blames_server = failed.may_create || recall(gateway, visitor).had_returned;
    memcpy(visitor->failed_server, failed.server, sizeof visitor->failed_server);
    Venue *venue = gazetteer_find(&gateway->gazetteer, referral_value(&failed, options->keys).text);
    if (venue && strcmp(venue->server.name, failed.server) == 0) {
        venue->is_doubted = true;
        venue->touched_at = gateway->now;
    }
}

static void refuse_unknown_game(Gateway *gateway, Visitor *visitor) {
    const GatewayOptions *options = &gateway->options;
    char list[MESSAGE_TEXT_BYTES - 2 * GAME_NAME_BYTES] = "";
    uint32_t named = 0;
    for (size_t used = 0; named < options->game_count && used + GAME_NAME_BYTES + 2 < sizeof list;
         named++) {
        used += (size_t)snprintf(list + used, sizeof list - used, "%s%s", named ? ", " : "",
                                 options->games[named]->name);
    }
    gateway_refuse(gateway, visitor, REFUSAL_UNKNOWN_GAME,
                   "this server has no game \"%s\"; it hosts %s%s", visitor->hello.game, list,
                   named < options->game_count ? " and more" : "");
}

void usher_receive(Gateway *gateway, Visitor *visitor) {
    visitor->game = gazetteer_game(&gateway->gazetteer, visitor->hello.game);
    if (visitor->hello.game[0] && visitor->game == GAZETTEER_NO_GAME) {
        refuse_unknown_game(gateway, visitor);
        return;
    }
    note_failed_ticket(gateway, visitor);
    usher_decide(gateway, visitor);
}

// Where the match is now believed to be, or NULL. If a search fails, the old belief stands.
static Venue *learn(Gateway *gateway, const Request *request, const KubeAnswer *answer) {
    Gazetteer *gazetteer = &gateway->gazetteer;
    Venue *venue = gazetteer_find(gazetteer, request->value.text);
    if (answer->outcome != KUBE_DONE) {
        if (request->question == KUBE_FIND && answer->outcome != KUBE_NONE) {
            return venue;
        }
        gazetteer_forget(gazetteer, request->value.text);
        return NULL;
    }
    if (request->question == KUBE_FIND) {
        venue =
            gazetteer_add(gazetteer, &(Venue){.value = request->value, .game = GAZETTEER_NO_GAME});
    } else {
        gateway->figures.matches_placed++;
    }
    if (venue) {
        venue->server = answer->server;
        venue->placement = 0;
        venue->placed_at = venue->touched_at = gateway->now;
    }
    return venue;
}

void usher_conclude(Gateway *gateway, const Request *request, const KubeAnswer *answer) {
    const Venue *venue = learn(gateway, request, answer);
    for (uint32_t i = 0; i < gateway->visitors.count; i++) {
        Visitor *visitor = &gateway->visitors.items[i];
        if (visitor->state != VISITOR_ON_REQUEST || visitor->tag != request->tag) {
            continue;
        }
        if (venue) {
            refer(gateway, visitor, venue);
        } else if (answer->outcome != KUBE_NONE) {
            usher_refuse_unreachable(gateway, visitor);
        } else if (request->question == KUBE_PLACE) {
            gateway_refuse(gateway, visitor, REFUSAL_SERVER_FULL,
                           "every server is full, so there is no room for another match; try "
                           "again in a minute");
        } else {
            gateway_refuse(gateway, visitor, REFUSAL_NO_SUCH_MATCH,
                           "no match has the code \"%s\"; check it, or the match may have ended",
                           visitor->code.text);
        }
    }
}
