#include <stdlib.h>
#include <string.h>

#include "client/program/display.h"
#include "client/program/verbs.h"
#include "client/program/visit.h"

// A player needs only a game's art, so its folder may lack the rules. A bare name that is no folder
// goes to the server as it is, which knows best what games there are.
static Status open_art(const char *game, Folder **out, Error *error) {
    *out = NULL;
    if (!game || folder_open_game(game, out, error) == STATUS_OK) {
        return STATUS_OK;
    }
    const Status status = folder_open(game, out, error);
    return strpbrk(game, "/\\") ? status : STATUS_OK;
}

static Status visit_host(VisitOptions visit, const HostAndPort *host, Report *report,
                         Error *error) {
    Folder *folder = NULL;
    Status status = open_art(visit.game, &folder, error);
    if (folder) {
        visit.folder = folder;
        visit.game = folder_name(folder);
    }
    if (status == STATUS_OK) {
        status = link_resolve(host->host, host->port, &visit.server, error);
    }
    if (status == STATUS_OK) {
        status = display_start_system(!visit.settings->screenshot, error);
    }
    if (status == STATUS_OK) {
        status = visit_run(&visit, report, error);
    }
    SDL_Quit();
    folder_close(folder);
    return status;
}

int verbs_join(int argc, char **argv) {
    const Log log = log_to_stderr("juggler");
    Settings settings = settings_default();
    VisitOptions visit = {.settings = &settings, .log = &log};
    const Option options[] = {
        {"game", "GAME", "A bundled game's name, or the folder with a game's art",
         .text = &visit.game},
        {"match", "ID", "Enter this match, instead of any that has room",
         .integer = &visit.match_id, .lowest = 1, .highest = UINT32_MAX},
        SETTINGS_OPTIONS(&settings),
    };
    const Command command = {
        .name = "juggler join",
        .operands = "[HOST[:PORT]]",
        .summary = "Joins a match on a server. With no host, that is the one on this machine.",
        .examples = "juggler join 192.168.1.20 --name Comet\n"
                    "juggler join games.example.com:7500 --game arena --match 12\n"
                    "juggler join --game ./my-game\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_max = 1,
    };
    Arguments arguments;
    if (!settings_parse(&settings, &command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }

    const char *server = arguments.operand_count ? arguments.operands[0] : "127.0.0.1";
    HostAndPort host;
    Error error;
    if (arguments_host_and_port(server, DEFAULT_PORT, &host, &error) != STATUS_OK) {
        return arguments_refuse(&command, "%s", error.message);
    }
    Report report;
    if (visit_host(visit, &host, &report, &error) != STATUS_OK) {
        log_write(&log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    report_print(&report, &settings);
    return EXIT_SUCCESS;
}
