#include "protocol/link/link.h"
#include "server/handover/handover.h"
#include "shared/base/arguments.h"

Status handover_parse_target(const char *text, MoveTarget *out, Error *error) {
    *out = (MoveTarget){0};
    HostAndPort parts = {0};
    Status status = arguments_host_and_port(text, DEFAULT_PORT, &parts, error);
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
