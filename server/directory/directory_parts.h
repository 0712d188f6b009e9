// Inside the directory: what directory.c, which counts seats, shares with matchmaking.c, which
// chooses among matches. All of it is used under the lock.
#pragma once

#include <uv.h>

#include "server/cluster/membership.h"
#include "server/directory/directory.h"
#include "server/directory/turnstile.h"
#include "shared/base/array.h"

// Its counts include those who are loading, absent or on their way.
typedef struct {
    uint32_t id;
    uint32_t worker;
    uint32_t game; // Its place among the options' games.
    uint32_t players;
    uint32_t spectators;
    MatchCode code;
    bool is_kept;   // Even with no seat booked.
    bool is_frozen; // It takes nobody new.
} Posting;

// One key's seat.
typedef struct {
    uint64_t number;
    PublicKey key;
    uint32_t host;
    uint32_t match_id;
    bool spectates;
    bool is_claimed; // Its worker has seen the client...
    double expires;  // ...or must do so by this time.
} Booking;

typedef struct {
    uint32_t matches;
    uint32_t people;
    double busy; // These two are as last reported.
    uint32_t running_matches;
} Load;

// Where a key's seat has gone.
typedef struct {
    PublicKey key;
    double expires;
    Redirect redirect;
} Forwarding;

struct Directory {
    DirectoryOptions options;
    uv_mutex_t lock; // Over all that follows.
    bool is_draining;
    bool is_retiring;
    char server_name[MEMBERSHIP_SERVER_NAME_BYTES];
    uint32_t last_id;
    uint64_t last_booking;
    ARRAY(Posting) postings; // Oldest first.
    ARRAY(Booking) bookings;
    ARRAY(Forwarding) forwardings;
    uint32_t replaced_forwardings;
    Load loads[DIRECTORY_WORKERS_MAX];
    Turnstile guessers, creators;
    GameInfo infos[]; // One for each game, as it was last loaded.
};

static inline bool directory_limits_host(const Directory *directory, uint32_t host) {
    return directory->options.max_per_address > 0 &&
           (directory->options.limits_loopback || !address_is_loopback((Address){.host = host}));
}

Booking *directory_find_booking(Directory *directory, const PublicKey *key); // Or NULL.
// There must be space for one more booking.
void directory_book(Directory *directory, Posting *posting, const Applicant *applicant);
void directory_expire_holds(Directory *directory, double now);
void directory_unpost(Directory *directory, uint32_t match_id);
void directory_drop_forwarding(Directory *directory, const PublicKey *key);

Posting *matchmaking_find(Directory *directory, uint32_t id);                // Or NULL.
Posting *matchmaking_find_code(Directory *directory, const MatchCode *code); // Or NULL.
MatchCode matchmaking_unused_code(Directory *directory);
uint32_t matchmaking_unused_id(Directory *directory);

// Whether a seat in this match is what `hello` asks for.
bool matchmaking_suits(const Directory *directory, const Posting *posting, const Hello *hello);

// A match with room, or NULL and a refusal. There must be space for one more posting.
Posting *matchmaking_choose(Directory *directory, const Applicant *applicant, Refusal *refusal);

// The same for directory_open.
Posting *matchmaking_open(Directory *directory, uint32_t worker, const char *game, bool is_private,
                          Refusal *refusal);

bool matchmaking_is_overloaded(const Directory *directory, uint32_t worker);

// The best worker for a new match. False if there is none, and fills in `refusal`.
bool matchmaking_choose_worker(const Directory *directory, uint32_t *out, Refusal *refusal);

// Gives NULL, for its caller to return.
PRINTF_LIKE(3, 4)
Posting *matchmaking_refuse(Refusal *refusal, RefusalReason reason, const char *format, ...);
