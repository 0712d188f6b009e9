// What `juggler join` does with no host: lists the servers that answer on the LAN.
#pragma once

#include <stdbool.h>

#include "shared/base/log.h"

// Listens for a second, then prints a table or one JSON object. Returns the exit status; finding no
// server is a success.
int lan_list_run(bool json, const Log *log);
