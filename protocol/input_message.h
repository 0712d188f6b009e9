// The input message: a client's latest frames, one for each tick, and its acknowledgement of
// snapshots. Each message repeats every frame that the server has not confirmed.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "protocol/snapshot.h"
#include "protocol/wire.h"
#include "shared/base/reader.h"
#include "shared/content/game_info.h"
#include "shared/motion/input.h"

enum {
    INPUT_FRAMES_MAX = 96,       // In one message.
    INPUT_POINTER_MAX = 1 << 24, // Either way from the origin; a float holds it exactly.
};

_Static_assert((int)INPUT_FRAMES_MAX < (int)SNAPSHOT_INPUT_MODULUS, "a remainder names one frame");

typedef struct {
    SnapshotAck ack;
    uint32_t first; // The number of frames[0]. Numbers rise from 1.
    uint32_t count; // May be zero.
    InputFrame frames[INPUT_FRAMES_MAX];
} InputMessage;

// The frame without what the game does not declare, and with each value in its range.
InputFrame input_message_confine(const InputFrame *frame, const GameInfo *game);

// Takes confined frames, and returns the size. Should they not all fit, the oldest are left out.
size_t input_message_encode(const InputMessage *message, uint8_t out[MESSAGE_BYTES_MAX]);

// Takes what message_open gave, and reports through its flag. An unconfined frame fails.
void input_message_decode(Reader *reader, const GameInfo *game, InputMessage *out);
