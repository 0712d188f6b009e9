// The input of a target that takes part in a conversation: a row of steps. Each is one byte that
// says what to do, one more for it to use, and a message behind its size in two bytes, low first.
//
// Linking this also gives libFuzzer a mutator that changes one msgpack value of one message, at
// any depth and inside binary values too, and keeps all the sizes around it right.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/transport.h"

#define SCRIPT_GAME "tests/fuzz/script/game" // The seeds are conversations about this game.

enum { SCRIPT_HEADER_BYTES = 4 };

typedef struct {
    const uint8_t *bytes;
    size_t left;
} Script;

typedef struct {
    uint8_t action; // Below CHANNEL_COUNT, a message on that channel. The rest are the target's.
    uint8_t argument;
    const uint8_t *bytes;
    size_t size;
} ScriptStep;

bool script_next(Script *script, ScriptStep *out); // False at the end.

// As a transport would hand it over, and in memory of just its size, so that ASan sees a read past
// it. The caller frees `bytes`, which is NULL if no transport would deliver such a message.
TransportEvent script_message(const ScriptStep *step, PeerId peer);
