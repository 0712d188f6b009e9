// Answers a client that asks for the outlines of bodies. It only reads the match.
#pragma once

#include "server/host/lobby_parts.h"

// For a seated guest. Asking again within a twentieth of a second gets no answer.
void surveyor_answer(const Lobby *lobby, Guest *guest, Reader *request, double now);
