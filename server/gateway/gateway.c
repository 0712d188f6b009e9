// The gateway's connections, and who is let in.
#include <math.h>
#include <sodium.h>
#include <stdarg.h>
#include <string.h>

#include "protocol/trust/vetting.h"
#include "server/gateway/gateway_parts.h"

static const double SWEEP_SECONDS = 0.1;

Status gateway_create(const GatewayOptions *options, Gateway **out, Error *error) {
    REQUIRE(options->transport && options->keys && options->game_count > 0 && options->name);
    *out = NULL;
    if (sodium_init() < 0) {
        return error_set(error, STATUS_SYSTEM, "libsodium could not start");
    }
    Gateway *gateway = calloc(1, sizeof *gateway);
    if (!gateway) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a gateway");
    }
    gateway->options = *options;
    gateway->gazetteer.games = options->games;
    gateway->gazetteer.game_count = options->game_count;
    gateway->census_asked_at = gateway->next_sweep = gateway->next_complaint = -(double)INFINITY;
    gateway->started_at = INFINITY;
    randombytes_buf(&gateway->salt, sizeof gateway->salt);
    turnstile_reset(&gateway->guessers, MATCH_CODE_GUESSES, MATCH_CODE_GUESS_SECONDS);
    if (!gazetteer_update(&gateway->gazetteer, &(Census){0}, 0)) {
        gateway_destroy(gateway);
        return error_set(error, STATUS_NO_MEMORY, "no memory for a gateway");
    }
    *out = gateway;
    return STATUS_OK;
}

void gateway_destroy(Gateway *gateway) {
    if (gateway) {
        gazetteer_free(&gateway->gazetteer);
        reader_free_unpacker(&gateway->unpacker);
        array_free(&gateway->visitors);
        array_free(&gateway->requests);
        id_map_free(&gateway->visitor_places);
        free(gateway);
    }
}

static void forget_visitor(Gateway *gateway, Visitor *visitor) {
    id_map_remove(&gateway->visitor_places, visitor->peer);
    visitor->state = VISITOR_GONE;
    sodium_memzero(&visitor->hello.credentials, sizeof visitor->hello.credentials);
}

void gateway_dismiss(Gateway *gateway, Visitor *visitor) {
    transport_disconnect(gateway->options.transport, visitor->peer, DISCONNECT_REFUSED);
    forget_visitor(gateway, visitor);
}

void gateway_refuse(Gateway *gateway, Visitor *visitor, RefusalReason reason, const char *format,
                    ...) {
    Refusal refusal = {.reason = reason};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal.text, sizeof refusal.text, format, arguments);
    va_end(arguments);
    message_send_refusal(gateway->options.transport, visitor->peer, &refusal);
    gateway->figures.refusals[reason]++;
    gateway_dismiss(gateway, visitor);
}

// Here and below, false means that the visitor has been turned away.
static bool turn_away(Gateway *gateway, Visitor *visitor, const Refusal *refusal) {
    gateway_refuse(gateway, visitor, refusal->reason, "%s", refusal->text);
    return false;
}

static bool admit(Gateway *gateway, Visitor *visitor, const Credentials *credentials, Pass *pass) {
    const GatewayOptions *options = &gateway->options;
    Refusal refusal;
    return vetting_check_credentials(options->admission, &visitor->info, credentials,
                                     options->wall_seconds(options->context), pass, &refusal) ||
           turn_away(gateway, visitor, &refusal);
}

static bool bind_to_pass(Gateway *gateway, Visitor *visitor, const Pass *pass) {
    memcpy(visitor->bound_name, pass->name, sizeof visitor->bound_name);
    Refusal refusal;
    return vetting_hold_to_pass(pass, &visitor->hello, &refusal) ||
           turn_away(gateway, visitor, &refusal);
}

static void receive_hello(Gateway *gateway, Visitor *visitor) {
    const Hello *hello = &visitor->hello;
    Pass pass;
    Refusal refusal;
    if (!vetting_check_version(hello, &refusal)) {
        turn_away(gateway, visitor, &refusal);
    } else if (hello->resume_only) {
        gateway_refuse(gateway, visitor, REFUSAL_SEAT_GONE,
                       "this address keeps no seats; join again");
    } else if (admit(gateway, visitor, &hello->credentials, &pass) &&
               bind_to_pass(gateway, visitor, &pass)) {
        visitor->deadline = gateway->now + GATEWAY_WAIT_SECONDS;
        usher_receive(gateway, visitor);
    }
}

static void receive_list(Gateway *gateway, Visitor *visitor, const Credentials *credentials) {
    if (gateway->now >= visitor->lists_since + 1) {
        visitor->lists_since = gateway->now;
        visitor->lists = 0;
    }
    Pass pass;
    if (++visitor->lists > GATEWAY_LISTS_PER_SECOND_MAX) {
        gateway_refuse(gateway, visitor, REFUSAL_TOO_MANY_TRIES,
                       "the server lists its matches at most %d times a second",
                       GATEWAY_LISTS_PER_SECOND_MAX);
    } else if (admit(gateway, visitor, credentials, &pass)) {
        Listing *listing = &gateway->gazetteer.listing;
        snprintf(listing->server_name, sizeof listing->server_name, "%s", gateway->options.name);
        listing_send(gateway->options.transport, visitor->peer, listing);
        gateway->figures.lists++;
    }
}

