// The client's end of the conversation: it joins a match, sends input, feeds a Mirror and keeps the
// clock to draw it by. It reads no clock and no socket. Many connections may share a transport,
// whose owner does this for each frame, or at connection_next_deadline:
//
//     transport_receive(transport, now);
//     while (transport_next(transport, &event)) connection_handle(event.context, &event, now);
//     connection_set_input(connection, &controls);
//     connection_advance(connection, now);
//     transport_flush(transport, now);
//     picture = connection_sample(connection);
//
// `now` is in seconds and never goes back. A lost connection is mended without the caller's help,
// and without a change of state: docs/reconnecting.md.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/mirror/body_watch.h"
#include "client/mirror/line.h"
#include "client/mirror/mirror.h"
#include "client/predict/predictor.h"
#include "protocol/company.h"
#include "protocol/notice.h"
#include "protocol/transport.h"
#include "shared/base/address.h"
#include "shared/base/error.h"
#include "shared/base/reader.h"
#include "shared/content/game_info.h"
#include "shared/motion/input.h"
#include "shared/node/gesture.h"

enum {
    CONNECTION_SENDS_PER_SECOND = 30,
    CONNECTION_REDIRECTS_MAX = 4, // In a row.
    CONNECTION_RETURNS_MAX = 5,   // To a gateway, from servers that could not seat its tickets.
    CONNECTION_CHAT_LINES = 64,   // Older ones are forgotten.
};

typedef struct Connection Connection;

typedef struct {
    Transport *transport; // Outlives the connection, which is the context of its peer.
    Address server;
    const char *game;  // NULL for whatever is being played there. All texts and keys are copied.
    const char *name;  // NULL lets the server choose.
    uint32_t match_id; // Zero for any match with room...
    bool new_match;    // ...or for a new one.
    bool is_private;   // Makes a match that only its code leads to.
    const char *code;  // Of a private match to enter, or NULL.
    bool spectate;

    const KeyPair *identity; // Seats belong to it. NULL makes one up, for this connection's life.
    const char *password;    // Each may be NULL.
    const char *pass;        // A ticket from the game's back end.
    const PublicKey *server_key; // The key that the server must have. If that is NULL...
    ServerCheck *check_server;   // ...this judges it, once. If both are, any will do.
    void *check_context;

    bool never_reconnects; // A lost connection fails instead.
    bool discards_scene;   // For load tests: see mirror_discard_scene.
    Unpacker *unpacker;    // Scratch memory that one thread's connections may share, or NULL.
} ConnectionOptions;

typedef enum {
    CONNECTION_JOINING,
    CONNECTION_LOADING,  // The game is known. Load its art, then call connection_ready.
    CONNECTION_ENTERING, // Waiting for a seat and the first snapshot.
    CONNECTION_PLAYING,
    CONNECTION_ENDED,  // The rules finished the match, or the server was stopped.
    CONNECTION_FAILED, // A server that does not answer gives this within 5 seconds.
} ConnectionState;

// Starts to join. The caller owns `*out`, which is NULL on failure.
MUST_USE Status connection_create(const ConnectionOptions *options, double now, Connection **out,
                                  Error *error);
void connection_destroy(Connection *connection); // Says goodbye: flush afterwards. Accepts NULL.

void connection_handle(Connection *connection, const TransportEvent *event, double now);

// Makes the input frames that are due, sends them, moves the clock on and notices silence.
void connection_advance(Connection *connection, double now);
double connection_next_deadline(const Connection *connection); // INFINITY if there is none.

// For an owner of more connections than the caches hold, before it turns to this one: asks at once
// for the memory that would otherwise be waited for piece by piece. It changes nothing.
void connection_prefetch(const Connection *connection, bool will_receive);

ConnectionState connection_state(const Connection *connection);
// One line for the player about why it ended or failed, and otherwise empty.
const char *connection_message(const Connection *connection);

// Why it failed, for a caller that can do something about it.
RefusalReason connection_refusal(const Connection *connection); // REFUSAL_OTHER if there was none.
bool connection_distrusts_server(const Connection *connection); // Its key was not accepted.
const PublicKey *connection_server_key(const Connection *connection); // The last proved, or NULL.
Address connection_server(const Connection *connection);   // Where redirects have led it.
bool connection_has_gateway(const Connection *connection); // It was given a ticket on the way.

// While this holds, the last picture stays, and chat and gestures are not sent.
bool connection_is_reconnecting(const Connection *connection);
double connection_seconds_to_reconnect(const Connection *connection); // Until it gives up, or zero.

