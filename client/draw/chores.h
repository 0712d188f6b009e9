// Does numbered pieces of work on all of the processor's cores, and waits for them.
#pragma once

#include <stdint.h>

#include "shared/base/error.h"

typedef Status Chore(void *context, uint32_t index, Error *error);

// No chore starts after one has failed. The result is that of the first in number that failed, so
// it does not depend on timing. Threads that cannot be had only make it slower.
MUST_USE Status chores_run(Chore *chore, void *context, uint32_t count, Error *error);
