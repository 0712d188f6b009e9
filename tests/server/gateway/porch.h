// A gateway on a virtual network and clock. The test plays its callers, and Kubernetes.
#pragma once

#include "protocol/listing.h"
#include "server/cluster/referral.h"
#include "server/gateway/gateway.h"
#include "server/retirement/vacancy.h"
#include "tests/support/network.h"

enum { PORCH_CALLERS_MAX = 64, PORCH_QUESTIONS_MAX = 64, PORCH_MATCHES_MAX = 8 };
enum { PORCH_SERVERS = 2, PORCH_FIRST_PORT = 7001, PORCH_EPOCH = 1000000 };

typedef struct {
    Transport *transport;
    PeerId peer;
    KeyPair keys;
    Hello hello;
    bool is_redirected, is_refused;
    Redirect redirect;
    Referral referral; // From the redirect's ticket.
    Refusal refusal;
    Listing listing;
    VacancyAnswer vacancy;
} Caller;

typedef struct {
    KubeQuestion question;
    MatchValue value;
    KubeAvoided avoided;
    uint64_t tag;
} Question;

// Its games are "duel", for two, and "party", for four. Its servers are "s0" and "s1".
typedef struct {
    Network *network;
    Gateway *gateway;
    GatewayOptions options;
    KeyPair keys;
    GameInfo infos[2];
    const GameInfo *games[2];
    double now;
    Caller callers[PORCH_CALLERS_MAX];
    uint32_t caller_count;
    uint32_t host; // Of the callers to come.

    Question questions[PORCH_QUESTIONS_MAX]; // Allocations without an answer, oldest first.
    uint32_t question_count;
    uint64_t census_tag; // A census is answered at the next step, from `servers`.
    uint32_t censuses;
    bool is_api_down;
    CensusEntry servers[PORCH_SERVERS];
    MatchValue values[PORCH_SERVERS][PORCH_MATCHES_MAX];
    Occupancy matches[PORCH_SERVERS][PORCH_MATCHES_MAX];
} Porch;

int porch_set_up(void **state);
int porch_tear_down(void **state);
void porch_restart(Porch *porch); // With `options` as they are now, and knowing nothing.
void porch_run(Porch *porch, double seconds);

Caller *porch_connect(Porch *porch, const KeyPair *keys); // NULL for new ones.
Caller *porch_call(Porch *porch, Hello hello);            // Fills in the version, if it is zero.
Caller *porch_call_as(Porch *porch, const KeyPair *keys, Hello hello);
Caller *porch_return(Porch *porch, const Caller *unseated); // With its ticket.

// Answers the oldest allocation, and gives it. One that is placed joins that server's list.
Question porch_answer(Porch *porch, KubeOutcome outcome, uint32_t server);

// Makes a server report a public match from the next census on.
Occupancy *porch_host(Porch *porch, uint32_t server, uint32_t game, uint32_t number,
                      uint32_t players);
