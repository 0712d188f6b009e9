// Makes one input frame for each tick of the local clock, and keeps each until the server has used
// it. Frames older than INPUT_FRAMES_MAX are given up.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "client/predict/pace.h"
#include "protocol/input_latch.h"
#include "protocol/input_message.h"

enum {
    INPUT_SENDER_PAUSE_MS = 250,   // No frames are made up for a longer pause.
    INPUT_SENDER_RESTING_RATE = 3, // Messages a second while the match and the controls are still.
};

typedef struct {
    uint32_t tick_rate;
    uint32_t send_rate;
    double start;
    double now;
    bool is_quiet;
    uint32_t resting_sends; // How many times a message has been due since anything stirred.
    uint64_t next_tick;     // Both count from the start.
    uint64_t next_send;
    uint32_t confirmed_tick;   // Of the newest snapshot...
    uint32_t confirmed;        // ...and the remainder that it gave.
    uint32_t frames_in_flight; // When the last frame was confirmed.
    InputLatch latch;          // Note the controls here.
    InputMessage message;      // The frames that are kept. Its `ack` is the caller's to set.
    Pace pace;                 // For the predictor.
} InputSender;

InputSender input_sender_make(uint32_t tick_rate, uint32_t send_rate, double now);

// Before each advance, for a client that gives its snapshots to a predictor: the tick that it is
// drawing, and whether the newest snapshot said that the match is quiet.
void input_sender_set_view(InputSender *sender, double drawn_tick, bool is_quiet);

// Makes the frames that are due. True if it is time to send the message.
bool input_sender_advance(InputSender *sender, double now);
double input_sender_next_send(const InputSender *sender);

// Takes a snapshot's tick and the last frame that it had used, modulo SNAPSHOT_INPUT_MODULUS.
void input_sender_confirm(InputSender *sender, uint32_t tick, uint32_t remainder);
