#include "protocol/link/cookie.h"

#include <math.h>
#include <sodium.h>
#include <string.h>

_Static_assert(COOKIE_KEY_BYTES == crypto_shorthash_KEYBYTES, "the key is SipHash's");

// To ENet this starts a compressed datagram, which a link never sends.
static const uint8_t MAGIC[] = {0xFF, 0xFF, 'J', 'G', 'L', 'R', 0};
enum { KIND_AT = 7, NONCE_AT = 8, VERSION_AT = 12, COOKIE_AT = 16 };

static void put_number(uint8_t *out, uint32_t number) {
    for (int i = 0; i < 4; i++) {
        out[i] = (uint8_t)(number >> (24 - 8 * i));
    }
}

static uint32_t get_number(const uint8_t *bytes) {
    return (uint32_t)bytes[0] << 24 | (uint32_t)bytes[1] << 16 | (uint32_t)bytes[2] << 8 | bytes[3];
}

void cookie_encode(const CookieMessage *message, uint8_t out[COOKIE_MESSAGE_BYTES]) {
    memcpy(out, MAGIC, sizeof MAGIC);
    out[KIND_AT] = message->is_reply ? '!' : '?';
    put_number(out + NONCE_AT, message->nonce);
    put_number(out + VERSION_AT, message->version);
    put_number(out + COOKIE_AT, message->cookie);
}

bool cookie_decode(const uint8_t *bytes, size_t size, CookieMessage *out) {
    if (size < COOKIE_MESSAGE_BYTES || memcmp(bytes, MAGIC, sizeof MAGIC) != 0 ||
        (bytes[KIND_AT] != '!' && bytes[KIND_AT] != '?')) {
        return false;
    }
    *out = (CookieMessage){bytes[KIND_AT] == '!', get_number(bytes + NONCE_AT),
                           get_number(bytes + VERSION_AT), get_number(bytes + COOKIE_AT)};
    return true;
}

uint32_t cookie_issue(const CookieKey *key, Address address, double now) {
    uint8_t facts[12], hash[crypto_shorthash_BYTES];
    put_number(facts, address.host);
    put_number(facts + 4, address.port);
    put_number(facts + 8, (uint32_t)(int64_t)floor(now / COOKIE_PERIOD_SECONDS));
    crypto_shorthash(hash, facts, sizeof facts, key->bytes);
    return get_number(hash);
}

bool cookie_is_valid(const CookieKey *key, Address address, double now, uint32_t cookie) {
    return cookie == cookie_issue(key, address, now) ||
           cookie == cookie_issue(key, address, now - COOKIE_PERIOD_SECONDS);
}
