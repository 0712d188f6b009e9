#include "server/program/run.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/match/match.h"
#include "server/record/recorder.h"
#include "server/saves/save_file.h"
#include "shared/base/arguments.h"
#include "shared/base/log.h"

typedef struct {
    uint32_t ticks;
    uint32_t bots;
    uint64_t seed;
    const char *save;
    const char *load;
    const char *record;
    bool json;
} RunFlags;

// What --record needs. All are NULL without it.
typedef struct {
    Archive *archive;
    Recorder *recorder;
    Parcel *parcel;
    Replicator *replicator;
} Studio;

static void print_line(void *context, const char *text, size_t size) {
    (void)context;
    fwrite(text, 1, size, stdout);
    putchar('\n');
}

static Status report(Match *match, bool json, Error *error) {
    uint64_t hash = 0;
    const Status status = match_hash(match, &hash, error);
    if (status != STATUS_OK) {
        return status;
    }
    const uint32_t tick = match_current_tick(match);
    const uint32_t nodes = match_node_count(match);
    const bool finished = match_finished(match);
    if (json) {
        printf("{\"tick\": %u, \"hash\": \"%016" PRIx64 "\", \"nodes\": %u, \"finished\": %s}\n",
               tick, hash, nodes, finished ? "true" : "false");
    } else {
        printf("%stick %u, %u node%s, hash %016" PRIx64 "\n", finished ? "finished at " : "", tick,
               nodes, nodes == 1 ? "" : "s", hash);
    }
    if (fflush(stdout) != 0) {
        return error_set(error, STATUS_SYSTEM, "cannot write to standard output");
    }
    return STATUS_OK;
}

static Status add_bots(Match *match, uint32_t wanted, Error *error) {
    Status status = STATUS_OK;
    for (uint32_t bot = match_bot_count(match) + 1; status == STATUS_OK && bot <= wanted; bot++) {
        char name[PLAYER_NAME_BYTES];
        snprintf(name, sizeof name, "Bot %u", bot);
        status = match_join(match, name, true, &(uint32_t){0}, error);
    }
    return status;
}

static Status open_studio(Studio *studio, const Game *game, const char *path, Error *error) {
    Status status = parcel_create(game_folder(game), &studio->parcel, error);
    if (status == STATUS_OK) {
        status = archive_open_file(path, &studio->archive, error);
    }
    studio->recorder = recorder_create(studio->archive, game_info(game)->name, 1);
    return status == STATUS_OK && !studio->recorder
               ? error_set(error, STATUS_NO_MEMORY, "no memory to record")
               : status;
}

static Status begin_recording(Studio *studio, Match *match, Error *error) {
    const GameInfo *info = game_info(match_game(match));
    const ReplicatorOptions options = {.game_size = {(float)info->width, (float)info->height}};
    studio->replicator = replicator_create_with(match_scene(match), options);
    if (!studio->replicator) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to record");
    }
    recorder_follow(studio->recorder, match, studio->replicator, studio->parcel);
    return STATUS_OK;
}

static Status close_studio(Studio *studio, Error *error) {
    recorder_destroy(studio->recorder);
    const Status status = studio->archive ? archive_flush(studio->archive, error) : STATUS_OK;
    archive_close(studio->archive);
    replicator_destroy(studio->replicator);
    parcel_destroy(studio->parcel);
    return status;
}

static Status begin(const Game *game, const RunFlags *flags, Studio *studio, Match **out,
                    Error *error) {
    MatchOptions options = match_default_options();
    options.seed = flags->seed;
    options.print = print_line;
    Status status = flags->save ? save_file_check_place(flags->save, error) : STATUS_OK;
    if (status == STATUS_OK && flags->load) {
        status = save_file_read(game, &options, flags->load, out, error);
    }
    if (status == STATUS_OK && flags->record) {
        status = open_studio(studio, game, flags->record, error);
    }
    if (status == STATUS_OK && !flags->load) {
        status = match_create(game, &options, out, error);
        if (status != STATUS_OK) {
            recorder_note_failed_start(studio->recorder, game, options.seed, error);
        }
    }
    if (status == STATUS_OK && flags->record) {
        status = begin_recording(studio, *out, error);
    }
    return status == STATUS_OK ? add_bots(*out, flags->bots, error) : status;
}

