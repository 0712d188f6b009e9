#include "protocol/link/cipher.h"

#include <sodium.h>
#include <string.h>

#include "shared/base/error.h"

_Static_assert(CIPHER_KEY_BYTES == crypto_aead_chacha20poly1305_ietf_KEYBYTES &&
                   CIPHER_TAG_BYTES == crypto_aead_chacha20poly1305_ietf_ABYTES,
               "the cipher is ChaCha20-Poly1305");

enum { GOODBYE_CHANNEL = 255, REASON_MASK = 0xF, BLOCK_BYTES = 64, STRIDE_BYTES = 4 * BLOCK_BYTES };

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

// The construction of RFC 8439, from libsodium's two halves. Its own makes the blocks of a short
// message one by one, while four at once take no longer than two. The tests compare the results.
typedef struct {
    uint8_t tag_key[BLOCK_BYTES];
    uint8_t text[MESSAGE_BYTES_MAX + STRIDE_BYTES];
} Stream;

static void apply_stream(const uint8_t *key, Nonce nonce, const void *text, size_t size,
                         Stream *out) {
    const size_t padded = (BLOCK_BYTES + size + STRIDE_BYTES - 1) / STRIDE_BYTES * STRIDE_BYTES;
    memset(out, 0, padded);
    memcpy(out->text, text, size);
    crypto_stream_chacha20_ietf_xor((uint8_t *)out, (uint8_t *)out, padded, nonce.bytes, key);
}

static void make_tag(const Stream *stream, const uint8_t *ciphertext, size_t size, uint8_t *tag) {
    uint8_t covered[MESSAGE_BYTES_MAX + 32];
    const size_t lengths_at = (size + 15) / 16 * 16;
    memcpy(covered, ciphertext, size);
    memset(covered + size, 0, 32);
    covered[lengths_at + 8] = (uint8_t)size;
    covered[lengths_at + 9] = (uint8_t)(size >> 8);
    crypto_onetimeauth_poly1305(tag, covered, lengths_at + 16, stream->tag_key);
}

void cipher_seal(Cipher *cipher, Channel channel, const void *message, size_t size, uint8_t *out) {
    REQUIRE(size <= MESSAGE_BYTES_MAX);
    const uint64_t number = cipher->channels[channel].sent++;
    if (!transport_is_reliable(channel)) {
        *out++ = (uint8_t)(number >> 8);
        *out++ = (uint8_t)number;
    }
    Stream stream;
    apply_stream(cipher->send_key, make_nonce(channel, number), message, size, &stream);
    memcpy(out, stream.text, size);
    make_tag(&stream, out, size, out + size);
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
    if (number < *expected && *opened >> (*expected - 1 - number) & 1) {
        return 0;
    }
    Stream stream;
    uint8_t tag[CIPHER_TAG_BYTES];
    apply_stream(cipher->receive_key, make_nonce(channel, number), sealed + head, size - overhead,
                 &stream);
    make_tag(&stream, sealed + head, size - overhead, tag);
    if (crypto_verify_16(tag, sealed + size - CIPHER_TAG_BYTES) != 0) {
        return 0;
    }
    memcpy(out, stream.text, size - overhead);
    if (number >= *expected) {
        const uint64_t step = number + 1 - *expected;
        *opened = step < CIPHER_WINDOW ? *opened << step : 0;
        *expected = number + 1;
    }
    *opened |= UINT64_C(1) << (*expected - 1 - number);
    return size - overhead;
}

// So short a tag is enough, since a forger has few guesses: see the guard.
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

bool cipher_knows_goodbye(const Cipher *cipher, uint32_t goodbye) {
    return goodbye == make_goodbye(cipher->receive_key, goodbye & REASON_MASK);
}

DisconnectReason cipher_open_goodbye(const Cipher *cipher, uint32_t goodbye) {
    if (!cipher_knows_goodbye(cipher, goodbye)) {
        return DISCONNECT_TIMED_OUT;
    }
    const uint32_t reason = goodbye & REASON_MASK;
    return reason < DISCONNECT_NO_ANSWER ? (DisconnectReason)reason : DISCONNECT_LEFT;
}