// From CONNECTION_LOADING on; NULL or zero before. The game may be changed under a running match.
// These then change together with the pictures, and the edition rises: only until then do the names
// of textures last. Meanwhile the state stays as it is, and so does the last picture.
uint32_t connection_edition(const Connection *connection);
const GameInfo *connection_game(const Connection *connection);
uint32_t connection_match_id(const Connection *connection);
const char *connection_code(const Connection *connection); // Empty unless the match is private.
uint32_t connection_texture_count(const Connection *connection);
const char *connection_texture_name(const Connection *connection, uint32_t texture); // From 1.
Mirror *connection_mirror(Connection *connection);        // Only until the next connection_handle.
BodyWatch *connection_body_watch(Connection *connection); // Never NULL.

// While a game is being made.
uint32_t connection_rebriefs(const Connection *connection); // Those whose scene has come to show...
RebriefCause connection_rebrief_cause(const Connection *connection); // ...and why the last was.
const Notice *connection_notice(const Connection *connection); // Never NULL, but often NOTICE_NONE.
uint32_t connection_notices(const Connection *connection);     // How many have come.
Tempo connection_tempo(const Connection *connection);

// Files, for client/fetch. The handler is called from connection_handle with each message of
// CHANNEL_DOWNLOAD; NULL drops them. A server forgets what was wanted whenever the count of
// welcomes rises. That count is zero, and sending is false, while no server is listening.
typedef void DownloadHandler(void *context, const void *bytes, size_t size);
void connection_set_download_handler(Connection *connection, DownloadHandler *handler,
                                     void *context);
bool connection_send_download(Connection *connection, const void *bytes, size_t size);
uint32_t connection_welcomes(const Connection *connection);

// Control messages that the connection does not know itself. The handler is called from
// connection_handle with what message_open gave; NULL drops them. Failing the reader only counts as
// a bad message. Sending is false unless the player is seated and the server is being heard.
typedef void ControlHandler(void *context, uint32_t kind, Reader *reader);
void connection_set_control_handler(Connection *connection, ControlHandler *handler, void *context);
bool connection_send_control(Connection *connection, const void *bytes, size_t size);

void connection_ready(Connection *connection, double now); // Does nothing unless loading.

// From CONNECTION_PLAYING on, and zero before.
uint32_t connection_player_id(const Connection *connection);
double connection_tick(const Connection *connection); // The moment to draw.

// What to draw now, with the player's own node where it is predicted to be. It lasts until the next
// call that changes the connection. Before play it is empty.
Picture connection_sample(Connection *connection);

// The people in the match. Pointers last until the next connection_handle.
bool connection_is_spectator(const Connection *connection);
const MemberList *connection_members(const Connection *connection); // Never NULL.
uint32_t connection_chat_count(const Connection *connection);       // Lines so far.
// Lines count from zero. NULL for one that has been forgotten or has not come.
const ChatLine *connection_chat_line(const Connection *connection, uint32_t number);
bool connection_say(Connection *connection, const char *text); // False if it could not be sent.

// Call these at any time, and on every frame if that is easier: only changes are sent, ten a second
// at most. A view is the screen's size in the game's points, for the resize scale mode.
void connection_watch(Connection *connection, const Watch *watch);
void connection_set_view(Connection *connection, Vec2 size);

// The controls as they are now. Call it after every change: a press, or a flick of a stick, reaches
// the match even if it is over before the next tick.
void connection_set_input(Connection *connection, const InputFrame *controls);

// Sends a tap or a change to a widget, reliably. Does nothing unless playing.
void connection_send_gesture(Connection *connection, const Gesture *gesture);

// Totals are since the start. Bytes are those of messages, without the transport's own.
typedef struct {
    uint64_t messages_in;
    uint64_t bytes_in;
    uint64_t messages_out; // Of input, as are the bytes.
    uint64_t bytes_out;
    uint64_t bad_messages;
    uint32_t redirects;
    uint32_t returns;               // To a gateway.
    uint32_t reconnects;            // That succeeded.
    uint64_t checksums, mismatches; // As in MirrorStats, over all the mirrors that it has had.
    uint64_t snapshots;             // Ticks of which every datagram arrived.
    uint32_t snapshot_tick;         // The newest of them. It goes back when a match is restored.
    bool is_quiet;                  // Only heartbeats are due, until something changes.
    bool is_finished;               // The rules have ended the match.
    uint64_t frames;                // Calls of connection_advance while playing...
    uint64_t frames_extrapolated;   // ...and those that found no snapshot ahead of the clock.
    double delay_seconds;           // How long a snapshot now waits before it is drawn.
    double round_trip_seconds;      // As the transport has it.
    // From making the last confirmed input frame to hearing that the match had used it.
    double input_seconds;
    PredictorStats prediction; // Since the last reconnection.
} ConnectionStats;

ConnectionStats connection_stats(const Connection *connection);
