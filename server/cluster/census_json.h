// Reads GameServers as the API server gives them.
#pragma once

#include <jansson.h>

#include "server/cluster/census.h"

// Reads a GameServerList, whose text is terminated. False, with `*out` empty, if it is something
// else or memory runs out.
MUST_USE bool census_json_read(const char *text, size_t size, Census *out);

// `status` is a GameServer's or an allocation's. The port is the one named "game", or the first.
MUST_USE bool census_json_read_server(const char *name, const json_t *status, GameServer *out);

const char *census_json_text(const json_t *object, const char *key); // Empty if there is none.
