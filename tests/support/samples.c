#include "tests/support/samples.h"

#include <stdio.h>
#include <stdlib.h>
#include <unistd.h>

#include "tests/support/testing.h"

const char *samples_folder(void) {
    const char *named = getenv("JUGGLER_SAMPLES");
    const char *path = named ? named : "../shared/samples";
    if (access(path, R_OK) != 0) {
        print_message("There are no samples in %s.\n", path);
        skip();
    }
    return path;
}

json_t *samples_expected(void) {
    char path[1024];
    snprintf(path, sizeof path, "%s/expected.json", samples_folder());
    json_t *expected = json_load_file(path, 0, NULL);
    assert_non_null(expected);
    return expected;
}
