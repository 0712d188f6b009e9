// A player who knows nothing of a game but its declared inputs. It turns every stick a little at
// each step, presses and lets go of every button at random, and sweeps the pointer over the view.
#pragma once

#include "shared/base/random.h"
#include "shared/content/game_info.h"

typedef struct {
    Random random;
    double heading;
    uint32_t buttons;
} Bot;

Bot bot_make(uint32_t seed);
InputFrame bot_step(Bot *bot, const GameInfo *game); // Meant for 30 steps a second.
