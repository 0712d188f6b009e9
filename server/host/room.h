// A match in time: its ticks, its snapshots, its bots and the seats of the people who play it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/input_message.h"
#include "server/check/scrutiny.h"
#include "server/host/input_queue.h"
#include "server/host/lobby.h"
#include "server/match/match.h"
#include "server/replicate/replicator.h"

enum {
    ROOM_CATCH_UP_TICKS = 6, // The most that one advance runs. Time beyond them is dropped.
    ROOM_PRINTS_PER_SECOND_MAX = 200, // Lines from the rules to the log.
};

// What the rooms of one worker share.
typedef struct {
    LobbyOptions options;
    MatchWorkspace *workspace;
    LobbyCounters counters;
} RoomShared;

typedef struct {
    PeerId peer;
    uint32_t player;
    Viewer *viewer;
    InputQueue input;
} Seat;

// Callers only read these fields.
typedef struct {
    RoomShared *shared;
    const Game *game;
    const GameInfo *info;
    uint32_t id;
    Match *match; // NULL until it starts.
    Replicator *replicator;
    Scrutiny scrutiny; // Used only by a strict server.

    // The clock is cut into slots of one tick from its zero, so all rooms at a rate tick together.
    int64_t next_slot;
    uint32_t phase; // Snapshots follow the slots that leave this over from ticks_per_snapshot.

    uint32_t prints;   // In this second of the match.
    uint32_t arrivals; // People who have ever taken a seat.
    uint32_t seat_count;
    uint32_t bot_count;
    Seat *seats[GAME_PLAYERS_MAX];
    uint32_t bots[GAME_PLAYERS_MAX]; // Their player ids.
} Room;

// The room must not move once it has started. After any failure below, only room_free is left.
Room room_make(RoomShared *shared, const Game *game, uint32_t id);
void room_free(Room *room); // Forgets any seats.

MUST_USE Status room_start(Room *room, uint32_t phase, double now, Error *error);

// Borrows `seat` until it is given up, and sends a bot away if it must. There has to be room.
// An empty name becomes "Player" and a number.
MUST_USE Status room_take_seat(Room *room, Seat *seat, PeerId peer, const char *name, Error *error);
void room_give_up_seat(Room *room, Seat *seat);

void room_receive_input(Room *room, Seat *seat, const InputMessage *message);

double room_next_deadline(const Room *room); // INFINITY until it starts.

// Runs the ticks that are due, and stops early if the rules finish the match.
MUST_USE Status room_advance(Room *room, double now, Error *error);
