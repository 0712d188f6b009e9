// How fast bytes may be sent: a rate that rises until a queue forms on the way, and then keeps just
// under that. Loss plays no part, since a poor radio link loses as much at any rate.
#pragma once

#include <stdbool.h>
#include <stdint.h>

// Rates are in bytes a second.
typedef struct {
    double rate, lowest, highest;
    double knee;      // The rate at which a queue last began, or zero.
    bool is_queueing; // At the last review.
    double allowance; // Bytes that may go now. One message may overdraw it.
    double filled_at, reviewed_at;
    uint64_t spent; // Since the last review.
} Throttle;

Throttle throttle_begin(double lowest, double highest);

// Adds what has been earned by `now`, and changes the rate if that is due. True if it was cut.
bool throttle_advance(Throttle *throttle, bool is_queueing, double now);

static inline void throttle_spend(Throttle *throttle, uint32_t bytes) {
    throttle->allowance -= bytes;
    throttle->spent += bytes;
}
