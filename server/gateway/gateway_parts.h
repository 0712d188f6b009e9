// What the files of gateway.h share.
#pragma once

#include "server/cluster/referral.h"
#include "server/directory/match_code.h"
#include "server/directory/turnstile.h"
#include "server/gateway/gateway.h"
#include "server/gateway/gazetteer.h"
#include "server/retirement/vacancy.h"

// Addresses, or keys, that fall in one slot share it, so that memory is fixed.
enum { CREATOR_SLOTS = 1 << 16, REGULAR_SLOTS = 1 << 18 };

typedef enum {
    VISITOR_EXPECTED,   // It has yet to say hello.
    VISITOR_ON_CENSUS,  // It awaits one that is asked for after its hello.
    VISITOR_ON_REQUEST, // It awaits the answer with its `tag`.
    VISITOR_SERVER,     // One of the fleet's own.
    VISITOR_GONE,       // To be swept away.
} VisitorState;

typedef struct {
    PeerId peer;
    PeerInfo info;
    VisitorState state;
    double deadline;
    double lists_since;
    uint32_t lists;
    uint64_t tag; // Of a request. On a census, the last that was given out before its hello.
    bool has_fresh_census;
    Hello hello;
    uint32_t game; // GAZETTEER_NO_GAME for any.
    char bound_name[PLAYER_NAME_BYTES];
    char failed_server[MEMBERSHIP_SERVER_NAME_BYTES]; // Of a ticket that it has brought back.
    bool blames_server; // More than a full match seems to be wrong there.

    MatchCode code; // Of the private match that it is to enter.
} Visitor;

// An allocation that is wanted. Contention makes it be asked again, until its deadline.
typedef struct {
    uint64_t tag;
    KubeQuestion question;
    MatchValue value;
    char shunned[MEMBERSHIP_SERVER_NAME_BYTES]; // Empty, or a server to take only as the last.
    bool is_asked;
    double ask_at, deadline;
    PeerId mover; // Zero, or the retiring server that wants it...
    VacancyQuestion move;
} Request;

// The public match to which a key was last sent, where it may still have a seat.
typedef struct {
    uint32_t mark;
    uint32_t number;
    bool had_returned; // That was after a ticket had failed.
} Regular;

struct Gateway {
    GatewayOptions options;
    GatewayFigures figures;
    Gazetteer gazetteer;
    Unpacker unpacker;
    double now;
    ARRAY(Visitor) visitors;
    IdMap visitor_places; // By peer.
    double next_sweep;
    ARRAY(Request) requests;
    uint64_t last_tag;
    uint64_t census_tag; // Zero unless one is under way.
    double census_asked_at;
    bool wants_census; // Somebody is waiting for one.
    bool has_lost_api;
    double next_complaint;
    uint64_t salt;
    Turnstile guessers;
    double creator_forgiven_at[CREATOR_SLOTS]; // Counted from `started_at`.
    double started_at;
    Regular regulars[REGULAR_SLOTS];
};

// gateway.c
void gateway_dismiss(Gateway *gateway, Visitor *visitor);
void gateway_refuse(Gateway *gateway, Visitor *visitor, RefusalReason reason, const char *format,
                    ...) PRINTF_LIKE(4, 5);

// usher.c: which match a hello leads to. Each call redirects, refuses or leaves the visitor
// waiting.
void usher_receive(Gateway *gateway, Visitor *visitor);
void usher_decide(Gateway *gateway, Visitor *visitor); // Again, after a census.
void usher_conclude(Gateway *gateway, const Request *request, const KubeAnswer *answer);
void usher_refuse_unreachable(Gateway *gateway, Visitor *visitor);

// requests.c: the questions to Kubernetes.
// NULL past GATEWAY_REQUESTS_MAX. It lasts until the next call of these.
Request *requests_add(Gateway *gateway, KubeQuestion question, const char *value);
void requests_add_move(Gateway *gateway, PeerId mover, const VacancyQuestion *question);
void requests_advance(Gateway *gateway);
