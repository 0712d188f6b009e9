// How loud an event is in each ear, going by what the player sees.
#pragma once

#include "shared/node/event.h"

typedef struct {
    Vec2 centre;
    Vec2 size;
} Sight;

typedef struct {
    Sight scene;
    Sight screen;
} Listener;

typedef struct {
    float left;
    float right;
} Balance;

Balance listener_hear(const Listener *listener, const Event *event); // Each from 0 to 1.
