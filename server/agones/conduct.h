// What a server of a fleet tells Agones, and when, from its start to its shutdown. It reads no
// clock or socket. Replies can be stale, so it believes only the watch, and repeats a chore until
// the watch shows its effect.
#pragma once

#include "server/agones/sighting.h"
#include "server/service/tenancy.h"
#include "shared/base/log.h"

enum {
    CONDUCT_PING_SECONDS = 2,
    CONDUCT_SEATS_SECONDS = 2,   // At least this long between annotations: each is a write to etcd.
    CONDUCT_CLOSING_SECONDS = 2, // The longest that retiring waits for its label to show.
    CONDUCT_LEAVING_SECONDS = 10, // The longest that it waits for its shutdown to show.
    CONDUCT_REST_SECONDS = 10,    // How long it stays shut after it was last too busy.
};

typedef struct Conduct Conduct;

typedef enum {
    STAGE_SERVING,
    STAGE_CLOSING,  // It is labelling itself, so that it is given no more matches.
    STAGE_EMPTYING, // The owner is to move the matches away.
    STAGE_LEAVING,  // It has asked to be shut down.
    STAGE_GONE,     // The program may end.
} Stage;

typedef struct {
    uint32_t idle_seconds; // How long it may be Allocated with no match. Zero for ever.
    const Log *log;        // May be NULL.
} ConductOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status conduct_create(const ConductOptions *options, Conduct **out, Error *error);
void conduct_destroy(Conduct *conduct); // Accepts NULL.

void conduct_see(Conduct *conduct, const Sighting *sighting, double now);
void conduct_lose_sight(Conduct *conduct); // The watch has ended.

typedef struct {
    const Tenants *tenants;
    bool is_healthy; // Ticks advance.
    bool is_busy;    // It would refuse a new match: it is overloaded, or an operator drains it.
    bool is_told_to_stop;
    bool is_emptied; // In STAGE_EMPTYING: the matches and their players have gone.
} Vitals;

// Call it several times a second. Only this changes the stage.
void conduct_review(Conduct *conduct, const Vitals *vitals, double now);
Stage conduct_stage(const Conduct *conduct);
const char *conduct_server_name(const Conduct *conduct); // Empty until the first sighting.

typedef enum {
    CHORE_READY,
    CHORE_ALLOCATE,
    CHORE_SHUT_DOWN,
    CHORE_LABEL,    // The text is the value of MEMBERSHIP_RETIRING_LABEL...
    CHORE_NAME,     // ...or of MEMBERSHIP_NAME_LABEL...
    CHORE_ANNOTATE, // ...or of MEMBERSHIP_SEATS_ANNOTATION...
    CHORE_ADD,      // ...or, for these two, a match's.
    CHORE_REMOVE,
} ChoreKind;

typedef struct {
    ChoreKind kind;
    const char *text; // Lasts until the next call on the conduct.
} Chore;

// Each takes what is due, if anything is. Pings are apart so that no slow chore holds one up.
bool conduct_next_chore(Conduct *conduct, double now, Chore *out);
bool conduct_next_ping(Conduct *conduct, double now);
