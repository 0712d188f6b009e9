#include <stdlib.h>
#include <string.h>

#include "client/program/display.h"
#include "client/program/lan_list.h"
#include "client/program/passport.h"
#include "client/program/verbs.h"
#include "client/program/visit.h"
#include "protocol/trust/key_text.h"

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
    Passport passport;
    Folder *folder = NULL;
    Status status = passport_load(&passport, visit.settings, visit.log, error);
    passport_present(&passport, host, &visit.wish);
    visit.objection = &passport.objection;
    visit.wish.name = visit.settings->name;
    if (status == STATUS_OK) {
        status = open_art(visit.wish.game, &folder, error);
    }
    if (folder) {
        visit.folder = folder;
        visit.wish.game = folder_name(folder);
    }
    if (status == STATUS_OK) {
        status = link_resolve(host->host, host->port, &visit.wish.server, error);
    }
    if (status == STATUS_OK) {
        status = display_start_system(!visit.settings->screenshot, error);
    }
    if (status == STATUS_OK) {
        status = visit_run(&visit, report, error);
    }
    SDL_Quit();
    folder_close(folder);
    passport_free(&passport);
    return status;
}

static int join_host(const Command *command, VisitOptions visit, const char *server,
                     const char *key_text) {
    HostAndPort host;
    Error error;
    if (arguments_host_and_port(server, DEFAULT_PORT, &host, &error) != STATUS_OK) {
        return arguments_refuse(command, "%s", error.message);
    }
    PublicKey key;
    if (key_text && !key_text_parse(key_text, &key)) {
        return arguments_refuse(command, "--server-key needs the 64 hexadecimal digits that the "
                                         "server prints as it starts");
    }
    visit.wish.server_key = key_text ? &key : NULL;
    Report report;
    if (visit_host(visit, &host, &report, &error) != STATUS_OK) {
        log_write(visit.log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    report_print(&report, visit.settings);
    return EXIT_SUCCESS;
}

int verbs_join(int argc, char **argv) {
    const Log log = log_to_stderr("juggler");
    Settings settings = settings_default();
    VisitOptions visit = {.settings = &settings, .log = &log};
    const char *server_key = NULL;
    const Option options[] = {
        {"game", "GAME", "A game's name, or a copy of its folder", .text = &visit.wish.game},
        {"match", "ID", "Enter this match, instead of any that has room",
         .integer = &visit.wish.match_id, .lowest = 1, .highest = UINT32_MAX},
        {"create", NULL, "Start a new match", .on = &visit.wish.new_match},
        {"private", NULL, "Start a match that only its code leads to",
         .on = &visit.wish.is_private},
        {"code", "CODE", "Enter the private match that has this code", .text = &visit.wish.code},
        {"spectate", NULL, "Watch without taking a seat", .on = &visit.wish.spectate},
        {"password-file", "FILE", "Holds the server's password", .text = &settings.password_file},
        {"server-key", "KEY", "Join only a server that has this key", .text = &server_key},
        {"accept-key", NULL, "Trust a server whose key has changed",
         .on = &settings.accepts_new_key},
        SETTINGS_GUEST_OPTIONS(&settings),
        SETTINGS_WINDOW_OPTIONS(&settings),
        SETTINGS_SCRIPT_OPTIONS(&settings),
    };
    const Command command = {
        .name = "juggler join",
        .operands = "[HOST[:PORT]]",
        .summary = "Joins a match on a server. With no host, lists the servers on the LAN.",
        .examples = "juggler join 192.168.1.20 --name Comet\n"
                    "juggler join games.example.com:7500 --game arena --match 12\n"
                    "juggler join 192.168.1.20 --private\n"
                    "juggler join\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_max = 1,
    };
    Arguments arguments;
    if (!settings_parse(&settings, &command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    if (arguments.operand_count > 0) {
        return join_host(&command, visit, arguments.operands[0], server_key);
    }
    if (settings.screenshot) {
        return arguments_refuse(&command, "--screenshot needs a host, such as 127.0.0.1");
    }
    return lan_list_run(settings.json, &log);
}
