// The flags that `serve` and `gateway` share: where they listen, and how they log.
#pragma once

#include "shared/base/address.h"
#include "shared/base/arguments.h"
#include "shared/base/log.h"

typedef struct {
    const char *bind;
    uint32_t port;
    const char *http, *token_file; // Either may be NULL.
    const char *log_format;
    bool quiet;
    HostAndPort http_place; // Filled in by listen_flags_check.
} ListenFlags;

ListenFlags listen_flags_default(void);

// A failure is wrong usage. It looks no name up.
MUST_USE Status listen_flags_check(ListenFlags *flags, Error *error);

// The rest is for flags that have been checked.

MUST_USE Status listen_flags_address(const ListenFlags *flags, Address *out, Error *error);
MUST_USE Status listen_flags_http_address(const ListenFlags *flags, Address *out, Error *error);
Log listen_flags_log(const ListenFlags *flags);

// Logs the error, unless `status` is STATUS_OK, and gives the program's exit status.
int listen_flags_conclude(const ListenFlags *flags, Status status, const Error *error);
