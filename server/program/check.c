#include "server/program/check.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/check/check.h"
#include "server/match/match.h"
#include "shared/base/arguments.h"
#include "shared/base/utf8.h"

// Messages quote the rules' own strings, which may hold any bytes.
static Error printable(const Error *error) {
    Error clean = *error;
    const size_t size = strlen(clean.message);
    for (size_t next = 0; next < size;) {
        const size_t start = next;
        const uint32_t letter = utf8_next(error->message, size, &next);
        if (letter == UTF8_INVALID || (letter < ' ' && letter != '\n' && letter != '\t')) {
            clean.message[start] = '?';
        }
    }
    return clean;
}

static json_t *describe(const Finding *finding) {
    const Error error = printable(&finding->error);
    const FindingParts parts = findings_split(&error);
    return json_pack("{s:o, s:o, s:o, s:s}", "file",
                     parts.file_size ? json_stringn(error.message, (size_t)parts.file_size)
                                     : json_null(),
                     "line", parts.line ? json_integer(parts.line) : json_null(), "tick",
                     finding->tick == FINDING_NO_TICK ? json_null() : json_integer(finding->tick),
                     "message", error.message);
}

static json_t *describe_all(const Findings *findings) {
    json_t *list = json_array();
    for (uint32_t index = 0; index < findings->list.count; index++) {
        json_array_append_new(list, describe(&findings->list.items[index]));
    }
    return list;
}

static void print_json(const CheckResult *result) {
    const Findings *findings = &result->findings;
    json_t *whole =
        json_pack("{s:b, s:I, s:I, s:I, s:o, s:o}", "ok", findings->list.count == 0, "files",
                  (json_int_t)result->files, "ticks", (json_int_t)result->ticks, "restores",
                  (json_int_t)result->restores, "problems", describe_all(findings), "warnings",
                  describe_all(&result->warnings));
    json_dumpf(whole, stdout, 0);
    putchar('\n');
    json_decref(whole);
}

static void print_text(const CheckResult *result) {
    const Findings *findings = &result->findings;
    const uint32_t count = findings->list.count;
    for (uint32_t index = 0; index < result->warnings.list.count; index++) {
        printf("warning: %s\n\n", printable(&result->warnings.list.items[index].error).message);
    }
    for (uint32_t index = 0; index < count; index++) {
        printf("%s\n\n", printable(&findings->list.items[index].error).message);
    }
    if (count == 0) {
        printf("no problems");
    } else {
        printf("%s%u problem%s", findings->overflowed ? "at least " : "", count,
               count == 1 ? "" : "s");
    }
    printf(" (files %u, ticks %u, restores %u)\n", result->files, result->ticks, result->restores);
}

int check_main(int argc, char **argv) {
    CheckOptions check = {.seed = match_default_options().seed};
    bool json = false;
    const Option options[] = {
        {"ticks", "N", "How many ticks to play (default: a minute's)", .integer = &check.ticks,
         .lowest = 1, .highest = INT32_MAX},
        {"bots", "N", "The most bots at once (default: one in every seat)", .integer = &check.bots,
         .lowest = 1, .highest = GAME_PLAYERS_MAX},
        {"seed", "S", "For math.random and the bots", .wide = &check.seed},
        {"json", NULL, "Print one JSON object: ok, files, ticks, restores, problems and warnings",
         .on = &json},
    };
    const Command command = {
        .name = "juggler-server check",
        .operands = "GAME",
        .summary = "Loads every file, plays with bots, saves and restores, and lists every "
                   "problem.\nGAME is a folder, or the name of a bundled game.",
        .examples = "juggler-server check ./my-game\n"
                    "juggler-server check spaceship --ticks 36000 --seed 7 --json\n",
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
    CheckResult result = {0};
    check_game(arguments.operands[0], &check, &result);
    (json ? print_json : print_text)(&result);
    const bool passed = result.findings.list.count == 0 && !result.findings.overflowed;
    findings_free(&result.findings);
    findings_free(&result.warnings);
    return fflush(stdout) == 0 && passed ? EXIT_SUCCESS : EXIT_FAILURE;
}
