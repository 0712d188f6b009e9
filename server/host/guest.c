// The server's side of the conversation with one client.
#include <math.h>
#include <stdarg.h>
#include <stdio.h>

#include "server/host/lobby_parts.h"
#include "server/host/roll.h"
#include "server/host/surveyor.h"

void guest_send_refusal(Lobby *lobby, const Guest *guest, const Refusal *refusal) {
    const LobbyOptions *options = &lobby->shared.options;
    const Address address = transport_peer_info(options->transport, guest->peer).address;
    log_write(options->log, LOG_DEBUG, "refused %s: %s", address_text(address).text, refusal->text);
    lobby->shared.counters.refusals[refusal->reason]++;
    message_send_refusal(options->transport, guest->peer, refusal);
}

void guest_refuse(Lobby *lobby, Guest *guest, RefusalReason reason, const char *format, ...) {
    Refusal refusal = {.reason = reason};
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(refusal.text, sizeof refusal.text, format, arguments);
    va_end(arguments);
    guest_send_refusal(lobby, guest, &refusal);
    lobby_drop_guest(lobby, guest, DISCONNECT_REFUSED);
}

void guest_refuse_banned(Lobby *lobby, Guest *guest, const Ban *ban) {
    guest_refuse(lobby, guest, REFUSAL_BANNED, "you are banned from this server%s%s",
                 ban->reason[0] ? ": " : "", ban->reason);
}

void guest_arrive(Lobby *lobby, PeerId peer, double now) {
    Guest *guest = lobby_add_guest(lobby, peer);
    if (guest) {
        lobby_set_deadline(lobby, guest, now + LOBBY_HELLO_SECONDS);
    } else {
        transport_disconnect(lobby->shared.options.transport, peer, DISCONNECT_SERVER_FULL);
    }
}

static void check_loading(Lobby *lobby, Guest *guest, double now) {
    guest->deadline = delivery_progress_time(lobby->delivery, guest->peer) + LOBBY_READY_SECONDS;
    if (guest->deadline <= now) {
        guest_refuse(lobby, guest, REFUSAL_TOO_SLOW,
                     "the game took over %d seconds to load, so the seat was given up; join again",
                     LOBBY_READY_SECONDS);
    } else {
        lobby_set_deadline(lobby, guest, guest->deadline);
    }
}

// The link is slow to give a connection up, and the others should know sooner.
static void check_silence(Lobby *lobby, Guest *guest, double now) {
    const bool is_silent = guest->last_heard + LOBBY_SILENCE_SECONDS <= now;
    if (is_silent) {
        room_set_connected(&guest->table->room, &guest->seat, false);
    }
    lobby_set_deadline(lobby, guest, (is_silent ? now : guest->last_heard) + LOBBY_SILENCE_SECONDS);
}

// Nobody can be expected back while it is unsettled where the match runs.
static void check_absence(Lobby *lobby, Guest *guest, double now) {
    if (guest->table->room.is_frozen) {
        lobby_set_deadline(lobby, guest,
                           now + fmax(lobby->shared.options.grace_seconds, DIRECTORY_HOLD_SECONDS));
    } else {
        lobby->shared.counters.seats_expired++;
        lobby_drop_guest(lobby, guest, DISCONNECT_TIMED_OUT);
    }
}

void guest_time_out(Lobby *lobby, Guest *guest, double now) {
    switch (guest->state) {
    case GUEST_ARRIVING:
        guest_refuse(lobby, guest, REFUSAL_TOO_SLOW, "the server had no hello within %d seconds",
                     LOBBY_HELLO_SECONDS);
        break;
    case GUEST_LOADING:
        check_loading(lobby, guest, now);
        break;
    case GUEST_SEATED:
        check_silence(lobby, guest, now);
        break;
    case GUEST_ABSENT:
        check_absence(lobby, guest, now);
        break;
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
        (guest->seat.spectates || ++guest->gestures > LOBBY_GESTURES_PER_SECOND_MAX ||
         !match_add_gesture(guest->table->room.match, guest->seat.player, &gesture))) {
        lobby->shared.counters.ignored_messages++;
    }
}

static void receive_say(Lobby *lobby, Guest *guest, Reader *reader, double now) {
    char text[CHAT_TEXT_BYTES];
    company_read_say(reader, text);
    if (*reader->failed || !text[0]) {
        return;
    }
    if (guest->chat_rested - now <= (LOBBY_CHAT_LINES - 1) * LOBBY_CHAT_SECONDS) {
        guest->chat_rested = fmax(guest->chat_rested, now) + LOBBY_CHAT_SECONDS;
        lobby->shared.counters.chat_lines++;
        roll_chat(&guest->table->room, &guest->seat, text);
        return;
    }
    lobby->shared.counters.ignored_messages++;
    if (now >= guest->chat_warned + LOBBY_CHAT_SECONDS) {
        guest->chat_warned = now;
        const ChatLine warning = {.text = "Not sent: you are chatting too fast. Wait a moment."};
        company_send_chat(lobby->shared.options.transport, guest->peer, &warning);
    }
}

