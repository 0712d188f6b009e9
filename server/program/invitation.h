// Tells the operator what friends should type to join.
#pragma once

#include "protocol/transport.h"
#include "shared/base/address.h"
#include "shared/base/log.h"

// Logs the server's key, and a command for each address at which `listening` can be reached.
void invitation_log(Address listening, const PublicKey *key, const Log *log);
