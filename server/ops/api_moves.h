// The routes that move matches to another worker or server.
#pragma once

#include "server/ops/api.h"

HttpReply api_moves_one(const ApiCall *call);
HttpReply api_moves_all(const ApiCall *call);

// Starts to move every match to where the body says. `*count` is how many will go.
MUST_USE Status api_moves_begin(const ApiCall *call, uint32_t *count, Error *error);
