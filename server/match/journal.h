// The calls that change a match, as values: to be noted as they are made, and made again.
#pragma once

#include "server/match/match.h"
#include "shared/content/game_info.h"

// Raise it with any change to the engine that gives the same rules and calls another hash.
enum { SIMULATION_VERSION = 1 };

// These numbers are stored in recordings.
typedef enum {
    KEPT_TICK,
    KEPT_JOIN,
    KEPT_LEAVE,
    KEPT_CONNECTED,
    KEPT_INPUT,
    KEPT_VIEW_DELAY,
    KEPT_GESTURE,
    KEPT_TELL,
} KeptKind;

// One call of match.h.
typedef struct {
    KeptKind kind;
    uint32_t player;
    union {
        struct {
            char name[PLAYER_NAME_BYTES];
            bool is_bot;
        } join;
        bool connected;
        InputFrame input;
        uint32_t view_delay;
        Gesture gesture;
        struct {
            const void *bytes; // Borrowed.
            size_t size;
        } told;
    };
} KeptCall;

typedef struct {
    void (*note)(void *context, const KeptCall *call); // Once it has been made, even a failed tick.
    void (*note_edit)(void *context); // The match has changed in a way that no call tells.
    void *context;
} Journal;

void journal_attach(Match *match, Journal journal); // All zero takes it off again.
uint64_t journal_seed(const Match *match);

MUST_USE Status journal_repeat(Match *match, const KeptCall *call, Error *error);
