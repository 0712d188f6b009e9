#include "server/program/serve.h"

#include <stdlib.h>
#include <string.h>
#include <uv.h>

#include "protocol/clean_text.h"
#include "protocol/discovery/discovery.h"
#include "protocol/link/link.h"
#include "protocol/trust/state_file.h"
#include "server/cluster/membership.h"
#include "server/directory/directory.h"
#include "server/program/credentials.h"
#include "server/program/fleet_flags.h"
#include "server/program/games.h"
#include "server/program/http_flags.h"
#include "server/program/lifetime.h"
#include "server/program/listen_flags.h"
#include "server/program/storage.h"
#include "server/service/service.h"
#include "shared/base/arguments.h"

enum { MATCHES_MAX = 100000, GRACE_SECONDS_MAX = 3600, KILOBYTES_PER_SECOND_MAX = 1000000 };
enum { DRAIN_SECONDS_DEFAULT = 30, DRAIN_SECONDS_MAX = 24 * 3600, CHECKPOINT_SECONDS_MAX = 3600 };

enum { RECORD_MEBIBYTES_MAX = 1 << 30 };

// What the command line gives: `options` as it is, and the rest still to be checked or converted.
typedef struct {
    ServiceOptions options;
    CredentialFlags credentials;
    ListenFlags listen;
    const char *whom, *given_name;
    const char *secret_file, *drain_target, *record_folder;
    AgonesOptions fleet;
    uint32_t snapshot_rate, download_rate, drain_seconds, record_mebibytes;
    bool seeded, supervised, sets_drain_seconds, sets_checkpoint_seconds;
} ServeFlags;

static Status host(const ServiceOptions *service, const ServeFlags *flags, Error *error) {
    const CredentialFlags *credentials = &flags->credentials;
    LifetimeOptions options = {.service = *service,
                               .has_http = flags->listen.http != NULL,
                               .drain_seconds = flags->drain_seconds,
                               .awaits_players =
                                   flags->sets_drain_seconds || service->checkpoint_seconds == 0,
                               .drain_target = flags->drain_target,
                               .supervised = flags->supervised,
                               .fleet = flags->fleet,
                               .invites = !flags->supervised || !credentials->temporary_key};
    StatePath bans;
    Status status = STATUS_OK;
    if (credentials->data_folder) {
        options.service.bans_path = bans.text;
        status = state_file_path(credentials->data_folder, "bans.txt", &bans, error);
    }
    if (status == STATUS_OK && flags->listen.http) {
        status = listen_flags_http_address(&flags->listen, &options.http.address, error);
    }
    if (status == STATUS_OK && flags->listen.http) {
        status = http_flags_token(flags->listen.token_file, credentials, service->log,
                                  &options.http.token, error);
    }
    FleetSecret secret;
    if (status == STATUS_OK && flags->secret_file) {
        options.secret = &secret;
        status = handover_read_secret(flags->secret_file, &secret, error);
    }
    KeyPair fleet_keys;
    if (status == STATUS_OK && options.secret && service->is_in_fleet) {
        fleet_keys = membership_keys(secret.bytes);
        options.service.keys = &fleet_keys;
    }
    const StorageFlags storage = {credentials->data_folder,
                                  flags->supervised ? game_info(service->games[0])->name : NULL};
    if (status == STATUS_OK) {
        status = storage_open(&storage, service->log, &options.service.store, error);
    }
    if (status == STATUS_OK && flags->record_folder) {
        const ArchiveOptions archive = {flags->record_folder,
                                        (uint64_t)flags->record_mebibytes << 20, service->log};
        status = archive_open(&archive, &options.service.archive, error);
    }
    status = status == STATUS_OK ? lifetime_run(&options, error) : status;
    archive_close(options.service.archive);
    store_close(options.service.store);
    return status;
}

