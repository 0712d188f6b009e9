// What a server says while a game is being made: that the game has changed, that it is broken, and
// how fast its match runs. docs/protocol.md gives the layouts and the order.
#pragma once

#include "protocol/message.h"
#include "shared/base/error.h"

// These numbers, and those of the two enums below, travel on the wire.
enum { MESSAGE_REBRIEF = 32, MESSAGE_NOTICE, MESSAGE_PACE };

typedef enum {
    REBRIEF_OTHER,     // Also stands for any cause that a later version adds.
    REBRIEF_RELOADED,  // The game's files have changed.
    REBRIEF_RESTARTED, // The match has begun again.
    REBRIEF_LOADED,    // A saved match has taken its place.
    REBRIEF_CAUSE_COUNT,
} RebriefCause;

// May come at any time after a whole briefing. The client sends it straight back, and then all goes
// as after a hello that resumes a seat: a welcome and its lists, downloads, ready, seated, and
// snapshots for an empty mirror, whose ticks may be earlier than before. The server ignores control
// messages and input until the echo. It withdraws any notice, and puts the pace back to normal.
typedef struct {
    uint32_t serial;
    RebriefCause cause;
    uint32_t first_snapshot; // Datagrams with lower numbers are of the old scene: drop them.
} Rebrief;

typedef enum {
    NOTICE_NONE,       // Withdraws the last one.
    NOTICE_LOAD_ERROR, // The files as saved cannot be used, so the old game goes on.
    NOTICE_RUN_ERROR,  // The match is paused until a fix is saved.
    NOTICE_REMARK,     // Nothing is broken, so show it for a while only.
    NOTICE_KIND_COUNT,
} NoticeKind;

enum { NOTICE_FILE_BYTES = 256, NOTICE_TEXT_BYTES = ERROR_MESSAGE_BYTES };

// For a seated client. It replaces the one before.
typedef struct {
    NoticeKind kind;
    char file[NOTICE_FILE_BYTES]; // Empty, and the line zero, where that is not known.
    uint32_t line;
    char text[NOTICE_TEXT_BYTES]; // The whole message, place and traceback too. Lines end in '\n'.
} Notice;

enum { PACE_SLOWDOWN_MAX = 64 };

// For a seated client, on each change. A match that is paused may still be stepped.
typedef struct {
    bool is_paused;
    uint32_t slowdown; // A tick takes this many times as long as usual: 1 or more.
} Tempo;

// Takes the file and line from a message that begins "FILE:LINE:".
Notice notice_make(NoticeKind kind, const char *message);

void notice_send_rebrief(Transport *transport, PeerId peer, Rebrief rebrief);
void notice_send(Transport *transport, PeerId peer, const Notice *notice); // In several messages.
void notice_send_pace(Transport *transport, PeerId peer, Tempo pace);

// Each takes what message_open gave, and reports through its flag.
Rebrief notice_read_rebrief(Reader *reader);
Tempo notice_read_pace(Reader *reader);
// Adds one message to `arriving`, which starts all zero. True once that is whole, and clean.
bool notice_read(Reader *reader, Notice *arriving);
