// Inside the lobby: what lobby.c, which keeps the rooms, shares with guest.c, which talks to each
// client.
#pragma once

#include "server/host/lobby.h"
#include "server/host/room.h"
#include "shared/base/array.h"

typedef enum { GUEST_ARRIVING, GUEST_LOADING, GUEST_SEATED } GuestState;

typedef struct {
    Room room;
    uint32_t guest_count; // Loading or seated. A table goes with its last guest.
} Table;

typedef struct {
    GuestState state;
    PeerId peer;
    Table *table;      // NULL while arriving.
    uint32_t messages; // Since `second_ends` was set.
    uint32_t gestures; // Likewise.
    uint32_t bad_messages;
    double second_ends;
    Seat seat;
    uint32_t index;  // Among the lobby's guests.
    double deadline; // To leave its state; INFINITY once seated.
    char name[PLAYER_NAME_BYTES];
    double next_survey; // It gets no outlines of bodies before this.
} Guest;

struct Lobby {
    RoomShared shared;
    Unpacker unpacker;
    ARRAY(Guest *) guests;
    ARRAY(Table *) tables;
    double next_tick;    // Of any room.
    double next_timeout; // No guest's deadline is before this.
};

// guest.c

void guest_arrive(Lobby *lobby, PeerId peer, double now);
void guest_receive(Lobby *lobby, Guest *guest, const TransportEvent *event, double now);
void guest_time_out(Lobby *lobby, Guest *guest);

// lobby.c. Whatever removes a guest frees it.

Guest *lobby_add_guest(Lobby *lobby, PeerId peer); // NULL when memory runs out.
void lobby_set_deadline(Lobby *lobby, Guest *guest, double deadline);
void lobby_drop_guest(Lobby *lobby, Guest *guest, DisconnectReason reason);

// Puts the guest at the placement's table, made if need be. False when memory runs out.
MUST_USE bool lobby_show_to_table(Lobby *lobby, Guest *guest, const Placement *placement);

// Starts the match if need be. False if that has ended it, and so removed the guest.
MUST_USE bool lobby_seat_guest(Lobby *lobby, Guest *guest, double now);
