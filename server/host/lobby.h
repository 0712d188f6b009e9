// One worker's matches and the people in them: the server's end of the conversation. It reads no
// clock and no socket, and belongs to one thread. A worker wakes at lobby_next_deadline, and then:
//
//     transport_receive(transport, now);
//     while (transport_next(transport, &event)) lobby_handle(lobby, &event, now);
//     lobby_advance(lobby, now);
//     transport_flush(transport, now);
//
// `now` is in seconds, never goes back, and is on the same clock for all workers.
#pragma once

#include <stdint.h>

#include "protocol/message.h"
#include "protocol/transport.h"
#include "protocol/trust/admission.h"
#include "server/delivery/parcel.h"
#include "server/directory/bans.h"
#include "server/directory/directory.h"
#include "server/host/ration.h"
#include "server/match/match.h"
#include "shared/base/error.h"
#include "shared/base/log.h"

// A client that reaches one of these is told why, and dropped.
enum {
    LOBBY_HELLO_SECONDS = 5,  // From connecting to its hello.
    LOBBY_READY_SECONDS = 60, // From the welcome or its download's last progress, to ready.
    LOBBY_LISTS_PER_SECOND_MAX = 4,
    LOBBY_BAD_MESSAGES_MAX = 8, // One is enough before the hello.
};

enum { LOBBY_GESTURES_PER_SECOND_MAX = 60 };  // From one client. More are dropped.
enum { LOBBY_MESSAGES_PER_SECOND_MAX = 256 }; // From one client. More are ignored unread.

enum {
    LOBBY_CHAT_LINES = 5,   // From one client at once...
    LOBBY_CHAT_SECONDS = 2, // ...and then one in this long.
};

enum {
    LOBBY_SILENCE_SECONDS = 5,         // After which a seated client counts as not connected.
    LOBBY_GRACE_SECONDS = 30,          // The usual time for which a lost connection keeps its seat.
    LOBBY_ABSENT_PER_ADDRESS_MAX = 64, // Past this, a lost connection loses its seat at once.
};

typedef struct Lobby Lobby;

// Who is sent the outlines of bodies on asking. Local clients are those on a loopback address.
typedef enum { SHOWS_BODIES_TO_LOCAL, SHOWS_BODIES_TO_ALL, SHOWS_BODIES_TO_NONE } ShowsBodies;

// What these point to outlives the lobby.
typedef struct {
    Transport *transport; // The lobby sets the context of each of its peers.
    Directory *directory; // The same for every worker.
    const Log *log;       // May be NULL.
    uint32_t worker;      // From 0.
    uint32_t bots;        // In each match, as far as people leave room.
    bool strict;          // Look for mistakes in the rules on every tick.
    bool reloads;         // An error in the rules pauses a match until a fix: see workshop.h.
    bool inspects;        // Obey the inspectors of clients on loopback.
    uint64_t seed;        // A match's seed comes from this and its id.
    ShowsBodies shows_bodies;
    double grace_seconds;      // How long a lost connection keeps its seat. May be zero.
    double checkpoint_seconds; // Between saves of a match to the store. Zero for none.
    uint32_t bytes_per_second; // Of snapshots, to one client. Zero for the default, as is the next.
    uint32_t download_bytes_per_second; // To all its clients together.

    // Each of these may be NULL.
    const char *name;             // The server's.
    const PublicKey *key;         // That of the other workers, for redirects.
    const KeyPair *fleet;         // Newcomers then need its ticket, in place of a password or pass.
    const Parcel *const *parcels; // One for each of the directory's games.
    const char *save_folder;      // For the inspector: see server/inspect/probe.h.
    Admission *admission;
    Bans *bans;
    struct Store *store;
    struct Archive *archive;               // Records every match.
    double (*wall_seconds)(void *context); // Since 1970. An admission or a fleet needs it.
    void *wall_context;
    RationClocks clocks; // To time its matches. Ignored if `strict`, whose checks are slow.
} LobbyOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status lobby_create(const LobbyOptions *options, Lobby **out, Error *error);

// Ends every match, and disconnects everyone with DISCONNECT_SHUTDOWN: flush the transport
// afterwards. One that keeps checkpoints saves its matches instead, and says DISCONNECT_TIMED_OUT,
// so that clients call again. Accepts NULL.
void lobby_destroy(Lobby *lobby);
DisconnectReason lobby_farewell(const Lobby *lobby); // Which of the two it will say.

void lobby_handle(Lobby *lobby, const TransportEvent *event, double now);

// For other servers. A peer that sends on CHANNEL_DOWNLOAD instead of saying hello is the hook's
// from then on: it gets that event and all later ones, and must see to its own limits and
// disconnection. It must leave the peer's context alone.
typedef void SideDoorHook(void *context, const TransportEvent *event, double now);
void lobby_set_side_door(Lobby *lobby, SideDoorHook *hook, void *context);

// Runs the ticks that are due, sends their snapshots, and drops those who have taken too long.
void lobby_advance(Lobby *lobby, double now);

// When lobby_advance next has work; INFINITY with no match and nobody connected. Matches at one
// rate tick at the same moments. While `running_matches` is zero, wake for the socket as well.
double lobby_next_deadline(const Lobby *lobby);

// A running match of this worker, to look at, or NULL. It lasts until the lobby is next driven.
Match *lobby_find_match(const Lobby *lobby, uint32_t match_id);

void lobby_set_phase_hook(Lobby *lobby, MatchPhaseHook *hook, void *context); // See match.h.
uint64_t lobby_match_bytes(const Lobby *lobby);                               // Visits every match.

typedef struct {
    // At present.
    uint32_t matches;
    uint32_t running_matches; // Those in which someone has been ready.
    uint32_t clients;         // Connected, with a seat or not.
    uint32_t players;         // People in seats, absent ones included.
    uint32_t spectators;      // Likewise.
    uint32_t absent;          // Places that are kept for lost connections.

    // Since the start.
    uint64_t matches_started;
    uint64_t matches_failed;
    uint64_t ticks;         // Summed over matches, as are the next two.
    uint64_t ticks_late;    // Begun more than one tick after their time.
    uint64_t ticks_dropped; // Time that was given up.
    uint64_t snapshots;     // Messages...
    uint64_t snapshot_bytes;
    uint64_t snapshots_lost; // Missing when their client acknowledged a later one.
    uint64_t repairs;        // Asked for by mirrors that found themselves wrong.
    uint64_t input_messages;
    uint64_t input_frames_merged; // To catch up.
    uint64_t input_ticks_starved; // A player's next frame had not come.
    uint64_t bad_messages;
    uint64_t ignored_messages; // Over the rate.
    uint64_t redirects;
    uint64_t resumes;       // Seats that were taken up again...
    uint64_t seats_expired; // ...or not in time.
    uint64_t chat_lines;
    uint64_t checkpoints; // Given to the store...
    uint64_t checkpoint_bytes;
    uint64_t checkpoints_failed; // ...or not, as the match could not be encoded or queued.
    uint64_t matches_restored;
    uint64_t matches_adopted;  // From another worker or server...
    uint64_t matches_released; // ...and to one.
    uint64_t refusals[REFUSAL_REASON_COUNT];
} LobbyCounters;

const LobbyCounters *lobby_counters(const Lobby *lobby); // Lasts as long as the lobby.
