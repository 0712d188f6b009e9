// The JSON objects of docs/api.md. The caller owns each result, which is NULL without memory.
#pragma once

#include <jansson.h>

#include "server/ops/safekeeping.h"
#include "server/service/control.h"

json_t *views_server(const ControlStatus *status, const SafekeepingFigures *figures, bool stopping);
json_t *views_match(const MatchSummary *match);
json_t *views_match_detail(const MatchDetail *detail);
json_t *views_plan(const Plan *plan);
json_t *views_ban(const Ban *ban);

// Adds `item` to `list`, and gives the list back; or frees both and gives NULL, if either is NULL.
json_t *views_append(json_t *list, json_t *item);

// Why the server takes no new matches, in one word, or NULL if it does.
const char *views_hindrance(const ControlStatus *status);
