#include "protocol/message.h"

#include <string.h>

#include "protocol/message_parts.h"
#include "shared/base/utf8.h"

enum {
    BUTTONS_PER_MESSAGE = 16,
    STRING_HEADER_BYTES = 2,
    // Leaves room for the kind, a texture's number and two array headers.
    TEXTURE_BYTES_PER_MESSAGE = MESSAGE_BYTES_MAX - 16,
};

// Writing

void message_send_hello(Transport *transport, PeerId peer, const Hello *hello) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_HELLO, 12);
    writer_uint(&writer, hello->version);
    clean_text_write(&writer, hello->game);
    writer_uint(&writer, hello->match_id);
    writer_bool(&writer, hello->new_match);
    clean_text_write(&writer, hello->name);
    writer_binary(&writer, hello->ticket.bytes, hello->ticket.size);
    writer_bool(&writer, hello->spectate);
    writer_bool(&writer, hello->is_private);
    clean_text_write(&writer, hello->code);
    writer_bool(&writer, hello->resume_only);
    message_write_credentials(&writer, &hello->credentials);
    message_send(transport, peer, &writer);
}

static void send_reason(Transport *transport, PeerId peer, MessageKind kind, uint32_t reason,
                        const char *text) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, kind, 2);
    writer_uint(&writer, reason);
    clean_text_write(&writer, text);
    message_send(transport, peer, &writer);
}

void message_send_refusal(Transport *transport, PeerId peer, const Refusal *refusal) {
    send_reason(transport, peer, MESSAGE_REFUSAL, refusal->reason, refusal->text);
}

void message_send_ended(Transport *transport, PeerId peer, const Ended *ended) {
    send_reason(transport, peer, MESSAGE_ENDED, ended->reason, ended->text);
}

void message_send_redirect(Transport *transport, PeerId peer, const Redirect *redirect) {
    const uint32_t host = redirect->address.host;
    const uint8_t octets[] = {(uint8_t)(host >> 24), (uint8_t)(host >> 16), (uint8_t)(host >> 8),
                              (uint8_t)host};
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_REDIRECT, 4);
    writer_binary(&writer, octets, host == ADDRESS_ANY ? 0 : sizeof octets);
    writer_uint(&writer, redirect->address.port);
    writer_binary(&writer, redirect->key, redirect->has_key ? sizeof redirect->key : 0);
    writer_binary(&writer, redirect->ticket.bytes, redirect->ticket.size);
    message_send(transport, peer, &writer);
}

void message_send_ready(Transport *transport, PeerId peer) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    const Writer writer = message_begin(buffer, MESSAGE_READY, 0);
    message_send(transport, peer, &writer);
}

void message_send_gesture(Transport *transport, PeerId peer, const Gesture *gesture) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_GESTURE, 1);
    gesture_write(gesture, &writer);
    message_send(transport, peer, &writer);
}

void message_send_seated(Transport *transport, PeerId peer, Seated seated) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_SEATED, 2);
    writer_uint(&writer, seated.player_id);
    writer_uint(&writer, seated.tick);
    message_send(transport, peer, &writer);
}

static void send_buttons(Transport *transport, PeerId peer, const ButtonInfo *buttons,
                         uint32_t count) {
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_BUTTONS, 1);
    writer_array(&writer, count);
    for (const ButtonInfo *button = buttons; button < buttons + count; button++) {
        writer_array(&writer, 2);
        clean_text_write(&writer, button->name);
        writer_array(&writer, button->binding_count);
        for (uint32_t i = 0; i < button->binding_count; i++) {
            writer_uint(&writer, button->bindings[i]);
        }
    }
    message_send(transport, peer, &writer);
}

