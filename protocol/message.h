// Control messages, which travel on CHANNEL_CONTROL. docs/protocol.md gives their layout.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/transport.h"
#include "protocol/wire.h"
#include "shared/base/reader.h"
#include "shared/base/writer.h"
#include "shared/content/game_info.h"
#include "shared/node/gesture.h"

// These numbers, and the reasons below, travel on the wire.
typedef enum {
    MESSAGE_HELLO = MESSAGE_FIRST_CONTROL,
    MESSAGE_REFUSAL,
    MESSAGE_REDIRECT,
    MESSAGE_WELCOME,
    MESSAGE_BUTTONS,
    MESSAGE_TEXTURES,
    MESSAGE_READY,
    MESSAGE_SEATED,
    MESSAGE_ENDED,
    MESSAGE_GESTURE,
    MESSAGE_SURVEY, // survey.h
    MESSAGE_LIST,   // listing.h
    MESSAGE_LISTED_GAME,
    MESSAGE_LISTED_MATCH,
    MESSAGE_LIST_END,
    MESSAGE_MEMBER, // company.h
    MESSAGE_SAY,
    MESSAGE_CHAT,
    MESSAGE_WATCH,
    MESSAGE_VIEW,
    MESSAGE_KIND_COUNT,
} MessageKind;

enum {
    MESSAGE_TEXT_BYTES = 512, // These five count the terminating zero.
    MESSAGE_TEXTURE_NAME_BYTES = 256,
    MESSAGE_CODE_BYTES = 16,
    MESSAGE_PASSWORD_BYTES = 128,
    MESSAGE_PASS_BYTES = 512,
    MESSAGE_KEY_BYTES = 32,
    MESSAGE_TICKET_BYTES = 256,
    MESSAGE_TEXTURES_MAX = 65536,
};

// Means something only to the server.
typedef struct {
    uint32_t size;
    uint8_t bytes[MESSAGE_TICKET_BYTES];
} Ticket;

// What a locked server asks for. Either may be empty.
typedef struct {
    char password[MESSAGE_PASSWORD_BYTES];
    char pass[MESSAGE_PASS_BYTES]; // The signed ticket from a game's back end, as text.
} Credentials;

// A key that has a seat gets it back, unless its hello names another game, match, code or role.
typedef struct {
    uint32_t version;           // If it is not PROTOCOL_VERSION, the rest is left unread.
    char game[GAME_NAME_BYTES]; // Empty for whatever is being played.
    uint32_t match_id;          // Zero for any.
    bool new_match;             // Unused with a match id.
    char name[PLAYER_NAME_BYTES];
    Ticket ticket; // From the last redirect.
    bool spectate;
    bool is_private; // Makes a match that only its code leads to. Unused with a match id or a code.
    char
        code[MESSAGE_CODE_BYTES]; // Of a private match, as typed: case, spaces and dashes are free.
    bool resume_only;             // Wants the seat that this key has, or else REFUSAL_SEAT_GONE.
    Credentials credentials;
} Hello;

typedef enum {
    REFUSAL_OTHER, // Also stands for any reason that a later version adds.
    REFUSAL_OTHER_VERSION,
    REFUSAL_UNKNOWN_GAME,
    REFUSAL_NO_SUCH_MATCH,
    REFUSAL_MATCH_FULL,
    REFUSAL_SERVER_FULL,
    REFUSAL_TOO_SLOW,
    REFUSAL_BAD_MESSAGES,
    REFUSAL_PASSWORD,       // It is missing or wrong.
    REFUSAL_PASS,           // It is missing, forged, expired or for something else.
    REFUSAL_TOO_MANY_TRIES, // At passwords or codes, from this address.
    REFUSAL_SEAT_GONE,      // There is nothing to resume.
    REFUSAL_REPLACED,       // A newer connection with the same key has taken over.
    REFUSAL_DRAINING,       // The server is about to stop.
    REFUSAL_OVERLOADED,     // Another match would slow those that are running.
    REFUSAL_KICKED,         // An operator has taken the seat away...
    REFUSAL_BANNED,         // ...or keeps this key or address out.
    REFUSAL_REASON_COUNT,
} RefusalReason;

typedef struct {
    RefusalReason reason;
    char text[MESSAGE_TEXT_BYTES]; // For the player.
} Refusal;

typedef struct {
    Address address; // A host of ADDRESS_ANY means the same one.
    bool has_key;
    uint8_t key[MESSAGE_KEY_BYTES]; // The target's public key.
    Ticket ticket;
} Redirect;

typedef struct {
    uint32_t match_id;
    uint32_t texture_count;
    GameInfo game; // Its buttons and the textures' names follow, in as many messages as they need.
    char code[MESSAGE_CODE_BYTES]; // Empty unless the match is private.
    uint32_t grace_ms;             // How long the seat is kept once the connection is lost.
    bool resumed;                  // It is a seat that this key already had.
} Welcome;

typedef struct {
    uint32_t player_id; // A spectator's is MEMBER_FIRST_SPECTATOR or more: see company.h.
    uint32_t tick;      // The player enters the match in the tick after this.
} Seated;

typedef enum { ENDED_OTHER, ENDED_FINISHED, ENDED_FAILED, ENDED_REASON_COUNT } EndedReason;

typedef struct {
    EndedReason reason;
    char text[MESSAGE_TEXT_BYTES];
} Ended;

// Checks a message of any channel, takes its kind, and gives a reader of the values after that.
Reader message_open(Unpacker *unpacker, const void *bytes, size_t size, uint32_t *kind,
                    bool *failed);

// Sending to a peer that has gone does nothing.
void message_send_hello(Transport *transport, PeerId peer, const Hello *hello);
void message_send_refusal(Transport *transport, PeerId peer, const Refusal *refusal);
void message_send_redirect(Transport *transport, PeerId peer, const Redirect *redirect);
void message_send_ready(Transport *transport, PeerId peer);
void message_send_gesture(Transport *transport, PeerId peer, const Gesture *gesture);
void message_send_seated(Transport *transport, PeerId peer, Seated seated);
void message_send_ended(Transport *transport, PeerId peer, const Ended *ended);

// The name of a texture, numbered from 1. One too long for the wire is sent empty.
typedef const char *TextureName(const void *context, uint32_t texture);

// Sends the welcome and all that follows it.
void message_send_welcome(Transport *transport, PeerId peer, const Welcome *welcome,
                          TextureName *texture_name, const void *context);

// Each takes what message_open gave, and reports through its flag. Names and texts come out clean.
void message_read_hello(Reader *reader, Hello *out);
void message_read_refusal(Reader *reader, Refusal *out);
void message_read_redirect(Reader *reader, Redirect *out);
void message_read_welcome(Reader *reader, Welcome *out);
void message_read_seated(Reader *reader, Seated *out);
void message_read_ended(Reader *reader, Ended *out);

// Adds to the `*received` buttons that `game` already has.
void message_read_buttons(Reader *reader, GameInfo *game, uint32_t *received);

// A reader of the next names, given how many of `total` have been received.
Reader message_read_textures(Reader *reader, uint32_t received, uint32_t total);
