// The snapshot message, and how a client acknowledges it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/wire.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"

// Travels in every input message.
typedef struct {
    uint8_t epoch;
    bool wants_repair; // A checksum of this epoch did not match.
    uint32_t newest;   // The highest datagram number received, or zero for none.
    uint32_t missing;  // Bit i is set if datagram `newest` - 1 - i has not been received.
} SnapshotAck;

enum { SNAPSHOT_ACK_VALUES = 3 }; // How many msgpack values these two write and read.

void snapshot_ack_encode(Writer *writer, SnapshotAck ack);
SnapshotAck snapshot_ack_decode(Reader *reader);

enum {
    SNAPSHOT_EPOCHS = 64, // Epochs count round modulo this.
    SNAPSHOT_INPUT_MODULUS = 128,
    SNAPSHOT_ACK_WINDOW = 32, // How far behind the newest datagram an ack reaches.
    SNAPSHOT_PARTS_MAX = 64,  // Datagrams for one tick.
    SNAPSHOT_SLOTS_MAX = 1 << 18,
    SNAPSHOT_LATE_TICKS_MAX = 240, // No client takes a datagram this far behind its newest.
    SNAPSHOT_ENTRY_BYTES_MAX = MESSAGE_BYTES_MAX - 40, // What the largest header leaves.
};

// The sum of the checksums of the nodes that this client should hold in these slots.
typedef struct {
    uint32_t first_slot;
    uint32_t slot_count; // Zero for no checksum.
    uint32_t sum;
} SnapshotChecksum;

typedef enum {
    SNAPSHOT_END_WHOLE, // The tick's last datagram: with the others, it leaves nothing out.
    SNAPSHOT_END_MORE,  // Another datagram follows.
    SNAPSHOT_END_CUT,   // The tick's last datagram; some nodes had to wait.
} SnapshotEnd;

// Bytes that another module sends along with a snapshot, to save a datagram. They are sent once.
typedef struct {
    const uint8_t *bytes;
    size_t size; // Zero for none.
} SnapshotRider;

enum {
    SNAPSHOT_RIDER_BYTES_MAX = 1024,
    SNAPSHOT_RIDER_OVERHEAD = 4,
    SNAPSHOT_HEARTBEATS_PER_SECOND = 2,
};

typedef struct {
    uint8_t epoch;
    uint32_t number; // Of the datagram: from 1, and rising through every epoch.
    uint32_t tick;
    uint32_t input_applied; // Modulo SNAPSHOT_INPUT_MODULUS.
    uint32_t part;          // Which of this tick's datagrams it is, from 0.
    SnapshotEnd end;
    bool is_quiet; // It is whole and empty, and until something changes only heartbeats follow.
    SnapshotChecksum checksum;
    SnapshotRider rider; // When decoded, it lasts as long as the message's bytes and unpacker.
} SnapshotHeader;

// `entries` is `entry_values` msgpack values, as snapshot_entry.h writes them.
void snapshot_encode(Writer *writer, const SnapshotHeader *header, const Writer *entries,
                     uint32_t entry_values);

// Reads the one value of `message`, and returns a reader of its entries.
Reader snapshot_decode(Reader *message, SnapshotHeader *out);
