#include "server/program/fleet_flags.h"

#include <stdlib.h>

#include "server/retirement/retirement.h"

static const char *objection(const FleetFlags *flags) {
    if (!flags->secret_file) {
        return "give --fleet-secret-file, with the same secret as the gateway's";
    }
    if (!flags->gateway) {
        return "give --gateway HOST:PORT, which finds room for its matches when it retires";
    }
    if (flags->workers > 1) {
        return "leave out --workers and run more servers, since each is given one port";
    }
    if (flags->drain_target) {
        return "leave out --drain-target, since the gateway chooses where matches go";
    }
    if (flags->credentials->password_file || flags->credentials->ticket_key) {
        return "give --password-file and --ticket-key to the gateway, which admits the players";
    }
    return NULL;
}

Status fleet_flags_check(const FleetFlags *flags, uint16_t *port, Error *error) {
    *port = 0;
    if (!flags->sidecar_port || !flags->sidecar_port[0]) {
        return flags->gateway ? error_set(error, STATUS_INVALID,
                                          "--gateway is for a server in an Agones fleet, but "
                                          "AGONES_SDK_HTTP_PORT is not set; leave it out")
                              : STATUS_OK;
    }
    char *end = NULL;
    const long number = strtol(flags->sidecar_port, &end, 10);
    if (*end || number < 1 || number > UINT16_MAX) {
        return error_set(error, STATUS_INVALID,
                         "AGONES_SDK_HTTP_PORT is '%s'; use the sidecar's port, 1 to 65535",
                         flags->sidecar_port);
    }
    const char *remedy = objection(flags);
    if (remedy) {
        return error_set(error, STATUS_INVALID,
                         "AGONES_SDK_HTTP_PORT is set, so this server is in a fleet: %s", remedy);
    }
    const Status status = retirement_check_gateway(flags->gateway, error);
    if (status != STATUS_OK) {
        return error_prefix(error, status, "--gateway: ");
    }
    *port = (uint16_t)number;
    return STATUS_OK;
}
