#include "server/directory/turnstile.h"

#include <math.h>
#include <sodium.h>

#include "shared/base/hash.h"

void turnstile_reset(Turnstile *turnstile, uint32_t burst, double seconds) {
    turnstile->burst = burst;
    turnstile->seconds = seconds;
    randombytes_buf(&turnstile->salt, sizeof turnstile->salt);
    for (int i = 0; i < TURNSTILE_SLOTS; i++) {
        turnstile->rested_at[i] = -(double)INFINITY;
    }
}

static size_t slot_of(const Turnstile *turnstile, uint32_t host) {
    return hash_add(turnstile->salt, host) % TURNSTILE_SLOTS;
}

bool turnstile_allows(const Turnstile *turnstile, uint32_t host, double now) {
    return turnstile->rested_at[slot_of(turnstile, host)] - now <=
           (turnstile->burst - 1) * turnstile->seconds;
}

void turnstile_count(Turnstile *turnstile, uint32_t host, double now) {
    double *rested_at = &turnstile->rested_at[slot_of(turnstile, host)];
    *rested_at = fmax(*rested_at, now) + turnstile->seconds;
}
