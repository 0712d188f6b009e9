// Control messages among those who are in a match: who is there, what they say and where they look.
// A client sends and gets them only once it is seated.
#pragma once

#include "protocol/message.h"
#include "shared/math/vec2.h"

enum {
    MEMBER_FIRST_SPECTATOR = 1 << 30, // Ids below this are those of players.
    ROSTER_SPECTATORS_MAX = 64,
    ROSTER_MEMBERS_MAX = GAME_PLAYERS_MAX + ROSTER_SPECTATORS_MAX,
    CHAT_TEXT_BYTES = 256, // With the terminating zero.
};

// These numbers travel on the wire.
typedef enum { MEMBER_GONE, MEMBER_PLAYER, MEMBER_BOT, MEMBER_SPECTATOR } MemberRole;

typedef struct {
    uint32_t id;
    MemberRole role;
    bool connected;
    char name[PLAYER_NAME_BYTES];
} Member;

// All zero is empty. Each MESSAGE_SEATED is followed by every member, so empty it then.
typedef struct {
    uint32_t count;
    Member members[ROSTER_MEMBERS_MAX]; // By rising id, so spectators come last.
} MemberList;

typedef struct {
    uint32_t from; // A member's id, or zero for the server itself.
    char name[PLAYER_NAME_BYTES];
    char text[CHAT_TEXT_BYTES];
} ChatLine;

// What a spectator looks at.
typedef struct {
    uint32_t player;   // Whose camera to follow, or zero to roam...
    Vec2 center, size; // ...over this rectangle of the scene. The server limits its size.
} Watch;

// Adds, changes or removes one. False, changing nothing, if there is no room.
bool company_update(MemberList *list, const Member *member);
const Member *company_find(const MemberList *list, uint32_t id); // Or NULL.

// From the server.
void company_send_member(Transport *transport, PeerId peer, const Member *member);
void company_send_chat(Transport *transport, PeerId peer, const ChatLine *line);

// From a client. A view is the size of its screen in the game's points, for the resize scale mode.
void company_send_say(Transport *transport, PeerId peer, const char *text);
void company_send_watch(Transport *transport, PeerId peer, const Watch *watch);
void company_send_view(Transport *transport, PeerId peer, Vec2 size);

// Each takes what message_open gave, and reports through its flag. Names and texts come out clean.
void company_read_member(Reader *reader, Member *out);
void company_read_chat(Reader *reader, ChatLine *out);
void company_read_say(Reader *reader, char out[CHAT_TEXT_BYTES]);
void company_read_watch(Reader *reader, Watch *out);
Vec2 company_read_view(Reader *reader);
