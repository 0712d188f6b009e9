// Which matches a server has, on which worker, and how many of their seats are spoken for. It is
// all that workers share. Any thread may call it; its lock is taken only as people come and go,
// never for a tick or an input.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/message.h"
#include "server/match/game.h"
#include "shared/base/error.h"

enum {
    DIRECTORY_WORKERS_MAX = 64,
    DIRECTORY_HOLD_SECONDS = 10, // How long a seat waits for a client that has been redirected.
};

typedef struct Directory Directory;

typedef struct {
    const Game *const *games; // At least one. The list and the games outlive the directory.
    uint32_t game_count;
    uint32_t worker_count; // From 1 to DIRECTORY_WORKERS_MAX.
    uint16_t first_port;   // Worker n listens on this plus n. Unused with one worker.
    uint32_t max_matches;  // Over all workers.
    uint32_t max_people_per_worker;
    uint64_t seed; // For tickets.
} DirectoryOptions;

DirectoryOptions directory_default_options(void); // One worker, and no games.

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status directory_create(const DirectoryOptions *options, Directory **out, Error *error);
void directory_destroy(Directory *directory); // After its lobbies. Accepts NULL.

// The rest is for lobbies.

typedef struct {
    uint32_t match_id; // Ids rise from 1.
    const Game *game;
    uint32_t worker;
    uint16_t port;   // That worker's.
    uint64_t ticket; // Claims the seat there, when that worker is not the one that asked.
} Placement;

// Finds or makes the match that `hello` asks for, and counts a seat in it. On `worker` itself the
// seat is counted until directory_release; on another, it is held for the ticket. `now` is in
// seconds, on a clock that all workers share. False fills in `refusal`.
bool directory_admit(Directory *directory, uint32_t worker, const Hello *hello, double now,
                     Placement *out, Refusal *refusal);

// Frees one seat. A match with none left is forgotten.
void directory_release(Directory *directory, uint32_t match_id);

// Forgets a match and all its seats. Whoever was on the way to it is placed afresh.
void directory_close(Directory *directory, uint32_t match_id);
