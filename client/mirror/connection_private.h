// What the parts of the connection share. connection.c is its face, connection_receive.c takes the
// server's messages, and connection_keep.c dials, waits and mends.
#pragma once

#include "client/mirror/briefing.h"
#include "client/mirror/connection.h"
#include "client/mirror/feed.h"
#include "client/mirror/outlook.h"

// How far the talk with the line's present peer has come. A reconnection goes through these again,
// while the state that the caller sees stays as it was.
typedef enum { TALK_NONE, TALK_BRIEFING, TALK_LOADING, TALK_ENTERING, TALK_SEATED } Talk;

// What every snapshot and input touches comes first: a load test has thousands of these.
struct Connection {
    ConnectionState state;
    Talk talk;
    double now; // As last given.
    double last_progress;
    uint32_t heard_tick; // Of the newest snapshot of this seating...
    bool is_brisk;       // ...which showed a match on the move, so the next is due at once.
    uint32_t redirects_in_a_row;
    bool never_reconnects, discards_scene;
    bool is_mending;
    bool is_returning;  // The gateway is to be called at `next_dial`.
    bool is_rebriefing; // From `rebrief`, until the scene that follows it is showing.
    Feed *feed;         // The one to draw. NULL before CONNECTION_LOADING.
    Feed *next_feed; // Takes its place once it has something to show. NULL for the first seating.
    Unpacker *unpacker;
    Tempo tempo;
    InputFrame controls; // As last set.
    ConnectionStats stats;
    Outlook outlook;
    BodyWatch bodies;
    Line line;

    double next_dial, give_up_at;
    Address gateway; // Who gave the first ticket. All zero if nobody has.
    PublicKey gateway_key;
    bool is_referred; // The line leads to where the gateway said.

    Unpacker own_unpacker;
    Hello hello;
    uint32_t welcomes;
    Briefing briefing; // Whole from CONNECTION_LOADING on.
    Briefing arriving;
    Briefing next_briefing; // Goes with `next_feed`, whose textures it numbers.
    uint32_t edition;
    uint32_t player_id;
    bool has_seat; // From the present peer.

    Rebrief rebrief; // The present peer's last, or all zero.
    uint32_t rebriefs;
    Notice notice, arriving_notice;
    uint32_t notices;

    MemberList members;
    ChatLine chat[CONNECTION_CHAT_LINES];
    uint32_t chat_count;
    DownloadHandler *download_handler;
    void *download_context;
    ControlHandler *control_handler;
    void *control_context;

    RefusalReason refusal;
    bool distrusts_server;
    char message[MESSAGE_TEXT_BYTES + 64];
};

PRINTF_LIKE(3, 4)
void connection_stop(Connection *connection, ConnectionState state, const char *format, ...);
// Fails with a message that names the server, and says whether it had let us in.
void connection_fail(Connection *connection, const char *why);

void connection_dial(Connection *connection);
void connection_follow(Connection *connection, const Redirect *redirect);
// Goes back to the gateway to be placed afresh. False if there is none to go to, or no try is left.
bool connection_return(Connection *connection);
void connection_mended(Connection *connection); // The server is being heard again.

void connection_keep(Connection *connection); // Acts on silence.
double connection_keep_deadline(const Connection *connection);

void connection_await_briefing(Connection *connection); // Forgets what went with the last seating.
void connection_receive(Connection *connection, const TransportEvent *event);
void connection_enter(Connection *connection); // Tells the server that the art is loaded.
