#include "server/cluster/membership.h"

#include <inttypes.h>
#include <sodium.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/error.h"

#define PRIVATE_PREFIX "private-"

enum { CODE_HASH_BYTES = 16 };

KeyPair membership_keys(const uint8_t secret[MEMBERSHIP_SECRET_BYTES]) {
    static const uint8_t LABEL[] = "juggler fleet identity";
    REQUIRE(sodium_init() >= 0);
    uint8_t seed[crypto_sign_SEEDBYTES];
    crypto_generichash(seed, sizeof seed, LABEL, sizeof LABEL - 1, secret, MEMBERSHIP_SECRET_BYTES);
    KeyPair keys;
    crypto_sign_seed_keypair(keys.public_key.bytes, keys.secret, seed);
    sodium_memzero(seed, sizeof seed);
    return keys;
}

uint32_t membership_random_number(void) {
    return 1 + randombytes_uniform(MEMBERSHIP_NUMBER_MAX);
}

MatchValue membership_public_value(const char *game, uint32_t number) {
    MatchValue value = {0};
    snprintf(value.text, sizeof value.text, "%.*s/%" PRIu32, GAME_NAME_BYTES - 1, game, number);
    return value;
}

MatchValue membership_private_value(const KeyPair *fleet, const char *code) {
    static const uint8_t LABEL[] = "juggler fleet code";
    uint8_t hash[CODE_HASH_BYTES];
    crypto_generichash_state state;
    crypto_generichash_init(&state, fleet->secret, crypto_sign_SEEDBYTES, sizeof hash);
    crypto_generichash_update(&state, LABEL, sizeof LABEL - 1);
    crypto_generichash_update(&state, (const uint8_t *)code, strlen(code));
    crypto_generichash_final(&state, hash, sizeof hash);

    MatchValue value = {PRIVATE_PREFIX};
    const size_t used = strlen(PRIVATE_PREFIX);
    sodium_bin2hex(value.text + used, sizeof value.text - used, hash, sizeof hash);
    return value;
}

bool membership_read_public_value(const char *value, char game[GAME_NAME_BYTES], uint32_t *number) {
    const char *slash = strrchr(value, '/');
    if (!slash || slash == value || slash - value >= GAME_NAME_BYTES || slash[1] < '1' ||
        slash[1] > '9') {
        return false;
    }
    char *end;
    const unsigned long long read = strtoull(slash + 1, &end, 10);
    if (*end || read > MEMBERSHIP_NUMBER_MAX) {
        return false;
    }
    snprintf(game, GAME_NAME_BYTES, "%.*s", (int)(slash - value), value);
    *number = (uint32_t)read;
    return true;
}
