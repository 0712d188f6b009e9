// Turns serve's flags into the server's own key, and its check on who comes in.
#pragma once

#include <stdbool.h>

#include "protocol/trust/admission.h"
#include "shared/base/error.h"
#include "shared/base/log.h"

// Any text may be NULL.
typedef struct {
    const char *data_folder;
    bool temporary_key;
    const char *password_file;
    const char *ticket_key; // A file, or 64 digits.
    const KeyPair *keys;    // NULL, or a fleet's identity, to use in place of a key of its own.
} CredentialFlags;

typedef struct {
    KeyPair keys;
    Admission *admission; // The caller destroys it. NULL on failure.
} ServerCredentials;

MUST_USE Status credentials_load(const CredentialFlags *flags, const Log *log,
                                 ServerCredentials *out, Error *error);
