#include "server/program/gateway.h"

#include <string.h>

#include "protocol/clean_text.h"
#include "protocol/link/link.h"
#include "protocol/listing.h"
#include "protocol/trust/key_text.h"
#include "server/gateway/gatehouse.h"
#include "server/handover/fleet_secret.h"
#include "server/program/credentials.h"
#include "server/program/games.h"
#include "server/program/listen_flags.h"

enum { DRAIN_SECONDS_DEFAULT = 5, DRAIN_SECONDS_MAX = 24 * 3600 };
enum { PER_ADDRESS_DEFAULT = 64, CREATES_PER_MINUTE_MAX = 1000000 };

// What the command line gives: `options` as it is, and the rest still to be checked or converted.
typedef struct {
    GatehouseOptions options;
    CredentialFlags credentials;
    ListenFlags listen;
    const char *name, *secret_file;
} GatewayFlags;

static Status find_addresses(const GatewayFlags *flags, GatehouseOptions *options, Error *error) {
    Status status = listen_flags_address(&flags->listen, &options->address, error);
    options->has_http = flags->listen.http != NULL;
    if (status != STATUS_OK || !flags->listen.http) {
        return status;
    }
    status = listen_flags_http_address(&flags->listen, &options->http_address, error);
    if (status != STATUS_OK) {
        return status;
    }
    // A gateway writes no file, so without one it has a token that nobody knows.
    return flags->listen.token_file
               ? access_read_token(flags->listen.token_file, &options->token, error)
               : access_make_token(&options->token, error);
}

static Status load_credentials(const GatewayFlags *flags, const Log *log, ServerCredentials *out,
                               Error *error) {
    FleetSecret secret;
    const Status status = handover_read_secret(flags->secret_file, &secret, error);
    if (status != STATUS_OK) {
        return status;
    }
    const KeyPair keys = membership_keys(secret.bytes);
    CredentialFlags credentials = flags->credentials;
    credentials.keys = &keys;
    return credentials_load(&credentials, log, out, error);
}

static Status load_and_run(const Arguments *arguments, const GatewayFlags *flags, const Log *log,
                           Error *error) {
    GatehouseOptions options = flags->options;
    Games games = {0};
    ServerCredentials credentials = {0};
    Status status = find_addresses(flags, &options, error);
    status = status == STATUS_OK ? load_credentials(flags, log, &credentials, error) : status;
    status = status == STATUS_OK ? games_load(arguments, &games, error) : status;
    if (status == STATUS_OK) {
        const GameInfo *infos[OPERANDS_MAX];
        for (uint32_t i = 0; i < games.count; i++) {
            infos[i] = game_info(games.games[i]);
        }
        char name[LISTING_NAME_BYTES];
        const char *given = flags->name ? flags->name : options.kube.fleet;
        clean_text(name, sizeof name, given, strlen(given));
        options.gateway.name = name;
        options.gateway.games = infos;
        options.gateway.game_count = games.count;
        options.gateway.keys = &credentials.keys;
        options.gateway.admission = credentials.admission;
        options.gateway.log = log;
        log_write(log, LOG_INFO, "the fleet's key is %s",
                  key_text(&credentials.keys.public_key).text);
        status = gatehouse_run(&options, error);
    }
    admission_destroy(credentials.admission);
    games_free(&games);
    return status;
}

static int check_and_run(const Command *command, const Arguments *arguments, GatewayFlags *flags) {
    Error error;
    if (!flags->secret_file) {
        return arguments_refuse(command,
                                "give --fleet-secret-file, with the secret that the servers have");
    }
    if (!flags->options.kube.fleet || !flags->options.kube.fleet[0]) {
        return arguments_refuse(command, "give --fleet, with the name of the Agones Fleet");
    }
    if (listen_flags_check(&flags->listen, &error) != STATUS_OK) {
        return arguments_refuse(command, "%s", error.message);
    }
    const Log log = listen_flags_log(&flags->listen);
    const Status status = load_and_run(arguments, flags, &log, &error);
    return listen_flags_conclude(&flags->listen, status, &error);
}

int gateway_main(int argc, char **argv) {
    GatewayFlags flags = {
        .options = {.gateway.creates_per_minute = GATEWAY_CREATES_PER_MINUTE_USUAL,
                    .max_per_address = PER_ADDRESS_DEFAULT,
                    .drain_seconds = DRAIN_SECONDS_DEFAULT},
        .listen = listen_flags_default()};
    GatehouseOptions *options = &flags.options;
    const Option table[] = {
        {"fleet", "NAME", "The Agones Fleet whose servers take the players",
         .text = &options->kube.fleet},
        {"fleet-secret-file", "F", "The secret that those servers have",
         .text = &flags.secret_file},
        {"namespace", "NAME", "The Fleet's namespace (default: the Pod's own)",
         .text = &options->kube.namespace_name},
        {"api-url", "URL", "Kubernetes' API server (default: the Pod's own)",
         .text = &options->kube.url},
        {"api-token-file", "F", "The token for it (default: the service account's)",
         .text = &options->kube.token_file},
        {"api-ca-file", "F", "Who signed its certificate (default: likewise)",
         .text = &options->kube.ca_file},
        {"bind", "ADDR", "Listen on this address only (default: all of them)",
         .text = &flags.listen.bind},
        {"port", "N", "The UDP port (default 7460); 0 picks a free one",
         .integer = &flags.listen.port, .highest = UINT16_MAX},
        {"name", "NAME", "What the menu calls it (default: the Fleet's name)", .text = &flags.name},
        {"http", "ADDR:PORT", "Serve probes and metrics; a port alone means loopback",
         .text = &flags.listen.http},
        {"token-file", "F", "The token that /metrics needs, unless on loopback",
         .text = &flags.listen.token_file},
        {"password-file", "F", "Ask players for the password in this file",
         .text = &flags.credentials.password_file},
        {"ticket-key", "KEY", "Ask for a ticket signed for this public key: a file, or 64 digits",
         .text = &flags.credentials.ticket_key},
        {"creates-per-minute", "N", "New matches from one address (default 30; 0 for any)",
         .integer = &options->gateway.creates_per_minute, .highest = CREATES_PER_MINUTE_MAX,
         .given = &options->gateway.limits_loopback},
        {"max-per-address", "N", "Connections from one address (default 64; 0 for any)",
         .integer = &options->max_per_address, .highest = LINK_PEERS_MAX,
         .given = &options->limits_loopback},
        {"drain-seconds", "N", "How long it goes on answering after SIGTERM (default 5)",
         .integer = &options->drain_seconds, .highest = DRAIN_SECONDS_MAX},
        {"log-format", "FORMAT", "text (default), or json for one object on each line",
         .text = &flags.listen.log_format},
        {"quiet", NULL, "Log only warnings and errors", .on = &flags.listen.quiet},
    };
    const Command command = {
        .name = "juggler-server gateway",
        .operands = "[GAME...]",
        .summary =
            "Sends players to the servers of an Agones Fleet. Name the games that they host.",
        .examples = "juggler-server gateway arena --fleet juggler --fleet-secret-file secret.txt\n",
        .options = table,
        .option_count = COUNT_OF(table),
        .operands_max = OPERANDS_MAX,
        .environment = true,
    };
    Arguments arguments;
    return arguments_parse(&command, argc, argv, &arguments)
               ? check_and_run(&command, &arguments, &flags)
               : arguments.exit_status;
}
