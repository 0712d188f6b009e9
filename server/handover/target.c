#include <ctype.h>
#include <stdlib.h>

#include "protocol/link/link.h"
#include "server/handover/handover.h"

Status handover_split_address(const char *text, HostAndPort *out, Error *error) {
    const size_t host_size = strcspn(text, ":");
    const char *rest = text + host_size;
    unsigned long port = DEFAULT_PORT;
    if (rest[0] == ':' && isdigit((unsigned char)rest[1])) {
        char *end;
        port = strtoul(rest + 1, &end, 10);
        rest = end;
    }
    if (*rest || host_size == 0 || host_size >= sizeof out->host || port == 0 ||
        port > UINT16_MAX) {
        return error_set(error, STATUS_INVALID,
                         "'%.80s' is not a server's address; write HOST or HOST:PORT", text);
    }
    snprintf(out->host, sizeof out->host, "%.*s", (int)host_size, text);
    out->port = (uint16_t)port;
    return STATUS_OK;
}

Status handover_parse_target(const char *text, MoveTarget *out, Error *error) {
    *out = (MoveTarget){0};
    HostAndPort parts = {0};
    Status status = handover_split_address(text, &parts, error);
    if (status == STATUS_OK) {
        status = link_resolve(parts.host, parts.port, &out->address, error);
    }
    if (status == STATUS_OK && out->address.host == ADDRESS_ANY) {
        return error_set(error, STATUS_INVALID,
                         "players cannot be sent to %s; give the address at which they reach it",
                         parts.host);
    }
    return status;
}
