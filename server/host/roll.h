// Tells the people in a room who else is there, and what they say.
#pragma once

#include "protocol/company.h"
#include "server/host/room.h"

#define ROLL_PAUSED_TEXT "The server's operator has paused the match."

Member roll_member(const Seat *seat);
Member roll_bot(const Room *room, uint32_t index);

// To everyone in the room who has a connection.
void roll_announce(const Room *room, const Member *member);
void roll_announce_departure(const Room *room, uint32_t id);
void roll_chat(const Room *room, const Seat *from, const char *text);
void roll_notice(const Room *room, const char *text); // From the server itself.

// Tells a newcomer of all the others, and of a pause.
void roll_call(const Room *room, const Seat *newcomer);
