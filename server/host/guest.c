// The server's side of the conversation with one client.
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "server/host/lobby_parts.h"
#include "server/host/surveyor.h"
#include "shared/content/catalog.h"

static void turn_away(Lobby *lobby, Guest *guest, const Refusal *refusal) {
    const LobbyOptions *options = &lobby->shared.options;
    const Address address = transport_peer_info(options->transport, guest->peer).address;
    log_write(options->log, LOG_DEBUG, "refused %s: %s", address_text(address).text, refusal->text);
    lobby->shared.counters.refusals[refusal->reason]++;
    message_send_refusal(options->transport, guest->peer, refusal);
    lobby_drop_guest(lobby, guest, DISCONNECT_REFUSED);
}

PRINTF_LIKE(4, 5)
static void refuse(Lobby *lobby, Guest *guest, RefusalReason reason, const char *format, ...) {
    Refusal refusal = {.reason = reason};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal.text, sizeof refusal.text, format, arguments);
    va_end(arguments);
    turn_away(lobby, guest, &refusal);
}

void guest_arrive(Lobby *lobby, PeerId peer, double now) {
    Guest *guest = lobby_add_guest(lobby, peer);
    if (guest) {
        lobby_set_deadline(lobby, guest, now + LOBBY_HELLO_SECONDS);
    } else {
        transport_disconnect(lobby->shared.options.transport, peer, DISCONNECT_SERVER_FULL);
    }
}

void guest_time_out(Lobby *lobby, Guest *guest) {
    if (guest->state == GUEST_ARRIVING) {
        refuse(lobby, guest, REFUSAL_TOO_SLOW, "the server had no hello within %d seconds",
               LOBBY_HELLO_SECONDS);
    } else {
        refuse(lobby, guest, REFUSAL_TOO_SLOW,
               "the game took over %d seconds to load, so the seat was given up; join again",
               LOBBY_READY_SECONDS);
    }
}

static void redirect(Lobby *lobby, Guest *guest, const Placement *placement) {
    Redirect message = {.address = {ADDRESS_ANY, placement->port},
                        .ticket.size = sizeof placement->ticket};
    memcpy(message.ticket.bytes, &placement->ticket, sizeof placement->ticket);
    message_send_redirect(lobby->shared.options.transport, guest->peer, &message);
    lobby->shared.counters.redirects++;
    lobby_drop_guest(lobby, guest, DISCONNECT_REFUSED);
}

static const char *texture_name(const void *catalog, uint32_t texture) {
    return catalog_texture(catalog, texture)->name;
}

static void welcome(Lobby *lobby, Guest *guest, const Placement *placement, double now) {
    if (!lobby_show_to_table(lobby, guest, placement)) {
        directory_release(lobby->shared.options.directory, placement->match_id);
        refuse(lobby, guest, REFUSAL_SERVER_FULL, "the server is out of memory; try again later");
        return;
    }
    lobby_set_deadline(lobby, guest, now + LOBBY_READY_SECONDS);
    const Catalog *catalog = game_catalog(placement->game);
    const Welcome message = {.match_id = placement->match_id,
                             .texture_count = catalog_count(catalog),
                             .game = *game_info(placement->game)};
    message_send_welcome(lobby->shared.options.transport, guest->peer, &message, texture_name,
                         catalog);
}

// Each receive_ function may remove the guest, unless it fails the reader.

static void receive_hello(Lobby *lobby, Guest *guest, Reader *reader, double now) {
    const LobbyOptions *options = &lobby->shared.options;
    Hello hello;
    message_read_hello(reader, &hello);
    if (*reader->failed) {
        return;
    }
    memcpy(guest->name, hello.name, sizeof guest->name);
    Placement placement;
    Refusal refusal;
    if (hello.version != PROTOCOL_VERSION) {
        refuse(lobby, guest, REFUSAL_OTHER_VERSION,
               "the server speaks protocol version %d and this client version %" PRIu32
               "; update the %s",
               PROTOCOL_VERSION, hello.version,
               hello.version < PROTOCOL_VERSION ? "client" : "server");
    } else if (!directory_admit(options->directory, options->worker, &hello, now, &placement,
                                &refusal)) {
        turn_away(lobby, guest, &refusal);
    } else if (placement.worker != options->worker) {
        redirect(lobby, guest, &placement);
    } else {
        welcome(lobby, guest, &placement, now);
    }
}

