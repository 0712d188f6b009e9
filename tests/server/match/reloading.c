#include "tests/server/match/reloading.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/testing.h"

static void keep_line(void *context, const char *text, size_t size) {
    Playing *playing = context;
    const size_t used = strlen(playing->printed);
    snprintf(playing->printed + used, sizeof playing->printed - used, "%.*s\n", (int)size, text);
}

MatchOptions reloading_options(Playing *playing) {
    return (MatchOptions){
        .seed = 1, .print = keep_line, .print_context = playing, .recoverable = true};
}

Playing *reloading_start(const char *rules, const char *const *files) {
    Playing *playing = calloc(1, sizeof *playing);
    assert_that(playing);
    playing->folder = playing_write_game(rules);
    for (; files && *files; files += 2) {
        scratch_write(&playing->folder, files[0], files[1]);
    }
    Error error;
    const MatchOptions options = reloading_options(playing);
    assert_ok(game_load(playing->folder.text, &playing->game, &error), &error);
    assert_ok(match_create(playing->game, &options, &playing->match, &error), &error);
    return playing;
}

void reloading_edit(Playing *playing, const char *file, const char *before, const char *after) {
    char text[8192] = "", edited[2 * sizeof text];
    FILE *stream = fopen(scratch_path(&playing->folder, file).text, "r");
    assert_that(stream);
    const size_t size = fread(text, 1, sizeof text - 1, stream);
    fclose(stream);
    assert_in_range(size, 1, sizeof text - 2);
    const char *place = strstr(text, before);
    assert_that(place);
    snprintf(edited, sizeof edited, "%.*s%s%s", (int)(place - text), text, after,
             place + strlen(before));
    scratch_write(&playing->folder, file, edited);
}

Status reloading_try(Playing *playing, bool *must_restart, Error *error) {
    Game *game = NULL;
    Match *match = NULL;
    const MatchOptions options = reloading_options(playing);
    playing->printed[0] = '\0';
    assert_ok(game_load(playing->folder.text, &game, error), error);
    const Status status = match_reload(playing->match, game, &options, &match, must_restart, error);
    if (status != STATUS_OK) {
        assert_null(match);
        game_destroy(game);
        return status;
    }
    match_destroy(playing->match);
    game_destroy(playing->game);
    playing->match = match;
    playing->game = game;
    return STATUS_OK;
}

void reloading_reload(Playing *playing) {
    Error error;
    assert_ok(reloading_try(playing, &(bool){false}, &error), &error);
}
