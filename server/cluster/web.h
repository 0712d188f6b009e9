// An HTTP client for one thread, with many requests under way at once. It uses no proxy and follows
// no redirect. libcurl is loaded by the first web_create, so a lone server pays nothing for it.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

enum { WEB_REQUESTS_MAX = 256, WEB_CONNECT_MS = 5000 };

typedef struct Web Web;

// Borrowed for the length of the call.
typedef struct {
    int status;          // Such as 200. Zero if no whole reply came...
    const char *failure; // ...and then this says why. Otherwise it is empty.
    const char *body;    // Terminated, and never NULL.
    size_t size;
} WebReply;

// The callbacks run inside web_run. `on_reply` may call web_start; `on_line` may not.
typedef struct {
    const char *method; // "GET", "POST" or "PUT".
    const char *url;
    const char *body;    // JSON, or NULL.
    const char *token;   // A bearer token, or NULL.
    const char *ca_file; // The only authorities to trust, or NULL for the system's.
    uint32_t timeout_ms; // For all of it. Zero, for a stream, limits only the connecting.
    size_t bytes_max;    // Of the body, or of one line of a stream. More fails the request.
    // If given, a reply of 200 is a stream: each line that is not empty comes here, terminated and
    // without its ending, and not in the body.
    void (*on_line)(void *context, const char *line, size_t size);
    void (*on_reply)(void *context, const WebReply *reply); // Once, at the end.
    void *context;
} WebRequest;

// The caller owns `*out`, which is NULL on failure. The error says what to do if libcurl is not
// installed, or this build was made without it. It may then be given to another thread.
MUST_USE Status web_create(Web **out, Error *error);
void web_destroy(Web *web); // Accepts NULL. Drops what is under way, without callbacks.

// Copies `request` and its texts. On failure, which is STATUS_FULL past WEB_REQUESTS_MAX, there
// will be no callback.
MUST_USE Status web_start(Web *web, const WebRequest *request, Error *error);

// Waits until something happens, web_wake is called or `wait_ms` pass, and does what is due.
void web_run(Web *web, uint32_t wait_ms);
void web_wake(Web *web); // From any thread. Ends the present wait, or else the next.
