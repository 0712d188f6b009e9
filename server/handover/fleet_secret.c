#include "server/handover/fleet_secret.h"

#include <sodium.h>
#include <stdlib.h>

#include "protocol/trust/state_file.h"

enum { FILE_BYTES_MAX = 8 * HANDOVER_SECRET_BYTES_MAX };

static Status hash_line(const char *text, FleetSecret *out, Error *error) {
    const char *const spaces = " \t\n";
    text += strspn(text, spaces);
    size_t size = strlen(text);
    while (size > 0 && strchr(spaces, text[size - 1])) {
        size--;
    }
    if (size < HANDOVER_SECRET_BYTES_MIN || size > HANDOVER_SECRET_BYTES_MAX ||
        memchr(text, '\n', size)) {
        return error_set(error, STATUS_INVALID,
                         "a fleet secret is one line of %d to %d bytes; make one with: "
                         "head -c 32 /dev/urandom | base64",
                         HANDOVER_SECRET_BYTES_MIN, HANDOVER_SECRET_BYTES_MAX);
    }
    if (sodium_init() < 0) {
        return error_set(error, STATUS_SYSTEM, "the system gives no random numbers");
    }
    crypto_generichash(out->bytes, sizeof out->bytes, (const uint8_t *)text, size, NULL, 0);
    return STATUS_OK;
}

Status handover_read_secret(const char *path, FleetSecret *out, Error *error) {
    char *text;
    Status status = state_file_read(path, FILE_BYTES_MAX, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    status = hash_line(text, out, error);
    sodium_memzero(text, strlen(text));
    free(text);
    return status == STATUS_OK ? status : error_prefix(error, status, "%s: ", path);
}

FleetProof fleet_proof(const FleetSecret *secret, FleetRole prover, const PublicKey *source,
                       const PublicKey *target) {
    const char *label = prover == FLEET_SOURCE ? "juggler fleet source" : "juggler fleet target";
    FleetProof proof;
    crypto_generichash_state state;
    crypto_generichash_init(&state, secret->bytes, sizeof secret->bytes, sizeof proof.bytes);
    crypto_generichash_update(&state, (const uint8_t *)label, strlen(label));
    crypto_generichash_update(&state, source->bytes, sizeof source->bytes);
    crypto_generichash_update(&state, target->bytes, sizeof target->bytes);
    crypto_generichash_final(&state, proof.bytes, sizeof proof.bytes);
    return proof;
}

bool fleet_proof_is(const FleetProof *proof, const void *bytes, size_t size) {
    return size == sizeof proof->bytes && sodium_memcmp(proof->bytes, bytes, size) == 0;
}
