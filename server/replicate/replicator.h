// Turns one match's scene into tracks, and tells each client what it has not yet acknowledged.
// It reads no clock and no socket.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/snapshot.h"
#include "server/sim/geometry.h"
#include "server/sim/observe.h"
#include "shared/base/error.h"
#include "shared/node/event.h"

typedef struct Replicator Replicator;
typedef struct Viewer Viewer; // What one client is known to hold.

enum { REPLICATOR_BUDGET_LEAST = 8 << 10, REPLICATOR_BUDGET_USUAL = 256 << 10 };

typedef struct {
    Vec2 game_size;            // Zero to send each viewer all that it may see, however far off.
    uint32_t bytes_per_second; // For each viewer, at most. Zero for as much as snapshots hold.
    bool goes_quiet;           // A viewer with nothing to learn gets only a heartbeat.
} ReplicatorOptions;

// These borrow `scene`, which may already be full of nodes. NULL when memory runs out. The second
// is the first with options that are all zero.
Replicator *replicator_create_with(Scene *scene, ReplicatorOptions options);
Replicator *replicator_create(Scene *scene);
void replicator_destroy(Replicator *replicator); // With its viewers. Accepts NULL.

// For a recorder: told of every event of a capture, whoever it is for, and then of its ledger.
struct Ledger;
typedef struct {
    void (*event)(void *context, const Event *event, uint32_t audience);
    void (*capture)(void *context, const struct Ledger *ledger);
    void *context;
} ReplicatorTap;

void replicator_set_tap(Replicator *replicator, ReplicatorTap tap); // All zero takes it off.

void replicator_warm(const Replicator *replicator);

// Brings the tracks up to date. Call it after each tick that has a snapshot; `tick` starts above
// zero and rises. After STATUS_NO_MEMORY the replicator can only be destroyed.
MUST_USE Status replicator_capture(Replicator *replicator, uint32_t tick);

// In place of a capture, while the scene stands as it was at the last: each viewer, even a new or a
// quiet one, is then sent that tick again. Fails as a capture does.
MUST_USE Status replicator_repeat(Replicator *replicator);

// A client that holds nothing yet, and sees what `player` may through their camera. A spectator is
// player zero, and sees what is hidden from nobody. NULL when memory runs out.
Viewer *replicator_add_viewer(Replicator *replicator, uint32_t player);
void replicator_remove_viewer(Replicator *replicator, Viewer *viewer);

// A viewer that follows another on one connection goes on from that one's last datagram, so that
// late ones can be told apart. Call the second before anything is sent to it.
uint32_t replicator_last_number(const Viewer *viewer);
void replicator_number_after(Viewer *viewer, uint32_t number);

// For a new viewer of the same scene and client as `former`, which is of another replicator: it
// goes on in a new epoch. That is how a scene that has changed within one tick is shown.
void replicator_succeed(Viewer *viewer, const Viewer *former);

// These three count from the next capture, and bring any numbers within limits.
void replicator_set_screen(Viewer *viewer, Vec2 size); // In points. At first it is the game's size.
// For a spectator: the camera of `player` or, with zero or once they have left, the scene's.
void replicator_follow(Viewer *viewer, uint32_t player);
void replicator_roam(Viewer *viewer, Frame view); // For a spectator: a rectangle of the scene.

// `bytes` is a whole message of at most MESSAGE_BYTES_MAX, and lasts for the call.
typedef void SnapshotSink(void *context, const uint8_t *bytes, size_t size);

// Gives `sink` the viewer's datagrams for the last capture: at least one, unless it is quiet.
// `input_applied` is the number of the client's last input frame that the match has used.
void replicator_send(Replicator *replicator, Viewer *viewer, uint32_t input_applied,
                     SnapshotSink *sink, void *context);

// The same, with a rider in the first datagram. One that is not empty ends any quiet.
void replicator_send_with(Replicator *replicator, Viewer *viewer, uint32_t input_applied,
                          SnapshotRider rider, SnapshotSink *sink, void *context);

typedef struct {
    uint32_t nodes;            // That it is being sent.
    uint32_t bytes_per_second; // Its budget now.
    uint64_t snapshots_cut;    // Those that left nodes for later.
    bool is_quiet;
} ViewerStats;

ViewerStats replicator_viewer_stats(const Viewer *viewer);

// Takes whatever the client said, true or not. A request for repair begins a new epoch.
// Returns true when it did, so that the caller can count it.
bool replicator_acknowledge(Replicator *replicator, Viewer *viewer, SnapshotAck ack);