static void send_textures(Transport *transport, PeerId peer, uint32_t total,
                          TextureName *texture_name, const void *context) {
    for (uint32_t sent = 0; sent < total;) {
        uint8_t name_bytes[TEXTURE_BYTES_PER_MESSAGE];
        Writer names = writer_into(name_bytes, sizeof name_bytes);
        uint32_t count = 0;
        for (; sent + count < total; count++) {
            const char *name = texture_name(context, sent + count + 1);
            const size_t size = strlen(name);
            const bool can_travel = size < MESSAGE_TEXTURE_NAME_BYTES && utf8_is_valid(name, size);
            const size_t size_sent = can_travel ? size : 0;
            if (names.size + STRING_HEADER_BYTES + size_sent > names.capacity) {
                break;
            }
            writer_text(&names, name, size_sent);
        }
        uint8_t buffer[MESSAGE_BYTES_MAX];
        Writer writer = message_begin(buffer, MESSAGE_TEXTURES, 2);
        writer_uint(&writer, sent + 1);
        writer_array(&writer, count);
        writer_raw(&writer, names.bytes, names.size);
        message_send(transport, peer, &writer);
        sent += count;
    }
}

void message_send_welcome(Transport *transport, PeerId peer, const Welcome *welcome,
                          TextureName *texture_name, const void *context) {
    const GameInfo *game = &welcome->game;
    uint8_t buffer[MESSAGE_BYTES_MAX];
    Writer writer = message_begin(buffer, MESSAGE_WELCOME, 16);
    writer_uint(&writer, welcome->match_id);
    clean_text_write(&writer, game->name);
    clean_text_write(&writer, game->title);
    writer_uint(&writer, game->width);
    writer_uint(&writer, game->height);
    writer_uint(&writer, game->max_players);
    writer_uint(&writer, game->tick_rate);
    writer_uint(&writer, game->ticks_per_snapshot);
    writer_bool(&writer, game->uses_pointer);
    writer_array(&writer, game->stick_count);
    for (uint32_t i = 0; i < game->stick_count; i++) {
        writer_array(&writer, 2);
        clean_text_write(&writer, game->sticks[i].name);
        writer_uint(&writer, game->sticks[i].source);
    }
    writer_uint(&writer, game->button_count);
    writer_uint(&writer, welcome->texture_count);
    writer_uint(&writer, game->scale_mode);
    clean_text_write(&writer, welcome->code);
    writer_uint(&writer, welcome->grace_ms);
    writer_bool(&writer, welcome->resumed);
    message_send(transport, peer, &writer);

    for (uint32_t sent = 0; sent < game->button_count; sent += BUTTONS_PER_MESSAGE) {
        const uint32_t left = game->button_count - sent;
        send_buttons(transport, peer, game->buttons + sent,
                     left < BUTTONS_PER_MESSAGE ? left : BUTTONS_PER_MESSAGE);
    }
    send_textures(transport, peer, welcome->texture_count, texture_name, context);
}

// Reading

// For bytes that are either all there or left out.
static bool read_optional_bytes(Reader *reader, uint8_t *out, size_t size) {
    const uint32_t found = message_read_bytes(reader, out, size);
    message_expect(reader, found == 0 || found == size);
    return found > 0;
}

// A reason from a later version reads as zero, which is "other".
static uint32_t read_reason(Reader *reader, uint32_t known_count) {
    const uint32_t reason = reader_uint32(reader);
    return reason < known_count ? reason : 0;
}

Reader message_open(Unpacker *unpacker, const void *bytes, size_t size, uint32_t *kind,
                    bool *failed) {
    Reader root = reader_open(unpacker, bytes, size, failed);
    Reader values = reader_array(&root);
    *kind = reader_uint32(&values);
    return values;
}

void message_read_hello(Reader *reader, Hello *out) {
    *out = (Hello){.version = reader_uint32(reader)};
    if (out->version != PROTOCOL_VERSION) {
        return;
    }
    clean_text_read(reader, out->game, sizeof out->game);
    out->match_id = reader_uint32(reader);
    out->new_match = reader_bool(reader);
    clean_text_read(reader, out->name, sizeof out->name);
    out->ticket.size = message_read_bytes(reader, out->ticket.bytes, sizeof out->ticket.bytes);
    if (reader->left > 0) { // A plain hello may stop here.
        out->spectate = reader_bool(reader);
        out->is_private = reader_bool(reader);
        clean_text_read(reader, out->code, sizeof out->code);
        out->resume_only = reader_bool(reader);
        message_read_credentials(reader, &out->credentials);
    }
}

void message_read_refusal(Reader *reader, Refusal *out) {
    out->reason = (RefusalReason)read_reason(reader, REFUSAL_REASON_COUNT);
    clean_text_read(reader, out->text, sizeof out->text);
}

