// What an operator does to one lobby, on that lobby's thread. server/service/control.h describes
// each of these, and runs them as errands.
#pragma once

#include "server/host/lobby.h"
#include "server/host/summaries.h"

MUST_USE Status steward_list(const Lobby *lobby, MatchSummaries *out, Error *error); // Adds to it.
MUST_USE Status steward_create(Lobby *lobby, const MatchOrder *order, double now, MatchSummary *out,
                               Error *error);
MUST_USE Status steward_inspect(const Lobby *lobby, uint32_t match_id, MatchDetail *out,
                                Error *error);
MUST_USE Status steward_plan(const Lobby *lobby, uint32_t match_id, Plan *out, Error *error);
MUST_USE Status steward_pause(Lobby *lobby, uint32_t match_id, bool paused, Error *error);
MUST_USE Status steward_end(Lobby *lobby, uint32_t match_id, Error *error);

MUST_USE Status steward_find_person(const Lobby *lobby, uint32_t match_id, uint32_t member_id,
                                    MatchMember *out, Error *error);
MUST_USE Status steward_kick(Lobby *lobby, uint32_t match_id, uint32_t member_id,
                             const char *reason, Error *error);
void steward_enforce(Lobby *lobby, const Ban *ban); // Removes everyone whom it covers.

void steward_announce(const Lobby *lobby, const char *text); // In the chat of every match.
