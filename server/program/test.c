#include "server/program/test.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "server/match/match.h"
#include "server/trial/trial.h"
#include "shared/base/arguments.h"
#include "shared/base/utf8.h"

typedef struct {
    uint32_t passed;
    uint32_t failed;
    json_t *tests; // NULL unless the results are wanted as JSON.
} Tally;

typedef struct {
    char text[TRIAL_OUTPUT_BYTES + 1];
} Printable;

// Tests and rules may put any bytes in their strings.
static Printable printable(const char *text) {
    Printable clean;
    utf8_copy(clean.text, sizeof clean.text, text);
    const size_t size = strlen(clean.text);
    for (size_t next = 0; next < size;) {
        const size_t start = next;
        const uint32_t letter = utf8_next(clean.text, size, &next);
        if (letter == UTF8_INVALID || (letter < ' ' && letter != '\n' && letter != '\t')) {
            clean.text[start] = '?';
        }
    }
    return clean;
}

static void print_indented(const char *lead, const char *text) {
    const Printable clean = printable(text);
    for (const char *line = clean.text; *line;) {
        const size_t size = strcspn(line, "\n");
        printf("      %s%.*s\n", lead, (int)size, line);
        line += size + (line[size] != '\0');
    }
}

static void print_result(const TrialResult *result) {
    printf("%s  %s", result->failure ? "FAIL" : "ok  ", printable(result->file).text);
    if (result->name[0]) {
        printf(":%u: %s", result->line, printable(result->name).text);
    }
    putchar('\n');
    if (result->failure) {
        print_indented("", result->failure);
        print_indented("printed: ", result->output);
    }
    fflush(stdout);
}

static json_t *describe(const TrialResult *result) {
    return json_pack("{s:s, s:s, s:o, s:b, s:I, s:o, s:s}", "name", printable(result->name).text,
                     "file", printable(result->file).text, "line",
                     result->line ? json_integer(result->line) : json_null(), "ok",
                     !result->failure, "ticks", (json_int_t)result->ticks, "message",
                     result->failure ? json_string(printable(result->failure).text) : json_null(),
                     "output", printable(result->output).text);
}

static void count_result(void *context, const TrialResult *result) {
    Tally *tally = context;
    tally->passed += !result->failure;
    tally->failed += result->failure != NULL;
    if (tally->tests) {
        json_array_append_new(tally->tests, describe(result));
    } else {
        print_result(result);
    }
}

// By hand, since a seed may be too large for one of jansson's integers.
static void print_json(const Tally *tally, uint64_t seed, const Error *failure) {
    printf("{\"ok\": %s, \"passed\": %u, \"failed\": %u, \"seed\": %" PRIu64 ", \"error\": ",
           failure || tally->failed ? "false" : "true", tally->passed, tally->failed, seed);
    json_t *message = failure ? json_string(printable(failure->message).text) : json_null();
    json_dumpf(message, stdout, JSON_ENCODE_ANY);
    json_decref(message);
    printf(", \"tests\": ");
    json_dumpf(tally->tests, stdout, 0);
    printf("}\n");
}

static int run_tests(const char *name, TrialOptions options, bool json) {
    Tally tally = {.tests = json ? json_array() : NULL};
    options.report = count_result;
    options.context = &tally;
    Error error;
    Game *game = NULL;
    const bool ran = game_load(name, &game, &error) == STATUS_OK &&
                     trial_run(game, &options, &error) == STATUS_OK;
    game_destroy(game);
    if (!ran) {
        fprintf(stderr, "juggler-server test: %s\n", printable(error.message).text);
    }
    if (json) {
        print_json(&tally, options.seed, ran ? NULL : &error);
    } else if (ran) {
        printf("%u passed, %u failed\n", tally.passed, tally.failed);
    }
    json_decref(tally.tests);
    return fflush(stdout) == 0 && ran && tally.failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}

int test_main(int argc, char **argv) {
    TrialOptions trial = {.seed = match_default_options().seed};
    bool json = false;
    const Option options[] = {
        {"filter", "TEXT", "Only the tests whose name or file holds this", .text = &trial.filter},
        {"seed", "S", "For math.random and the bots", .wide = &trial.seed},
        {"json", NULL, "Print one JSON object: ok, passed, failed, seed, error and tests",
         .on = &json},
    };
    const Command command = {
        .name = "juggler-server test",
        .operands = "GAME",
        .summary = "Runs the tests in a game's tests/*_test.lua, each in a fresh match.\nGAME is a "
                   "folder, or the name of a bundled game.",
        .examples = "juggler-server test ./my-game\n"
                    "juggler-server test ./my-game --filter coin --seed 7 --json\n",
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
    return run_tests(arguments.operands[0], trial, json);
}
