// juggler-load: fills a server with real clients, and reports what they were sent.
#include <errno.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "client/load/crew.h"
#include "client/load/report.h"
#include "client/load/runner.h"
#include "client/load/summary.h"
#include "protocol/link/link.h"
#include "protocol/trust/password_file.h"
#include "shared/base/arguments.h"
#include "shared/content/game_info.h"

enum { CLIENTS_PER_THREAD = 500 }; // Unless told otherwise.

typedef struct {
    TrialOptions trial;
    FleetOptions fleet;
    HostAndPort server;
    const char *thresholds, *password_file, *report;
    bool json;
} Settings;

static int count_flag(char **argv, const char *flag) {
    int count = 0;
    for (; *argv; argv++) {
        count += strcspn(*argv, "=") == strlen(flag) && strncmp(*argv, flag, strlen(flag)) == 0;
    }
    return count;
}

static Status settle_level(Settings *settings, char **argv, Error *error) {
    if (count_flag(argv, "--require") > 1) { // The last would win, and the others go unchecked.
        return error_set(error, STATUS_INVALID,
                         "give --require once, with commas between thresholds");
    }
    if (!settings->thresholds && settings->trial.finds_capacity) {
        settings->thresholds = LEVEL_FOR_CAPACITY;
    }
    if (settings->thresholds &&
        level_parse(settings->thresholds, &settings->trial.level, error) != STATUS_OK) {
        return error_prefix(error, STATUS_INVALID, "--require: ");
    }
    return STATUS_OK;
}

static Status settle_sizes(Settings *settings, Error *error) {
    TrialOptions *trial = &settings->trial;
    FleetOptions *fleet = &settings->fleet;
    if (!trial->finds_capacity && (trial->step || trial->max_matches)) {
        return error_set(error, STATUS_INVALID, "--step and --max-matches need --find-capacity");
    }
    if (trial->max_matches && trial->max_matches < trial->matches) {
        return error_set(error, STATUS_INVALID, "--max-matches is less than --matches");
    }
    const uint32_t asked = trial->max_matches ? trial->max_matches : trial->matches;
    if (asked * trial->players > FLEET_CLIENTS_MAX) {
        return error_set(error, STATUS_FULL, "that is %u clients; one program runs at most %d",
                         asked * trial->players, FLEET_CLIENTS_MAX);
    }
    const bool is_open = trial->finds_capacity && !trial->max_matches;
    fleet->matches = trial->max_matches = is_open ? FLEET_CLIENTS_MAX / trial->players : asked;
    fleet->players = trial->players;
    if (fleet->fleets == 0) {
        fleet->fleets =
            (uint32_t)fmin(ceil((double)fleet->matches * fleet->players / CLIENTS_PER_THREAD),
                           uv_available_parallelism());
    }
    fleet->fleets = (uint32_t)fmin(fleet->fleets, fmin(fleet->matches, CREW_THREADS_MAX));
    return STATUS_OK;
}

