// Which matches a server has, on which worker, and which key has which of their seats. It is
// all that workers share. Any thread may call it; its lock is taken only as people come and go,
// and a few times a second to report load: never for a tick or an input.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/discovery/discovery.h"
#include "protocol/listing.h"
#include "protocol/message.h"
#include "server/directory/luggage.h"
#include "server/directory/match_code.h"
#include "server/match/game.h"
#include "shared/base/error.h"

enum {
    DIRECTORY_WORKERS_MAX = 64,
    DIRECTORY_HOLD_SECONDS = 10, // How long a seat waits for a client that has been redirected.
    DIRECTORY_CREATES_PER_MINUTE_MIN = 30, // However low max_per_address is.
    DIRECTORY_FORWARDINGS_MAX = 32768,     // Seats that have moved away. More replace earlier ones.
};

typedef struct Directory Directory;

typedef struct {
    const Game *const *games; // At least one. The list and the games outlive the directory.
    uint32_t game_count;
    uint32_t worker_count; // From 1 to DIRECTORY_WORKERS_MAX.
    uint16_t first_port;   // Worker n listens on this plus n. Unused with one worker.
    uint32_t max_matches;  // Over all workers.
    uint32_t max_people_per_worker;
    // An address may start this many matches at once, and then as many a minute; and for each
    // worker, have this many seats waiting for redirected clients. Zero for no limit.
    uint32_t max_per_address;
    bool limits_loopback; // Whether that holds for 127.x.x.x too.
    double
        load_limit; // A worker that a new match would take past this gets none. Zero for no limit.
    bool is_in_fleet; // Ids are then random, so that they differ from those of its other servers.
} DirectoryOptions;

DirectoryOptions directory_default_options(void); // One worker, and no games.

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status directory_create(const DirectoryOptions *options, Directory **out, Error *error);
void directory_destroy(Directory *directory); // After its lobbies. Accepts NULL.

// Fills in the games and the counts of an advert that has none yet. Here and below, `now` is in
// seconds, on a clock that all workers share.
void directory_advertise(Directory *directory, double now, Advert *advert);

typedef struct {
    uint32_t matches;
    uint32_t people;
    bool is_full;       // No new match could start, even if it were not draining...
    bool is_overloaded; // ...and the reason is load.
    bool is_draining;
} Fullness;

Fullness directory_fullness(Directory *directory, double now);

// While it drains, only those who have a seat are admitted. True if this is a change.
bool directory_set_draining(Directory *directory, bool drains);

// In a fleet: see server/service/tenancy.h.
void directory_name_server(Directory *directory, const char *name);
bool directory_is_server(Directory *directory, const char *name); // False until it has a name.
void directory_retire(Directory *directory);

// `busy` is the share of its time that a worker needs for `running_matches`.
void directory_report_load(Directory *directory, uint32_t worker, double busy,
                           uint32_t running_matches);
bool directory_is_overloaded(Directory *directory, uint32_t worker);

// A game has been reloaded: lists and seats follow what it now declares. Berths still name the
// game of the options.
void directory_revise(Directory *directory, uint32_t game, const GameInfo *info);

uint32_t directory_idlest_worker(Directory *directory); // Where a new match should go.
bool directory_find_worker(Directory *directory, uint32_t match_id, uint32_t *out);

// The rest is for lobbies.

typedef struct {
    uint32_t worker; // The one that asks.
    PublicKey key;
    uint32_t host;
    double now;
    bool is_invited;  // To the match that it names, so that it needs no code.
    bool is_referred; // A gateway chose the hello's id or code...
    bool may_create;  // ...and allows that match to be made.
    Hello hello;
} Applicant;

typedef struct {
    uint32_t match_id; // Ids rise from 1, except in a fleet.
    const Game *game;
    uint32_t game_index;
    MatchCode code;
    uint32_t worker;
    uint16_t port;     // That worker's.
    uint64_t booking;  // Names the seat. It means something only to that worker.
    bool is_resumed;   // That worker already has a guest with this booking.
    uint64_t given_up; // The key's former booking on the worker that asked, now released, or zero.
} Berth;

// Finds the applicant's seat, or books one in the match that it asks for, made if need be. A key
// has one seat at most. On the worker that asked, the seat is kept until directory_release; on
// another, it is held until the applicant asks there. False fills in `refusal`, and changes no
// seat.
bool directory_admit(Directory *directory, const Applicant *applicant, Berth *out,
                     Refusal *refusal);

// Makes a match on `worker`, with no seat booked, that lasts until directory_close. A `game` that
// is NULL or empty is the first. False fills in `refusal`.
bool directory_open(Directory *directory, uint32_t worker, const char *game, bool is_private,
                    Berth *out, Refusal *refusal);

// Whether directory_admit would resume a seat.
bool directory_has_seat(Directory *directory, const Applicant *applicant);

// Frees one seat, if it is still booked. A match with none left is forgotten.
void directory_release(Directory *directory, uint64_t booking);

// Forgets a match and all its seats. Whoever was on the way to it is placed afresh.
void directory_close(Directory *directory, uint32_t match_id);

void directory_list(Directory *directory, double now, Listing *out); // Without the server's name.

// For matches that travel.

// Fills in the game of `out`, and its index. The name must be exact.
bool directory_find_game(const Directory *directory, const char *name, Berth *out);
void directory_skip_ids(Directory *directory, uint32_t highest); // New matches get higher ones.
// Whether a match stays listed while it has no seat booked, and whether it is shut to newcomers.
void directory_mark(Directory *directory, uint32_t match_id, bool is_kept, bool is_frozen);

typedef struct {
    uint32_t worker;
    uint32_t game;
    bool changes_worker; // It replaces the match with that id.
    bool ignores_limits;
    uint32_t match_id;                     // The one that is wanted, and then the one that it has.
    MatchCode code;                        // Filled in, as is the next.
    uint64_t bookings[ROSTER_MEMBERS_MAX]; // By seat. Left zero for a key with another seat here.
} Lodging;

// Lists a match that has arrived, as kept and frozen, and books its seats. A failure changes
// nothing.
MUST_USE Status directory_lodge(Directory *directory, const Luggage *luggage, Lodging *lodging,
                                Error *error);

// Notes where the seats of a match are going. A note ends when its key next gets a seat here.
void directory_forward(Directory *directory, uint32_t match_id, const Redirect *redirect,
                       double until);
bool directory_find_forwarding(Directory *directory, const PublicKey *key, double now,
                               Redirect *out);
