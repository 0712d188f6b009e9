#include "protocol/company.h"

#include <string.h>

#include "protocol/message_parts.h"

static const float SCENE_POINTS_MAX = 1 << 24;

// Where the member is, or would go.
static uint32_t place_of(const MemberList *list, uint32_t id) {
    uint32_t place = 0;
    while (place < list->count && list->members[place].id < id) {
        place++;
    }
    return place;
}

const Member *company_find(const MemberList *list, uint32_t id) {
    const uint32_t place = place_of(list, id);
    return place < list->count && list->members[place].id == id ? &list->members[place] : NULL;
}

bool company_update(MemberList *list, const Member *member) {
    const uint32_t place = place_of(list, member->id);
    Member *at = list->members + place;
    const bool is_known = place < list->count && at->id == member->id;
    if (member->role == MEMBER_GONE) {
        if (is_known) {
            memmove(at, at + 1, (--list->count - place) * sizeof *at);
        }
        return true;
    }
    if (!is_known) {
        if (list->count == ROSTER_MEMBERS_MAX) {
            return false;
        }
        memmove(at + 1, at, (list->count++ - place) * sizeof *at);
    }
    *at = *member;
    return true;
}

// Writing

static void write_pair(Writer *writer, Vec2 pair) {
    writer_number(writer, pair.x);
    writer_number(writer, pair.y);
}

void company_send_member(Transport *transport, PeerId peer, const Member *member) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_MEMBER, 4);
    writer_uint(&writer, member->id);
    writer_uint(&writer, member->role);
    writer_bool(&writer, member->connected);
    clean_text_write(&writer, member->name);
    message_send(transport, peer, &writer);
}

void company_send_chat(Transport *transport, PeerId peer, const ChatLine *line) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_CHAT, 3);
    writer_uint(&writer, line->from);
    clean_text_write(&writer, line->name);
    clean_text_write(&writer, line->text);
    message_send(transport, peer, &writer);
}

void company_send_say(Transport *transport, PeerId peer, const char *text) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_SAY, 1);
    clean_text_write(&writer, text);
    message_send(transport, peer, &writer);
}

void company_send_watch(Transport *transport, PeerId peer, const Watch *watch) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_WATCH, 5);
    writer_uint(&writer, watch->player);
    write_pair(&writer, watch->center);
    write_pair(&writer, watch->size);
    message_send(transport, peer, &writer);
}

void company_send_view(Transport *transport, PeerId peer, Vec2 size) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_VIEW, 2);
    write_pair(&writer, size);
    message_send(transport, peer, &writer);
}

// Reading

static Vec2 read_pair(Reader *reader, float lowest) {
    const float x = reader_within(reader, lowest, SCENE_POINTS_MAX);
    return (Vec2){x, reader_within(reader, lowest, SCENE_POINTS_MAX)};
}

void company_read_member(Reader *reader, Member *out) {
    *out = (Member){.id = message_read_between(reader, 1, UINT32_MAX)};
    const uint32_t role = reader_uint32(reader);
    out->role = role <= MEMBER_SPECTATOR ? (MemberRole)role : MEMBER_SPECTATOR;
    out->connected = reader_bool(reader);
    clean_text_read(reader, out->name, sizeof out->name);
}

void company_read_chat(Reader *reader, ChatLine *out) {
    *out = (ChatLine){.from = reader_uint32(reader)};
    clean_text_read(reader, out->name, sizeof out->name);
    clean_text_read(reader, out->text, sizeof out->text);
}

void company_read_say(Reader *reader, char out[CHAT_TEXT_BYTES]) {
    clean_text_read(reader, out, CHAT_TEXT_BYTES);
}

void company_read_watch(Reader *reader, Watch *out) {
    out->player = reader_uint32(reader);
    out->center = read_pair(reader, -SCENE_POINTS_MAX);
    out->size = read_pair(reader, 0);
}

Vec2 company_read_view(Reader *reader) {
    return read_pair(reader, 0);
}
