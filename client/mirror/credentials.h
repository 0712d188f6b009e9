// What the player gave to get into a locked server, as the wire carries it.
#pragma once

#include "protocol/message.h"

// Either text may be NULL. One that is too long is refused, since a part of it is of no use.
MUST_USE Status credentials_make(const char *password, const char *pass, Credentials *out,
                                 Error *error);