// If not, the program should end with `*exit_status`.
static bool read_settings(int argc, char **argv, Settings *settings, int *exit_status) {
    TrialOptions *trial = &settings->trial;
    FleetOptions *fleet = &settings->fleet;
    const Option flags[] = {
        {"game", "G", "The game to play (default: the server's choice)", .text = &fleet->game},
        {"matches", "M", "Matches to make (default 1)", .integer = &trial->matches, .lowest = 1,
         .highest = FLEET_CLIENTS_MAX},
        {"players", "P", "Clients in each (default 1)", .integer = &trial->players, .lowest = 1,
         .highest = GAME_PLAYERS_MAX},
        {"check-every", "N", "Only one client in N keeps the scene; the rest just decode",
         .integer = &fleet->check_every, .lowest = 1, .highest = FLEET_CLIENTS_MAX},
        {"seconds", "S", "How long to measure (default 10)", .number = &trial->seconds,
         .lowest = 0.1, .highest = 1e6},
        {"ramp", "S", "Spread the joins over this long (default 0)", .number = &trial->ramp_seconds,
         .highest = 86400},
        {"settle", "S", "How long to play before measuring (default 1)",
         .number = &trial->settle_seconds, .highest = 3600},
        {"churn", "N", "Replace this many clients a second with new ones", .number = &fleet->churn,
         .highest = 10000},
        {"threads", "N", "Threads (default: one for 500 clients, up to the cores)",
         .integer = &fleet->fleets, .lowest = 1, .highest = CREW_THREADS_MAX},
        {"require", "LIST", "Fail unless these hold: 'late_ms_p99<=50,rtt_ms_p99<80'",
         .text = &settings->thresholds},
        {"find-capacity", NULL, "Find the most matches at which the service level holds",
         .on = &trial->finds_capacity},
        {"step", "M", "Matches to add each time (default: half as many again)",
         .integer = &trial->step, .lowest = 1, .highest = FLEET_CLIENTS_MAX},
        {"max-matches", "M", "End the search at this many", .integer = &trial->max_matches,
         .lowest = 1, .highest = FLEET_CLIENTS_MAX},
        {"password-file", "F", "The file that holds the server's password",
         .text = &settings->password_file},
        {"reconnect", NULL, "Mend a lost connection, and do not count it as a drop",
         .on = &fleet->reconnects},
        IMPAIRMENT_OPTIONS(&fleet->impairment),
        {"report", "F", "Write an HTML report, with plots", .text = &settings->report},
        {"json", NULL, "Print the result as one JSON object", .on = &settings->json},
    };
    const Command command = {
        .name = trial->log->program,
        .operands = "HOST:PORT",
        .summary = "Makes matches on a server, fills them with real clients, and measures what "
                   "they get.\nIt fails if a client cannot join, is dropped or mirrors wrongly, or "
                   "a threshold breaks.",
        .examples =
            "juggler-load 127.0.0.1:7460 --game arena --matches 20 --players 8\n"
            "juggler-load 127.0.0.1:7460 --lag 150 --jitter 30 --loss 5 --json\n"
            "juggler-load 127.0.0.1:7460 --players 8 --churn 2 --require 'late_ms_p99<=50'\n"
            "juggler-load 127.0.0.1:7460 --players 8 --find-capacity --report load.html\n",
        .options = flags,
        .option_count = COUNT_OF(flags),
        .operands_min = 1,
        .operands_max = 1,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        *exit_status = arguments.exit_status;
        return false;
    }
    Error error;
    if (arguments_host_and_port(arguments.operands[0], DEFAULT_PORT, &settings->server, &error) !=
            STATUS_OK ||
        settle_level(settings, argv, &error) != STATUS_OK ||
        settle_sizes(settings, &error) != STATUS_OK) {
        *exit_status = arguments_refuse(&command, "%s", error.message);
        return false;
    }
    return true;
}

// With no trial it only tries the path, so that a long run does not end with nowhere to go.
static Status write_report(const char *path, const Trial *trial, char **argv, Error *error) {
    if (!path) {
        return STATUS_OK;
    }
    FILE *file = fopen(path, trial ? "w" : "a");
    if (file) {
        if (trial) {
            report_print(trial, (const char *const *)argv, file);
        }
        const bool is_whole = !ferror(file);
        if (fclose(file) == 0 && is_whole) {
            return STATUS_OK;
        }
    }
    return error_set(error, STATUS_SYSTEM, "cannot write %s: %s; give --report another path", path,
                     strerror(errno));
}

static void print_result(const Trial *trial, bool json) {
    const Log *log = trial->options.log;
    if (json) {
        summary_print_json(trial, stdout);
    } else if (trial->figures.values[FIGURE_SECONDS] > 0) {
        summary_print_table(trial, stdout);
    }
    fflush(stdout);
    if (trial->limit == LIMIT_NONE && figures_blame_tester(&trial->figures)) {
        log_write(log, LOG_WARNING,
                  "the tester fell behind, so the server may be better than these figures say; "
                  "give it more --threads or a machine of its own");
    }
    if (!trial->passed) {
        Error verdict;
        summary_verdict(trial, &verdict);
        log_write(log, LOG_ERROR, "%s", verdict.message);
    }
}

static Status run(const Settings *settings, char **argv, Trial *trial, Error *error) {
    FleetOptions fleet = settings->fleet;
    Password password = {0};
    Status status = settings->password_file
                        ? password_file_read(settings->password_file, &password, error)
                        : STATUS_OK;
    fleet.password = password.text;
    if (status == STATUS_OK) {
        status = link_resolve(settings->server.host, settings->server.port, &fleet.server, error);
    }
    if (status == STATUS_OK) {
        status = write_report(settings->report, NULL, argv, error);
    }
    if (status == STATUS_OK) {
        trial_start(trial, &settings->trial);
        status = runner_run(trial, &fleet, error);
    }
    if (status == STATUS_OK) {
        print_result(trial, settings->json);
        status = write_report(settings->report, trial, argv, error);
    }
    return status;
}

int main(int argc, char **argv) {
    const Log log = log_to_stderr("juggler-load");
    Settings settings = {
        .trial = {.matches = 1, .players = 1, .settle_seconds = 1, .seconds = 10, .log = &log}};
    int exit_status = EXIT_FAILURE;
    if (!read_settings(argc, argv, &settings, &exit_status)) {
        return exit_status;
    }
    Error error = {"no memory for the results"};
    Trial *trial = calloc(1, sizeof *trial);
    if (!trial || run(&settings, argv, trial, &error) != STATUS_OK) {
        log_write(&log, LOG_ERROR, "%s", error.message);
    } else if (trial->passed) {
        exit_status = EXIT_SUCCESS;
    }
    free(trial);
    return exit_status;
}
