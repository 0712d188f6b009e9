#include "tests/server/state/twins.h"

#include <stdio.h>
#include <stdlib.h>

#include "tests/support/testing.h"

Writer twins_save(Match *match) {
    Writer saved = writer_growing(MATCH_ENCODING_BYTES_MAX);
    Error error;
    assert_ok(match_encode(match, &saved, &error), &error);
    return saved;
}

Match *twins_restore(Match *match, const MatchOptions *options) {
    const Writer saved = twins_save(match);
    Match *twin = NULL;
    Error error;
    assert_ok(match_restore(match_game(match), options, saved.bytes, saved.size, &twin, &error),
              &error);
    const Writer again = twins_save(twin);
    assert_int_equal(again.size, saved.size);
    assert_true(memcmp(again.bytes, saved.bytes, saved.size) == 0);
    free(again.bytes);
    free(saved.bytes);
    return twin;
}

static void keep_line(void *context, const char *text, size_t size) {
    Playing *playing = context;
    const size_t used = strlen(playing->printed);
    snprintf(playing->printed + used, sizeof playing->printed - used, "%.*s\n", (int)size, text);
}

void twins_swap(Playing *playing) {
    const MatchOptions options = {.print = keep_line, .print_context = playing};
    Match *twin = twins_restore(playing->match, &options);
    match_destroy(playing->match);
    playing->match = twin;
}

Playing *twins_start_random_game(uint64_t seed) {
    char text[32768] = "";
    FILE *file = fopen("tests/server/state/random_game.lua", "r");
    assert_that(file);
    assert_in_range(fread(text, 1, sizeof text - 1, file), 1, sizeof text - 2);
    fclose(file);
    return playing_start_seeded(text, seed);
}
