// Seals and opens one connection's messages, as docs/link.md describes. It reads no clock or
// socket.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/transport.h"

enum {
    CIPHER_KEY_BYTES = 32,
    CIPHER_TAG_BYTES = 16,
    CIPHER_NUMBER_BYTES = 2, // Only on unreliable channels: the others arrive in order.
    CIPHER_SEALED_BYTES_MAX = CIPHER_NUMBER_BYTES + MESSAGE_BYTES_MAX + CIPHER_TAG_BYTES,
    CIPHER_WINDOW = 64, // How many of the latest numbers may still arrive.
};

// Start from zero, with the keys set.
typedef struct {
    uint8_t send_key[CIPHER_KEY_BYTES], receive_key[CIPHER_KEY_BYTES];
    struct {
        uint64_t sent;
        uint64_t expected; // One more than the highest number opened.
        uint64_t opened;   // Bit n stands for the number `expected` - 1 - n.
    } channels[CHANNEL_COUNT];
} Cipher;

static inline size_t cipher_overhead(Channel channel) {
    return CIPHER_TAG_BYTES + (transport_is_reliable(channel) ? 0 : CIPHER_NUMBER_BYTES);
}

// Writes `size` + cipher_overhead bytes.
void cipher_seal(Cipher *cipher, Channel channel, const void *message, size_t size, uint8_t *out);

// Gives the size of the message, which it writes to `out`. Zero, changing nothing, for one that is
// forged, damaged, repeated or too late.
size_t cipher_open(Cipher *cipher, Channel channel, const uint8_t *sealed, size_t size,
                   uint8_t out[MESSAGE_BYTES_MAX]);

// The 32 bits that ENet's disconnect carries. A forged goodbye reads as DISCONNECT_TIMED_OUT.
uint32_t cipher_seal_goodbye(const Cipher *cipher, DisconnectReason reason);
bool cipher_knows_goodbye(const Cipher *cipher, uint32_t goodbye); // The other end sealed it.
DisconnectReason cipher_open_goodbye(const Cipher *cipher, uint32_t goodbye);
