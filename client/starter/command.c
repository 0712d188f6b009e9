#include <ctype.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "client/starter/starter.h"
#include "shared/base/arguments.h"
#include "shared/base/log.h"

static bool needs_quotes(const char *word) {
    for (const unsigned char *at = (const unsigned char *)word; *at; at++) {
        if (*at < 0x80 && !isalnum(*at) && !strchr("_-./", *at)) {
            return true;
        }
    }
    return false;
}

// So that the line can be pasted into a shell, whatever the folder is called.
static void print_command(const char *command, const char *folder, const char *purpose) {
    const char *quote = needs_quotes(folder) ? "'" : "";
    printf("\n%s\n  %s %s%s", purpose, command, quote, *folder == '-' ? "./" : "");
    for (const char *at = folder; *at; at++) {
        if (*at == '\'') {
            fputs("'\\''", stdout);
        } else {
            putchar(*at);
        }
    }
    puts(quote);
}

int starter_command(int argc, char **argv) {
    static const Command command = {
        .name = "juggler new",
        .operands = "DIR",
        .summary = "Makes a working game in a new folder: rules, art, a Tiled map and a test.",
        .examples = "juggler new my-game\n",
        .operands_min = 1,
        .operands_max = 1,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    const char *folder = arguments.operands[0];
    if (!*folder) {
        return arguments_refuse(&command, "name a folder, such as my-game");
    }
    Error error;
    if (starter_write(folder, &error) != STATUS_OK) {
        const Log log = log_to_stderr("juggler");
        log_write(&log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    puts("Made a game. Its rules are in game.lua, and README.md says what the other files are.");
    print_command("juggler play --bots 1", folder, "Play it, and edit it while it runs:");
    print_command("juggler play --port 7460", folder, "Let friends on your network join:");
    print_command("juggler-server test", folder, "Run its tests:");
    return EXIT_SUCCESS;
}
