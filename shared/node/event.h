// Something that happens once, for the eye or the ear. Unlike a node it is not state: it is not
// saved or hashed, and a player who comes later never learns of it.
#pragma once

#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/math/vec2.h"

// These numbers are on the wire. A client ignores a kind that it does not know.
typedef enum {
    EVENT_SOUND, // sound.h
    EVENT_BURST, // Of particles.
} EventKind;

typedef enum {
    EVENT_NOWHERE,
    EVENT_IN_SCENE,
    EVENT_ON_SCREEN,
    EVENT_PLACE_COUNT,
} EventPlace;

enum {
    EVENT_KIND_LIMIT = 32,
    EVENT_PAYLOAD_BYTES_MAX = 1024, // So that an event fits in one datagram.
    EVENTS_WAITING_MAX = 512,       // In any one queue on the way. Past it, the oldest is dropped.
};

typedef struct {
    EventKind kind;
    uint32_t tick;
    uint32_t node; // The id of the node that it came from, or zero. That node may be gone by now.
    EventPlace place;
    Vec2 position; // In the space that `place` names, at `tick`. It arrives within 1/16 point.
    Blob *payload; // One msgpack value, in a form that the kind decides. Untrusted on a client.
} Event;
