// Tells the players of something that happens once. No result of a match depends on an event.
#pragma once

#include <stdbool.h>

#include "server/sim/scene.h"
#include "shared/node/event.h"

typedef struct {
    EventKind kind;
    NodeId node;    // One that exists, or zero. Only those who may see it get the event.
    bool is_placed; // At `offset`, in the node's own space or, with no node, in the scene's.
    Vec2 offset;
    PlayerId audience; // The only player to get it, or zero for all.
    Blob *payload;     // At most EVENT_PAYLOAD_BYTES_MAX. The scene retains it.
} EventRequest;

// Stamps the event with this tick. Without the memory for it, it is dropped.
void events_emit(Scene *scene, const EventRequest *request);

// For replication: takes the oldest event that is waiting. The caller releases its payload, and
// takes them all before the next is emitted.
bool events_take(Scene *scene, Event *out, PlayerId *audience);
