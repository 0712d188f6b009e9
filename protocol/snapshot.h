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
