// juggler-load: fills a server with real clients, and reports what they were sent.
#include <inttypes.h>
#include <stdlib.h>

#include "client/load/trial.h"
#include "protocol/link/link.h"
#include "protocol/trust/password_file.h"
#include "shared/base/arguments.h"
#include "shared/content/game_info.h"

static void print_json(const FleetProgress *progress, const FleetResult *result) {
    printf("{\"clients\": %u, \"dropped\": %u, \"mismatches\": %" PRIu64 ", \"checksums\": %" PRIu64
           ", \"reconnects\": %" PRIu64
           ", \"seconds\": %.3f, \"snapshots_per_second\": %.2f, \"down_bytes_per_second\": %.0f, "
           "\"up_bytes_per_second\": %.0f, \"rtt_ms_p99\": %.2f, \"snapshot_gap_ms_p99\": %.2f}\n",
           progress->joined, progress->dropped, result->mismatches, result->checksums,
           result->reconnects, result->seconds, result->snapshots_per_second,
           result->down_bytes_per_second, result->up_bytes_per_second, result->rtt_ms_p99,
           result->snapshot_gap_ms_p99);
}

static void print_table(const FleetProgress *progress, const FleetResult *result) {
    printf("clients              %8u\n", progress->joined);
    printf("dropped              %8u\n", progress->dropped);
    printf("reconnects           %8" PRIu64 "\n", result->reconnects);
    printf("mirror mismatches    %8" PRIu64 " in %" PRIu64 " checksums\n", result->mismatches,
           result->checksums);
    printf("snapshots            %8.2f a second to each client\n", result->snapshots_per_second);
    printf("down                 %8.0f bytes a second to each\n", result->down_bytes_per_second);
    printf("up                   %8.0f bytes a second from each\n", result->up_bytes_per_second);
    printf("round trip, p99      %8.2f ms\n", result->rtt_ms_p99);
    printf("snapshot gap, p99    %8.2f ms\n", result->snapshot_gap_ms_p99);
}

static int judge(const TrialOptions *options, const TrialOutcome *outcome) {
    const FleetProgress *progress = &outcome->progress;
    const char *failure = progress->first_failure.message;
    const uint32_t clients = options->fleet.matches * options->fleet.players;
    if (progress->refused > 0) {
        log_write(options->log, LOG_ERROR, "%u of %u clients joined: %s", progress->joined, clients,
                  failure);
    } else if (progress->dropped > 0) {
        log_write(options->log, LOG_ERROR, "%u of %u clients were dropped: %s", progress->dropped,
                  clients, failure);
    } else if (outcome->result.mismatches > 0) {
        log_write(options->log, LOG_ERROR, "mirrors differed from the server %" PRIu64 " times",
                  outcome->result.mismatches);
    } else if (outcome->interrupted) {
        log_write(options->log, LOG_ERROR, "interrupted");
    } else {
        return EXIT_SUCCESS;
    }
    return EXIT_FAILURE;
}

static int run(TrialOptions *options, const HostAndPort *server, bool json) {
    Error error;
    TrialOutcome outcome;
    if (link_resolve(server->host, server->port, &options->fleet.server, &error) != STATUS_OK ||
        trial_run(options, &outcome, &error) != STATUS_OK) {
        log_write(options->log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    if (json) {
        print_json(&outcome.progress, &outcome.result);
    } else if (outcome.result.seconds > 0) {
        print_table(&outcome.progress, &outcome.result);
    }
    fflush(stdout);
    return judge(options, &outcome);
}

int main(int argc, char **argv) {
    const Log log = log_to_stderr("juggler-load");
    TrialOptions options = {
        .fleet = {.matches = 1, .players = 1}, .settle_seconds = 1, .seconds = 10, .log = &log};
    FleetOptions *fleet = &options.fleet;
    bool json = false;
    const char *password_file = NULL;
    const Option flags[] = {
        {"game", "G", "The game to play (default: the server's choice)", .text = &fleet->game},
        {"matches", "M", "Matches to make (default 1)", .integer = &fleet->matches, .lowest = 1,
         .highest = FLEET_CLIENTS_MAX},
        {"players", "P", "Clients in each (default 1)", .integer = &fleet->players, .lowest = 1,
         .highest = GAME_PLAYERS_MAX},
        {"seconds", "S", "How long to measure (default 10)", .number = &options.seconds,
         .lowest = 0.1, .highest = 1e6},
        {"settle", "S", "How long to play before measuring (default 1)",
         .number = &options.settle_seconds, .highest = 3600},
        {"password-file", "F", "The file that holds the server's password", .text = &password_file},
        {"reconnect", NULL, "Mend a lost connection, and do not count it as a drop",
         .on = &fleet->reconnects},
        IMPAIRMENT_OPTIONS(&fleet->impairment),
        {"json", NULL, "Print the result as one JSON object", .on = &json},
    };
    const Command command = {
        .name = log.program,
        .operands = "HOST:PORT",
        .summary = "Makes matches on a server, fills them with real clients, and measures what "
                   "they get.\nIt fails if a client cannot join, is dropped or mirrors wrongly.",
        .examples = "juggler-load 127.0.0.1:7460 --game arena --matches 20 --players 8\n"
                    "juggler-load 127.0.0.1:7460 --lag 150 --jitter 30 --loss 5 --json\n",
        .options = flags,
        .option_count = COUNT_OF(flags),
        .operands_min = 1,
        .operands_max = 1,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    Error error;
    HostAndPort server;
    if (arguments_host_and_port(arguments.operands[0], DEFAULT_PORT, &server, &error) !=
        STATUS_OK) {
        return arguments_refuse(&command, "%s", error.message);
    }
    if (fleet->matches * fleet->players > FLEET_CLIENTS_MAX) {
        return arguments_refuse(&command, "that is %u clients; one program runs at most %d",
                                fleet->matches * fleet->players, FLEET_CLIENTS_MAX);
    }
    Password password = {0};
    if (password_file && password_file_read(password_file, &password, &error) != STATUS_OK) {
        log_write(&log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    fleet->password = password.text;
    return run(&options, &server, json);
}
