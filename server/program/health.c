#include "server/program/health.h"

#include <arpa/inet.h>
#include <errno.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/time.h>
#include <unistd.h>
#include <uv.h>

#include "protocol/link/link.h"
#include "server/program/http_flags.h"

enum { PATIENCE_SECONDS = 3 };

static Status exchange(int connection, Address address, Error *error) {
    const struct timeval patience = {.tv_sec = PATIENCE_SECONDS};
    const struct sockaddr_in place = {.sin_family = AF_INET,
                                      .sin_port = htons(address.port),
                                      .sin_addr.s_addr = htonl(address.host)};
    const char request[] = "GET /healthz HTTP/1.0\r\n\r\n";
    char line[sizeof "HTTP/1.1 200"] = {0};
    if (connection < 0 ||
        setsockopt(connection, SOL_SOCKET, SO_SNDTIMEO, &patience, sizeof patience) != 0 ||
        setsockopt(connection, SOL_SOCKET, SO_RCVTIMEO, &patience, sizeof patience) != 0 ||
        connect(connection, (const struct sockaddr *)&place, sizeof place) != 0 ||
        send(connection, request, strlen(request), 0) < 0 ||
        recv(connection, line, sizeof line - 1, MSG_WAITALL) < 0) {
        const int reason = errno == EAGAIN || errno == EINPROGRESS ? ETIMEDOUT : errno;
        return error_set(error, STATUS_SYSTEM, "%s; check that the server runs, with this --http",
                         uv_strerror(uv_translate_sys_error(reason)));
    }
    const char *code = strncmp(line, "HTTP/", strlen("HTTP/")) == 0 ? strchr(line, ' ') : NULL;
    if (code && strcmp(code, " 200") == 0) {
        return STATUS_OK;
    }
    return error_set(error, STATUS_SYSTEM, "%s",
                     code && strcmp(code, " 503") == 0
                         ? "a worker has stopped ticking; restart the server"
                         : "that is no answer to /healthz; check the server's --http");
}

static Status ask(const HostAndPort *place, Error *error) {
    Address address;
    Status status = link_resolve(place->host, place->port, &address, error);
    if (status != STATUS_OK) {
        return status;
    }
    address.host = address.host == ADDRESS_ANY ? ADDRESS_LOOPBACK : address.host;
    signal(SIGPIPE, SIG_IGN);
    const int connection = socket(AF_INET, SOCK_STREAM, 0);
    status = exchange(connection, address, error);
    if (connection >= 0) {
        close(connection);
    }
    return status == STATUS_OK ? status
                               : error_prefix(error, status, "%s: ", address_text(address).text);
}

int health_main(int argc, char **argv) {
    const char *where = "127.0.0.1";
    const Option options[] = {
        {"http", "ADDR:PORT", "As given to serve (default 127.0.0.1:7480)", .text = &where},
    };
    const Command command = {
        .name = "juggler-server health",
        .operands = "[ADDR:PORT]",
        .summary = "Exits with 0 if the server whose HTTP is there is healthy, and 1 if not.",
        .examples = "juggler-server health\n"
                    "juggler-server health 9080\n",
        .options = options,
        .option_count = COUNT_OF(options),
        .operands_max = 1,
        .environment = true,
    };
    Arguments arguments;
    if (!arguments_parse(&command, argc, argv, &arguments)) {
        return arguments.exit_status;
    }
    HostAndPort place;
    Error error;
    where = arguments.operand_count ? arguments.operands[0] : where;
    if (http_flags_address(where, &place, &error) != STATUS_OK) {
        return arguments_refuse(&command, "%s", error.message);
    }
    if (ask(&place, &error) != STATUS_OK) {
        const Log log = log_to_stderr("juggler-server");
        log_write(&log, LOG_ERROR, "%s", error.message);
        return EXIT_FAILURE;
    }
    puts("ok");
    return EXIT_SUCCESS;
}
