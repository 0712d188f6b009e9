#include "client/program/lan_list.h"

#include <inttypes.h>
#include <jansson.h>
#include <stdlib.h>

#include "protocol/discovery/scanner.h"
#include "protocol/trust/key_text.h"

static json_t *describe(const FoundServer *server) {
    const Advert *advert = &server->advert;
    json_t *games = json_array();
    for (uint32_t i = 0; i < advert->game_count; i++) {
        const AdvertGame *game = &advert->games[i];
        json_array_append_new(games, json_pack("{s:s, s:s, s:I, s:I}", "name", game->name, "title",
                                               game->title, "players", (json_int_t)game->players,
                                               "matches", (json_int_t)game->matches));
    }
    return json_pack("{s:s, s:s, s:s, s:I, s:f, s:I, s:I, s:b, s:b, s:o}", "address",
                     address_text(server->address).text, "name", advert->name, "key",
                     key_text(&advert->key).text, "protocol", (json_int_t)advert->version,
                     "ping_ms", 1000 * server->ping_seconds, "players", (json_int_t)advert->players,
                     "matches", (json_int_t)advert->matches, "password", advert->takes_password,
                     "ticket", advert->takes_pass, "games", games);
}

static bool print_json(const Scanner *scanner) {
    json_t *servers = json_array();
    for (uint32_t i = 0; i < scanner_count(scanner); i++) {
        json_array_append_new(servers, describe(scanner_server(scanner, i)));
    }
    json_t *result =
        json_pack("{s:i, s:o}", "count", (int)scanner_count(scanner), "servers", servers);
    const bool printed = json_dumpf(result, stdout, JSON_REAL_PRECISION(4)) == 0;
    json_decref(result);
    return printed && putchar('\n') != EOF;
}

static void print_row(const FoundServer *server) {
    const Advert *advert = &server->advert;
    printf("%-21s %4.0f ms %8" PRIu32 "  %s: ", address_text(server->address).text,
           1000 * server->ping_seconds, advert->players, advert->name);
    for (uint32_t i = 0; i < advert->game_count; i++) {
        printf("%s%s", i ? ", " : "", advert->games[i].name);
    }
    if (advert->game_total > advert->game_count) {
        printf(" and %" PRIu32 " more", advert->game_total - advert->game_count);
    }
    puts(advert->version != PROTOCOL_VERSION ? " (another version)"
         : advert->takes_password            ? " (needs a password)"
         : advert->takes_pass                ? " (needs a ticket)"
                                             : "");
}

static void print_table(const Scanner *scanner, const Log *log) {
    if (scanner_count(scanner) == 0) {
        log_write(log, LOG_INFO,
                  "no server answered on UDP port %d; start one with `juggler-server serve`, or "
                  "give an address: `juggler join HOST[:PORT]`",
                  DEFAULT_PORT);
        return;
    }
    printf("%-21s %7s %8s  %s\n", "ADDRESS", "PING", "PLAYERS", "NAME: GAMES");
    for (uint32_t i = 0; i < scanner_count(scanner); i++) {
        print_row(scanner_server(scanner, i));
    }
    fflush(stdout);
    log_write(log, LOG_INFO, "to play: juggler join %s",
              address_text(scanner_server(scanner, 0)->address).text);
}

int lan_list_run(bool json, const Log *log) {
    const ScannerOptions options = scanner_default_options();
    Scanner *scanner;
    Error error;
    if (scanner_create(&options, &scanner, &error) != STATUS_OK) {
        log_write(log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    scanner_run(scanner, 1);
    int exit_status = EXIT_SUCCESS;
    if (!json) {
        print_table(scanner, log);
    } else if (!print_json(scanner)) {
        log_write(log, LOG_ERROR, "cannot write the list of servers");
        exit_status = EXIT_FAILURE;
    }
    scanner_destroy(scanner);
    return exit_status;
}
