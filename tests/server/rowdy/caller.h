// A client's end of the link, written out by hand so that a test can bend any rule of it. It calls
// only a port of 127.0.0.1, and never sends anything twice.
#pragma once

#include <enet/enet.h>

#include "protocol/download.h"
#include "protocol/link/handshake.h"

typedef enum {
    CALLER_IDLE, // Or hung up on.
    CALLER_ASKING,
    CALLER_HAS_COOKIE,
    CALLER_CONNECTING,
    CALLER_GREETING,
    CALLER_OPEN,
} CallerStage;

typedef struct {
    Transport transport; // It can only send, to any peer id, and only while open.
    int socket;
    CallerStage stage;
    bool is_deaf; // Once open, it acknowledges nothing.
    uint32_t cookie, connect_id;
    uint16_t head; // Of its datagrams: the slot and session that the server gave it.
    uint16_t numbers[CHANNEL_COUNT]; // Of the last reliable messages that it sent.
    KeyPair identity;
    Handshake handshake;
    Cipher cipher;
    Content manifest; // Zero until it has been offered.
    size_t size;      // Of the datagram that is being filled, without its header.
    uint8_t commands[DATAGRAM_BYTES_MAX - sizeof(ENetProtocolHeader)];
} Caller;

void caller_open(Caller *caller, uint8_t address, uint16_t port); // From 127.0.1.`address`.
void caller_close(Caller *caller);

void caller_ask(Caller *caller);     // For a cookie. It forgets any connection.
void caller_connect(Caller *caller); // With its cookie, as someone new each time.
void caller_listen(Caller *caller);  // Reads all that has come, and goes on with the handshake.
void caller_leave(Caller *caller);   // Says goodbye.

void caller_add(Caller *caller, const void *command, size_t size); // Sends first if it is full.
void caller_flush(Caller *caller);
void caller_send_raw(const Caller *caller, const void *bytes, size_t size);
