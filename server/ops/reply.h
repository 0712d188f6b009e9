// Answers to HTTP requests. Running out of memory gives a 500.
#pragma once

#include <jansson.h>

#include "server/ops/http.h"

HttpReply reply_json(unsigned status, json_t *value); // Takes `value`, which may be NULL.
HttpReply reply_error(unsigned status, const char *format, ...) PRINTF_LIKE(2, 3); // {"error": ...}
HttpReply reply_text(unsigned status, const char *text);                           // Borrows it.
HttpReply reply_failure(Status status, const Error *error); // With the code that fits `status`.

// A JSON string from any bytes: what is not UTF-8 becomes '?'.
json_t *reply_string(const char *text);
