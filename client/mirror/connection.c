#include "client/mirror/connection.h"

#include <inttypes.h>
#include <math.h>
#include <stdarg.h>
#include <stdio.h>
#include <string.h>

#include "client/mirror/briefing.h"
#include "client/mirror/input_sender.h"
#include "client/mirror/playout.h"
#include "protocol/clean_text.h"
#include "protocol/message.h"

// Longer than a transport takes to give its own, better, reason.
static const double SILENCE_SECONDS = 4.5;

struct Connection {
    Transport *transport;
    PeerId peer; // Zero once it has gone.
    Address server;
    ConnectionState state;
    double last_progress;
    Unpacker unpacker;
    Hello hello;
    Briefing briefing;
    Mirror *mirror; // NULL until the briefing is complete.
    uint32_t player_id;
    Playout playout;
    InputFrame controls; // As last set.
    InputSender input;
    BodyWatch bodies;
    ConnectionStats stats;
    char message[MESSAGE_TEXT_BYTES + 64];
};

static bool is_over(const Connection *connection) {
    return connection->state == CONNECTION_ENDED || connection->state == CONNECTION_FAILED;
}

static void hang_up(Connection *connection) {
    if (connection->peer) {
        transport_disconnect(connection->transport, connection->peer, DISCONNECT_LEFT);
        connection->peer = 0;
    }
}

PRINTF_LIKE(3, 4)
static void stop(Connection *connection, ConnectionState state, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(connection->message, sizeof connection->message, format, arguments);
    va_end(arguments);
    connection->state = state;
    hang_up(connection);
}

static void dial(Connection *connection, double now) {
    connection->last_progress = now;
    connection->peer = transport_connect(connection->transport, connection->server, connection);
    if (!connection->peer) {
        stop(connection, CONNECTION_FAILED, "cannot connect to %s: too many connections are open",
             address_text(connection->server).text);
    }
}

Status connection_create(const ConnectionOptions *options, double now, Connection **out,
                         Error *error) {
    REQUIRE(options && options->transport && out && error);
    *out = NULL;
    const char *game = options->game ? options->game : "";
    const char *name = options->name ? options->name : "";
    if (strlen(game) >= GAME_NAME_BYTES) {
        return error_set(error, STATUS_INVALID, "a game's name has at most %d bytes, not %zu",
                         GAME_NAME_BYTES - 1, strlen(game));
    }
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a connection");
    }
    connection->transport = options->transport;
    connection->server = options->server;
    Hello *hello = &connection->hello;
    *hello = (Hello){.version = PROTOCOL_VERSION,
                     .match_id = options->match_id,
                     .new_match = options->new_match};
    clean_text(hello->game, sizeof hello->game, game, strlen(game));
    clean_text(hello->name, sizeof hello->name, name, strlen(name));
    dial(connection, now);
    *out = connection;
    return STATUS_OK;
}

void connection_destroy(Connection *connection) {
    if (connection) {
        hang_up(connection);
        mirror_destroy(connection->mirror);
        body_watch_free(&connection->bodies);
        briefing_free(&connection->briefing);
        reader_free_unpacker(&connection->unpacker);
        free(connection);
    }
}

// Messages. Each receive_ function acts only if its reader has not failed.

static void receive_refusal(Connection *connection, Reader *reader) {
    Refusal refusal;
    message_read_refusal(reader, &refusal);
    if (!*reader->failed) {
        stop(connection, CONNECTION_FAILED, "%s %s: %s",
             connection->state == CONNECTION_JOINING ? "cannot join" : "dropped by",
             address_text(connection->server).text, refusal.text);
    }
}

static void receive_ended(Connection *connection, Reader *reader) {
    Ended ended;
    message_read_ended(reader, &ended);
    if (!*reader->failed) {
        stop(connection, ended.reason == ENDED_FAILED ? CONNECTION_FAILED : CONNECTION_ENDED, "%s",
             ended.text);
    }
}

static void receive_redirect(Connection *connection, Reader *reader, double now) {
    Redirect redirect;
    message_read_redirect(reader, &redirect);
    if (*reader->failed) {
        return;
    }
    if (connection->stats.redirects == CONNECTION_REDIRECTS_MAX) {
        stop(connection, CONNECTION_FAILED, "cannot join %s: redirected more than %d times",
             address_text(connection->server).text, CONNECTION_REDIRECTS_MAX);
        return;
    }
    connection->stats.redirects++;
    hang_up(connection);
    briefing_free(&connection->briefing);
    if (redirect.address.host == ADDRESS_ANY) {
        redirect.address.host = connection->server.host;
    }
    connection->server = redirect.address;
    connection->hello.ticket = redirect.ticket;
    dial(connection, now);
}

