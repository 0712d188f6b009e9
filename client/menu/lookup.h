// Finds a host's address on another thread, since a name server may take many seconds.
#pragma once

#include "shared/base/address.h"
#include "shared/base/arguments.h"

typedef struct Lookup Lookup;

Lookup *lookup_create(const HostAndPort *host); // NULL when memory or threads run out.
void lookup_destroy(Lookup *lookup);            // Never waits. Accepts NULL.

bool lookup_is_done(Lookup *lookup); // At once for an address in digits.
MUST_USE Status lookup_result(const Lookup *lookup, Address *out, Error *error); // Once it is done.
