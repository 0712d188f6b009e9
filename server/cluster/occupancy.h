// Who is in a server's matches, as the text of its MEMBERSHIP_SEATS_ANNOTATION. Gateways learn of
// free seats from it.
#pragma once

#include <stddef.h>

#include "server/cluster/membership.h"
#include "shared/base/error.h"

typedef struct {
    char game[GAME_NAME_BYTES];
    uint32_t number; // As in its value; zero for a private match.
    uint32_t players, max_players, spectators;
    bool is_closed; // It takes nobody new just now.
} Occupancy;

// The caller frees the text, which is NULL when memory runs out. Equal matches give equal text.
// Those past MEMBERSHIP_MATCHES_MAX are left out.
char *occupancy_encode(const Occupancy *matches, size_t count);

// The caller frees `*out`, which is NULL if there are none. False, with none, if the text is
// damaged or of a later version, or memory runs out.
MUST_USE bool occupancy_decode(const char *text, Occupancy **out, size_t *count);
