// Gives the outlines of bodies to a client or an operator. It only reads the match.
#pragma once

#include "server/host/lobby_parts.h"
#include "server/host/summaries.h"

// For a seated guest. Asking again within a twentieth of a second gets no answer.
void surveyor_answer(const Lobby *lobby, Guest *guest, Reader *request, double now);

void surveyor_plan(const Room *room, Plan *out); // With those that are hidden from players.
