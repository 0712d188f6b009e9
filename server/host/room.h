// A match in time: its ticks, its snapshots, its bots and the seats of the people who play it.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/company.h"
#include "protocol/input_message.h"
#include "protocol/notice.h"
#include "server/check/scrutiny.h"
#include "server/guide/guide.h"
#include "server/host/input_queue.h"
#include "server/host/lobby.h"
#include "server/host/ration.h"
#include "server/host/timetable.h"
#include "server/inspect/probe.h"
#include "server/match/match.h"
#include "server/progress/courier.h"
#include "server/record/recorder.h"
#include "server/replicate/replicator.h"

enum {
    ROOM_CATCH_UP_TICKS = 6, // The most that one advance runs. Time beyond them is dropped.
    ROOM_PAUSED_SNAPSHOTS_PER_SECOND = 8,
    ROOM_PRINTS_PER_SECOND_MAX = 200, // Lines from the rules to the log.
};

// What the rooms of one worker share.
typedef struct {
    LobbyOptions options;
    MatchWorkspace *workspace;
    LobbyCounters counters;
    Stopwatch stopwatch;
} RoomShared;

// A player's or a spectator's. Its owner sets the name, key and `spectates` in one that is all
// zero.
typedef struct {
    PeerId peer;     // Zero while it is vacant...
    uint32_t player; // Its member's id: see protocol/company.h.
    Viewer *viewer;  // ...and NULL.
    bool spectates;
    bool is_connected;      // As the rules and the others are told.
    uint32_t acknowledged;  // The newest datagram that its client has had.
    uint32_t last_snapshot; // The last that this connection was sent of a match since replaced.
    InputQueue input;
    char name[PLAYER_NAME_BYTES];
    const PublicKey *key; // Borrowed.
} Seat;

// Callers may set the first seven fields, and only read the rest.
typedef struct {
    bool is_paused; // Time passes, and input is dropped, but the match does not tick.
    uint32_t bots_wanted;
    bool is_broken;       // Paused by an error in the rules, on a server that reloads.
    bool is_edited;       // By an inspector, since the last snapshot.
    bool is_frozen;       // See travel.h.
    const Parcel *parcel; // Of its game, or NULL.
    Probe probe;
    RoomShared *shared;
    const Game *game;
    const GameInfo *info;
    uint32_t id;
    Match *match; // NULL until it starts.
    Replicator *replicator;
    Recorder *recorder; // Or NULL.
    Courier courier;
    Scrutiny scrutiny; // Used only by a strict server.

    Timetable timetable;
    int64_t next_slot;
    double tick_seconds; // What its ticks have lately cost.

    bool is_waiting;     // For those who were connected before it travelled...
    double wait_seconds; // ...for this long...
    double wait_ends;    // ...from its first slot here. Zero before that.

    Ration ration;
    bool has_rested; // Ever, for being slow.

    Tempo pace; // As the clients were last told.
    uint32_t captured_tick;
    uint32_t prints;             // In this second of the match.
    uint32_t arrivals;           // People who have ever taken a seat to play...
    uint32_t spectator_arrivals; // ...or to watch.
    uint32_t seat_count;
    uint32_t spectator_count; // Among those.
    uint32_t bot_count;
    Seat *seats[ROSTER_MEMBERS_MAX];
    ARRAY(Guide) guides;             // One for each of the seats, in their order.
    uint32_t bots[GAME_PLAYERS_MAX]; // Their player ids.
} Room;

// The room must not move once it has started. After any failure below, only room_free is left,
// unless it was the one that made the room `is_broken`.
Room room_make(RoomShared *shared, const Game *game, uint32_t id);
void room_free(Room *room); // Forgets any seats.

MUST_USE Status room_start(Room *room, uint32_t phase, double now, Error *error);

typedef struct {
    const void *bytes; // From match_encode.
    size_t size;
    bool migrates; // It was played under other rules.
} RoomState;

// In place of room_start. Call room_record next, once its id is certain.
MUST_USE Status room_restore(Room *room, const RoomState *state, uint32_t phase, double now,
                             Error *error);

void room_record(Room *room); // If the server records, and the match has started.

MatchOptions room_match_options(Room *room); // For a match that is to replace its own.

// Takes over `fresh`, whose game may be another, and destroys the old match. Every seat is then
// without a viewer, until its client has been briefed again and takes it.
MUST_USE Status room_replace_match(Room *room, Match *fresh, double now, Error *error);

bool room_is_over(const Room *room); // Its rules have finished the match.

void room_receive_input(Room *room, Seat *seat, const InputMessage *message);

double room_next_deadline(const Room *room); // INFINITY until it starts.

// Runs the ticks that are due. It stops early if the rules finish the match, or at the end of its
// turn: see ration.h. Calibrate the shared stopwatch first.
MUST_USE Status room_advance(Room *room, double now, Error *error);

// seating.c

// Borrows `seat` until it is given up, or fills it again if it is vacant, and tells the client that
// it is seated. It sends a bot away if it must. There has to be room. An empty name becomes
// "Player" or "Spectator" and a number.
MUST_USE Status room_take_seat(Room *room, Seat *seat, PeerId peer, Error *error);
// Borrows a vacant seat whose member the restored match already has.
MUST_USE Status room_keep_seat(Room *room, Seat *seat, Error *error);
// No tick runs until each vacant seat that counts as connected is taken, or the time has passed.
void room_await_seats(Room *room, double seconds);
void room_check_wait(Room *room, double now);            // For room_advance.
bool room_has_place(const Room *room, const Seat *seat); // A reload may have taken it away.
void room_unplug_seats(Room *room);                      // For room_replace_match.
void room_vacate_seat(Room *room, Seat *seat); // Its player stays, with the controls let go.
void room_give_up_seat(Room *room, Seat *seat);
void room_set_connected(Room *room, Seat *seat, bool connected);

MUST_USE Status room_add_bots(Room *room, Error *error); // As far as people leave room.

// For a seat that is not vacant.
void room_watch(Seat *seat, const Watch *watch);
void room_set_view(const Room *room, Seat *seat, Vec2 size);
