// What the servers of one fleet share, and how each shows another that it has it.
#pragma once

#include <stdint.h>

#include "protocol/transport.h"
#include "shared/base/error.h"

enum { HANDOVER_SECRET_BYTES_MIN = 16, HANDOVER_SECRET_BYTES_MAX = 1024, FLEET_PROOF_BYTES = 32 };

// Hashed.
typedef struct {
    uint8_t bytes[32];
} FleetSecret;

// Reads a file of one line. A byte order mark and white space at either end are ignored.
MUST_USE Status handover_read_secret(const char *path, FleetSecret *out, Error *error);

typedef enum { FLEET_SOURCE, FLEET_TARGET } FleetRole;

typedef struct {
    uint8_t bytes[FLEET_PROOF_BYTES];
} FleetProof;

// The link has proved both keys, so a proof is of no use on anyone else's connection.
FleetProof fleet_proof(const FleetSecret *secret, FleetRole prover, const PublicKey *source,
                       const PublicKey *target);
bool fleet_proof_is(const FleetProof *proof, const void *bytes, size_t size); // In constant time.
