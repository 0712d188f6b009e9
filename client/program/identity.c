// `juggler identity`
#include "protocol/trust/identity.h"

#include <stdio.h>
#include <stdlib.h>

#include "client/program/verbs.h"
#include "protocol/trust/key_text.h"
#include "shared/base/arguments.h"
#include "shared/base/log.h"

int verbs_identity(int argc, char **argv) {
    const Command command = {
        .name = "juggler identity",
        .summary = "Prints the public key of the next client to start, for a ticket to name.",
        .examples = "juggler identity\n",
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    Identity identity;
    Error error;
    if (identity_claim(NULL, &identity, &error) != STATUS_OK) {
        const Log log = log_to_stderr("juggler");
        log_write(&log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    puts(key_text(&identity.keys.public_key).text);
    identity_release(&identity);
    return EXIT_SUCCESS;
}
