// Turns --http and --token-file into an address and the operator's token.
#pragma once

#include "server/ops/access.h"
#include "server/program/credentials.h"
#include "shared/base/arguments.h"

// Takes PORT, which means loopback, ADDR or ADDR:PORT. Port 0 is allowed. It looks no name up.
MUST_USE Status http_flags_address(const char *text, HostAndPort *out, Error *error);

// Reads `token_file`. If that is NULL, reads or makes the token beside the server's key.
MUST_USE Status http_flags_token(const char *token_file, const CredentialFlags *flags,
                                 const Log *log, Token *out, Error *error);
