// Cuts a picture of everything down to what one player was let see.
#pragma once

#include "shared/base/array.h"
#include "shared/base/id_map.h"
#include "shared/node/picture.h"
#include "shared/recording/reel.h"

// All zero is one in which every node is public.
typedef struct {
    IdMap halves[2]; // Of the players' bits, for each node that is not public.
    ARRAY(PictureNode) nodes;
    ARRAY(const PictureNode *) order;
    ARRAY(uint32_t) new_indexes;
} Audience;

void audience_free(Audience *audience);
void audience_forget(Audience *audience);
MUST_USE bool audience_note(Audience *audience,
                            const ReelAudience *change); // False without memory.

// `viewer` is a player's bit, as in a ReelAudience, or zero for a spectator.
bool audience_admits(const Audience *audience, uint32_t node, uint64_t viewer);

// The result borrows from `whole`, lasts until the next call, and is empty if memory runs out.
Picture audience_filter(Audience *audience, Picture whole, uint64_t viewer);
