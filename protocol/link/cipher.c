#include "protocol/link/cipher.h"

#include <sodium.h>

_Static_assert(CIPHER_KEY_BYTES == crypto_aead_chacha20poly1305_ietf_KEYBYTES &&
                   CIPHER_TAG_BYTES == crypto_aead_chacha20poly1305_ietf_ABYTES,
               "the cipher is ChaCha20-Poly1305");

enum { GOODBYE_CHANNEL = 255, REASON_MASK = 0xF };

typedef struct {
    uint8_t bytes[crypto_aead_chacha20poly1305_ietf_NPUBBYTES];
} Nonce;

static Nonce make_nonce(unsigned channel, uint64_t number) {
    Nonce nonce = {{0, 0, 0, (uint8_t)channel}};
    for (int i = 0; i < 8; i++) {
        nonce.bytes[4 + i] = (uint8_t)(number >> (56 - 8 * i));
    }
    return nonce;
}

void cipher_seal(Cipher *cipher, Channel channel, const void *message, size_t size, uint8_t *out) {
    const uint64_t number = cipher->channels[channel].sent++;
    if (!transport_is_reliable(channel)) {
        *out++ = (uint8_t)(number >> 8);
        *out++ = (uint8_t)number;
    }
    const Nonce nonce = make_nonce(channel, number);
    crypto_aead_chacha20poly1305_ietf_encrypt(out, NULL, message, size, NULL, 0, NULL, nonce.bytes,
                                              cipher->send_key);
}

// The first number from the window's start that ends in these two bytes. A message from before the
// window is thus taken for a later one, and fails to open.
static uint64_t widen_number(uint64_t expected, const uint8_t *bytes) {
    const uint64_t first = expected > CIPHER_WINDOW ? expected - CIPHER_WINDOW : 0;
    return first + (uint16_t)(((uint64_t)bytes[0] << 8 | bytes[1]) - first);
}

size_t cipher_open(Cipher *cipher, Channel channel, const uint8_t *sealed, size_t size,
                   uint8_t out[MESSAGE_BYTES_MAX]) {
    const size_t overhead = cipher_overhead(channel), head = overhead - CIPHER_TAG_BYTES;
    if (size <= overhead || size - overhead > MESSAGE_BYTES_MAX) {
        return 0;
    }
    uint64_t *expected = &cipher->channels[channel].expected;
    uint64_t *opened = &cipher->channels[channel].opened;
    const uint64_t number = head ? widen_number(*expected, sealed) : *expected;
    const Nonce nonce = make_nonce(channel, number);
    if ((number < *expected && *opened >> (*expected - 1 - number) & 1) ||
        crypto_aead_chacha20poly1305_ietf_decrypt(out, NULL, NULL, sealed + head, size - head, NULL,
                                                  0, nonce.bytes, cipher->receive_key) != 0) {
        return 0;
    }
    if (number >= *expected) {
        const uint64_t step = number + 1 - *expected;
        *opened = step < CIPHER_WINDOW ? *opened << step : 0;
        *expected = number + 1;
    }
    *opened |= UINT64_C(1) << (*expected - 1 - number);
    return size - overhead;
}

// So short a tag is enough, since any goodbye ends the connection: a forger has one guess.
static uint32_t make_goodbye(const uint8_t *key, uint32_t reason) {
    const Nonce nonce = make_nonce(GOODBYE_CHANNEL, reason);
    uint8_t tag[CIPHER_TAG_BYTES];
    crypto_aead_chacha20poly1305_ietf_encrypt(tag, NULL, (const uint8_t *)"", 0, NULL, 0, NULL,
                                              nonce.bytes, key);
    return (uint32_t)tag[0] << 24 | (uint32_t)tag[1] << 16 | (uint32_t)tag[2] << 8 |
           (tag[3] & ~(uint32_t)REASON_MASK) | reason;
}

uint32_t cipher_seal_goodbye(const Cipher *cipher, DisconnectReason reason) {
    return make_goodbye(cipher->send_key, reason);
}

DisconnectReason cipher_open_goodbye(const Cipher *cipher, uint32_t goodbye) {
    const uint32_t reason = goodbye & REASON_MASK;
    if (goodbye != make_goodbye(cipher->receive_key, reason)) {
        return DISCONNECT_TIMED_OUT;
    }
    return reason < DISCONNECT_NO_ANSWER ? (DisconnectReason)reason : DISCONNECT_LEFT;
}
