#include <ctype.h>
#include <stdlib.h>

#include "protocol/link/link.h"
#include "server/handover/handover.h"

enum { HOST_BYTES = 256 };

Status handover_parse_target(const char *text, MoveTarget *out, Error *error) {
    *out = (MoveTarget){0};
    const size_t host_size = strcspn(text, ":");
    const char *rest = text + host_size;
    unsigned long port = DEFAULT_PORT;
    if (rest[0] == ':' && isdigit((unsigned char)rest[1])) {
        char *end;
        port = strtoul(rest + 1, &end, 10);
        rest = end;
    }
    if (*rest || host_size == 0 || host_size >= HOST_BYTES || port == 0 || port > UINT16_MAX) {
        return error_set(error, STATUS_INVALID,
                         "'%.80s' is not a server's address; write HOST or HOST:PORT", text);
    }
    char host[HOST_BYTES];
    snprintf(host, sizeof host, "%.*s", (int)host_size, text);
    const Status status = link_resolve(host, (uint16_t)port, &out->address, error);
    if (status == STATUS_OK && out->address.host == ADDRESS_ANY) {
        return error_set(error, STATUS_INVALID,
                         "players cannot be sent to %s; give the address at which they reach it",
                         host);
    }
    return status;
}
