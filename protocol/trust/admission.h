// Who may come in: anyone, or those with the password or a pass. A server that takes both asks for
// either. It reads no clock or file, and all the workers share one, from any thread.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "protocol/transport.h"
#include "protocol/trust/pass.h"
#include "shared/base/error.h"

enum {
    ADMISSION_PASSWORD_BYTES_MAX = 127,
    ADMISSION_GUESSES = 10,      // Wrong passwords from one address at once...
    ADMISSION_GUESS_SECONDS = 6, // ...and then one in this long.
};

typedef struct Admission Admission;

typedef struct {
    const char *password;    // NULL for none.
    const PublicKey *issuer; // Of passes. NULL for none.
    PublicKey server;        // Our own, since a pass may name the server that it is for.
} AdmissionOptions;

// Copies `options`. The caller owns `*out`, which is NULL on failure.
MUST_USE Status admission_create(const AdmissionOptions *options, Admission **out, Error *error);
void admission_destroy(Admission *admission); // Accepts NULL.

// Here and below, a NULL admission lets everyone in.
bool admission_takes_password(const Admission *admission);
bool admission_takes_pass(const Admission *admission);

typedef struct {
    PublicKey identity;   // As the link proved it.
    Address address;      // Likewise.
    const char *password; // NULL or empty if none was given, which is not a guess.
    const void *pass;
    size_t pass_size;    // Zero if none was given.
    double wall_seconds; // Since 1970.
} AdmissionRequest;

typedef enum {
    ADMISSION_GRANTED,
    ADMISSION_NEEDS_PASSWORD,
    ADMISSION_WRONG_PASSWORD,
    ADMISSION_NEEDS_PASS,
    ADMISSION_BAD_PASS,     // Forged, damaged, or for another player or server.
    ADMISSION_EXPIRED_PASS, // Or not yet valid.
    ADMISSION_TOO_MANY_GUESSES,
} AdmissionVerdict;

typedef struct {
    AdmissionVerdict verdict;
    const char *text; // A constant, for the player who is refused.
    // All zero unless a pass let them in. The caller holds them to its name, game and match.
    Pass pass;
} AdmissionResult;

AdmissionResult admission_check(Admission *admission, const AdmissionRequest *request);
