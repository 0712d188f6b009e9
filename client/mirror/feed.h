// What flows while a client holds a seat over one transport connection: snapshots into a mirror and
// its clock, and input the other way. A server starts both afresh at each seating, so each gets a
// new feed.
#pragma once

#include "client/mirror/input_sender.h"
#include "client/mirror/mirror.h"
#include "client/mirror/playout.h"
#include "client/predict/predictor.h"
#include "shared/content/game_info.h"

typedef struct {
    Mirror *mirror;
    Predictor *predictor;
    bool is_started;
    Playout playout;
    InputSender input;
} Feed;

Feed *feed_create(const GameInfo *game); // NULL when memory runs out.
void feed_destroy(Feed *feed);           // Accepts NULL.

// Takes a message of CHANNEL_SNAPSHOT. False if it is malformed. One that is only for the predictor
// leaves the receipt all zero.
MUST_USE bool feed_receive(Feed *feed, Unpacker *unpacker, const uint8_t *bytes, size_t size,
                           double now, MirrorReceipt *out);

// Begins to make input, once there are a seat and a snapshot.
void feed_start(Feed *feed, const GameInfo *game, uint32_t send_rate, double now);

// Makes the input frames that are due. Gives the size of a message to send now, or zero.
size_t feed_make_input(Feed *feed, double now, uint8_t out[MESSAGE_BYTES_MAX]);

Picture feed_sample(Feed *feed);
