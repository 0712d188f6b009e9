// What every gateway and server of a fleet works out alike: its identity, and the names that its
// matches have in Agones. The formats are in docs/fleet-formats.md.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/transport.h"
#include "shared/content/game_info.h"

#define MEMBERSHIP_LIST "matches"
// The sidecar is given these keys bare, and stores them after MEMBERSHIP_SDK_PREFIX. A server is
// retiring if that label is "true" either with the prefix (its own doing) or without (Agones').
#define MEMBERSHIP_RETIRING_LABEL "retiring"
#define MEMBERSHIP_NAME_LABEL "name" // Its GameServer's, since allocations select by label alone.
#define MEMBERSHIP_SEATS_ANNOTATION "seats"
#define MEMBERSHIP_SDK_PREFIX "agones.dev/sdk-"

enum {
    MEMBERSHIP_SECRET_BYTES = 32,
    MEMBERSHIP_SERVER_NAME_BYTES = 64, // Of a GameServer, with the terminating zero.
    MEMBERSHIP_MATCHES_MAX = 1000,     // On one server: Agones' limit on a list.
    MEMBERSHIP_NUMBER_MAX = INT32_MAX,
    MEMBERSHIP_VALUE_BYTES = 80, // With the terminating zero.
};

// A match's value in the list. Empty for none.
typedef struct {
    char text[MEMBERSHIP_VALUE_BYTES];
} MatchValue;

// The identity of the whole fleet, from the `bytes` of a FleetSecret.
KeyPair membership_keys(const uint8_t secret[MEMBERSHIP_SECRET_BYTES]);

// A public match's number in the fleet, 1 to MEMBERSHIP_NUMBER_MAX, from the system's randomness.
// It is the match id of a gateway's listing, and stays the same when the match moves.
uint32_t membership_random_number(void);

MatchValue membership_public_value(const char *game, uint32_t number); // "GAME/NUMBER".
// `code` has been tidied. The value does not give it away to those who can read the cluster.
MatchValue membership_private_value(const KeyPair *fleet, const char *code);

// False, changing nothing, for a private match's value or any other text.
bool membership_read_public_value(const char *value, char game[GAME_NAME_BYTES], uint32_t *number);