static void receive_briefing(Connection *connection, MessageKind kind, Reader *reader, double now) {
    briefing_read(&connection->briefing, kind, reader);
    connection->last_progress = now;
    if (*reader->failed || !briefing_is_complete(&connection->briefing)) {
        return;
    }
    const GameInfo *game = &connection->briefing.welcome.game;
    connection->playout = playout_make(game->tick_rate, game->ticks_per_snapshot);
    connection->mirror = mirror_create(game->tick_rate);
    connection->state = CONNECTION_LOADING;
    if (!connection->mirror) {
        stop(connection, CONNECTION_FAILED, "no memory for the scene");
    }
}

// The seat and the first snapshot travel on different channels, so either may come first.
static void start_if_entered(Connection *connection, double now) {
    if (connection->state == CONNECTION_ENTERING && connection->player_id &&
        connection->playout.newest_tick) {
        connection->state = CONNECTION_PLAYING;
        connection->input = input_sender_make(connection->briefing.welcome.game.tick_rate,
                                              CONNECTION_SENDS_PER_SECOND, now);
        input_latch_note(&connection->input.latch, &connection->controls);
    }
}

static void receive_seated(Connection *connection, Reader *reader, double now) {
    Seated seated;
    message_read_seated(reader, &seated);
    if (!*reader->failed) {
        connection->player_id = seated.player_id;
        start_if_entered(connection, now);
    }
}

static void receive_control(Connection *connection, const TransportEvent *event, double now) {
    bool failed = false;
    uint32_t kind;
    Reader reader = message_open(&connection->unpacker, event->bytes, event->size, &kind, &failed);
    if (kind == MESSAGE_REFUSAL) {
        receive_refusal(connection, &reader);
    } else if (kind == MESSAGE_ENDED) {
        receive_ended(connection, &reader);
    } else if (kind == MESSAGE_SURVEY && connection->state == CONNECTION_PLAYING) {
        body_watch_receive(&connection->bodies, &reader);
    } else if (kind >= MESSAGE_KIND_COUNT) {
        return; // A later server may have more to say.
    } else if (connection->state == CONNECTION_JOINING && kind == MESSAGE_REDIRECT) {
        receive_redirect(connection, &reader, now);
    } else if (connection->state == CONNECTION_JOINING) {
        receive_briefing(connection, (MessageKind)kind, &reader, now);
    } else if (connection->state == CONNECTION_ENTERING && kind == MESSAGE_SEATED) {
        receive_seated(connection, &reader, now);
    } else {
        failed = true;
    }
    if (failed) {
        connection->stats.bad_messages++;
        stop(connection, CONNECTION_FAILED, "%s sent a message that this client cannot use",
             address_text(connection->server).text);
    }
}

static void receive_snapshot(Connection *connection, const TransportEvent *event, double now) {
    const bool is_expected =
        connection->state == CONNECTION_ENTERING || connection->state == CONNECTION_PLAYING;
    MirrorReceipt receipt;
    if (!is_expected ||
        mirror_receive(connection->mirror, event->bytes, event->size, &receipt) != STATUS_OK) {
        connection->stats.bad_messages++;
        return;
    }
    connection->last_progress = now;
    playout_note(&connection->playout, receipt.tick, now);
    if (receipt.completes_tick) {
        connection->stats.snapshots++;
        if (receipt.tick > connection->stats.snapshot_tick) {
            connection->stats.snapshot_tick = receipt.tick;
        }
    }
    start_if_entered(connection, now);
    if (connection->state == CONNECTION_PLAYING) {
        input_sender_confirm(&connection->input, receipt.tick, receipt.input_applied);
    }
}

static const char *explain(DisconnectReason reason) {
    switch (reason) {
    case DISCONNECT_NO_ANSWER:
        return "no answer; check the address and port, that the server is running, and that UDP "
               "gets through";
    case DISCONNECT_TIMED_OUT:
        return "the server stopped answering";
    case DISCONNECT_SHUTDOWN:
        return "the server was stopped";
    case DISCONNECT_SERVER_FULL:
        return "the server is full; try again later";
    case DISCONNECT_ADDRESS_LIMIT:
        return "the server allows no more players from this address";
    case DISCONNECT_TOO_SLOW:
        return "the connection is too slow for what the server has to send";
    case DISCONNECT_BAD_MESSAGE:
        return "a message broke the protocol";
    default:
        return "the server closed the connection";
    }
}

