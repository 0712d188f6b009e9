// An operator's view of a running service. Any thread but a worker's may call these, many at once,
// until service_stop begins. None makes a worker wait for the caller.
//
// Those that look into a match or change it run as errands between its worker's ticks, and wait for
// that. They fail with STATUS_NOT_FOUND for what is not there, and with STATUS_SYSTEM, having done
// nothing, if the worker has too many errands or does not begin within CONTROL_WAIT_MS.
#pragma once

#include "server/directory/bans.h"
#include "server/host/statistics.h"
#include "server/host/summaries.h"
#include "server/service/service.h"

enum {
    CONTROL_WAIT_MS = 2000,
    CONTROL_STUCK_SECONDS = 5, // A worker that is stuck for this long is not healthy.
};

// The server. These never wait for a worker.

typedef struct {
    const char *name; // Never NULL. This and the games last as long as the service.
    const Game *const *games;
    uint32_t game_count;
    uint32_t workers;
    uint32_t max_matches;
    uint32_t matches;
    uint32_t people; // With a seat, or on their way to one.
    uint32_t bans;
    double uptime_seconds;
    bool is_healthy;    // No worker is stuck.
    bool is_full;       // No new match could start: for a limit, or because...
    bool is_overloaded; // ...every worker is near its tick budget.
    bool is_draining;
    bool is_drained; // Draining, and nobody is left.
    WorkerStatistics total;
} ControlStatus;

void control_status(Service *service, ControlStatus *out);
void control_worker_statistics(Service *service, uint32_t worker, WorkerStatistics *out);

// While it drains, new matches and players are refused, and those with a seat may resume. Players
// are told of each change in the chat, with `seconds` as the time that is left unless it is zero.
// Stopping the service is the caller's business.
void control_drain(Service *service, bool drains, uint32_t seconds);

// Matches

// By rising id. Free `*out` with array_free; it is empty on failure.
MUST_USE Status control_list_matches(Service *service, MatchSummaries *out, Error *error);

// The match runs at once, and until its rules or an operator end it. STATUS_INVALID is for an
// unknown game, too many bots or rules that fail; STATUS_FULL for a server that is full, overloaded
// or draining.
MUST_USE Status control_create_match(Service *service, const MatchOrder *order, MatchSummary *out,
                                     Error *error);

MUST_USE Status control_inspect_match(Service *service, uint32_t match_id, MatchDetail *out,
                                      Error *error);

// Clients stay connected, and see a still picture. Asking for the state that it has does nothing.
MUST_USE Status control_pause_match(Service *service, uint32_t match_id, bool paused, Error *error);
MUST_USE Status control_end_match(Service *service, uint32_t match_id, Error *error);

// Bodies

MUST_USE Status control_plan_match(Service *service, uint32_t match_id, Plan *out, Error *error);

// People. `reason` is shown to the player, and may be NULL. A bot gives STATUS_INVALID.

MUST_USE Status control_kick(Service *service, uint32_t match_id, uint32_t member_id,
                             const char *reason, Error *error);

// Bans the member's key, and its address too if `by_address`, and removes everyone whom that
// covers. Fails as bans_add does. To list bans and lift them, use bans.h.
MUST_USE Status control_ban(Service *service, uint32_t match_id, uint32_t member_id,
                            bool by_address, const char *reason, Ban *out, Error *error);
Bans *control_bans(Service *service); // Lasts as long as the service.