static void log_warnings(const Games *games, const Log *log) {
    for (uint32_t i = 0; i < games->count; i++) {
        const Game *game = games->games[i];
        if (games->stand_ins[i]) {
            log_write(log, LOG_ERROR, "%s waits for a fix: %s", game_info(game)->name,
                      games->stand_ins[i]->failure.message);
        }
        for (uint32_t index = 0; game_warning(game, index); index++) {
            log_write(log, LOG_WARNING, "%s: %s", game_info(game)->name, game_warning(game, index));
        }
    }
}

static int load_and_host(const Arguments *arguments, ServiceOptions options,
                         const ServeFlags *flags) {
    Games games = {.may_be_broken = options.reloads};
    ServerCredentials credentials = {0};
    Error error;
    Status status = listen_flags_address(&flags->listen, &options.address, &error);
    status = status == STATUS_OK ? games_load(arguments, &games, &error) : status;
    if (status == STATUS_OK && !options.is_in_fleet) { // There, the secret gives the key.
        status = credentials_load(&flags->credentials, options.log, &credentials, &error);
    }
    if (status == STATUS_OK) {
        log_warnings(&games, options.log);
        options.keys = &credentials.keys;
        options.admission = credentials.admission;
        options.games = (const Game *const *)games.games;
        options.stand_ins = (const StandIn *const *)games.stand_ins;
        options.save_folder = flags->credentials.data_folder;
        options.game_count = games.count;
        status = host(&options, flags, &error);
    }
    const int exit_status = listen_flags_conclude(&flags->listen, status, &error);
    admission_destroy(credentials.admission);
    games_free(&games);
    return exit_status;
}

static bool read_audience(const char *word, ShowsBodies *out) {
    *out = strcmp(word, "all") == 0    ? SHOWS_BODIES_TO_ALL
           : strcmp(word, "none") == 0 ? SHOWS_BODIES_TO_NONE
                                       : SHOWS_BODIES_TO_LOCAL;
    return *out != SHOWS_BODIES_TO_LOCAL || strcmp(word, "local") == 0;
}

static void choose_name(const char *given, char out[DISCOVERY_NAME_BYTES]) {
    char machine[UV_MAXHOSTNAMESIZE];
    size_t size = sizeof machine;
    const char *name = given ? given : uv_os_gethostname(machine, &size) == 0 ? machine : "Juggler";
    clean_text(out, DISCOVERY_NAME_BYTES, name, strlen(name));
}

static Status check_safekeeping(const ServeFlags *flags, Error *error) {
    if (flags->sets_checkpoint_seconds && flags->options.checkpoint_seconds > 0 &&
        !flags->credentials.data_folder) {
        return error_set(error, STATUS_INVALID, "--checkpoint-seconds needs --data DIR to save to");
    }
    if (flags->record_folder && !flags->record_folder[0]) {
        return error_set(error, STATUS_INVALID, "--record is empty; name a folder");
    }
    if (!flags->drain_target) {
        return STATUS_OK;
    }
    if (!flags->secret_file || flags->drain_seconds == 0) {
        return error_set(error, STATUS_INVALID,
                         "--drain-target needs --fleet-secret-file, and --drain-seconds above 0");
    }
    HostAndPort place;
    const Status status = arguments_host_and_port(flags->drain_target, DEFAULT_PORT, &place, error);
    return status == STATUS_OK ? status : error_prefix(error, status, "--drain-target: ");
}

static Status check_fleet(ServeFlags *flags, Error *error) {
    const FleetFlags fleet = {.sidecar_port = getenv("AGONES_SDK_HTTP_PORT"),
                              .gateway = flags->fleet.gateway,
                              .secret_file = flags->secret_file,
                              .drain_target = flags->drain_target,
                              .credentials = &flags->credentials,
                              .workers = flags->options.workers};
    return fleet_flags_check(&fleet, &flags->fleet.port, error);
}

