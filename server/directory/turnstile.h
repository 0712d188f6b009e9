// Holds each address to a pace, in a fixed space. Addresses share slots by a salted hash and none
// is ever evicted, so that using many addresses cannot make it forget one.
#pragma once

#include <stdbool.h>
#include <stdint.h>

enum { TURNSTILE_SLOTS = 4096 };

typedef struct {
    uint32_t burst; // Turns at once...
    double seconds; // ...and then one in this long.
    uint64_t salt;
    double rested_at[TURNSTILE_SLOTS]; // When a slot has its whole burst again.
} Turnstile;

void turnstile_reset(Turnstile *turnstile, uint32_t burst, double seconds); // After sodium_init.
bool turnstile_allows(const Turnstile *turnstile, uint32_t host, double now);
void turnstile_count(Turnstile *turnstile, uint32_t host, double now);
