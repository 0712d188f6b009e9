#include <stdlib.h>
#include <uv.h>

#include "client/program/display.h"
#include "client/program/local_server.h"
#include "client/program/passport.h"
#include "client/program/verbs.h"
#include "client/program/visit.h"

typedef struct {
    Settings settings;
    uint32_t bots;
    const char *bind;
    uint32_t port;
    bool port_given;
} Play;

// A game is private until one of the two flags invites others in.
static Status choose_address(const Play *play, Address *out, Error *error) {
    const uint16_t port = play->port_given ? (uint16_t)play->port : play->bind ? DEFAULT_PORT : 0;
    if (play->bind) {
        return link_resolve(play->bind, port, out, error);
    }
    *out = (Address){play->port_given ? ADDRESS_ANY : ADDRESS_LOOPBACK, port};
    return STATUS_OK;
}

static Address reachable(Address listening) {
    return listening.host == ADDRESS_ANY ? (Address){ADDRESS_LOOPBACK, listening.port} : listening;
}

static void invite_to(const Log *log, Address address) {
    log_write(log, LOG_INFO, "friends can come in with: juggler join %s",
              address_text(address).text);
}

static void invite_friends(const Log *log, Address address) {
    uv_interface_address_t *interfaces;
    int count, invitations = 0;
    if (address.host == ADDRESS_ANY && uv_interface_addresses(&interfaces, &count) == 0) {
        for (int i = 0; i < count; i++) {
            const struct sockaddr_in *own = &interfaces[i].address.address4;
            if (own->sin_family == AF_INET && !interfaces[i].is_internal) {
                invite_to(log, (Address){ntohl(own->sin_addr.s_addr), address.port});
                invitations++;
            }
        }
        uv_free_interface_addresses(interfaces, count);
    }
    if (invitations == 0) {
        invite_to(log, reachable(address));
    }
}

static Status host_and_visit(const Play *play, const Folder *folder, const Log *log, Report *report,
                             Error *error) {
    LocalServerOptions options = {.folder = folder_path(folder),
                                  .bots = play->bots,
                                  // With no window, nobody would see an error and mend it.
                                  .reloads = !play->settings.screenshot,
                                  .is_private = !play->bind && !play->port_given};
    LocalServer *server = NULL;
    Status status = choose_address(play, &options.address, error);
    if (status == STATUS_OK) {
        status = local_server_start(&options, &server, error);
    }
    if (status != STATUS_OK) {
        return status;
    }

    const Address address = {options.address.host, local_server_port(server)};
    if (!options.is_private) {
        invite_friends(log, address);
    }
    VisitOptions visit = {.settings = &play->settings,
                          .log = log,
                          .wish = {.server = reachable(address), .name = play->settings.name},
                          .folder = folder,
                          .local = server};
    // Saved progress belongs to the player's lasting key.
    Passport passport;
    status = passport_load(&passport, &play->settings, log, error);
    if (status == STATUS_OK) {
        passport_present(&passport, NULL, &visit.wish);
        status = visit_run(&visit, report, error);
    }
    passport_free(&passport);
    return local_server_stop(server, error) ? STATUS_INVALID : status;
}

int verbs_play(int argc, char **argv) {
    Play play = {.settings = settings_default()};
    const Option options[] = {
        {"bots", "N", "Add this many bots, which give up their seats to people",
         .integer = &play.bots, .highest = GAME_PLAYERS_MAX},
        {"port", "N", "Let friends join on this UDP port", .integer = &play.port,
         .highest = UINT16_MAX, .given = &play.port_given},
        {"bind", "ADDR", "Let friends join at this address of yours only", .text = &play.bind},
        SETTINGS_WINDOW_OPTIONS(&play.settings),
        SETTINGS_SCRIPT_OPTIONS(&play.settings),
    };
    const Command command = {
        .name = "juggler play",
        .operands = "GAME",
        .summary = "Starts a server and joins it. GAME is a folder, or a bundled game's name.",
        .examples = "juggler play spaceship --bots 3\n"
                    "juggler play spaceship --port 7460\n"
                    "juggler play ./my-game --lag 150 --jitter 30 --loss 5\n"
                    "juggler play arena --screenshot arena.png --after 2\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_min = 1,
        .operands_max = 1,
    };
    Arguments arguments;
    if (!settings_parse(&play.settings, &command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }

    const Log log = log_to_stderr("juggler");
    Folder *folder = NULL;
    Report report;
    Error error;
    Status status = folder_open_game(arguments.operands[0], &folder, &error);
    if (status == STATUS_OK) {
        status = display_start_system(!play.settings.screenshot, &error);
    }
    if (status == STATUS_OK) {
        status = host_and_visit(&play, folder, &log, &report, &error);
    }
    SDL_Quit();
    folder_close(folder);
    if (status != STATUS_OK) {
        log_write(&log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    report_print(&report, &play.settings);
    return EXIT_SUCCESS;
}