static void receive_ready(Lobby *lobby, Guest *guest, double now) {
    if (lobby_seat_guest(lobby, guest, now)) {
        const Seated seated = {guest->seat.player, match_current_tick(guest->table->room.match)};
        message_send_seated(lobby->shared.options.transport, guest->peer, seated);
    }
}

static void receive_input(Guest *guest, Reader *reader) {
    Room *room = &guest->table->room;
    InputMessage message;
    input_message_decode(reader, room->info, &message);
    if (!*reader->failed) {
        room_receive_input(room, &guest->seat, &message);
    }
}

static void receive_gesture(Lobby *lobby, Guest *guest, Reader *reader) {
    Gesture gesture;
    gesture_read(reader, &gesture);
    if (!*reader->failed &&
        (++guest->gestures > LOBBY_GESTURES_PER_SECOND_MAX ||
         !match_add_gesture(guest->table->room.match, guest->seat.player, &gesture))) {
        lobby->shared.counters.ignored_messages++;
    }
}

// False for a message that is malformed, out of turn or on the wrong channel.
static bool dispatch(Lobby *lobby, Guest *guest, const TransportEvent *event, double now) {
    bool failed = false;
    uint32_t kind;
    Reader reader = message_open(&lobby->unpacker, event->bytes, event->size, &kind, &failed);
    if (failed) {
        return false;
    }
    const bool is_control = event->channel == CHANNEL_CONTROL;
    if (kind == MESSAGE_INPUT && event->channel == CHANNEL_INPUT && guest->state == GUEST_SEATED) {
        receive_input(guest, &reader);
    } else if (kind == MESSAGE_GESTURE && is_control && guest->state == GUEST_SEATED) {
        receive_gesture(lobby, guest, &reader);
    } else if (kind == MESSAGE_SURVEY && is_control && guest->state == GUEST_SEATED) {
        surveyor_answer(lobby, guest, &reader, now);
    } else if (kind == MESSAGE_HELLO && is_control && guest->state == GUEST_ARRIVING) {
        receive_hello(lobby, guest, &reader, now);
    } else if (kind == MESSAGE_READY && is_control && guest->state == GUEST_LOADING) {
        receive_ready(lobby, guest, now);
    } else {
        return kind >= MESSAGE_KIND_COUNT; // A later client may have more to say.
    }
    return !failed;
}

void guest_receive(Lobby *lobby, Guest *guest, const TransportEvent *event, double now) {
    LobbyCounters *counters = &lobby->shared.counters;
    if (now >= guest->second_ends) {
        guest->second_ends = now + 1;
        guest->messages = guest->gestures = 0;
    }
    if (++guest->messages > LOBBY_MESSAGES_PER_SECOND_MAX) {
        counters->ignored_messages++;
        return;
    }
    if (dispatch(lobby, guest, event, now)) {
        return;
    }
    counters->bad_messages++;
    if (guest->state == GUEST_ARRIVING) {
        refuse(lobby, guest, REFUSAL_BAD_MESSAGES,
               "the server expected a hello of Juggler's protocol, version %d", PROTOCOL_VERSION);
    } else if (++guest->bad_messages >= LOBBY_BAD_MESSAGES_MAX) {
        refuse(lobby, guest, REFUSAL_BAD_MESSAGES,
               "the server could not use %d messages from this client", LOBBY_BAD_MESSAGES_MAX);
    }
}
