// Eight lanes, with AVX2.
#include "shared/physics/rows.h"

#if defined(__x86_64__) && !defined(NARROW_VECTORS_ONLY)

#define LANES 8
#define KERNEL_TARGET __attribute__((target("avx2")))
#include "shared/physics/rows_kernel.h"

const RowKernel *rows_wide_kernel(void) {
    return __builtin_cpu_supports("avx2") ? &KERNEL : NULL;
}

#else

const RowKernel *rows_wide_kernel(void) {
    return NULL;
}

#endif
