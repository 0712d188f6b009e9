#include "tests/server/puppet/puppet.h"

#include <stdio.h>
#include <stdlib.h>
#include <sys/stat.h>

#include "server/match/match_inspect.h"
#include "server/sim/player.h"
#include "shared/base/random.h"
#include "tests/server/match/playing.h"
#include "tests/support/wave.h"

enum { NODES_REACHED = 12 }; // From outside, by their ids.

static const char *const REQUESTS[PUPPET_REQUEST_COUNT] = {
    "done", "restore", "reload", "join", "bot", "leave", "absent", "tap", "inspect"};

// A fuzz target is given nothing to keep these in.
static ScratchPath parent, folder;
static char strings[8192];

static size_t read_text(const char *path, char *text, size_t capacity) {
    FILE *file = fopen(path, "r");
    REQUIRE(file);
    const size_t size = fread(text, 1, capacity, file);
    fclose(file);
    REQUIRE(size < capacity);
    return size;
}

static void remove_folder(void) {
    scratch_destroy(&parent);
}

static void make_folder(void) {
    read_text("tests/server/puppet/strings.lua", strings, sizeof strings);
    parent = scratch_create();
    folder = scratch_path(&parent, "puppet");
    const ScratchPath art = playing_write_game("load_map hero.json");
    REQUIRE(rename(art.text, folder.text) == 0 && atexit(remove_folder) == 0);
    scratch_write(&folder, "spark.json", "{\"texture\": \"coin1\", \"total\": 4}");
    wave_write(&folder, "beep.wav", 8000, 16, 0, 1000);
}

Game *puppet_load(const char *script, size_t size) {
    if (!strings[0]) {
        make_folder();
    }
    FILE *file = fopen(scratch_path(&folder, "game.lua").text, "w");
    REQUIRE(file);
    fprintf(file, "%sSTEPS = {\n", strings);
    for (size_t start = 0, end = 0; start < size; start = ++end) {
        while (end < size && script[end] != '\n') {
            end++;
        }
        fprintf(file, "function() %.*s end,\n", (int)(end - start), script + start);
    }
    fputs("}\n", file);
    REQUIRE(fclose(file) == 0);
    Game *game = NULL;
    Error error;
    if (game_load(folder.text, &game, &error) != STATUS_OK && getenv("PUPPET_TALKS")) {
        puts(error.message);
    }
    return game;
}

Game *puppet_load_tour(void) {
    char script[PUPPET_SCRIPT_BYTES_MAX];
    Game *game =
        puppet_load(script, read_text("tests/server/puppet/tour.txt", script, sizeof script));
    REQUIRE(game);
    return game;
}

static void hear(void *context, const char *text, size_t size) {
    Puppet *puppet = context;
    for (uint32_t i = 0; i < PUPPET_REQUEST_COUNT; i++) {
        if (size == strlen(REQUESTS[i]) && memcmp(text, REQUESTS[i], size) == 0) {
            puppet->requests |= 1U << i;
        }
    }
    if (getenv("PUPPET_TALKS")) {
        printf("%.*s\n", (int)size, text);
    }
}

MatchOptions puppet_options(Puppet *puppet) {
    return (MatchOptions){.seed = 1, .print = hear, .print_context = puppet};
}

static void join(Match *match, bool is_bot) {
    Error error;
    const Status status = match_join(match, "Zoë", is_bot, &(uint32_t){0}, &error);
    REQUIRE(status == STATUS_OK || status == STATUS_FULL);
}

void puppet_start(Puppet *puppet, const Game *game) {
    *puppet = (Puppet){0};
    const MatchOptions options = puppet_options(puppet);
    Error error;
    REQUIRE(match_create(game, &options, &puppet->match, &error) == STATUS_OK);
    join(puppet->match, false);
    join(puppet->match, true);
}

static bool see(void *context, const Inspected *value) {
    (void)context;
    return strlen(value->path) + strlen(value->text) > 0;
}

static void inspect(Match *match) {
    Error error;
    for (uint32_t node = 0; node < NODES_REACHED; node++) {
        if (match_inspect_list(match, node, see, NULL, &error) == STATUS_OK && node % 3 == 0) {
            const Status status = match_inspect_drag(match, node, 5, 5, &error);
            REQUIRE(status == STATUS_OK || error.message[0]);
        }
    }
}

static void obey(const Puppet *puppet, Random *random) {
    Match *match = puppet->match;
    const uint32_t count = player_count(match_scene(match));
    const uint32_t player =
        count ? player_at(match_scene(match), (uint32_t)random_below(random, count))->id : 0;
    if (puppet_asks(puppet, PUPPET_LEAVE)) {
        match_leave(match, player);
    }
    if (puppet_asks(puppet, PUPPET_JOIN) || puppet_asks(puppet, PUPPET_BOT)) {
        join(match, puppet_asks(puppet, PUPPET_BOT));
    }
    if (puppet_asks(puppet, PUPPET_ABSENT)) {
        match_set_connected(match, player, random_below(random, 3) == 0);
    }
    for (uint32_t node = 1; puppet_asks(puppet, PUPPET_TAP) && node < NODES_REACHED; node++) {
        const GestureKind kind = (GestureKind)random_below(random, GESTURE_KIND_COUNT);
        match_add_gesture(match, 1, &(Gesture){kind, node, .number = 0.5, .text = "é"});
    }
    if (puppet_asks(puppet, PUPPET_INSPECT)) {
        inspect(match);
    }
}

bool puppet_tick(Puppet *puppet) {
    Random random = {match_current_tick(puppet->match) / 4};
    const InputFrame input = {.sticks = {{(int8_t)((int)random_below(&random, 181) - 90), 40}},
                              .buttons = (uint32_t)random_below(&random, 2),
                              .pointer = {(int32_t)random_below(&random, 400), 100}};
    match_set_input(puppet->match, 1, &input);
    match_set_view_delay(puppet->match, 1, (uint32_t)random_below(&random, 16));
    puppet->requests = 0;
    Error error;
    if (match_tick(puppet->match, &error) != STATUS_OK) {
        hear(puppet, error.message, strlen(error.message));
        return false;
    }
    obey(puppet, &random);
    return true;
}
