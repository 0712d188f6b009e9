#include "server/host/roll.h"

#include <inttypes.h>
#include <stdio.h>
#include <string.h>

Member roll_member(const Seat *seat) {
    Member member = {.id = seat->player,
                     .role = seat->spectates ? MEMBER_SPECTATOR : MEMBER_PLAYER,
                     .connected = seat->is_connected};
    memcpy(member.name, seat->name, sizeof member.name);
    return member;
}

Member roll_bot(const Room *room, uint32_t index) {
    Member member = {.id = room->bots[index], .role = MEMBER_BOT, .connected = true};
    snprintf(member.name, sizeof member.name, "Bot %" PRIu32, index + 1);
    return member;
}

void roll_announce(const Room *room, const Member *member) {
    for (uint32_t i = 0; i < room->seat_count; i++) {
        if (room->seats[i]->peer) {
            company_send_member(room->shared->options.transport, room->seats[i]->peer, member);
        }
    }
}

void roll_announce_departure(const Room *room, uint32_t id) {
    roll_announce(room, &(Member){.id = id, .role = MEMBER_GONE});
}

void roll_chat(const Room *room, const Seat *from, const char *text) {
    ChatLine line = {.from = from->player};
    memcpy(line.name, from->name, sizeof line.name);
    snprintf(line.text, sizeof line.text, "%s", text);
    for (uint32_t i = 0; i < room->seat_count; i++) {
        if (room->seats[i]->peer) {
            company_send_chat(room->shared->options.transport, room->seats[i]->peer, &line);
        }
    }
}

void roll_notice(const Room *room, const char *text) {
    roll_chat(room, &(Seat){0}, text);
}

void roll_call(const Room *room, const Seat *newcomer) {
    Transport *transport = room->shared->options.transport;
    for (uint32_t i = 0; i < room->seat_count; i++) {
        if (room->seats[i] != newcomer) {
            const Member member = roll_member(room->seats[i]);
            company_send_member(transport, newcomer->peer, &member);
        }
    }
    for (uint32_t i = 0; i < room->bot_count; i++) {
        const Member bot = roll_bot(room, i);
        company_send_member(transport, newcomer->peer, &bot);
    }
    if (room->is_paused) {
        company_send_chat(transport, newcomer->peer, &(ChatLine){.text = ROLL_PAUSED_TEXT});
    }
}
