// What a server says about a game before play: the welcome, then its buttons and texture names.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "protocol/message.h"
#include "shared/base/array.h"

// All zero is one that has been told nothing.
typedef struct {
    Welcome welcome;
    uint32_t buttons_received;
    ARRAY(char *) textures; // Texture n is at n - 1.
} Briefing;

// Takes a welcome, buttons or textures message, from message_open. One that is malformed or out of
// turn, or that memory cannot hold, fails the reader; only briefing_free is then left.
void briefing_read(Briefing *briefing, MessageKind kind, Reader *reader);

bool briefing_is_complete(const Briefing *briefing);
void briefing_free(Briefing *briefing);           // Leaves it all zero.
void briefing_move(Briefing *to, Briefing *from); // Frees what `to` had.