static int check_and_serve(const Command *command, const Arguments *arguments, ServeFlags *flags) {
    ServiceOptions options = flags->options;
    Error error;
    if (listen_flags_check(&flags->listen, &error) != STATUS_OK) {
        return arguments_refuse(command, "%s", error.message);
    }
    if (!read_audience(flags->whom, &options.shows_bodies)) {
        return arguments_refuse(command, "--show-bodies is '%s'; use local, all or none",
                                flags->whom);
    }
    if (flags->credentials.data_folder && !flags->credentials.data_folder[0]) {
        return arguments_refuse(command, "--data is empty; name a folder");
    }
    if (check_fleet(flags, &error) != STATUS_OK || check_safekeeping(flags, &error) != STATUS_OK) {
        return arguments_refuse(command, "%s", error.message);
    }
    options.is_in_fleet = flags->fleet.port != 0;
    options.checkpoint_seconds = flags->credentials.data_folder ? options.checkpoint_seconds : 0;
    if (flags->supervised && uv_guess_handle(0) != UV_NAMED_PIPE) {
        return arguments_refuse(command, "--supervised needs a pipe as standard input");
    }
    if (!flags->seeded && uv_random(NULL, NULL, &options.seed, sizeof options.seed, 0, NULL) != 0) {
        options.seed = uv_hrtime();
    }
    const Log log = listen_flags_log(&flags->listen);
    char name[DISCOVERY_NAME_BYTES];
    choose_name(flags->given_name, name);
    options.log = &log;
    options.name = name;
    options.bytes_per_second = 1000 * flags->snapshot_rate;
    options.download_bytes_per_second = 1000 * flags->download_rate;
    return load_and_host(arguments, options, flags);
}

static ServeFlags default_flags(void) {
    return (ServeFlags){.options = service_default_options(),
                        .listen = listen_flags_default(),
                        .whom = "local",
                        .drain_seconds = DRAIN_SECONDS_DEFAULT,
                        .fleet.idle_seconds = FLEET_IDLE_SECONDS_DEFAULT,
                        .record_mebibytes = ARCHIVE_MEBIBYTES_USUAL};
}