static void receive_watch(Guest *guest, Reader *reader) {
    Watch watch;
    company_read_watch(reader, &watch);
    *reader->failed |= !guest->seat.spectates;
    if (!*reader->failed) {
        room_watch(&guest->seat, &watch);
    }
}

static void receive_view(Guest *guest, Reader *reader) {
    const Vec2 size = company_read_view(reader);
    if (!*reader->failed) {
        room_set_view(&guest->table->room, &guest->seat, size);
    }
}

static bool is_unknown(uint32_t kind) {
    return kind >= MESSAGE_KIND_COUNT; // A later client may have more to say.
}

static void receive_while_seated(Lobby *lobby, Guest *guest, uint32_t kind, Reader *reader,
                                 double now) {
    switch (kind) {
    case MESSAGE_GESTURE:
        receive_gesture(lobby, guest, reader);
        break;
    case MESSAGE_SURVEY:
        surveyor_answer(lobby, guest, reader, now);
        break;
    case MESSAGE_SAY:
        receive_say(lobby, guest, reader, now);
        break;
    case MESSAGE_WATCH:
        receive_watch(guest, reader);
        break;
    case MESSAGE_VIEW:
        receive_view(guest, reader);
        break;
    case MESSAGE_INSPECT:
        inspection_receive(lobby, guest, reader, now);
        break;
    default:
        *reader->failed |= !is_unknown(kind);
    }
}

// Input has a channel of its own, so some from before a rebrief may come after the echo.
static bool is_overtaken(const Guest *guest, const Reader *reader) {
    if (guest->seat.last_snapshot == 0) {
        return false;
    }
    bool failed = false;
    Reader copy = *reader;
    copy.failed = &failed;
    InputMessage message;
    input_message_decode(&copy, guest->table->room.info, &message);
    return failed || guest->state != GUEST_SEATED ||
           message.ack.newest <= guest->seat.last_snapshot;
}

// False for a message that is malformed, out of turn or on the wrong channel. Otherwise the guest
// may have been removed.
static bool dispatch(Lobby *lobby, Guest *guest, const TransportEvent *event, double now) {
    if (event->channel == CHANNEL_DOWNLOAD) {
        return guest->table && guest->table->room.parcel &&
               delivery_handle(lobby->delivery, event, guest->table->room.parcel, now);
    }
    bool failed = false;
    uint32_t kind;
    Reader reader = message_open(&lobby->unpacker, event->bytes, event->size, &kind, &failed);
    if (failed) {
        return false;
    }
    const bool is_control = event->channel == CHANNEL_CONTROL;
    if (guest->awaited_echo) {
        if (kind == MESSAGE_REBRIEF && notice_read_rebrief(&reader).serial == guest->awaited_echo) {
            guest->awaited_echo = 0;
        }
    } else if (kind == MESSAGE_INPUT && is_overtaken(guest, &reader)) {
        return true;
    } else if (kind == MESSAGE_INPUT && event->channel == CHANNEL_INPUT &&
               guest->state == GUEST_SEATED) {
        receive_input(guest, &reader);
    } else if (is_control && guest->state == GUEST_SEATED) {
        receive_while_seated(lobby, guest, kind, &reader, now);
    } else if (kind == MESSAGE_HELLO && is_control && guest->state == GUEST_ARRIVING) {
        entrance_receive_hello(lobby, guest, &reader, now);
    } else if (kind == MESSAGE_LIST && is_control && guest->state == GUEST_ARRIVING) {
        entrance_receive_list(lobby, guest, &reader, now);
    } else if (kind == MESSAGE_READY && is_control && guest->state == GUEST_LOADING) {
        lobby_seat_guest(lobby, guest, now);
    } else {
        return is_unknown(kind);
    }
    return !failed;
}

void guest_receive(Lobby *lobby, Guest *guest, const TransportEvent *event, double now) {
    LobbyCounters *counters = &lobby->shared.counters;
    __builtin_prefetch(guest->seat.viewer, 1); // For the acknowledgement that most messages hold.
    if (now >= guest->second_ends) {
        guest->second_ends = now + 1;
        guest->messages = guest->gestures = guest->lists = 0;
    }
    guest->last_heard = now;
    if (guest->state == GUEST_SEATED && !guest->seat.is_connected) {
        room_set_connected(&guest->table->room, &guest->seat, true);
    }
    // A request for art that was ignored would stall its download. The link limits their rate.
    if (event->channel != CHANNEL_DOWNLOAD && ++guest->messages > LOBBY_MESSAGES_PER_SECOND_MAX) {
        counters->ignored_messages++;
        return;
    }
    if (dispatch(lobby, guest, event, now)) {
        return;
    }
    counters->bad_messages++;
    if (guest->state == GUEST_ARRIVING) {
        guest_refuse(lobby, guest, REFUSAL_BAD_MESSAGES,
                     "the server expected a hello of Juggler's protocol, version %d",
                     PROTOCOL_VERSION);
    } else if (++guest->bad_messages >= LOBBY_BAD_MESSAGES_MAX) {
        guest_refuse(lobby, guest, REFUSAL_BAD_MESSAGES,
                     "the server could not use %d messages from this client",
                     LOBBY_BAD_MESSAGES_MAX);
    }
}
