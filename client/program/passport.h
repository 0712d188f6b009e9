// What a player shows to a server, and how they judge the key that it shows them.
#pragma once

#include "client/mirror/connection.h"
#include "client/program/settings.h"
#include "protocol/trust/identity.h"
#include "protocol/trust/password_file.h"
#include "shared/base/log.h"

typedef struct {
    Identity identity;
    Password password; // Empty if none was given.
    const char *ticket;
    const Log *log;

    // Of the server that is being joined.
    const char *host;
    uint16_t port;
    bool accepts_new_key;
    Error objection; // Why its key was refused.
} Passport;

// A player whose identity cannot be kept on disk is warned, and gets one for this run. Call
// passport_free even after a failure.
MUST_USE Status passport_load(Passport *passport, const Settings *settings, const Log *log,
                              Error *error);
void passport_free(Passport *passport);

// Fills in what is shown. With a `host`, its key is remembered or held to the remembered one.
// `wish` borrows both of the others.
void passport_present(Passport *passport, const HostAndPort *host, ConnectionOptions *wish);
