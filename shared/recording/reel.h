// Goes through the frames of one take of a recording, from any tick. A frame is what a client that
// may see everything would be sent, with who may really see what.
#pragma once

#include "shared/recording/recording.h"

typedef struct {
    uint32_t id;
    char name[PLAYER_NAME_BYTES];
    bool is_bot;
    uint32_t hud; // The id of their hud's root, or zero.
} ReelPlayer;

// Who may see a node from this frame on. A node that has never been named is public. Ancestors and
// huds are already taken into account, so each node is judged alone.
typedef struct {
    uint32_t node;    // Its id.
    bool is_public;   // Everyone, spectators too. Otherwise no spectator, and only...
    uint64_t players; // ...these: bit i is for place i of the frame's players. When places change,
                      // the same frame names every node that is not public again.
} ReelAudience;

typedef struct {
    Event event;     // The reel owns the payload: retain it to keep it.
    uint32_t player; // The only one to get it, or zero for all.
} ReelEvent;

typedef struct {
    uint32_t tick;
    bool is_key; // It holds everything: give it to a new mirror, and forget all audiences.
    // One whole snapshot message, of any size, with every node and no events. Numbers rise by one.
    const uint8_t *snapshot;
    size_t snapshot_size;
    const ReelPlayer *players; // All who are in the match now, in every frame.
    uint32_t player_count;
    const ReelAudience *audiences; // Those that have changed.
    uint32_t audience_count;
    const ReelEvent *events; // Since the frame before. A keyframe has none.
    uint32_t event_count;
} ReelFrame;

typedef struct Reel Reel;

// Borrows `recording`, whose other calls may be made between those below. NULL without memory.
Reel *reel_create(Recording *recording);
void reel_destroy(Reel *reel); // Accepts NULL.

// The next frame will be the take's last keyframe at or before `tick`, or else its first. They are
// 5 seconds apart. A new reel stands at the start of take 0.
void reel_seek(Reel *reel, uint32_t take, uint32_t tick);

// STATUS_NOT_FOUND, with no message, after the take's last frame. Only the first frame after a seek
// is a keyframe. What `*out` points to lasts until the next call.
MUST_USE Status reel_next(Reel *reel, ReelFrame *out, Error *error);
