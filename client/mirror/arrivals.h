// Which datagrams have arrived, and which ticks they make whole.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/snapshot.h"

enum { ARRIVALS_TICKS = 256 };

typedef struct {
    uint32_t tick;
    uint32_t first_number; // Of the snapshot whose parts are being counted.
    bool is_whole;
    uint64_t parts;
    uint64_t parts_needed; // Zero until the last has come, and for a snapshot that was cut short.
    SnapshotChecksum checksum;
} TickArrival;

// All zero is a new one.
typedef struct {
    uint32_t newest; // As in a SnapshotAck.
    uint32_t missing;
    uint64_t received;
    TickArrival ticks[ARRIVALS_TICKS];
} Arrivals;

// False for a repeat, and for a datagram too far behind to tell.
bool arrivals_is_new(const Arrivals *arrivals, uint32_t number);

// Notes a new datagram. Returns its tick if that has just become whole, and otherwise NULL.
const TickArrival *arrivals_add(Arrivals *arrivals, const SnapshotHeader *header);

bool arrivals_is_whole(const Arrivals *arrivals, uint32_t tick);
void arrivals_forget_ticks(Arrivals *arrivals);
