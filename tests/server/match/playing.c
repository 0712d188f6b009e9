#include "tests/server/match/playing.h"

#include <stb_image_write.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "tests/support/testing.h"

static const char HERO_SHEET[] =
    "{\"frames\": [{\"frame\": {\"x\": 0, \"y\": 0, \"w\": 16, \"h\": 16}, \"duration\": 100},"
    "            {\"frame\": {\"x\": 16, \"y\": 0, \"w\": 16, \"h\": 16}, \"duration\": 200}],"
    " \"meta\": {\"image\": \"hero.png\","
    "          \"frameTags\": [{\"name\": \"walk\", \"from\": 0, \"to\": 1}]}}";

static void write_texture(const ScratchPath *folder, const char *file, int width, int height) {
    char text[256];
    snprintf(text, sizeof text,
             "<svg xmlns='http://www.w3.org/2000/svg' width='%d' height='%d'>"
             "<rect width='%d' height='%d' fill='#ffd23f'/></svg>",
             width, height, width, height);
    scratch_write(folder, file, text);
}

static void copy_map(const ScratchPath *folder, const char *name) {
    char path[128], text[8192];
    snprintf(path, sizeof path, "tests/server/match/%s", name);
    FILE *file = fopen(path, "r");
    assert_that(file);
    const size_t size = fread(text, 1, sizeof text, file);
    fclose(file);
    assert_in_range(size, 1, sizeof text - 1);
    scratch_write_bytes(folder, name, text, size);
}

ScratchPath playing_write_game(const char *rules) {
    const ScratchPath folder = scratch_create();
    scratch_write(&folder, "game.lua", rules);
    write_texture(&folder, "ship.svg", 64, 32);
    write_texture(&folder, "sky.svg", 960, 540);
    write_texture(&folder, "coins.atlas/coin1.svg", 28, 28);
    write_texture(&folder, "coins.atlas/coin2.svg", 28, 28);
    write_texture(&folder, "coins.atlas/coin3.svg", 28, 28);
    if (strstr(rules, "hero.json")) {
        const uint8_t pixels[16][32] = {{0}};
        assert_true(stbi_write_png(scratch_path(&folder, "hero.png").text, 32, 16, 1, pixels, 32));
        scratch_write(&folder, "hero.json", HERO_SHEET);
    }
    if (strstr(rules, "load_map")) {
        copy_map(&folder, "maps/cave.tmx");
        copy_map(&folder, "maps/void.tmx");
    }
    return folder;
}

static void keep_line(void *context, const char *text, size_t size) {
    Playing *playing = context;
    const size_t used = strlen(playing->printed);
    snprintf(playing->printed + used, sizeof playing->printed - used, "%.*s\n", (int)size, text);
}

static Status start(const char *rules, uint64_t seed, Playing **out, Error *error) {
    Playing *playing = *out = calloc(1, sizeof *playing);
    assert_that(playing);
    playing->folder = playing_write_game(rules);
    const MatchOptions options = {.seed = seed, .print = keep_line, .print_context = playing};
    const Status status = game_load(playing->folder.text, &playing->game, error);
    return status == STATUS_OK ? match_create(playing->game, &options, &playing->match, error)
                               : status;
}

Playing *playing_start_seeded(const char *rules, uint64_t seed) {
    Playing *playing = NULL;
    Error error;
    assert_ok(start(rules, seed, &playing, &error), &error);
    return playing;
}

Playing *playing_start(const char *rules) {
    return playing_start_seeded(rules, 1);
}

void playing_end(Playing *playing) {
    match_destroy(playing->match);
    game_destroy(playing->game);
    scratch_destroy(&playing->folder);
    free(playing);
}

uint32_t playing_join(Playing *playing, const char *name, bool is_bot) {
    uint32_t player = 0;
    Error error;
    assert_ok(match_join(playing->match, name, is_bot, &player, &error), &error);
    return player;
}

void playing_advance(Playing *playing, uint32_t ticks) {
    Error error;
    for (uint32_t tick = 0; tick < ticks; tick++) {
        assert_ok(match_tick(playing->match, &error), &error);
    }
}

uint64_t playing_hash(Playing *playing) {
    uint64_t hash = 0;
    Error error;
    assert_ok(match_hash(playing->match, &hash, &error), &error);
    return hash;
}

Error playing_failure(const char *rules, uint32_t ticks) {
    Playing *playing = NULL;
    Error error;
    Status status = start(rules, 1, &playing, &error);
    if (status == STATUS_OK) {
        playing_join(playing, "Ann", false);
        playing_join(playing, "Bot", true);
    }
    for (uint32_t tick = 0; status == STATUS_OK && tick < ticks; tick++) {
        status = match_tick(playing->match, &error);
    }
    if (status == STATUS_OK) {
        status = match_hash(playing->match, &(uint64_t){0}, &error);
    }
    playing_end(playing);
    if (status == STATUS_OK) {
        fail_msg("these rules should have failed:\n%s", rules);
    }
    return error;
}
