// What an inspector does to a match, between ticks. Looking leaves its hash as it was, and an edit
// that is refused leaves it fit to go on.
#pragma once

#include "server/match/match.h"
#include "server/rules/inspection.h"

// As in server/rules/inspection.h.
MUST_USE Status match_inspect_list(Match *match, uint32_t node, InspectionVisit *visit,
                                   void *context, Error *error);
MUST_USE Status match_inspect_set(Match *match, uint32_t node, const char *path, double value,
                                  Error *error);
void match_inspect_time(Match *match, HandlerHook *hook, void *context);

// Puts a node at a point of its parent's space, and stops its body.
MUST_USE Status match_inspect_drag(Match *match, uint32_t node, double x, double y, Error *error);

typedef struct {
    uint32_t player;
    const char *name;
    bool is_bot;
    bool connected; // Unused for a bot.
} MatchSitter;

// Gives the players of a restored match to those who are here now, and sets each one's `player`.
// People take people and bots take bots: first those of the same name, then any in order. Players
// left over leave, and sitters left over join. After a failure, destroy the match.
MUST_USE Status match_inspect_reseat(Match *match, MatchSitter *sitters, uint32_t count,
                                     Error *error);
