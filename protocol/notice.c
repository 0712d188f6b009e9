#include "protocol/notice.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "protocol/clean_text.h"
#include "protocol/message_parts.h"

enum { PIECE_BYTES = 768 };

Notice notice_make(NoticeKind kind, const char *message) {
    Notice notice = {.kind = kind};
    snprintf(notice.text, sizeof notice.text, "%s", message);
    const size_t length = strcspn(message, ":\n");
    if (message[length] == ':' && length < sizeof notice.file) {
        char *end = NULL;
        const unsigned long line = strtoul(message + length + 1, &end, 10);
        if (*end == ':' && line > 0 && line <= INT32_MAX) {
            memcpy(notice.file, message, length);
            notice.line = (uint32_t)line;
        }
    }
    return notice;
}

void notice_send_rebrief(Transport *transport, PeerId peer, Rebrief rebrief) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_REBRIEF, 3);
    writer_uint(&writer, rebrief.serial);
    writer_uint(&writer, rebrief.cause);
    writer_uint(&writer, rebrief.first_snapshot);
    message_send(transport, peer, &writer);
}

Rebrief notice_read_rebrief(Reader *reader) {
    Rebrief rebrief = {.serial = message_read_between(reader, 0, UINT32_MAX)};
    const uint32_t cause = message_read_between(reader, 0, UINT32_MAX);
    rebrief.cause = cause < REBRIEF_CAUSE_COUNT ? (RebriefCause)cause : REBRIEF_OTHER;
    rebrief.first_snapshot = message_read_between(reader, 0, UINT32_MAX);
    return rebrief;
}

// The text goes as binary, since a piece may end inside a character.
void notice_send(Transport *transport, PeerId peer, const Notice *notice) {
    const size_t total = strlen(notice->text);
    size_t offset = 0;
    do {
        const size_t size = total - offset < PIECE_BYTES ? total - offset : PIECE_BYTES;
        uint8_t buffer[MESSAGE_BYTES_MAX];
        Writer writer = message_begin(buffer, MESSAGE_NOTICE, 6);
        writer_uint(&writer, notice->kind);
        clean_text_write(&writer, notice->file);
        writer_uint(&writer, notice->line);
        writer_uint(&writer, total);
        writer_uint(&writer, offset);
        writer_binary(&writer, notice->text + offset, size);
        message_send(transport, peer, &writer);
        offset += size;
    } while (offset < total);
}

static void clean_lines(char text[NOTICE_TEXT_BYTES]) {
    char clean[NOTICE_TEXT_BYTES];
    size_t size = 0;
    for (const char *line = text;; line++) {
        const size_t length = strcspn(line, "\n");
        clean_text(clean + size, sizeof clean - size, line, length);
        size += strlen(clean + size);
        line += length;
        if (!*line) {
            break;
        }
        clean[size++] = '\n';
    }
    memcpy(text, clean, size + 1);
}

bool notice_read(Reader *reader, Notice *arriving) {
    const uint32_t kind = message_read_between(reader, 0, UINT32_MAX);
    arriving->kind = kind < NOTICE_KIND_COUNT ? (NoticeKind)kind : NOTICE_REMARK;
    clean_text_read(reader, arriving->file, sizeof arriving->file);
    arriving->line = message_read_between(reader, 0, UINT32_MAX);
    const uint32_t total = message_read_between(reader, 0, NOTICE_TEXT_BYTES - 1);
    const uint32_t offset = message_read_between(reader, 0, total);
    message_expect(reader, offset == 0 || offset == strlen(arriving->text));
    if (*reader->failed) {
        return false;
    }
    const uint32_t end =
        offset + message_read_bytes(reader, (uint8_t *)arriving->text + offset, total - offset);
    arriving->text[end] = 0;
    if (*reader->failed || end < total) {
        return false;
    }
    clean_lines(arriving->text);
    return true;
}

void notice_send_pace(Transport *transport, PeerId peer, Tempo pace) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_PACE, 2);
    writer_bool(&writer, pace.is_paused);
    writer_uint(&writer, pace.slowdown);
    message_send(transport, peer, &writer);
}

Tempo notice_read_pace(Reader *reader) {
    Tempo pace = {.is_paused = reader_bool(reader)};
    pace.slowdown = message_read_between(reader, 1, PACE_SLOWDOWN_MAX);
    return pace;
}