// False if it is malformed or out of turn.
static bool receive_control(Gateway *gateway, Visitor *visitor, const TransportEvent *event) {
    uint32_t kind = 0;
    bool failed = false;
    Reader reader = message_open(&gateway->unpacker, event->bytes, event->size, &kind, &failed);
    if (failed) {
        return false;
    }
    if (kind == MESSAGE_HELLO) {
        message_read_hello(&reader, &visitor->hello);
        if (!failed) {
            receive_hello(gateway, visitor);
        }
    } else if (kind == MESSAGE_LIST) {
        Credentials credentials;
        listing_read_request(&reader, &credentials);
        if (!failed) {
            receive_list(gateway, visitor, &credentials);
        }
    } else {
        return kind >= MESSAGE_KIND_COUNT; // A later client may say more.
    }
    return !failed;
}

static void receive(Gateway *gateway, Visitor *visitor, const TransportEvent *event) {
    VacancyQuestion question;
    if (visitor->state == VISITOR_SERVER && vacancy_read_question(event, &question)) {
        requests_add_move(gateway, visitor->peer, &question);
    } else if (visitor->state != VISITOR_EXPECTED || event->channel != CHANNEL_CONTROL ||
               !receive_control(gateway, visitor, event)) {
        gateway_refuse(gateway, visitor, REFUSAL_BAD_MESSAGES,
                       "this is a fleet's gateway, which takes only lists and one hello");
    }
}

static void greet(Gateway *gateway, PeerId peer) {
    const GatewayOptions *options = &gateway->options;
    const PeerInfo info = transport_peer_info(options->transport, peer);
    const bool is_server = public_key_equal(&info.key, &options->keys->public_key);
    const uint32_t place = gateway->visitors.count;
    if (!array_reserve(&gateway->visitors, (size_t)place + 1) ||
        !id_map_put(&gateway->visitor_places, peer, place)) {
        transport_disconnect(options->transport, peer, DISCONNECT_SERVER_FULL);
        return;
    }
    gateway->visitors.items[gateway->visitors.count++] =
        (Visitor){.peer = peer,
                  .info = info,
                  .state = is_server ? VISITOR_SERVER : VISITOR_EXPECTED,
                  .deadline = is_server ? (double)INFINITY : gateway->now + GATEWAY_HELLO_SECONDS,
                  .lists_since = gateway->now};
}

void gateway_handle(Gateway *gateway, const TransportEvent *event, double now) {
    gateway->now = now;
    gateway->started_at = fmin(gateway->started_at, now);
    uint32_t place;
    if (event->kind == TRANSPORT_CONNECTED) {
        greet(gateway, event->peer);
    } else if (id_map_get(&gateway->visitor_places, event->peer, &place)) {
        Visitor *visitor = &gateway->visitors.items[place];
        if (event->kind == TRANSPORT_MESSAGE) {
            receive(gateway, visitor, event);
        } else {
            forget_visitor(gateway, visitor);
        }
    }
}

static void end_wait(Gateway *gateway, Visitor *visitor) {
    if (visitor->state == VISITOR_EXPECTED) {
        gateway_refuse(gateway, visitor, REFUSAL_TOO_SLOW, "no hello came within %d seconds",
                       GATEWAY_HELLO_SECONDS);
    } else {
        usher_refuse_unreachable(gateway, visitor);
    }
}

static void sweep(Gateway *gateway) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < gateway->visitors.count; i++) {
        Visitor *visitor = &gateway->visitors.items[i];
        if (visitor->state != VISITOR_GONE && gateway->now >= visitor->deadline) {
            end_wait(gateway, visitor);
        }
        if (visitor->state == VISITOR_GONE) {
            continue;
        }
        if (kept < i) {
            id_map_remove(&gateway->visitor_places, visitor->peer); // So that it need not grow.
            const bool has_room = id_map_put(&gateway->visitor_places, visitor->peer, kept);
            REQUIRE(has_room);
            gateway->visitors.items[kept] = *visitor;
        }
        kept++;
    }
    gateway->visitors.count = kept;
}

void gateway_advance(Gateway *gateway, double now) {
    gateway->now = now;
    requests_advance(gateway);
    if (now >= gateway->next_sweep) {
        gateway->next_sweep = now + SWEEP_SECONDS;
        sweep(gateway);
    }
}

GatewayFigures gateway_figures(const Gateway *gateway) {
    GatewayFigures figures = gateway->figures;
    figures.servers = gateway->gazetteer.servers;
    figures.free_slots = gateway->gazetteer.free_slots;
    figures.matches = gateway->gazetteer.matches;
    figures.players = gateway->gazetteer.players;
    figures.visitors = gateway->visitor_places.count;
    figures.requests = gateway->requests.count;
    return figures;
}