void message_read_ended(Reader *reader, Ended *out) {
    out->reason = (EndedReason)read_reason(reader, ENDED_REASON_COUNT);
    clean_text_read(reader, out->text, sizeof out->text);
}

void message_read_redirect(Reader *reader, Redirect *out) {
    *out = (Redirect){0};
    uint8_t octets[4] = {0};
    if (read_optional_bytes(reader, octets, sizeof octets)) {
        for (size_t i = 0; i < sizeof octets; i++) {
            out->address.host = out->address.host << 8 | octets[i];
        }
    }
    out->address.port = (uint16_t)message_read_between(reader, 1, UINT16_MAX);
    out->has_key = read_optional_bytes(reader, out->key, sizeof out->key);
    out->ticket.size = message_read_bytes(reader, out->ticket.bytes, sizeof out->ticket.bytes);
}

void message_read_seated(Reader *reader, Seated *out) {
    out->player_id = message_read_between(reader, 1, UINT32_MAX);
    out->tick = reader_uint32(reader);
}

// Clients look for art in a folder of the game's name, so it must not lead anywhere else.
static bool is_folder_name(const char *name) {
    return name[0] && !strpbrk(name, "/\\") && strcmp(name, ".") != 0 && strcmp(name, "..") != 0;
}

void message_read_welcome(Reader *reader, Welcome *out) {
    *out = (Welcome){.match_id = message_read_between(reader, 1, UINT32_MAX)};
    GameInfo *game = &out->game;
    clean_text_read(reader, game->name, sizeof game->name);
    message_expect(reader, is_folder_name(game->name));
    clean_text_read(reader, game->title, sizeof game->title);
    game->width = message_read_between(reader, 1, MESSAGE_VIEW_POINTS_MAX);
    game->height = message_read_between(reader, 1, MESSAGE_VIEW_POINTS_MAX);
    game->max_players = message_read_between(reader, 1, GAME_PLAYERS_MAX);
    game->tick_rate = message_read_between(reader, 1, GAME_TICK_RATE_MAX);
    game->ticks_per_snapshot = message_read_between(reader, 1, GAME_TICK_RATE_MAX);
    game->uses_pointer = reader_bool(reader);
    Reader sticks = reader_array(reader);
    message_expect(reader, sticks.left <= INPUT_STICKS_MAX);
    while (sticks.left > 0 && !*reader->failed) {
        StickInfo *stick = &game->sticks[game->stick_count++];
        Reader fields = reader_array(&sticks);
        clean_text_read(&fields, stick->name, sizeof stick->name);
        stick->source = (StickSource)message_read_between(&fields, STICK_LEFT, STICK_RIGHT);
    }
    game->button_count = message_read_between(reader, 0, INPUT_BUTTONS_MAX);
    out->texture_count = message_read_between(reader, 0, MESSAGE_TEXTURES_MAX);
    game->scale_mode = (ScaleMode)message_read_between(reader, 0, SCALE_MODE_COUNT - 1);
    clean_text_read(reader, out->code, sizeof out->code);
    out->grace_ms = reader_uint32(reader);
    out->resumed = reader_bool(reader);
}

void message_read_buttons(Reader *reader, GameInfo *game, uint32_t *received) {
    Reader buttons = reader_array(reader);
    message_expect(reader, buttons.left > 0 && buttons.left <= game->button_count - *received);
    while (buttons.left > 0 && !*reader->failed) {
        ButtonInfo *button = &game->buttons[(*received)++];
        Reader fields = reader_array(&buttons);
        clean_text_read(&fields, button->name, sizeof button->name);
        Reader bindings = reader_array(&fields);
        message_expect(reader, bindings.left <= INPUT_BINDINGS_MAX);
        while (bindings.left > 0 && !*reader->failed) {
            button->bindings[button->binding_count++] =
                (uint16_t)message_read_between(&bindings, 0, UINT16_MAX);
        }
    }
}

Reader message_read_textures(Reader *reader, uint32_t received, uint32_t total) {
    message_expect(reader, reader_uint32(reader) == received + 1);
    const Reader names = reader_array(reader);
    message_expect(reader, names.left > 0 && names.left <= total - received);
    return names;
}
