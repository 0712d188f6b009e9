// A client's copy of the scene: about a second of tracks, which can be sampled at any moment in
// it. It reads no clock and no socket, and trusts nothing that it is sent.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/snapshot.h"
#include "shared/base/error.h"
#include "shared/node/picture.h"

typedef struct Mirror Mirror;

Mirror *mirror_create(uint32_t tick_rate); // NULL when memory runs out.
void mirror_destroy(Mirror *mirror);       // Accepts NULL.

typedef struct {
    uint32_t tick;
    uint32_t input_applied; // The last input frame that the server had used, modulo 128.
    bool completes_tick;    // All of this tick's datagrams have now arrived.
    bool is_cut; // The tick's last datagram, but nodes had to wait, so it will never be complete.
    // The newest snapshot so far says that every track holds until further notice. Only heartbeats
    // follow, so the picture may run on past it.
    bool is_quiet;
    SnapshotRider rider; // Empty if the datagram is stale. It points into `bytes`.
} MirrorReceipt;

// Takes one snapshot message, in any order, repeated or not. A malformed one is STATUS_INVALID.
MUST_USE Status mirror_receive(Mirror *mirror, const uint8_t *bytes, size_t size,
                               MirrorReceipt *out);
// The same with the caller's scratch memory, which spares an allocation.
MUST_USE Status mirror_receive_with(Mirror *mirror, Unpacker *unpacker, const uint8_t *bytes,
                                    size_t size, MirrorReceipt *out);

// Datagrams with lower numbers are of an earlier scene. They leave the receipt all zero.
void mirror_start_at(Mirror *mirror, uint32_t number);

// Snapshots are decoded, refused if malformed, and acknowledged as ever, but what they say is not
// kept: pictures are empty, and no checksum is compared. Call it before the first one.
void mirror_discard_scene(Mirror *mirror);

SnapshotAck mirror_ack(const Mirror *mirror); // What to tell the server now.

typedef struct {
    uint32_t newest_tick; // Of any datagram; zero before the first.
    uint32_t nodes;
    uint64_t datagrams;
    uint64_t datagrams_lost;
    uint64_t checksums;  // Compared so far...
    uint64_t mismatches; // ...and found wrong, each of which asks the server for a repair.
} MirrorStats;

MirrorStats mirror_stats(const Mirror *mirror);

// The scene at `tick`. Past the newest snapshot, tracks simply go on. The picture lasts until the
// next call that changes or samples the mirror, and is empty if memory runs out. An event is in
// the first picture that reaches its tick, and in no other.
Picture mirror_sample(Mirror *mirror, double tick);
