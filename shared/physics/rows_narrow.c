// Four lanes, which every processor that we run on has.
#define LANES 4
#define KERNEL_TARGET
#include "shared/physics/rows_kernel.h"

const RowKernel *rows_narrow_kernel(void) {
    return &KERNEL;
}
