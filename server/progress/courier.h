// Carries players' saved data and high scores between one match and the store, and never waits for
// it. It finds out from the match what is wanted, so joins, reloads, restores and moves need no
// call of their own. A courier belongs to its match's thread. For a game that declares neither
// progress nor scores it does nothing.
#pragma once

#include "server/match/match.h"
#include "server/store/store.h"

enum {
    COURIER_WRITE_SECONDS = 1,    // What one player stores within this time is written as one.
    COURIER_REFRESH_SECONDS = 10, // How often other matches' scores are read.
};

// All zero is ready.
typedef struct {
    struct CourierRound *round;
} Courier;

// The player's identity key, of STORE_KEY_BYTES, or NULL if they have none or have gone.
typedef const uint8_t *CourierKeyOf(void *context, uint32_t player);

// Call these on either side of every tick. `store` is the same each time; NULL means none.
void courier_before_tick(Courier *courier, Store *store, Match *match, CourierKeyOf *key_of,
                         void *context);
void courier_after_tick(Courier *courier, Match *match);

// Hands the store, which must still be open, all that was held back. Leaves the courier all zero.
void courier_free(Courier *courier);
