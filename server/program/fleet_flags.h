// Whether `serve` runs under Agones, and whether its flags suit that.
#pragma once

#include <stdint.h>

#include "server/program/credentials.h"

enum { FLEET_IDLE_SECONDS_DEFAULT = 60, FLEET_IDLE_SECONDS_MAX = 24 * 3600 };

// Any text may be NULL.
typedef struct {
    const char *sidecar_port; // AGONES_SDK_HTTP_PORT.
    const char *gateway, *secret_file, *drain_target;
    const CredentialFlags *credentials;
    uint32_t workers;
} FleetFlags;

// `*port` is the sidecar's, or zero outside a fleet.
MUST_USE Status fleet_flags_check(const FleetFlags *flags, uint16_t *port, Error *error);
