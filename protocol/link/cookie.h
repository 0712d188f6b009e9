// ENet gives a slot to any CONNECT, even from a forged address. So a client first asks for a
// cookie, which only the address's real owner can receive, and passes it as its connect data.
//
// Query and reply are raw datagrams of the same size, so the exchange amplifies nothing. Their form
// is the same in every version of the protocol. Numbers are big-endian, of 32 bits:
//
//     query   FF FF 'J' 'G' 'L' 'R' 00 '?'   nonce   0         0
//     reply   FF FF 'J' 'G' 'L' 'R' 00 '!'   nonce   version   cookie
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/address.h"

enum {
    COOKIE_MESSAGE_BYTES = 20, // Longer ones are read too.
    COOKIE_KEY_BYTES = 16,
    COOKIE_PERIOD_SECONDS = 10, // A cookie lasts for the rest of its period, and the next.
};

typedef struct {
    bool is_reply;
    uint32_t nonce; // The client's choice, echoed.
    uint32_t version;
    uint32_t cookie;
} CookieMessage;

void cookie_encode(const CookieMessage *message, uint8_t out[COOKIE_MESSAGE_BYTES]);
bool cookie_decode(const uint8_t *bytes, size_t size, CookieMessage *out);

typedef struct {
    uint8_t bytes[COOKIE_KEY_BYTES];
} CookieKey;

uint32_t cookie_issue(const CookieKey *key, Address address, double now);
bool cookie_is_valid(const CookieKey *key, Address address, double now, uint32_t cookie);
