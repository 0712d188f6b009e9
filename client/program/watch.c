// `juggler watch`: its flags, and what it prints.
#include <jansson.h>
#include <string.h>

#include "client/program/cinema.h"
#include "client/program/display.h"
#include "client/program/verbs.h"
#include "client/watch/cast.h"
#include "client/watch/playhead.h"

enum { SECONDS_MAX = 100000000 };

static Status print_json(const CinemaOptions *cinema, Error *error) {
    Cast cast;
    const Status status = cast_read(cinema->recording, &cast, error);
    json_t *players = json_array();
    for (uint32_t i = 0; i < cast.count; i++) {
        const ReelPlayer *player = &cast.items[i];
        json_array_append_new(players, json_pack("{sI ss sb}", "id", (json_int_t)player->id, "name",
                                                 player->name, "bot", player->is_bot));
    }
    array_free(&cast);
    const RecordingTake *take = recording_take(cinema->recording, 0);
    json_t *facts = json_pack("{ss ss sI sf sb so}", "game", take->game.name, "title",
                              take->game.title, "match", (json_int_t)take->match_id, "seconds",
                              screening_length(cinema->screening), "cut_short",
                              recording_is_cut(cinema->recording), "players", players);
    const bool is_printed = status == STATUS_OK && facts &&
                            json_dumpf(facts, stdout, JSON_REAL_PRECISION(10)) == 0 &&
                            puts("") >= 0;
    json_decref(facts);
    return is_printed || status != STATUS_OK
               ? status
               : error_set(error, STATUS_SYSTEM, "cannot print what the recording holds");
}

static Status show(const CinemaOptions *cinema, Error *error) {
    if (recording_is_cut(cinema->recording)) {
        log_write(cinema->log, LOG_WARNING,
                  "%s was cut short, or is still being written; it plays up to %s",
                  recording_path(cinema->recording),
                  playhead_clock(screening_length(cinema->screening)).text);
    }
    Status status = display_start_system(!cinema->settings->screenshot, error);
    status = status == STATUS_OK ? cinema_run(cinema, error) : status;
    SDL_Quit();
    return status;
}

static int watch(CinemaOptions cinema, const char *path, const char *player) {
    const Log log = log_to_stderr("juggler");
    const Settings *settings = cinema.settings;
    cinema.log = &log;
    Error error;
    Status status = recording_open(path, &cinema.recording, &error);
    if (status == STATUS_OK) {
        status = screening_create(cinema.recording, &cinema.screening, &error);
    }
    if (status == STATUS_OK && player) {
        status = cast_find(cinema.recording, player, &cinema.player, &error);
    }
    if (status == STATUS_OK && (settings->screenshot || !settings->json)) {
        status = show(&cinema, &error);
    }
    if (status == STATUS_OK && settings->json) {
        status = print_json(&cinema, &error);
    }
    if (status != STATUS_OK) {
        log_write(&log, LOG_ERROR, "%s", error.message);
    }
    screening_destroy(cinema.screening);
    recording_close(cinema.recording);
    return status == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int verbs_watch(int argc, char **argv) {
    Settings settings = settings_default();
    CinemaOptions cinema = {.settings = &settings, .speed = 1};
    const char *player = NULL;
    bool spectates = false;
    const Option options[] = {
        {"player", "WHO", "Whose view to show, by name or id; Q and E change it", .text = &player},
        {"spectate", NULL, "Show only what was hidden from nobody", .on = &spectates},
        {"from", "SECONDS", "Where to start", .number = &cinema.from_seconds,
         .highest = SECONDS_MAX},
        {"speed", "TIMES", "How fast to play; Up and Down change it", .number = &cinema.speed,
         .lowest = PLAYHEAD_SPEED_MIN, .highest = PLAYHEAD_SPEED_MAX},
        {"paused", NULL, "Start paused; Space switches", .on = &cinema.is_paused},
        SETTINGS_SCREEN_OPTIONS(&settings),
        {"screenshot", "FILE", "Save a PNG of the game's size, and open no window",
         .text = &settings.screenshot},
        {"after", "SECONDS", "The moment of the screenshot, which is not waited for",
         .number = &settings.after_seconds, .highest = SECONDS_MAX, .given = &settings.after_given},
        {"json", NULL, "Print its game, length and players as JSON, and open no window",
         .on = &settings.json},
    };
    const Command command = {
        .name = "juggler watch",
        .operands = "FILE",
        .summary = "Plays a recording of a match. It needs neither a server nor the game.",
        .examples = "juggler watch match.jgr\n"
                    "juggler watch match.jgr --player Comet --from 90 --speed 0.5\n"
                    "juggler watch match.jgr --screenshot goal.png --after 95\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_min = 1,
        .operands_max = 1,
    };
    Arguments arguments;
    if (!settings_parse(&settings, &command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    if (player && spectates) {
        return arguments_refuse(&command, "give --player or --spectate, not both");
    }
    cinema.has_player = player || spectates;
    return watch(cinema, arguments.operands[0], player);
}
