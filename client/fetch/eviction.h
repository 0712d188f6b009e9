// Keeps the cache's folder under its cap. Each running client lists what it uses in a file of its
// own there, a claim, which it keeps locked: so a claim ends with its client, however that ends.
#pragma once

#include <stdint.h>

#include "protocol/download.h"
#include "shared/base/error.h"

#define CLAIM_PREFIX "claim1-"

// `folder` is open and locked, and `path` is its name for messages. STATUS_FULL, with nothing
// evicted, if the claims alone pass the cap. Files that the cache did not make are left alone.
MUST_USE Status eviction_run(int folder, const char *path, uint64_t bytes_max, Error *error);