static void lose(Connection *connection, DisconnectReason reason, uint32_t version) {
    const AddressText server = address_text(connection->server);
    if (reason == DISCONNECT_OTHER_VERSION) {
        stop(connection, CONNECTION_FAILED,
             "cannot join %s: the server speaks protocol version %" PRIu32
             " and this client version %d; update the %s",
             server.text, version, PROTOCOL_VERSION,
             version > PROTOCOL_VERSION ? "client" : "server");
    } else if (connection->state == CONNECTION_JOINING) {
        stop(connection, CONNECTION_FAILED, "cannot join %s: %s", server.text, explain(reason));
    } else {
        stop(connection, reason == DISCONNECT_SHUTDOWN ? CONNECTION_ENDED : CONNECTION_FAILED,
             "disconnected from %s: %s", server.text, explain(reason));
    }
}

void connection_handle(Connection *connection, const TransportEvent *event, double now) {
    if (event->peer != connection->peer) {
        return;
    }
    if (event->kind == TRANSPORT_CONNECTED) {
        message_send_hello(connection->transport, connection->peer, &connection->hello);
    } else if (event->kind == TRANSPORT_DISCONNECTED) {
        connection->peer = 0;
        lose(connection, event->reason, event->version);
    } else {
        connection->stats.messages_in++;
        connection->stats.bytes_in += event->size;
        if (event->channel == CHANNEL_SNAPSHOT) {
            receive_snapshot(connection, event, now);
        } else if (event->channel == CHANNEL_CONTROL) {
            receive_control(connection, event, now);
        }
    }
}

// Time

static void send_input(Connection *connection) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    connection->input.message.ack = mirror_ack(connection->mirror);
    const size_t size = input_message_encode(&connection->input.message, bytes);
    transport_send(connection->transport, connection->peer, CHANNEL_INPUT, bytes, size);
    connection->stats.messages_out++;
    connection->stats.bytes_out += size;
}

static double silence_deadline(const Connection *connection) {
    const bool is_waiting = !is_over(connection) && connection->state != CONNECTION_LOADING;
    return is_waiting ? connection->last_progress + SILENCE_SECONDS : (double)INFINITY;
}

void connection_advance(Connection *connection, double now) {
    if (now >= silence_deadline(connection)) {
        lose(connection, DISCONNECT_TIMED_OUT, 0);
    }
    playout_advance(&connection->playout, now);
    if (connection->state == CONNECTION_PLAYING) {
        body_watch_advance(&connection->bodies, connection->transport, connection->peer, now);
        connection->stats.frames++;
        connection->stats.frames_extrapolated += playout_is_extrapolating(&connection->playout);
        if (input_sender_advance(&connection->input, now)) {
            send_input(connection);
        }
    }
}

double connection_next_deadline(const Connection *connection) {
    return connection->state == CONNECTION_PLAYING ? input_sender_next_send(&connection->input)
                                                   : silence_deadline(connection);
}

void connection_ready(Connection *connection, double now) {
    if (connection->state == CONNECTION_LOADING) {
        connection->state = CONNECTION_ENTERING;
        connection->last_progress = now;
        message_send_ready(connection->transport, connection->peer);
    }
}

void connection_set_input(Connection *connection, const InputFrame *controls) {
    if (connection->mirror) {
        connection->controls = input_message_confine(controls, &connection->briefing.welcome.game);
        input_latch_note(&connection->input.latch, &connection->controls);
    }
}

void connection_send_gesture(Connection *connection, const Gesture *gesture) {
    if (connection->state == CONNECTION_PLAYING) {
        message_send_gesture(connection->transport, connection->peer, gesture);
    }
}

// What it knows

ConnectionState connection_state(const Connection *connection) {
    return connection->state;
}

const char *connection_message(const Connection *connection) {
    return connection->message;
}

const GameInfo *connection_game(const Connection *connection) {
    return connection->mirror ? &connection->briefing.welcome.game : NULL;
}

uint32_t connection_match_id(const Connection *connection) {
    return connection->mirror ? connection->briefing.welcome.match_id : 0;
}

uint32_t connection_texture_count(const Connection *connection) {
    return connection->mirror ? connection->briefing.textures.count : 0;
}

const char *connection_texture_name(const Connection *connection, uint32_t texture) {
    const bool exists = texture >= 1 && texture <= connection_texture_count(connection);
    return exists ? connection->briefing.textures.items[texture - 1] : NULL;
}

Mirror *connection_mirror(Connection *connection) {
    return connection->mirror;
}

BodyWatch *connection_body_watch(Connection *connection) {
    return &connection->bodies;
}

uint32_t connection_player_id(const Connection *connection) {
    return connection->player_id;
}

double connection_tick(const Connection *connection) {
    return playout_tick(&connection->playout);
}

ConnectionStats connection_stats(const Connection *connection) {
    ConnectionStats stats = connection->stats;
    stats.delay_seconds = playout_delay_seconds(&connection->playout);
    stats.input_seconds = connection->input.frames_in_flight * connection->playout.tick_seconds;
    stats.round_trip_seconds =
        transport_peer_info(connection->transport, connection->peer).round_trip_seconds;
    return stats;
}
