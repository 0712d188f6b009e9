#include "server/program/listen_flags.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/link/link.h"
#include "protocol/wire.h"
#include "server/program/http_flags.h"

ListenFlags listen_flags_default(void) {
    return (ListenFlags){.bind = "0.0.0.0", .port = DEFAULT_PORT, .log_format = "text"};
}

static bool logs_json(const ListenFlags *flags) {
    return strcmp(flags->log_format, "json") == 0;
}

Status listen_flags_check(ListenFlags *flags, Error *error) {
    if (flags->http && http_flags_address(flags->http, &flags->http_place, error) != STATUS_OK) {
        return error_prefix(error, STATUS_INVALID, "--http: ");
    }
    if (!logs_json(flags) && strcmp(flags->log_format, "text") != 0) {
        return error_set(error, STATUS_INVALID, "--log-format is '%s'; use text or json",
                         flags->log_format);
    }
    if (strchr(flags->bind, ':')) {
        return error_set(error, STATUS_INVALID,
                         "--bind is '%s'; give an IPv4 address alone, and the port with --port",
                         flags->bind);
    }
    return STATUS_OK;
}

Status listen_flags_address(const ListenFlags *flags, Address *out, Error *error) {
    return link_resolve(flags->bind, (uint16_t)flags->port, out, error);
}

Status listen_flags_http_address(const ListenFlags *flags, Address *out, Error *error) {
    return link_resolve(flags->http_place.host, flags->http_place.port, out, error);
}

Log listen_flags_log(const ListenFlags *flags) {
    return (Log){stderr, "juggler-server", flags->quiet ? LOG_WARNING : LOG_INFO,
                 .timestamps = true, .format = logs_json(flags) ? LOG_JSON : LOG_TEXT};
}

int listen_flags_conclude(const ListenFlags *flags, Status status, const Error *error) {
    if (status == STATUS_OK) {
        return EXIT_SUCCESS;
    }
    Log log = listen_flags_log(flags);
    log.timestamps = false;
    log_write(&log, LOG_ERROR, "%s", error->message);
    return EXIT_FAILURE;
}
