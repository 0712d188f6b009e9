// Who may ask what over HTTP: the operator's token, and the rules of docs/api.md.
#pragma once

#include <stdbool.h>

#include "server/ops/http.h"

enum { TOKEN_BYTES_MIN = 16, TOKEN_BYTES_MAX = 256 };

typedef struct {
    char text[TOKEN_BYTES_MAX + 1];
} Token;

MUST_USE Status access_make_token(Token *out, Error *error);

// The file's one line, however it was saved. No message repeats any of it.
MUST_USE Status access_read_token(const char *path, Token *out, Error *error);

typedef enum {
    ACCESS_ANYONE, // The probes, and the dashboard's files, which hold nothing of this server's.
    ACCESS_READ,
    ACCESS_CHANGE,
} Access;

// NULL if the request may go on, and otherwise why not. `on_loopback` is of the listening address.
const char *access_refusal(const Token *token, bool on_loopback, Access needed,
                           const HttpRequest *request);
