// Vectors of LANES floats, and the moving of records in and out of them. The file that includes
// this first defines LANES and KERNEL_TARGET.
#pragma once

#include "shared/physics/kernels.h"

#ifdef __x86_64__
#include <immintrin.h>
#endif

#define KERNEL_INLINE KERNEL_TARGET __attribute__((always_inline)) static inline

typedef float Lanes __attribute__((vector_size(LANES * 4)));
typedef int32_t LaneFlags __attribute__((vector_size(LANES * 4)));
typedef uint32_t LaneCounts __attribute__((vector_size(LANES * 4)));
// The same, anywhere in an array.
typedef float LooseLanes __attribute__((vector_size(LANES * 4), aligned(4), may_alias));
typedef int32_t LooseFlags __attribute__((vector_size(LANES * 4), aligned(4), may_alias));

// Four fields that lie side by side in a record, of a record for each lane.
typedef struct {
    Lanes field[4];
} Fields;

// Declares Fields that have names.
#define LANE_FIELDS(Type, ...) \
    typedef union {            \
        struct {               \
            Lanes __VA_ARGS__; \
        };                     \
        Fields all;            \
    } Type

KERNEL_INLINE Lanes lanes_all(float value) {
    return value - (Lanes){0};
}

KERNEL_INLINE Lanes lanes_select(LaneFlags flags, Lanes yes, Lanes no) {
#if LANES == 8
    return _mm256_blendv_ps(no, yes, (Lanes)flags);
#else
    return (Lanes)((flags & (LaneFlags)yes) | (~flags & (LaneFlags)no));
#endif
}

KERNEL_INLINE Lanes lanes_size(Lanes a) {
    return (Lanes)((LaneFlags)a & INT32_MAX);
}

// One bit for each lane.
KERNEL_INLINE uint32_t lanes_bits(LaneFlags flags) {
#if LANES == 8
    return (uint32_t)_mm256_movemask_ps((Lanes)flags);
#elif defined(__x86_64__)
    return (uint32_t)_mm_movemask_ps((Lanes)flags);
#else
    return (uint32_t)((flags[0] & 1) | (flags[1] & 2) | (flags[2] & 4) | (flags[3] & 8));
#endif
}

// The bits of the first `count` lanes, or of all.
KERNEL_INLINE uint32_t lanes_below(uint32_t count) {
    return (1U << (count < LANES ? count : LANES)) - 1;
}

