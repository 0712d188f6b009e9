// A player who knows nothing of a game but its declared inputs and what it is shown. It turns every
// stick a little at each step, presses and lets go of every button at random, sweeps the pointer
// over the view, and now and then taps something.
#pragma once

#include "shared/base/random.h"
#include "shared/content/game_info.h"
#include "shared/node/gesture.h"
#include "shared/node/picture.h"

typedef struct {
    Random random;
    double heading;
    uint32_t buttons;
} Bot;

Bot bot_make(uint32_t seed);
InputFrame bot_step(Bot *bot, const GameInfo *game); // Meant for 30 steps a second.

bool bot_wants_to_tap(Bot *bot); // Ask once a step: it is true about once a second.

// Chooses one of the visible nodes whose tap a handler would hear, and aims at its origin. A scene
// that takes taps is one more choice, anywhere in the view. False if nothing takes taps.
bool bot_choose_tap(Bot *bot, const GameInfo *game, const Picture *picture, Gesture *out);
