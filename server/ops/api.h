// What each route of docs/api.md does, once ops.c has found it and allowed the request.
#pragma once

#include <jansson.h>
#include <stdatomic.h>

#include "server/ops/http.h"
#include "server/ops/safekeeping.h"
#include "server/service/service.h"

typedef struct {
    Service *service;
    Safekeeping parts;
    const atomic_bool *stopping; // Set before the last drain begins, which cannot be called off.
    uint32_t ids[2];             // The numbers in the path, in order.
    char names[2][STORE_NAME_BYTES]; // Likewise, its names.
    const char *after;               // From the query, or NULL.
    json_t *body;                    // An object, whose keys and their types are as the route says.
} ApiCall;

typedef enum { API_TEXT, API_COUNT, API_SWITCH } ApiType;

typedef struct {
    const char *name;
    ApiType type;
} ApiKey;

typedef struct {
    const char *method;
    const char *path; // Each '#' stands for a number, and each '*' for a name.
    HttpReply (*answer)(const ApiCall *call);
    ApiKey keys[4]; // Those that its body may have, up to one with no name.
    bool is_probe;
} ApiRoute;

const ApiRoute *api_route(size_t index); // NULL after the last.
