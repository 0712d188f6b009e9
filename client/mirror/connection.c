#include "client/mirror/connection.h"

#include <math.h>
#include <string.h>

#include "client/mirror/connection_private.h"
#include "client/mirror/credentials.h"
#include "protocol/clean_text.h"

static Status make_hello(const ConnectionOptions *options, Hello *hello, Error *error) {
    const char *game = options->game ? options->game : "";
    const char *name = options->name ? options->name : "";
    const char *code = options->code ? options->code : "";
    if (strlen(game) >= GAME_NAME_BYTES) {
        return error_set(error, STATUS_INVALID, "a game's name has at most %d bytes, not %zu",
                         GAME_NAME_BYTES - 1, strlen(game));
    }
    if (strlen(code) >= MESSAGE_CODE_BYTES) {
        return error_set(error, STATUS_INVALID, "a match's code has at most %d bytes, not %zu",
                         MESSAGE_CODE_BYTES - 1, strlen(code));
    }
    *hello = (Hello){.version = PROTOCOL_VERSION,
                     .match_id = options->match_id,
                     .new_match = options->new_match,
                     .is_private = options->is_private,
                     .spectate = options->spectate};
    clean_text(hello->game, sizeof hello->game, game, strlen(game));
    clean_text(hello->name, sizeof hello->name, name, strlen(name));
    clean_text(hello->code, sizeof hello->code, code, strlen(code));
    return credentials_make(options->password, options->pass, &hello->credentials, error);
}

Status connection_create(const ConnectionOptions *options, double now, Connection **out,
                         Error *error) {
    REQUIRE(options && options->transport && out && error);
    *out = NULL;
    Hello hello;
    const Status status = make_hello(options, &hello, error);
    if (status != STATUS_OK) {
        return status;
    }
    Connection *connection = calloc(1, sizeof *connection);
    if (!connection) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for a connection");
    }
    connection->now = now;
    connection->hello = hello;
    connection->tempo.slowdown = 1;
    connection->never_reconnects = options->never_reconnects;
    connection->unpacker = options->unpacker ? options->unpacker : &connection->own_unpacker;
    connection->discards_scene = options->discards_scene;

    connection->line = (Line){.transport = options->transport,
                              .peer_context = connection,
                              .server = options->server,
                              .check = options->check_server,
                              .check_context = options->check_context};
    line_open(&connection->line, options->identity, options->server_key);
    connection_dial(connection);
    *out = connection;
    return STATUS_OK;
}

void connection_destroy(Connection *connection) {
    if (connection) {
        line_hang_up(&connection->line, DISCONNECT_LEFT);
        feed_destroy(connection->feed);
        feed_destroy(connection->next_feed);
        body_watch_free(&connection->bodies);
        briefing_free(&connection->briefing);
        briefing_free(&connection->arriving);
        briefing_free(&connection->next_briefing);
        reader_free_unpacker(&connection->own_unpacker);
        free(connection);
    }
}

// Time

static void send_what_is_due(Connection *connection, double now) {
    Transport *transport = connection->line.transport;
    const PeerId peer = connection->line.peer;
    body_watch_advance(&connection->bodies, transport, peer, now);
    outlook_advance(&connection->outlook, transport, peer, now);
    uint8_t bytes[MESSAGE_BYTES_MAX];
    const size_t size = feed_make_input(connection->feed, now, bytes);
    if (size > 0) {
        transport_send(transport, peer, CHANNEL_INPUT, bytes, size);
        connection->stats.messages_out++;
        connection->stats.bytes_out += size;
    }
}

void connection_advance(Connection *connection, double now) {
    connection->now = now;
    connection_keep(connection);
    if (connection->feed) {
        playout_advance(&connection->feed->playout, now);
        if (connection->state == CONNECTION_PLAYING) {
            connection->stats.frames++;
            connection->stats.frames_extrapolated +=
                playout_is_extrapolating(&connection->feed->playout);
        }
    }
    if (connection->talk == TALK_SEATED) {
        send_what_is_due(connection, now);
    }
}

double connection_next_deadline(const Connection *connection) {
    const double deadline = connection_keep_deadline(connection);
    return connection->talk == TALK_SEATED
               ? fmin(deadline, input_sender_next_send(&connection->feed->input))
               : deadline;
}

// What the player does

void connection_ready(Connection *connection, double now) {
    if (connection->state == CONNECTION_LOADING) {
        connection->now = now;
        connection->state = CONNECTION_ENTERING;
        if (connection->talk == TALK_LOADING) {
            connection_enter(connection);
        }
    }
}

void connection_set_input(Connection *connection, const InputFrame *controls) {
    if (connection->feed && !connection->hello.spectate) {
        connection->controls = input_message_confine(controls, &connection->briefing.welcome.game);
        input_latch_note(&connection->feed->input.latch, &connection->controls);
    }
}

static bool is_heard(const Connection *connection) {
    return connection->talk == TALK_SEATED && !connection->is_mending;
}

void connection_send_gesture(Connection *connection, const Gesture *gesture) {
    if (is_heard(connection) && !connection->hello.spectate) {
        message_send_gesture(connection->line.transport, connection->line.peer, gesture);
    }
}

