// Files made by other people's tools. They are not part of this repository: tests read them in
// place, from the folder that JUGGLER_SAMPLES names or else ../shared/samples, and are reported as
// skipped where there is none.
#pragma once

#include <jansson.h>

// The folder's path. Skips the running test if it is absent, so call this before allocating.
const char *samples_folder(void);

// Its expected.json, which the caller releases with json_decref. Skips as above.
json_t *samples_expected(void);
