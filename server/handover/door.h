// Other servers call at the game port, so that a fleet needs no other. The first worker's lobby
// passes them to this Transport, which belongs to another thread. It only has transport_next, send,
// disconnect and peer_info, the last for the peer of the latest event.
//
// Anyone can call, and each answer waits for the worker. So until a caller has been sent a welcome,
// only its first message is let in.
#pragma once

#include "protocol/transport.h"
#include "server/service/service.h"

enum {
    DOOR_EVENTS_MAX = 8192,   // Waiting at once. Whoever sends one more is dropped...
    DOOR_STRANGERS_MAX = 256, // ...and likewise past this many from callers not yet welcomed.
};

typedef struct Door Door;

// `ring` is called on the worker's thread when there is an event. NULL when memory runs out.
Door *door_open(Service *service, void (*ring)(void *), void *context);
void door_close(Door *door); // Accepts NULL.

Transport *door_transport(Door *door);

// A busy worker reads its socket once a tick. This has it look now.
void door_knock(Door *door);
