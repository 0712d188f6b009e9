// A client's line to one server, which outlasts the transport's connections. It dials as one
// identity, holds the server to its key, and dials again when told to. The old peer stays in use
// until a new one has answered, so a pause that ends by itself costs nothing.
#pragma once

#include <stdbool.h>

#include "protocol/transport.h"
#include "shared/base/error.h"

enum { LINE_SILENCE_MS = 4500 }; // How long an answer is awaited.

// Judges the key that a server has proved, before anything is said to it. False hangs up.
typedef bool ServerCheck(void *context, const PublicKey *key);

// Callers fill in the first group, call line_open, and may read the second.
typedef struct {
    Transport *transport;
    void *peer_context;
    Address server;
    ServerCheck *check; // NULL accepts the first key. Later ones must be the same.
    void *check_context;

    PeerId peer;    // Connected and trusted, or zero.
    PeerId dialled; // Yet to answer, or zero.
    bool has_key;
    PublicKey key; // The last that was proved, trusted or not.

    Address entrance; // Where this server was first met.
    Address spare;    // The one to try next.
    KeyPair identity;
    bool insists;
    PublicKey wanted_key;
} Line;

// Copies both. A NULL identity makes one up; a NULL key leaves the server's to the check.
void line_open(Line *line, const KeyPair *identity, const PublicKey *server_key);

// False if the transport has no room. Does nothing if a call is already on its way.
bool line_dial(Line *line);
void line_cancel_dial(Line *line);

// Hangs up, but does not give up the seat. The target must have `key`, or if that is NULL the
// present one. A host of ADDRESS_ANY means the same one.
void line_move(Line *line, Address target, const PublicKey *key);

void line_settle(Line *line); // Takes the present address as that at which it first met the server.

// After a call that failed: takes turns between the worker that it was sent to, which a restarted
// server may not have, and the address at which that server was first met.
void line_try_spare(Line *line);

void line_drop_peer(Line *line); // As lost, so the seat is kept. A call on its way goes on.

// Only DISCONNECT_LEFT gives up a seat.
void line_hang_up(Line *line, DisconnectReason reason);

typedef enum {
    LINE_NOTHING,
    LINE_OPENED, // `peer` is a new one.
    LINE_WRONG_KEY,
    LINE_MESSAGE,
    LINE_CLOSED,     // `peer` has gone...
    LINE_UNANSWERED, // ...or `dialled` has. The event says why.
} LineNews;

LineNews line_handle(Line *line, const TransportEvent *event);

// For the player, to follow "cannot join ADDRESS: ".
Error line_explain(DisconnectReason reason, uint32_t server_version);
extern const char LINE_WRONG_KEY_TEXT[];
