// A fleet's one address: it hears a player's hello, finds or places the match, and redirects with a
// ticket. It also tells retiring servers where their matches can go. It reads no clock or socket,
// and holds nothing that the next census would not rebuild. See docs/kubernetes.md.
#pragma once

#include "protocol/message.h"
#include "protocol/trust/admission.h"
#include "server/cluster/kube.h"
#include "shared/base/log.h"

enum {
    GATEWAY_HELLO_SECONDS = 5, // From connecting or a list, to the next message.
    GATEWAY_WAIT_SECONDS = 9,  // For Kubernetes, on behalf of one player or one move.
    GATEWAY_CENSUS_SECONDS = 2,
    GATEWAY_LISTS_PER_SECOND_MAX = 4, // On one connection.
    GATEWAY_REQUESTS_MAX = 1024,      // Waiting for Kubernetes. Past it, players are refused.
    GATEWAY_CREATES_PER_MINUTE_USUAL = 30,
};

typedef struct Gateway Gateway;

// Whatever these point to outlives the gateway.
typedef struct {
    Transport *transport; // A listener, whose key is the fleet's.
    const KeyPair *keys;
    const GameInfo *const *games; // At least one. The first is for those who name none.
    uint32_t game_count;
    const char *name;     // For lists.
    Admission *admission; // May be NULL, as may the log.
    const Log *log;
    uint32_t creates_per_minute; // From one address, and as many at once. Zero for no limit.
    bool limits_loopback;        // Whether that holds for 127.x.x.x too.
    // As kube_ask or, given `avoided`, kube_ask_avoiding. Answers go to gateway_take_answer, later.
    bool (*ask)(void *context, KubeQuestion question, const char *value, const KubeAvoided *avoided,
                uint64_t tag);
    double (*wall_seconds)(void *context); // Since 1970.
    void *context;
} GatewayOptions;

// Copies `options`. The caller owns `*out`, which is NULL on failure.
MUST_USE Status gateway_create(const GatewayOptions *options, Gateway **out, Error *error);
void gateway_destroy(Gateway *gateway); // Accepts NULL.

void gateway_handle(Gateway *gateway, const TransportEvent *event, double now);
void gateway_take_answer(Gateway *gateway, const KubeAnswer *answer, double now);

// Call it after those two, and at least every 100 ms. It asks Kubernetes, and ends overdue waits.
void gateway_advance(Gateway *gateway, double now);

typedef struct {
    bool has_census;
    double census_at;                               // When the last good one was asked for.
    uint32_t servers, free_slots, matches, players; // In it.
    uint32_t visitors, requests;                    // Now.
    uint64_t redirects, returns, lists, matches_placed, moves_placed;
    uint64_t refusals[REFUSAL_REASON_COUNT];
    uint64_t answers[KUBE_FAILED + 1]; // From Kubernetes, by outcome.
} GatewayFigures;

GatewayFigures gateway_figures(const Gateway *gateway);
