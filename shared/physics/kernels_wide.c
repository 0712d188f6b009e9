// Eight lanes, with AVX2.
#include "shared/physics/kernels.h"

#if defined(__x86_64__) && !defined(NARROW_VECTORS_ONLY)

#define LANES 8
#define KERNEL_TARGET __attribute__((target("avx2")))
#include "shared/physics/contacts_kernel.h"
#include "shared/physics/grid_kernel.h"
#include "shared/physics/plain_kernel.h"
#include "shared/physics/rows_kernel.h"

const Kernels *kernels_widest(void) {
    static const Kernels kernels = {&ROW_KERNEL, &PLAIN_KERNEL, &GRID_KERNEL, &CONTACT_KERNEL};
    return __builtin_cpu_supports("avx2") ? &kernels : kernels_narrow();
}

#else

const Kernels *kernels_widest(void) {
    return kernels_narrow();
}

#endif
