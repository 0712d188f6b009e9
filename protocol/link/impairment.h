// A poor network on demand: what --lag, --jitter and --loss do to datagrams, beneath ENet.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/wire.h"
#include "shared/base/address.h"
#include "shared/base/array.h"
#include "shared/base/random.h"

// All zero changes nothing.
typedef struct {
    double lag_ms;       // Added to the round trip, half of it each way.
    double jitter_ms;    // Up to this much more each way, so datagrams can pass each other.
    double loss_percent; // Each way.
    uint64_t seed;
} Impairment;

// Three rows for a table of Options (shared/base/arguments.h).
// clang-format off
#define IMPAIRMENT_OPTIONS(impairment)                                        \
    {"lag", "MS", "Add this much to the round trip",                          \
     .number = &(impairment)->lag_ms, .highest = 2000},                       \
    {"jitter", "MS", "Delay each datagram by up to this much more, each way", \
     .number = &(impairment)->jitter_ms, .highest = 1000},                    \
    {"loss", "PERCENT", "Drop this share of the datagrams, each way",         \
     .number = &(impairment)->loss_percent, .highest = 100}
// clang-format on

static inline bool impairment_is_set(const Impairment *impairment) {
    return impairment->lag_ms > 0 || impairment->jitter_ms > 0 || impairment->loss_percent > 0;
}

typedef struct {
    Address address;
    uint16_t size;
    uint8_t bytes[DATAGRAM_BYTES_MAX];
} Datagram;

enum { IMPAIRMENT_HELD_MAX = 16384 }; // Each way. More are lost, as at a full router.

// The datagrams under way in one direction. Start from zero, with the first two fields set.
typedef struct {
    Impairment impairment;
    Random random;
    ARRAY(struct HeldDatagram *) held; // A heap, with the soonest first.
    uint64_t taken;
} DelayLine;

void impairment_hold(DelayLine *line, const Datagram *datagram, double now); // Or lose it.
bool impairment_release(DelayLine *line, double now, Datagram *out); // False if none is due.
double impairment_next_release(const DelayLine *line);               // INFINITY if none is held.
void impairment_free(DelayLine *line);
