// Vectors of LANES floats, and the moving of bodies in and out of them. The file that includes
// this first defines LANES and KERNEL_TARGET.
#pragma once

#include "shared/physics/rows.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define KERNEL_INLINE KERNEL_TARGET __attribute__((always_inline)) static inline

typedef float Lanes __attribute__((vector_size(LANES * 4)));
typedef int32_t LaneFlags __attribute__((vector_size(LANES * 4)));

// The velocities, or the travels, of a row's bodies on one side.
typedef struct {
    Lanes x;
    Lanes y;
    Lanes angular;
} Movement;

KERNEL_INLINE Lanes lanes_select(LaneFlags flags, Lanes yes, Lanes no) {
    return (Lanes)((flags & (LaneFlags)yes) | (~flags & (LaneFlags)no));
}

KERNEL_INLINE Lanes lanes_greater(Lanes a, Lanes b) {
#if LANES == 8
    return _mm256_max_ps(a, b);
#elif defined(__x86_64__)
    return _mm_max_ps(a, b);
#else
    return lanes_select(a > b, a, b);
#endif
}

KERNEL_INLINE Lanes lanes_lesser(Lanes a, Lanes b) {
#if LANES == 8
    return _mm256_min_ps(a, b);
#elif defined(__x86_64__)
    return _mm_min_ps(a, b);
#else
    return lanes_select(a < b, a, b);
#endif
}

// A shuffle of two vectors that is the same in each group of four lanes.
#if LANES == 8
#define WIDE(i) ((i) + (i) / 4 * 4)
#define SHUFFLE(a, b, i, j, k, l)                                                               \
    __builtin_shufflevector(a, b, WIDE(i), WIDE(j), WIDE(k), WIDE(l), WIDE(i) + 4, WIDE(j) + 4, \
                            WIDE(k) + 4, WIDE(l) + 4)
#else
#define SHUFFLE(a, b, i, j, k, l) __builtin_shufflevector(a, b, i, j, k, l)
#endif

// `quads` is the first body's velocity or travel, and `places` count quads from there.
KERNEL_INLINE Lanes load_quads(const Quad *quads, const uint32_t *places) {
#if LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(quads[places[0]]), quads[places[4]], 1);
#else
    return quads[places[0]];
#endif
}

KERNEL_INLINE void store_quads(Quad *quads, const uint32_t *places, Lanes values) {
#if LANES == 8
    quads[places[0]] = _mm256_castps256_ps128(values);
    quads[places[4]] = _mm256_extractf128_ps(values, 1);
#else
    quads[places[0]] = values;
#endif
}

KERNEL_INLINE Movement lanes_gather(const Quad *quads, const uint32_t *places) {
    const Lanes a = load_quads(quads, places);
    const Lanes b = load_quads(quads, places + 1);
    const Lanes c = load_quads(quads, places + 2);
    const Lanes d = load_quads(quads, places + 3);
    const Lanes linear_ab = SHUFFLE(a, b, 0, 4, 1, 5);
    const Lanes linear_cd = SHUFFLE(c, d, 0, 4, 1, 5);
    const Lanes angular_ab = SHUFFLE(a, b, 2, 6, 3, 7);
    const Lanes angular_cd = SHUFFLE(c, d, 2, 6, 3, 7);
    return (Movement){SHUFFLE(linear_ab, linear_cd, 0, 1, 4, 5),
                      SHUFFLE(linear_ab, linear_cd, 2, 3, 6, 7),
                      SHUFFLE(angular_ab, angular_cd, 0, 1, 4, 5)};
}

// The padding gets a copy of the angular part.
KERNEL_INLINE void lanes_scatter(Quad *quads, const uint32_t *places, const Movement *movement) {
    const Lanes low = SHUFFLE(movement->x, movement->y, 0, 4, 1, 5);
    const Lanes high = SHUFFLE(movement->x, movement->y, 2, 6, 3, 7);
    store_quads(quads, places, SHUFFLE(low, movement->angular, 0, 1, 4, 4));
    store_quads(quads, places + 1, SHUFFLE(low, movement->angular, 2, 3, 5, 5));
    store_quads(quads, places + 2, SHUFFLE(high, movement->angular, 0, 1, 6, 6));
    store_quads(quads, places + 3, SHUFFLE(high, movement->angular, 2, 3, 7, 7));
}
