// Inside the lobby: what is shared by lobby.c, which keeps the rooms and the guests; entrance.c,
// which lets clients in; and guest.c, which talks to them.
#pragma once

#include "server/delivery/delivery.h"
#include "server/host/edition.h"
#include "server/host/lobby.h"
#include "server/host/room.h"
#include "shared/base/array.h"

// An absent guest has lost its connection, and has its place kept.
typedef enum { GUEST_ARRIVING, GUEST_LOADING, GUEST_SEATED, GUEST_ABSENT } GuestState;

typedef struct {
    Room room;
    uint32_t guest_count; // A table goes with its last guest...
    bool is_kept;         // ...unless an operator made it.
    MatchCode code;
    uint32_t game;         // Its place among the directory's.
    const char *game_name; // It outlasts every reload.
    Edition *edition;      // NULL until the game is reloaded.
    Error *trouble;        // What stopped the match, or kept it from being reloaded; or NULL.
    Error *remark;         // Why the last reload started it again, or NULL.
    double next_checkpoint;
    bool is_unsaved; // Its last checkpoint could not be made.
    bool lives_on;   // Beyond this table, so its checkpoints stay.
} Table;

// Where the making of one game stands.
typedef struct {
    Edition *edition; // The newest that loaded, or NULL for the first.
    Error failure;    // Empty unless the files on disk do not load.
    bool is_stand_in;
} Draft;

typedef struct {
    GuestState state;
    PeerId peer;       // Zero while absent.
    Table *table;      // NULL while arriving.
    uint32_t messages; // Since `second_ends` was set.
    uint32_t gestures; // Likewise.
    uint32_t lists;    // Likewise.
    uint32_t bad_messages;
    double second_ends;
    double last_heard;
    Seat seat;      // It has an id once it has been seated.
    uint32_t index; // Among the lobby's guests.
    uint32_t host;  // Of its last address.
    PublicKey key;
    uint64_t booking;      // In the directory.
    double deadline;       // To leave its state or, while seated, to be heard from.
    double next_survey;    // It gets no outlines of bodies before this.
    double chat_rested;    // When it will have its whole allowance of lines again.
    double chat_warned;    // When it was last told that it has none.
    uint32_t awaited_echo; // The serial of a rebrief. Until it is back, the client is out of date.
    bool is_owed_remark;
} Guest;

typedef struct {
    SideDoorHook *hook;
    void *context;
} SideDoor;

struct Lobby {
    RoomShared shared;
    SideDoor side_door; // Its address is the context of the peers that have taken it.
    Unpacker unpacker;
    Delivery *delivery;
    ARRAY(Guest *) guests;
    ARRAY(Table *) tables;
    ARRAY(Draft) drafts; // By game, as far as any has changed.
    uint32_t rebriefs;
    uint32_t checkpoint_cursor; // Among the tables.
    double next_tick;           // Of any room.
    double next_timeout;        // No guest's deadline is before this.
};

// entrance.c. Each may remove the guest, unless it fails the reader.

void entrance_receive_hello(Lobby *lobby, Guest *guest, Reader *reader, double now);
void entrance_receive_list(Lobby *lobby, Guest *guest, Reader *reader, double now);

void entrance_welcome(Lobby *lobby, Guest *guest, bool is_resumed, double now); // To its table.

// inspection.c. It may remove the guest, unless it fails the reader.

void inspection_receive(Lobby *lobby, Guest *guest, Reader *reader, double now);

// workshop.c

void workshop_furnish(const Lobby *lobby, Table *table); // Gives a new table the newest files.
void workshop_greet(const Lobby *lobby, Guest *guest);   // Tells one just seated of any trouble.
void workshop_halt(Lobby *lobby, Table *table, const Error *failure); // Until a fix.
// After its game or its match has been replaced.
void workshop_rebrief(Lobby *lobby, Table *table, RebriefCause cause, double now);

// travel.c

MUST_USE Status travel_pack_table(const Lobby *lobby, const Table *table, Writer *writer,
                                  Error *error);

// checkpoint.c

bool checkpoint_is_on(const Lobby *lobby);
void checkpoint_enrol(Lobby *lobby, Table *table, double now); // Once its id is certain.
bool checkpoint_put(Lobby *lobby, const Table *table, const void *bytes, size_t size);
void checkpoint_soon(Table *table, double now); // A crash must not cost a newcomer the seat.
void checkpoint_advance(Lobby *lobby, double now);
void checkpoint_all(Lobby *lobby); // The last ones. It may wait for the disk.
void checkpoint_forget(Lobby *lobby, const Table *table);

// guest.c

void guest_arrive(Lobby *lobby, PeerId peer, double now);
void guest_receive(Lobby *lobby, Guest *guest, const TransportEvent *event, double now);
void guest_time_out(Lobby *lobby, Guest *guest, double now); // Removes it, or moves its deadline.
void guest_send_refusal(Lobby *lobby, const Guest *guest, const Refusal *refusal);
PRINTF_LIKE(4, 5) // Also removes it.
void guest_refuse(Lobby *lobby, Guest *guest, RefusalReason reason, const char *format, ...);
void guest_refuse_banned(Lobby *lobby, Guest *guest, const Ban *ban); // Likewise.

// lobby.c. Whatever removes a guest frees it.

Guest *lobby_add_guest(Lobby *lobby, PeerId peer);             // NULL when memory runs out.
Guest *lobby_add_absentee(Lobby *lobby, Table *table);         // Likewise.
Guest *lobby_find_guest(const Lobby *lobby, uint64_t booking); // Or NULL.
void lobby_set_deadline(Lobby *lobby, Guest *guest, double deadline);
void lobby_drop_guest(Lobby *lobby, Guest *guest, DisconnectReason reason);

// Ends the connection of `holder`, if it has one, and gives it that of `newcomer`, which is
// removed.
void lobby_hand_over(Lobby *lobby, Guest *newcomer, Guest *holder);

// Puts the guest at the placement's table, made if need be. False when memory runs out.
MUST_USE bool lobby_show_to_table(Lobby *lobby, Guest *guest, const Berth *placement);

// Starts the match if need be. If that fails it ends the match, and so removes the guest.
void lobby_seat_guest(Lobby *lobby, Guest *guest, double now);

Table *lobby_find_table(const Lobby *lobby, uint32_t match_id); // Or NULL.
Table *lobby_add_table(Lobby *lobby, const Berth *placement);   // NULL when memory runs out.
uint32_t lobby_choose_phase(const Lobby *lobby, const GameInfo *game);
// After it has been frozen, thawed or adopted. Removes it if nothing holds it any longer.
void lobby_settle_table(Lobby *lobby, Table *table);
// Removes it and its guests, with no word to them but `reason`, and none to the directory.
void lobby_clear_table(Lobby *lobby, Table *table, DisconnectReason reason);
MUST_USE Status lobby_start_table(Lobby *lobby, Table *table, double now, Error *error);

// These remove the table and its guests. A failure is logged, and not shown to players, since it
// can quote the rules, which never leave the server.
void lobby_end_table(Lobby *lobby, Table *table, const Ended *ended);
void lobby_fail_table(Lobby *lobby, Table *table, const Error *failure);
