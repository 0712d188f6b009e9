// Matches as an operator orders and sees them, in plain values that can leave a worker's thread.
#pragma once

#include "protocol/company.h"
#include "server/directory/match_code.h"
#include "shared/base/array.h"
#include "shared/math/vec2.h"

enum { PLAN_OUTLINES_MAX = 4096, PLAN_POINTS_MAX = 16384 };

typedef enum {
    MATCH_WAITING, // Nobody has been ready yet.
    MATCH_RUNNING,
    MATCH_PAUSED,
} MatchState;

typedef struct {
    uint32_t id;
    const char *game; // Its name, which lasts as long as the service.
    uint32_t worker;
    MatchState state;
    uint32_t tick;
    uint32_t players; // People in seats, absent ones included.
    uint32_t max_players;
    uint32_t spectators;
    uint32_t bots;
    uint32_t nodes;
    MatchCode code; // Empty unless it is private.
    bool is_kept;   // Made by an operator, so it goes on while it is empty.
} MatchSummary;

typedef ARRAY(MatchSummary) MatchSummaries;

typedef struct {
    const char *game; // NULL or empty for the first.
    bool is_private;
    bool has_bots; // Otherwise it has as many as the server's other matches.
    uint32_t bots;
} MatchOrder;

typedef struct {
    uint32_t id;
    char name[PLAYER_NAME_BYTES]; // Clean UTF-8, but of the player's choosing.
    bool is_bot;                  // A bot has no address, key or ping.
    bool is_spectator;
    bool is_connected;
    Address address; // The port is zero while it has no connection.
    PublicKey key;
    double ping_seconds;
} MatchMember;

typedef struct {
    MatchSummary summary;
    uint64_t memory_bytes;
    uint32_t member_count;
    MatchMember members[ROSTER_MEMBERS_MAX]; // By rising id.
} MatchDetail;

typedef enum { PLAN_STATIC, PLAN_DYNAMIC, PLAN_SLEEPING } PlanState;

// A circle about its one point if it has a radius; otherwise a line through its points, whose last
// is its first again if it is closed. In the scene's coordinates.
typedef struct {
    uint32_t node;
    PlanState state;
    float radius;
    uint32_t first_point, point_count;
} PlanOutline;

typedef struct {
    uint32_t tick;
    uint32_t width, height; // Of the game's screen.
    bool is_cut;            // A limit was reached. What moves comes first, so it is the last to go.
    uint32_t outline_count, point_count;
    PlanOutline outlines[PLAN_OUTLINES_MAX];
    Vec2 points[PLAN_POINTS_MAX];
} Plan; // Too large for a stack.