bool connection_say(Connection *connection, const char *text) {
    char clean[CHAT_TEXT_BYTES];
    clean_text(clean, sizeof clean, text, strlen(text));
    if (!is_heard(connection) || !clean[0]) {
        return false;
    }
    company_send_say(connection->line.transport, connection->line.peer, clean);
    return true;
}

void connection_watch(Connection *connection, const Watch *watch) {
    if (connection->hello.spectate) {
        outlook_set_watch(&connection->outlook, watch);
    }
}

void connection_set_view(Connection *connection, Vec2 size) {
    outlook_set_view(&connection->outlook, size);
}

void connection_set_download_handler(Connection *connection, DownloadHandler *handler,
                                     void *context) {
    connection->download_handler = handler;
    connection->download_context = context;
}

uint32_t connection_welcomes(const Connection *connection) {
    return connection->talk >= TALK_LOADING ? connection->welcomes : 0;
}

bool connection_send_download(Connection *connection, const void *bytes, size_t size) {
    return connection_welcomes(connection) > 0 &&
           transport_send(connection->line.transport, connection->line.peer, CHANNEL_DOWNLOAD,
                          bytes, size);
}

void connection_set_control_handler(Connection *connection, ControlHandler *handler,
                                    void *context) {
    connection->control_handler = handler;
    connection->control_context = context;
}

bool connection_send_control(Connection *connection, const void *bytes, size_t size) {
    return is_heard(connection) && transport_send(connection->line.transport, connection->line.peer,
                                                  CHANNEL_CONTROL, bytes, size);
}

// What it knows

ConnectionState connection_state(const Connection *connection) {
    return connection->state;
}

const char *connection_message(const Connection *connection) {
    return connection->message;
}

RefusalReason connection_refusal(const Connection *connection) {
    return connection->refusal;
}

bool connection_distrusts_server(const Connection *connection) {
    return connection->distrusts_server;
}

const PublicKey *connection_server_key(const Connection *connection) {
    return connection->line.has_key ? &connection->line.key : NULL;
}

Address connection_server(const Connection *connection) {
    return connection->line.server;
}

bool connection_has_gateway(const Connection *connection) {
    return connection->gateway.port != 0;
}

bool connection_is_reconnecting(const Connection *connection) {
    return connection->is_mending;
}

double connection_seconds_to_reconnect(const Connection *connection) {
    return connection->is_mending ? fmax(connection->give_up_at - connection->now, 0) : 0;
}

const GameInfo *connection_game(const Connection *connection) {
    return connection->feed ? &connection->briefing.welcome.game : NULL;
}

uint32_t connection_edition(const Connection *connection) {
    return connection->edition;
}

uint32_t connection_rebriefs(const Connection *connection) {
    return connection->rebriefs;
}

RebriefCause connection_rebrief_cause(const Connection *connection) {
    return connection->rebrief.cause;
}

const Notice *connection_notice(const Connection *connection) {
    return &connection->notice;
}

uint32_t connection_notices(const Connection *connection) {
    return connection->notices;
}

Tempo connection_tempo(const Connection *connection) {
    return connection->tempo;
}

uint32_t connection_match_id(const Connection *connection) {
    return connection->briefing.welcome.match_id;
}

const char *connection_code(const Connection *connection) {
    return connection->briefing.welcome.code;
}

uint32_t connection_texture_count(const Connection *connection) {
    return connection->briefing.textures.count;
}

const char *connection_texture_name(const Connection *connection, uint32_t texture) {
    const bool exists = texture >= 1 && texture <= connection_texture_count(connection);
    return exists ? connection->briefing.textures.items[texture - 1] : NULL;
}

Mirror *connection_mirror(Connection *connection) {
    return connection->feed ? connection->feed->mirror : NULL;
}

BodyWatch *connection_body_watch(Connection *connection) {
    return &connection->bodies;
}

uint32_t connection_player_id(const Connection *connection) {
    return connection->player_id;
}

double connection_tick(const Connection *connection) {
    return connection->feed ? playout_tick(&connection->feed->playout) : 0;
}

Picture connection_sample(Connection *connection) {
    return connection->feed ? feed_sample(connection->feed) : (Picture){0};
}

bool connection_is_spectator(const Connection *connection) {
    return connection->hello.spectate;
}

const MemberList *connection_members(const Connection *connection) {
    return &connection->members;
}

uint32_t connection_chat_count(const Connection *connection) {
    return connection->chat_count;
}

const ChatLine *connection_chat_line(const Connection *connection, uint32_t number) {
    const bool is_kept =
        number < connection->chat_count && connection->chat_count - number <= CONNECTION_CHAT_LINES;
    return is_kept ? &connection->chat[number % CONNECTION_CHAT_LINES] : NULL;
}

ConnectionStats connection_stats(const Connection *connection) {
    ConnectionStats stats = connection->stats;
    const Feed *feed = connection->feed;
    if (feed) {
        const MirrorStats mirror = mirror_stats(feed->mirror);
        stats.checksums += mirror.checksums;
        stats.mismatches += mirror.mismatches;
        stats.prediction = predictor_stats(feed->predictor);
        stats.is_quiet = feed->playout.is_quiet;
        stats.delay_seconds = playout_delay_seconds(&feed->playout);
        stats.input_seconds = feed->input.frames_in_flight * feed->playout.tick_seconds;
    }
    stats.round_trip_seconds =
        transport_peer_info(connection->line.transport, connection->line.peer).round_trip_seconds;
    return stats;
}
