// One worker's downloads: answers clients on CHANNEL_DOWNLOAD, at a pace that leaves the processor
// and the network to the matches. It reads no clock, and belongs to one thread.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/transport.h"
#include "server/delivery/parcel.h"

// In bytes a second.
enum {
    DELIVERY_WORKER_RATE = 6 << 20, // Shared evenly, unless delivery_create is given another.
    DELIVERY_CLIENT_RATE_MAX = 3 << 20,
    DELIVERY_WORKER_RATE_MIN = 64 << 10, // What growing round trips can bring these down to.
    DELIVERY_CLIENT_RATE_MIN = 16 << 10,
    DELIVERY_PROGRESS_RATE = 2 << 10, // Less than this is not progress.
};

typedef struct Delivery Delivery;

// `transport` outlives it. A rate of zero means DELIVERY_WORKER_RATE. NULL when memory runs out.
Delivery *delivery_create(Transport *transport, uint32_t bytes_per_second);
void delivery_destroy(Delivery *delivery); // Accepts NULL.

// Takes a message of CHANNEL_DOWNLOAD from a client that has been welcomed to the game of `parcel`,
// which must last until that client is forgotten. False if the message breaks the protocol.
MUST_USE bool delivery_handle(Delivery *delivery, const TransportEvent *event, const Parcel *parcel,
                              double now);

// Call it when a client goes, whether or not it has downloaded anything.
void delivery_forget(Delivery *delivery, PeerId peer);

// Sends what is due. Call it after the ticks, so that snapshots go first.
void delivery_advance(Delivery *delivery, double now);

// When delivery_advance next has work; INFINITY while nothing is wanted. Being up to 50 ms late
// costs no speed, so this can wait for a tick.
double delivery_next_deadline(const Delivery *delivery);

// Until when the client's download was making progress, or -INFINITY. A limit on loading counts
// from this. Neither a trickle nor fetching the game over and over keeps it up to date.
double delivery_progress_time(const Delivery *delivery, PeerId peer);

typedef struct {
    uint32_t downloads; // Clients that are waiting for bytes at present.
    uint64_t asks;      // Since the start, as are the rest.
    uint64_t bytes;
    uint64_t slowdowns; // Times that a client's round trip had grown, and its pace was cut.
} DeliveryCounters;

DeliveryCounters delivery_counters(const Delivery *delivery);