static int parse_and_serve(const Option *table, uint32_t option_count, ServeFlags *flags, int argc,
                           char **argv) {
    const Command command = {
        .name = "juggler-server serve",
        .operands = "[GAME...]",
        .summary =
            "Hosts these games, or all the bundled ones. GAME is a folder or a bundled name.",
        .examples = "juggler-server serve\n"
                    "juggler-server serve spaceship --bots 3\n"
                    "juggler-server serve --http 7480 --data ./data\n"
                    "juggler-server serve --name 'Friday night' --password-file password.txt\n"
                    "juggler-server serve ./my-game --port 9000 --workers 4\n",
        .options = table,
        .option_count = option_count,
        .operands_max = OPERANDS_MAX,
        .environment = true,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    return check_and_serve(&command, &arguments, flags);
}

int serve_main(int argc, char **argv) {
    ServeFlags flags = default_flags();
    const Option table[] = {
        {"bind", "ADDR", "Listen on this address only (default: all of them)",
         .text = &flags.listen.bind},
        {"port", "N", "The UDP port (default 7460); 0 picks a free one",
         .integer = &flags.listen.port, .highest = UINT16_MAX},
        {"name", "NAME", "What lists of servers call it (default: this machine's name)",
         .text = &flags.given_name},
        {"data", "DIR", "Keep matches, progress, scores, bans, its key and its token here",
         .text = &flags.credentials.data_folder},
        {"checkpoint-seconds", "N", "How often --data saves each match (default 5; 0 for never)",
         .number = &flags.options.checkpoint_seconds, .highest = CHECKPOINT_SECONDS_MAX,
         .given = &flags.sets_checkpoint_seconds},
        {"record", "DIR", "Record every match into this folder", .text = &flags.record_folder},
        {"record-size", "MIB", "Remove the oldest recordings past this many MiB (default 1024)",
         .integer = &flags.record_mebibytes, .lowest = 1, .highest = RECORD_MEBIBYTES_MAX},
        {"http", "ADDR:PORT", "Serve the dashboard, metrics and API; a port alone means loopback",
         .text = &flags.listen.http},
        {"token-file", "F", "The token for HTTP (default: admin-token, made beside the key)",
         .text = &flags.listen.token_file},
        {"drain-seconds", "N",
         "How long players may go on after SIGTERM (default 30; 0 with --data)",
         .integer = &flags.drain_seconds, .highest = DRAIN_SECONDS_MAX,
         .given = &flags.sets_drain_seconds},
        {"drain-target", "HOST:PORT", "Hand every match to this server after SIGTERM",
         .text = &flags.drain_target},
        {"fleet-secret-file", "F", "Exchange matches with servers that have the same secret",
         .text = &flags.secret_file},
        {"gateway", "HOST:PORT", "Under Agones: who finds room for its matches when it retires",
         .text = &flags.fleet.gateway},
        {"idle-seconds", "N", "Under Agones: stop when empty this long (default 60; 0 for never)",
         .integer = &flags.fleet.idle_seconds, .highest = FLEET_IDLE_SECONDS_MAX},
        {"temporary-key", NULL, "Make up a key for this run, and keep none",
         .on = &flags.credentials.temporary_key},
        {"password-file", "F", "Ask players for the password in this file",
         .text = &flags.credentials.password_file},
        {"ticket-key", "KEY", "Ask for a ticket signed for this public key: a file, or 64 digits",
         .text = &flags.credentials.ticket_key},
        {"grace", "SECONDS", "How long a lost connection keeps its seat (default 30)",
         .number = &flags.options.grace_seconds, .highest = GRACE_SECONDS_MAX},
        {"snapshot-rate", "KB", "The most kB a second of snapshots to one client (default 262)",
         .integer = &flags.snapshot_rate, .lowest = 9, .highest = KILOBYTES_PER_SECOND_MAX},
        {"download-rate", "KB", "The most kB a second of art from one worker (default 6291)",
         .integer = &flags.download_rate, .lowest = 1, .highest = KILOBYTES_PER_SECOND_MAX},
        {"workers", "N", "Threads, each on the next port (default 1)",
         .integer = &flags.options.workers, .lowest = 1, .highest = DIRECTORY_WORKERS_MAX},
        {"max-matches", "N", "Refuse matches beyond this many (default 1000)",
         .integer = &flags.options.max_matches, .lowest = 1, .highest = MATCHES_MAX},
        {"max-load", "SHARE", "No new matches on a worker this busy (default 0.8; 0 for no limit)",
         .number = &flags.options.load_limit, .highest = 1},
        {"max-per-address", "N", "Clients of one worker from one address (default 64; 0 for any)",
         .integer = &flags.options.max_per_address, .highest = LINK_PEERS_MAX,
         .given = &flags.options.limits_loopback},
        {"bots", "N", "Bots in each match; they give way to people", .integer = &flags.options.bots,
         .highest = GAME_PLAYERS_MAX},
        {"seed", "S", "Where the matches' seeds start (default: at random)",
         .wide = &flags.options.seed, .given = &flags.seeded},
        {"strict", NULL, "On every tick, end a match whose rules do what a save would lose",
         .on = &flags.options.strict},
        {"reload", NULL, "Take up files as they are saved, and pause on an error until its fix",
         .on = &flags.options.reloads},
        {"inspect", NULL, "Let clients on this machine pause, edit, save and load their match",
         .on = &flags.options.inspects},
        {"show-bodies", "WHOM", "Who may see bodies with F4: local (default), all or none",
         .text = &flags.whom},
        {"log-format", "FORMAT", "text (default), or json for one object on each line",
         .text = &flags.listen.log_format},
        {"quiet", NULL, "Log only warnings and errors", .on = &flags.listen.quiet},
        {"supervised", NULL, "Stop when standard input, a pipe, is closed",
         .on = &flags.supervised},
    };
    return parse_and_serve(table, COUNT_OF(table), &flags, argc, argv);
}
