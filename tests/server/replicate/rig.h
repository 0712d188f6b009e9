// A real scene, its replicator and some mirrors, joined by a path that loses, delays and repeats.
// Whenever a mirror has all of a tick's datagrams, the rig checks it against the scene of that
// tick.
#pragma once

#include "client/mirror/mirror.h"
#include "server/replicate/replicator.h"
#include "server/sim/action.h"
#include "server/sim/events.h"
#include "server/sim/node.h"
#include "shared/base/array.h"
#include "shared/base/random.h"
#include "tests/server/match/playing.h"

enum { RIG_RATE = 60, RIG_CLIENTS_MAX = 4, RIG_SNAPSHOTS_KEPT = 64 };

typedef struct Rig Rig;

typedef struct {
    uint32_t due_tick;
    bool is_ack;
    SnapshotAck ack;
    size_t size;
    uint8_t bytes[MESSAGE_BYTES_MAX];
} Parcel;

typedef struct {
    Event event; // Its payload is gone, but began with `serial`.
    uint32_t serial;
    uint32_t payload_size;
    double picture_tick;
} RigEvent;

typedef struct {
    Rig *rig;
    uint32_t player;
    Viewer *viewer;
    Mirror *mirror;
    ARRAY(Parcel) parcels;
    uint32_t whole_ticks;
    uint32_t last_whole_tick;
    uint32_t repairs;
    uint64_t entry_values; // Sent so far. Zero growth means that snapshots are bare headers.
    uint64_t bytes;
    uint32_t datagrams;
    uint32_t most_parts;
    double path_free_tick;  // When the last datagram will have left the bottleneck.
    MirrorReceipt receipt;  // The last.
    ARRAY(RigEvent) events; // From every picture so far.
} RigClient;

typedef struct {
    Appearance appearance;
    uint32_t allowed; // A bit for each client that may be sent it...
    uint32_t needed;  // ...and for each that must be.
} TrueNode;

struct Rig {
    Scene *scene;
    Playing *playing; // NULL, or the match that owns the scene.
    Replicator *replicator;
    Random random;
    Error error;
    uint32_t loss_percent; // Each way.
    uint32_t delay_ticks;
    uint32_t jitter_ticks;
    uint32_t path_bytes_per_second; // Towards each client, with a queue of a second. Zero for any.
    Vec2 game_size;
    bool is_unchecked;
    uint32_t client_count;
    RigClient clients[RIG_CLIENTS_MAX];
    ARRAY(TrueNode) truths[RIG_SNAPSHOTS_KEPT];
};

int rig_setup(void **state);
int rig_teardown(void **state);

void rig_play(Rig *rig, const char *rules); // Before anyone joins: uses the scene of a real match.

void rig_configure(Rig *rig, ReplicatorOptions options); // Before anyone joins.

RigClient *rig_join(Rig *rig, uint32_t player);
void rig_advance(Rig *rig, uint32_t ticks); // Even ticks have a snapshot.

NodeId rig_add(Rig *rig, NodeId parent, double x, double y);
void rig_set(Rig *rig, NodeId id, NumberField field, double value);
void rig_declare(Rig *rig, NodeId id, DeclaredField field, size_t size); // Random bytes.
void rig_run(Rig *rig, NodeId id, Action *action);                       // Takes the action over.
Action *rig_tween(Rig *rig, NumberField field, double value, double seconds, Easing easing);
Action *rig_spin(Rig *rig, uint32_t frames, double seconds_per_frame, bool resize); // For ever.

// With a payload of `size` bytes, at least four, that begins with `serial`.
void rig_emit(Rig *rig, EventRequest request, uint32_t serial, size_t size);

Picture rig_sample(RigClient *client, double tick);
const Appearance *rig_find(RigClient *client, NodeId id, double tick); // NULL if it is not shown.
