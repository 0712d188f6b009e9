// What a gateway tells a server about a player whom it sends there: the ticket of its redirect.
// It reads no clock, and any thread may use it.
#pragma once

#include "protocol/message.h"
#include "server/cluster/membership.h"
#include "shared/base/error.h"

enum {
    REFERRAL_SECONDS = 30,      // How long a gateway makes one last.
    REFERRAL_SKEW_SECONDS = 30, // How much longer it is taken, since clocks differ.
};

typedef struct {
    int64_t expires;                           // Seconds since 1970.
    char server[MEMBERSHIP_SERVER_NAME_BYTES]; // The GameServer that it is for.
    bool may_create;                           // The match is made if it is not there yet.
    // Empty only for joining a private match of whatever game; otherwise the match must be of it.
    char game[GAME_NAME_BYTES];
    uint32_t number;               // Of a public match. Zero for a private one.
    char code[MESSAGE_CODE_BYTES]; // Of a private match, tidied. Empty for a public one.
    char name[PLAYER_NAME_BYTES];  // If not empty, the player's pass binds them to this name.
} Referral;

// Always fits. The ticket is of use only to `client`.
Ticket referral_sign(const Referral *referral, const KeyPair *fleet, const PublicKey *client);

// False, with `*out` all zero, unless this fleet made the ticket for this client. It judges neither
// `server` nor `expires`.
MUST_USE bool referral_open(const Ticket *ticket, const KeyPair *fleet, const PublicKey *client,
                            Referral *out);

bool referral_has_expired(const Referral *referral, double wall_seconds); // Allows for the skew.
MatchValue referral_value(const Referral *referral, const KeyPair *fleet);
