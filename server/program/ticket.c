#include "server/program/ticket.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <unistd.h>

#include "protocol/trust/key_file.h"
#include "protocol/trust/key_text.h"
#include "protocol/trust/pass.h"
#include "protocol/trust/state_file.h"
#include "shared/base/arguments.h"
#include "shared/base/log.h"
#include "shared/base/utf8.h"

enum { SECONDS_DEFAULT = 3600, SECONDS_MAX = 366 * 24 * 3600 };

typedef struct {
    const char *new_key, *key;
    const char *identity, *server, *player, *game;
    uint32_t seconds, match_id;
    bool json;
} TicketFlags;

static Status make_key(const TicketFlags *flags, const Log *log, Error *error) {
    const char *path = flags->new_key;
    StatePath public_path;
    snprintf(public_path.text, sizeof public_path.text, "%s.pub", path);
    const char *taken = access(path, F_OK) == 0               ? path
                        : access(public_path.text, F_OK) == 0 ? public_path.text
                                                              : NULL;
    if (taken) {
        return error_set(error, STATUS_INVALID,
                         "%.1000s: it already exists; choose another name, or move it away", taken);
    }
    KeyPair keys;
    Status status = key_file_read_or_create(path, &keys, error);
    if (status == STATUS_OK) {
        status = key_file_write_public(public_path.text, &keys.public_key, error);
    }
    if (status == STATUS_OK) {
        log_write(log, LOG_INFO, "keep %s secret, and give the server --ticket-key %s", path,
                  public_path.text);
        printf(flags->json ? "{\"public_key\": \"%s\"}\n" : "%s\n",
               key_text(&keys.public_key).text);
    }
    return status;
}

static Status make_ticket(const TicketFlags *flags, const Pass *pass, Error *error) {
    KeyPair keys;
    PassText ticket;
    Status status = key_file_read(flags->key, &keys, error);
    status = status == STATUS_OK ? pass_sign(pass, &keys, &ticket, error) : status;
    if (status == STATUS_OK && flags->json) {
        printf("{\"ticket\": \"%s\", \"expires\": %" PRId64 "}\n", ticket.text, pass->expires);
    } else if (status == STATUS_OK) {
        puts(ticket.text);
    }
    return status;
}

// These three report wrong usage, and are then false. An empty value is wrong: it is most often a
// script's unset variable, and would give a ticket that binds nobody.
static bool read_key(const Command *command, const char *flag, const char *text, PublicKey *out) {
    if (text && !key_text_parse(text, out)) {
        arguments_refuse(command, "--%s is '%s'; give a key of 64 hexadecimal digits", flag, text);
        return false;
    }
    return true;
}

static bool read_name(const Command *command, const char *flag, const char *text, char *out,
                      size_t capacity) {
    if (text &&
        (!text[0] || !utf8_is_valid(text, strlen(text)) || !utf8_copy(out, capacity, text))) {
        arguments_refuse(command, "--%s must be 1 to %zu bytes of UTF-8", flag, capacity - 1);
        return false;
    }
    return true;
}

static bool read_pass(const Command *command, const TicketFlags *flags, Pass *out) {
    *out = (Pass){.expires = (int64_t)time(NULL) + flags->seconds,
                  .has_identity = flags->identity != NULL,
                  .has_server = flags->server != NULL,
                  .match_id = flags->match_id};
    return read_key(command, "identity", flags->identity, &out->identity) &&
           read_key(command, "server-key", flags->server, &out->server) &&
           read_name(command, "player", flags->player, out->name, sizeof out->name) &&
           read_name(command, "game", flags->game, out->game, sizeof out->game);
}

static int run(const Command *command, const TicketFlags *flags) {
    if (!flags->key == !flags->new_key) {
        return arguments_refuse(command, "give either --key FILE, to sign a ticket, or "
                                         "--new-key FILE, to make a key");
    }
    Pass pass;
    if (!read_pass(command, flags, &pass)) {
        return EXIT_USAGE;
    }
    const Log log = log_to_stderr("juggler-server");
    Error error;
    Status status = flags->key ? make_ticket(flags, &pass, &error) : make_key(flags, &log, &error);
    if (status == STATUS_OK && fflush(stdout) != 0) {
        status = error_set(&error, STATUS_SYSTEM, "cannot write to standard output");
    }
    if (status != STATUS_OK) {
        log_write(&log, LOG_ERROR, "%s", error.message);
    }
    return status == STATUS_OK ? EXIT_SUCCESS : EXIT_FAILURE;
}

int ticket_main(int argc, char **argv) {
    TicketFlags flags = {.seconds = SECONDS_DEFAULT};
    const Option options[] = {
        {"new-key", "FILE", "Make a secret key, and its public half in FILE.pub",
         .text = &flags.new_key},
        {"key", "FILE", "Sign a ticket with this secret key", .text = &flags.key},
        {"seconds", "N", "How long the ticket lets its holder in (default 3600)",
         .integer = &flags.seconds, .lowest = 1, .highest = SECONDS_MAX},
        {"identity", "KEY", "Only for the client that has this key", .text = &flags.identity},
        {"server-key", "KEY", "Only for the server that has this key", .text = &flags.server},
        {"player", "NAME", "The name that its holder plays under", .text = &flags.player},
        {"game", "GAME", "Only for the game of this name", .text = &flags.game},
        {"match", "ID", "Only for this match", .integer = &flags.match_id, .lowest = 1,
         .highest = UINT32_MAX},
        {"json", NULL, "Print the result as JSON", .on = &flags.json},
    };
    const Command command = {
        .name = "juggler-server ticket",
        .operands = "",
        .summary = "Prints a signed ticket, which lets a player into a server that asks for one.",
        .examples = "juggler-server ticket --new-key tickets.key\n"
                    "juggler-server serve --ticket-key tickets.key.pub\n"
                    "juggler-server ticket --key tickets.key --player Comet --seconds 600\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .environment = true,
    };
    Arguments arguments;
    return arguments_parse(&command, argc, argv, &arguments) ? run(&command, &flags)
                                                             : arguments.exit_status;
}
