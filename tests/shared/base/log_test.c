#include "shared/base/log.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/random.h"
#include "shared/base/utf8.h"
#include "tests/support/testing.h"

static char *entry_for(LogLevel level, const char *text) {
    char *written = NULL;
    size_t size = 0;
    const Log log = {.file = open_memstream(&written, &size), .program = "toy", .lowest = LOG_INFO};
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

// About match 7 if there is a game. It has to be one line, with nothing for a terminal to obey.
static json_t *json_entry_for(const char *game, const char *text) {
    char *written = NULL;
    size_t size = 0;
    const Log log = {.file = open_memstream(&written, &size), .program = "toy", .format = LOG_JSON};
    if (game) {
        log_match(&log, LOG_ERROR, 7, game, "%s", text);
    } else {
        log_write(&log, LOG_INFO, "%s", text);
    }
    fclose(log.file);
    assert_int_equal(strcspn(written, "\n\r\x1B\x7F"), size - 1);
    json_t *entry = json_loads(written, JSON_REJECT_DUPLICATES, NULL);
    assert_non_null(entry);
    free(written);
    return entry;
}

static const char *field(const json_t *entry, const char *key) {
    const char *text = json_string_value(json_object_get(entry, key));
    assert_that(text);
    return text;
}

static void json_has_the_match_and_game_only_where_known(void **state) {
    (void)state;
    json_t *entry = json_entry_for("Zoë's \"game\"", "a\\\",\"level\":\"x\n\tb\xFF");
    assert_string_equal(field(entry, "level"), "error");
    assert_string_equal(field(entry, "program"), "toy");
    assert_string_equal(field(entry, "game"), "Zoë's \"game\"");
    assert_string_equal(field(entry, "message"), "a\\\",\"level\":\"x\n\tb\uFFFD");
    assert_int_equal(json_integer_value(json_object_get(entry, "match")), 7);
    assert_int_equal(strlen(field(entry, "time")), strlen("2000-01-01T00:00:00.000Z"));
    json_decref(entry);

    entry = json_entry_for(NULL, "ready");
    assert_string_equal(field(entry, "level"), "info");
    assert_int_equal(json_object_size(entry), 4);
    json_decref(entry);
}

static void json_is_valid_for_any_bytes_and_keeps_good_text(void **state) {
    (void)state;
    Random random = {7};
    for (int round = 0; round < 2000; round++) {
        char text[64] = "";
        for (size_t used = 0; used < sizeof text - 5;) {
            if (round % 2) {
                text[used++] = (char)(1 + random_below(&random, 255));
            } else {
                used +=
                    utf8_encode(1 + random_below(&random, round % 4 ? 0x100 : 0xD000), text + used);
            }
        }
        json_t *entry = json_entry_for(text, text);
        if (utf8_is_valid(text, strlen(text))) {
            assert_string_equal(field(entry, "message"), text);
        }
        json_decref(entry);
    }
    char widest[9000] = "";
    memset(widest, 1, sizeof widest - 1);
    json_t *entry = json_entry_for(widest, widest);
    assert_int_equal(strlen(field(entry, "message")), 4095);
    json_decref(entry);
}

int main(void) {
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(users_text_cannot_forge_an_entry_or_drive_a_terminal),
        cmocka_unit_test(low_entries_are_left_out_and_long_ones_cut),
        cmocka_unit_test(json_has_the_match_and_game_only_where_known),
        cmocka_unit_test(json_is_valid_for_any_bytes_and_keeps_good_text),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
