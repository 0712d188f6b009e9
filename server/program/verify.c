#include "server/program/verify.h"

#include <inttypes.h>
#include <stdio.h>
#include <stdlib.h>

#include "server/record/replay.h"
#include "shared/base/arguments.h"
#include "shared/base/log.h"

enum { GAMES_MAX = 16 };

typedef struct {
    bool json;
    bool partial;
} VerifyFlags;

static void print_report(const ReplayReport *report, bool is_cut, bool json) {
    if (json) {
        printf("{\"tick\": %u, \"hash\": \"%016" PRIx64 "\", \"ticks\": %" PRIu64
               ", \"hashes\": %" PRIu64
               ", \"takes\": %u, \"skipped\": %u, \"cut\": %s, \"failed\": %s}\n",
               report->tick, report->hash, report->ticks, report->hashes, report->takes,
               report->skipped, is_cut ? "true" : "false", report->has_failure ? "true" : "false");
        return;
    }
    printf("replayed to tick %u", report->tick);
    if (report->hashes > 0) {
        printf(": %" PRIu64 " %s, the last %016" PRIx64 "\n", report->hashes,
               report->hashes == 1 ? "hash agrees" : "hashes agree", report->hash);
    } else {
        puts(", before the first hash");
    }
}

static Status judge(const ReplayReport *report, const char *path, bool may_skip, const Log *log,
                    Error *error) {
    const uint32_t total = report->takes + report->skipped;
    if (report->without_rules > 0 && (may_skip || report->has_failure)) {
        log_write(log, LOG_WARNING, "%s: skipped %u of its %u takes, played with other rules", path,
                  report->without_rules, total);
    } else if (report->without_rules > 0) {
        return error_set(error, STATUS_INVALID,
                         "%s: %u of its %u takes %s played with other rules; give a folder for "
                         "each version that was reloaded, or --partial to verify only the rest",
                         path, report->without_rules, total,
                         report->without_rules == 1 ? "was" : "were");
    }
    return report->has_failure
               ? error_set(error, STATUS_INVALID, "%s: the recorded error happens again: %.1800s",
                           path, report->failure.message)
               : STATUS_OK;
}

static Status verify(const Recording *recording, Game *const *games, uint32_t count,
                     VerifyFlags flags, const Log *log, Error *error) {
    ReplayReport report;
    const Status status =
        replay_verify(recording, (const Game *const *)games, count, &report, error);
    if (status != STATUS_OK) {
        return status;
    }
    const char *path = recording_path(recording);
    if (recording_is_cut(recording)) {
        log_write(log, LOG_WARNING, "%s is cut short, and was replayed up to the cut", path);
    }
    if (report.skipped > report.without_rules) {
        log_write(log, LOG_WARNING, "%s: %u of its %u takes had no checkpoint to replay from", path,
                  report.skipped - report.without_rules, report.skipped + report.takes);
    }
    print_report(&report, recording_is_cut(recording), flags.json);
    if (fflush(stdout) != 0) {
        return error_set(error, STATUS_SYSTEM, "cannot write to standard output");
    }
    return judge(&report, path, flags.partial, log, error);
}

int verify_main(int argc, char **argv) {
    VerifyFlags flags = {0};
    const Option options[] = {
        {"json", NULL, "Print one JSON object, with tick, hash and more", .on = &flags.json},
        {"partial", NULL, "Skip what was played with rules that are not given, and do not fail",
         .on = &flags.partial},
    };
    const Command command = {
        .name = "juggler-server verify",
        .operands = "F GAME...",
        .summary = "Plays the inputs of the recording F again, and compares hashes.\nGAME is a "
                   "folder, or the name of a bundled game. If the rules were reloaded during the "
                   "match, give one for each version of them.",
        .examples = "juggler-server run spaceship --ticks 3600 --bots 4 --record match.jgr\n"
                    "juggler-server verify match.jgr spaceship\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_min = 2,
        .operands_max = 1 + GAMES_MAX,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    const Log log = log_to_stderr("juggler-server");
    const uint32_t count = (uint32_t)arguments.operand_count - 1;
    Game *games[GAMES_MAX] = {0};
    Recording *recording = NULL;
    Error error;
    Status status = recording_open(arguments.operands[0], &recording, &error);
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        status = game_load(arguments.operands[i + 1], &games[i], &error);
    }
    if (status == STATUS_OK) {
        status = verify(recording, games, count, flags, &log, &error);
    }
    if (status != STATUS_OK) {
        log_write(&log, LOG_INFO, "%s", error.message);
    }
    for (uint32_t i = 0; i < count; i++) {
        game_destroy(games[i]);
    }
    recording_close(recording);
    return status == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}
