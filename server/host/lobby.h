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
#include "server/host/directory.h"
#include "server/match/match.h"
#include "shared/base/error.h"
#include "shared/base/log.h"

// A client that reaches one of these is told why, and dropped.
enum {
    LOBBY_HELLO_SECONDS = 5,    // From connecting to its hello.
    LOBBY_READY_SECONDS = 60,   // From the welcome to having loaded its art.
    LOBBY_BAD_MESSAGES_MAX = 8, // One is enough before the hello.
};

enum { LOBBY_GESTURES_PER_SECOND_MAX = 60 };  // From one client. More are dropped.
enum { LOBBY_MESSAGES_PER_SECOND_MAX = 256 }; // From one client. More are ignored unread.

enum { LOBBY_GRACE_SECONDS = 30 }; // The usual time for which a lost connection keeps its seat.

typedef struct Lobby Lobby;

// Who is sent the outlines of bodies on asking. Local clients are those on a loopback address.
typedef enum { SHOWS_BODIES_TO_LOCAL, SHOWS_BODIES_TO_ALL, SHOWS_BODIES_TO_NONE } ShowsBodies;

// The three pointers outlive the lobby.
typedef struct {
    Transport *transport; // The lobby sets the context of each of its peers.
    Directory *directory; // The same for every worker.
    const Log *log;       // May be NULL.
    uint32_t worker;      // From 0.
    uint32_t bots;        // In each match, as far as people leave room.
    bool strict;          // Look for mistakes in the rules on every tick.
    uint64_t seed;        // A match's seed comes from this and its id.
    ShowsBodies shows_bodies;
} LobbyOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status lobby_create(const LobbyOptions *options, Lobby **out, Error *error);

// Ends every match, and disconnects everyone with DISCONNECT_SHUTDOWN: flush the transport
// afterwards. Accepts NULL.
void lobby_destroy(Lobby *lobby);

void lobby_handle(Lobby *lobby, const TransportEvent *event, double now);

// Runs the ticks that are due, sends their snapshots, and drops those who have taken too long.
void lobby_advance(Lobby *lobby, double now);

// When lobby_advance next has work; INFINITY while nobody is connected. Matches at one rate tick at
// the same moments. While `running_matches` is zero, wake for the socket as well.
double lobby_next_deadline(const Lobby *lobby);

// A running match of this worker, to look at, or NULL. It lasts until the lobby is next driven.
Match *lobby_find_match(const Lobby *lobby, uint32_t match_id);

typedef struct {
    // At present.
    uint32_t matches;
    uint32_t running_matches; // Those in which someone has been ready.
    uint32_t clients;         // Connected, with a seat or not.
    uint32_t players;         // People in seats.

    // Since the start.
    uint64_t matches_started;
    uint64_t matches_failed;
    uint64_t ticks;         // Summed over matches, as are the next two.
    uint64_t ticks_late;    // Begun more than one tick after their time.
    uint64_t ticks_dropped; // Time that was given up.
    uint64_t snapshots;     // Messages...
    uint64_t snapshot_bytes;
    uint64_t repairs; // Asked for by mirrors that found themselves wrong.
    uint64_t input_messages;
    uint64_t input_frames_merged; // To catch up.
    uint64_t input_ticks_starved; // A player's next frame had not come.
    uint64_t bad_messages;
    uint64_t ignored_messages; // Over the rate.
    uint64_t redirects;
    uint64_t refusals[REFUSAL_REASON_COUNT];
} LobbyCounters;

const LobbyCounters *lobby_counters(const Lobby *lobby); // Lasts as long as the lobby.
