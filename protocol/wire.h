// What every message shares. Each is one msgpack array that starts with its kind and fits one
// datagram. Readers ignore values after the last that they know, so a message can grow.
#pragma once

enum {
    PROTOCOL_VERSION = 1,
    DEFAULT_PORT = 7460,
    DATAGRAM_BYTES_MAX = 1200, // Small enough for VPNs.
    MESSAGE_BYTES_MAX = 1140,  // Leaves room for ENet's headers, and for a nonce and a tag.
};

// Apart, so that a lost reliable message holds up no other kind.
typedef enum {
    CHANNEL_CONTROL,  // Reliable and in order.
    CHANNEL_SNAPSHOT, // Unreliable, in any order.
    CHANNEL_INPUT,    // Unreliable, in any order.
    CHANNEL_DOWNLOAD, // Reliable and in order.
    CHANNEL_COUNT,
} Channel;

// The kinds of control messages, in message.h, follow these.
enum { MESSAGE_SNAPSHOT, MESSAGE_INPUT, MESSAGE_FIRST_CONTROL };
