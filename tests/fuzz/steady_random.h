// Makes libsodium's keys, nonces and ids the same for each run of an input.
#pragma once

#include <sodium.h>

#include "shared/base/error.h"

static uint64_t steady_random_state; // libsodium's callbacks carry no pointer.

static inline uint32_t steady_random_next(void) {
    steady_random_state = steady_random_state * 6364136223846793005U + 1442695040888963407U;
    return (uint32_t)(steady_random_state >> 32);
}

static inline void steady_random_fill(void *const buffer, const size_t size) {
    for (size_t i = 0; i < size; i++) {
        ((uint8_t *)buffer)[i] = (uint8_t)steady_random_next();
    }
}

static inline void steady_random_restart(void) {
    static randombytes_implementation source = {.random = steady_random_next,
                                                .buf = steady_random_fill};
    REQUIRE(randombytes_set_implementation(&source) == 0 && sodium_init() >= 0);
    steady_random_state = 0;
}
