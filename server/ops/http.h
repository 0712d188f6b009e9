// An HTTP server on threads of its own, with a limit on everything. It knows no routes: it gathers
// each request whole, and sends what the handler answers.
#pragma once

#include <stddef.h>

#include "shared/base/address.h"
#include "shared/base/error.h"

enum {
    HTTP_CONNECTIONS_MAX = 128, // Further ones are closed at once.
    HTTP_CONNECTIONS_PER_ADDRESS_MAX = 32,
    HTTP_HEAD_BYTES_MAX = 32 * 1024,
    HTTP_BODY_BYTES_MAX = 4096,
    HTTP_REQUEST_SECONDS = 10, // For a whole request and its answer, however it trickles.
};

typedef struct Http Http;

// Borrowed until the handler returns. A header that was not sent is NULL.
typedef struct {
    const char *method;
    const char *path;  // Decoded, and without the query.
    const char *after; // The query's value of that name, by which lists are paged, or NULL.
    const char *host, *origin, *authorization;
    const char *body;
    size_t body_size;
} HttpRequest;

typedef struct {
    unsigned status;
    const char *content_type;
    const void *body; // Copied once the handler returns.
    size_t size;
    void *owned;        // Freed after that. May be NULL.
    const char *policy; // Content-Security-Policy. NULL allows nothing.
    char allow[32];     // The Allow header, unless empty.
} HttpReply;

// Called on one thread for each connection, so it may wait, and must be safe to share.
typedef HttpReply HttpHandler(void *context, const HttpRequest *request);

typedef struct {
    Address address; // Port 0 picks a free one.
    double request_seconds;
    HttpHandler *handler;
    void *context;
} HttpOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status http_start(const HttpOptions *options, Http **out, Error *error);
void http_stop(Http *http); // Waits for the handlers that are running. Accepts NULL.

Address http_address(const Http *http);