KERNEL_INLINE Lanes lanes_root(Lanes a) {
#if LANES == 8
    return _mm256_sqrt_ps(a);
#elif defined(__x86_64__)
    return _mm_sqrt_ps(a);
#else
    return (Lanes){sqrtf(a[0]), sqrtf(a[1]), sqrtf(a[2]), sqrtf(a[3])};
#endif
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

// Half the lanes, as doubles.
typedef double Doubles __attribute__((vector_size(LANES * 4)));

KERNEL_INLINE Doubles lanes_widen(Lanes a, int half) {
#if LANES == 8
    return _mm256_cvtps_pd(half ? _mm256_extractf128_ps(a, 1) : _mm256_castps256_ps128(a));
#else
    return half ? (Doubles){(double)a[2], (double)a[3]} : (Doubles){(double)a[0], (double)a[1]};
#endif
}

KERNEL_INLINE Lanes lanes_narrow(const Doubles halves[2]) {
#if LANES == 8
    return _mm256_set_m128(_mm256_cvtpd_ps(halves[1]), _mm256_cvtpd_ps(halves[0]));
#else
    return (Lanes){(float)halves[0][0], (float)halves[0][1], (float)halves[1][0],
                   (float)halves[1][1]};
#endif
}

// Towards zero, for values that an int32_t holds.
KERNEL_INLINE Doubles doubles_truncate(Doubles a) {
#if LANES == 8
    return _mm256_cvtepi32_pd(_mm256_cvttpd_epi32(a));
#else
    return (Doubles){(int32_t)a[0], (int32_t)a[1]};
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

// The first four lanes from one place and, if there are more, the last four from another.
KERNEL_INLINE Lanes lanes_of_quads(const void *first, const void *last) {
#if LANES == 8
    return _mm256_insertf128_ps(_mm256_castps128_ps256(*(const Quad *)first), *(const Quad *)last,
                                1);
#else
    (void)last;
    return *(const Quad *)first;
#endif
}

KERNEL_INLINE void lanes_to_quads(void *first, void *last, Lanes values) {
#if LANES == 8
    *(Quad *)first = _mm256_castps256_ps128(values);
    *(Quad *)last = _mm256_extractf128_ps(values, 1);
#else
    (void)last;
    *(Quad *)first = values;
#endif
}

// Turns four records in each four lanes into their four fields, or back.
KERNEL_INLINE Fields lanes_transpose(Fields in) {
    const Lanes early_ab = SHUFFLE(in.field[0], in.field[1], 0, 1, 4, 5);
    const Lanes early_cd = SHUFFLE(in.field[2], in.field[3], 0, 1, 4, 5);
    const Lanes late_ab = SHUFFLE(in.field[0], in.field[1], 2, 3, 6, 7);
    const Lanes late_cd = SHUFFLE(in.field[2], in.field[3], 2, 3, 6, 7);
    return (Fields){{SHUFFLE(early_ab, early_cd, 0, 2, 4, 6),
                     SHUFFLE(early_ab, early_cd, 1, 3, 5, 7), SHUFFLE(late_ab, late_cd, 0, 2, 4, 6),
                     SHUFFLE(late_ab, late_cd, 1, 3, 5, 7)}};
}

// `PLACE(lane)` is the address of a lane's four fields.
#define LOAD_LANE(PLACE, lane) lanes_of_quads(PLACE(lane), PLACE((lane) + LANES - 4))
#define LOAD_FIELDS(PLACE)    \
    lanes_transpose((Fields){ \
        {LOAD_LANE(PLACE, 0), LOAD_LANE(PLACE, 1), LOAD_LANE(PLACE, 2), LOAD_LANE(PLACE, 3)}})
#define STORE_LANE(PLACE, records, lane) \
    lanes_to_quads(PLACE(lane), PLACE((lane) + LANES - 4), (records).field[lane])
#define STORE_RECORDS(PLACE, records)                                                             \
    (STORE_LANE(PLACE, records, 0), STORE_LANE(PLACE, records, 1), STORE_LANE(PLACE, records, 2), \
     STORE_LANE(PLACE, records, 3))

// The fields at `offset` in records that follow one another.
#define IN_ARRAY(lane) (bytes + (size_t)(lane)*size + offset)

KERNEL_INLINE Fields lanes_load(const void *first, size_t size, size_t offset) {
    const char *bytes = first;
    return LOAD_FIELDS(IN_ARRAY);
}

KERNEL_INLINE void lanes_store(void *first, size_t size, size_t offset, Fields fields) {
    char *bytes = first;
    const Fields records = lanes_transpose(fields);
    STORE_RECORDS(IN_ARRAY, records);
}

// Quads by their indices.
#define AT_PLACE(lane) (quads + places[lane])

KERNEL_INLINE Fields lanes_gather(const Quad *quads, const uint32_t *places) {
    return LOAD_FIELDS(AT_PLACE);
}

// Stores the first three fields, and a copy of the third as the fourth, which takes fewer shuffles.
KERNEL_INLINE void lanes_scatter_three(Quad *quads, const uint32_t *places, Lanes x, Lanes y,
                                       Lanes z) {
    const Lanes low = SHUFFLE(x, y, 0, 4, 1, 5);
    const Lanes high = SHUFFLE(x, y, 2, 6, 3, 7);
    const Fields records = {{SHUFFLE(low, z, 0, 1, 4, 4), SHUFFLE(low, z, 2, 3, 5, 5),
                             SHUFFLE(high, z, 0, 1, 6, 6), SHUFFLE(high, z, 2, 3, 7, 7)}};
    STORE_RECORDS(AT_PLACE, records);
}
