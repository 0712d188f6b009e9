#include "shared/base/log.h"

#include <stdlib.h>
#include <string.h>

#include "tests/support/testing.h"

static char *entry_for(LogLevel level, const char *text) {
    char *written = NULL;
    size_t size = 0;
    const Log log = {open_memstream(&written, &size), "toy", LOG_INFO, false};
    log_write(&log, level, "%s", text);
    fclose(log.file);
    return written;
}

static void users_text_cannot_forge_an_entry_or_drive_a_terminal(void **state) {
    (void)state;
    char *entry = entry_for(LOG_WARNING, "Zoë %n\ntoy: error: \r\x1B[2J\xFF\n");
    assert_string_equal(entry, "toy: warning: Zoë %n\n    toy: error: \\x0D\\x1B[2J\\xFF\n");
    free(entry);
}

static void low_entries_are_left_out_and_long_ones_cut(void **state) {
    (void)state;
    char *entry = entry_for(LOG_DEBUG, "detail");
    assert_string_equal(entry, "");
    free(entry);
    char breaks[9000] = "";
    memset(breaks, '\n', sizeof breaks - 1);
    entry = entry_for(LOG_ERROR, breaks);
    assert_in_range(strlen(entry), 4000, 5 * 4096 + 20);
    free(entry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(users_text_cannot_forge_an_entry_or_drive_a_terminal),
        cmocka_unit_test(low_entries_are_left_out_and_long_ones_cut),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
