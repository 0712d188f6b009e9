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
    INPUT_DEPTH_MAX = 32,        // Waiting at the server, at any tick rate.
    INPUT_POINTER_MAX = 1 << 24, // Either way from the origin; a float holds it exactly.
};

_Static_assert((int)INPUT_FRAMES_MAX < (int)SNAPSHOT_INPUT_MODULUS, "a remainder names one frame");

typedef struct {
    SnapshotAck ack;
    uint32_t first;      // The number of frames[0]. Numbers rise from 1.
    uint32_t count;      // May be zero.
    uint32_t drawn_tick; // What was on the screen when the last frame was made, or zero.
    bool is_paced;       // The client steers its clock, and wants to predict. If so:
    bool is_resting;     // its controls are at rest, and it will say little until they move;
    uint32_t setting;    // and this is the serial of the setting that it holds, or zero.
    InputFrame frames[INPUT_FRAMES_MAX];
} InputMessage;

// How one client's input is arriving at the server.
typedef struct {
    bool is_paced; // These two are as its newest message had them.
    uint32_t setting;
    uint32_t frame;  // That the last tick stood for, whether or not it had come.
    bool is_neutral; // That tick had no stick or button, and the pointer was where it had been.
    bool has_spare;
    int32_t
        spare; // The fewest frames in hand after any tick since the last report; -1 is one late.
} InputReport;

// How many frames the server lets wait: a fifth of a second's worth.
static inline uint32_t input_message_depth_max(uint32_t tick_rate) {
    const uint32_t depth = tick_rate / 5;
    return depth < 2 ? 2 : depth < INPUT_DEPTH_MAX ? depth : INPUT_DEPTH_MAX;
}

// The frame without what the game does not declare, and with each value in its range.
InputFrame input_message_confine(const InputFrame *frame, const GameInfo *game);

// Takes confined frames, and returns the size. Should they not all fit, the oldest are left out.
size_t input_message_encode(const InputMessage *message, uint8_t out[MESSAGE_BYTES_MAX]);

// Takes what message_open gave, and reports through its flag. An unconfined frame fails.
void input_message_decode(Reader *reader, const GameInfo *game, InputMessage *out);
