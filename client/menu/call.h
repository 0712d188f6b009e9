// The menu's dealings with one server: it finds the address, judges the key, gives the password and
// keeps the list of matches fresh. It reads no clock, and drives the transport itself.
#pragma once

#include "client/menu/lookup.h"
#include "client/mirror/inquiry.h"

enum { CALL_REFRESH_SECONDS = 4 };

typedef enum {
    CALL_IDLE,
    CALL_ASKING,
    CALL_KEY_CHANGED, // Nothing has been said to the server.
    CALL_NEEDS_PASSWORD,
    CALL_ANSWERED,
    CALL_FAILED,
} CallState;

// Callers fill in the first group, leave the rest zero, and may read the second. It must not move.
typedef struct {
    Transport *transport;
    const KeyPair *identity;
    const char *pass;   // May be NULL.
    const char *folder; // As for known_servers_check.

    CallState state;
    Error problem; // Why it failed, or what was wrong with the password. Otherwise empty.
    Error warning; // That the key could not be remembered, or empty.
    HostAndPort host;
    Address address;
    bool has_key;
    PublicKey key;     // The one that is trusted...
    PublicKey offered; // ...and the one that the server has instead.
    char password[MESSAGE_PASSWORD_BYTES];
    Listing listing;

    Lookup *lookup;
    Inquiry *inquiry;
    double next_inquiry;
} Call;

void call_start(Call *call, const char *host, const char *password); // HOST or HOST:PORT.
void call_end(Call *call);                                           // Back to CALL_IDLE.
void call_update(Call *call, double now);

// Each asks again. A key that has changed is not sent the password that was meant for the old one.
void call_trust_new_key(Call *call);
void call_give_password(Call *call, const char *password);