// Frames are as far apart as a server's snapshots, and the first and the last tick have one too.
static Status run_ticks(Match *match, uint32_t count, Replicator *replicator, Error *error) {
    Status status = STATUS_OK;
    for (uint32_t done = 0; status == STATUS_OK && done < count && !match_finished(match); done++) {
        status = match_tick(match, error);
        const bool is_due = done % game_info(match_game(match))->ticks_per_snapshot == 0 ||
                            done + 1 == count || match_finished(match);
        if (status == STATUS_OK && replicator && is_due &&
            replicator_capture(replicator, match_current_tick(match)) != STATUS_OK) {
            status = error_set(error, STATUS_NO_MEMORY, "no memory to record");
        }
    }
    return status;
}

static Status play(const Game *game, const RunFlags *flags, Error *error) {
    Match *match = NULL;
    Studio studio = {0};
    Status status = begin(game, flags, &studio, &match, error);
    if (status == STATUS_OK) {
        status = run_ticks(match, flags->ticks, studio.replicator, error);
    }
    if (status == STATUS_OK && flags->save) {
        status = save_file_write(match, flags->save, error);
    }
    Error second;
    const Status recorded = close_studio(&studio, status == STATUS_OK ? error : &second);
    if (status != STATUS_OK && recorded != STATUS_OK) {
        fprintf(stderr, "juggler-server: %s\n", second.message);
    }
    status = status == STATUS_OK ? recorded : status;
    if (status == STATUS_OK) {
        status = report(match, flags->json, error);
    }
    match_destroy(match);
    return status;
}

static int fail(const Error *error) {
    fflush(stdout);
    fprintf(stderr, "juggler-server: %s\n", error->message);
    return EXIT_FAILURE;
}

static int run_game(const Command *command, const char *name, const RunFlags *flags) {
    Error error;
    Game *game = NULL;
    if (game_load(name, &game, &error) != STATUS_OK) {
        return fail(&error);
    }
    const Log log = log_to_stderr("juggler-server");
    for (uint32_t index = 0; game_warning(game, index); index++) {
        log_write(&log, LOG_WARNING, "%s", game_warning(game, index));
    }
    int exit_status = EXIT_SUCCESS;
    const GameInfo *info = game_info(game);
    if (flags->bots > info->max_players) {
        exit_status = arguments_refuse(command, "--bots is %u, but %s seats at most %u",
                                       flags->bots, info->name, info->max_players);
    } else if (play(game, flags, &error) != STATUS_OK) {
        exit_status = fail(&error);
    }
    game_destroy(game);
    return exit_status;
}

int run_main(int argc, char **argv) {
    RunFlags flags = {.seed = match_default_options().seed};
    bool has_ticks = false;
    const Option options[] = {
        {"ticks", "N", "How many ticks to run, unless the rules finish sooner",
         .integer = &flags.ticks, .highest = UINT32_MAX, .given = &has_ticks},
        {"seed", "S", "For math.random and the bots; a loaded match keeps its own",
         .wide = &flags.seed},
        {"bots", "N", "How many bots play, counting those of a loaded match",
         .integer = &flags.bots, .highest = GAME_PLAYERS_MAX},
        {"load", "F", "Go on from the match that is saved in this file", .text = &flags.load},
        {"save", "F", "Save the match to this file at the end", .text = &flags.save},
        {"record", "F", "Record the match to this file, for watch and verify",
         .text = &flags.record},
        {"json", NULL, "End with one JSON object: tick, hash, nodes and finished",
         .on = &flags.json},
    };
    const Command command = {
        .name = "juggler-server run",
        .operands = "GAME --ticks N",
        .summary = "Runs one match with no network, as fast as it can.\nGAME is a folder, or the "
                   "name of a bundled game.",
        .examples = "juggler-server run spaceship --ticks 3600 --bots 4\n"
                    "juggler-server run ./my-game --ticks 600 --seed 7 --json\n"
                    "juggler-server run arena --ticks 100 --bots 2 --save arena.save\n"
                    "juggler-server run arena --ticks 200 --load arena.save\n"
                    "juggler-server run spaceship --ticks 3600 --bots 4 --record match.jgr\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_min = 1,
        .operands_max = 1,
        .environment = true,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    if (!has_ticks) {
        return arguments_refuse(&command, "say how long to run, such as --ticks 600");
    }
    return run_game(&command, arguments.operands[0], &flags);
}
