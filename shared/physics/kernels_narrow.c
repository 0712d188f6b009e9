// Four lanes, which every processor that we run on has.
#define LANES 4
#define KERNEL_TARGET
#include "shared/physics/contacts_kernel.h"
#include "shared/physics/grid_kernel.h"
#include "shared/physics/plain_kernel.h"
#include "shared/physics/rows_kernel.h"

const Kernels *kernels_narrow(void) {
    static const Kernels kernels = {&ROW_KERNEL, &PLAIN_KERNEL, &GRID_KERNEL, &CONTACT_KERNEL};
    return &kernels;
}
