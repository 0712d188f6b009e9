// What a retiring server asks a gateway, "where can this match go?", and the answer. They travel on
// CHANNEL_DOWNLOAD in place of a player's hello, and docs/handover.md lays them out. The link has
// proved both keys, so each end only checks that the other's is the fleet's own.
#pragma once

#include "protocol/transport.h"

enum {
    VACANCY_VERSION = 1,
    VACANCY_VALUE_BYTES = 128, // Each with its terminating zero.
    VACANCY_SERVER_BYTES = 64,
    VACANCY_REASON_BYTES = 256,
    VACANCY_QUESTIONS_MAX = 4,   // Unanswered on one connection. Answers may come in any order.
    VACANCY_ANSWER_SECONDS = 10, // After which the server hangs up, and dials again.
};

typedef struct {
    uint32_t serial;                   // The answer repeats it.
    char value[VACANCY_VALUE_BYTES];   // The match's, to add to the target's list.
    char server[VACANCY_SERVER_BYTES]; // The GameServer that asks, which is never the answer.
    char avoid[VACANCY_SERVER_BYTES];  // Empty, or one that failed to take it: prefer any other.
} VacancyQuestion;

// These numbers travel.
typedef enum { VACANCY_FOUND, VACANCY_NO_ROOM, VACANCY_FAILED } VacancyVerdict;

typedef struct {
    uint32_t serial;
    VacancyVerdict verdict;
    Address address;                   // If one is found: its game port, as players reach it...
    char server[VACANCY_SERVER_BYTES]; // ...and its name.
    char reason[VACANCY_REASON_BYTES]; // Of a failure, for the log.
} VacancyAnswer;

void vacancy_ask(Transport *transport, PeerId peer, const VacancyQuestion *question);
void vacancy_answer(Transport *transport, PeerId peer, const VacancyAnswer *answer);

// False for any other message.
bool vacancy_read_question(const TransportEvent *event, VacancyQuestion *out);
bool vacancy_read_answer(const TransportEvent *event, VacancyAnswer *out);
