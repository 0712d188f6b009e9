// The scene at one moment, as the mirror gives it to be drawn.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/node/appearance.h"
#include "shared/node/event.h"

#define PICTURE_NO_PARENT UINT32_MAX

typedef struct {
    Appearance appearance; // In the parent's space; WORD_TEXTURE is already the flip-book's frame.
    uint32_t parent;       // An earlier index of the picture, or PICTURE_NO_PARENT.
    uint32_t born_tick;    // When the server made it, which may be long before this client came.
    bool natural_size;     // Its size is its texture's own, whatever the numbers say.
} PictureNode;

typedef struct {
    const PictureNode *const *nodes; // In tree order: each node, then all that is below it.
    uint32_t count;
    double tick;
    uint32_t tick_rate;
    // Those whose tick has come since the last picture, each given once, in order of tick. One that
    // was held up on the way may be as much as a second older than the picture.
    const Event *events;
    uint32_t event_count;
} Picture;
