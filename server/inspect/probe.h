// The server's side of the inspector, for one room: it answers the requests of protocol/inspect.h,
// sets the match's pace, and times its handlers. It belongs to the room's thread.
#pragma once

#include "protocol/inspect.h"
#include "server/match/match_inspect.h"

// All zero is ready, and costs a room that nobody inspects nothing more. Callers only read it.
typedef struct {
    double slowness; // One less the speed.
    double owed;     // Of a tick, in slow motion.
    uint32_t steps;  // Still to run.
    struct Profile *profile;
} Probe;

// The room, as it stands when a request comes.
typedef struct {
    bool is_enabled;         // By --inspect. Even then, only a peer on loopback is obeyed.
    const char *save_folder; // Holds saves/GAME/slot-N.save. NULL for the user's state folder.
    Transport *transport;
    PeerId peer; // Who asks.
    bool *is_paused;
    Match *match;         // It may have failed.
    MatchOptions options; // For a match that replaces it.

    // The people who play, and the bots. A load gives them their ids in the loaded match.
    MatchSitter *sitters;
    uint32_t sitter_count;

    // After a restart or a load: takes over `fresh`, even if it fails, and destroys the old match.
    Status (*replace)(void *context, Match *fresh, const MatchSitter *sitters, Error *error);
    void *context;
} ProbeRoom;

void probe_free(Probe *probe); // Its match must run no more ticks.

// Takes what message_open gave for MESSAGE_INSPECT, and answers it. A malformed request fails the
// reader. True if it edited the match, which even a paused room should then show.
bool probe_receive(Probe *probe, const ProbeRoom *room, Reader *reader);

// Call it once for each tick that is due: the match is to run that tick only if this is true.
bool probe_take_slot(Probe *probe, Match *match, bool is_paused);

static inline double probe_speed(const Probe *probe) {
    return 1 - probe->slowness;
}
