#include "server/ops/reply.h"

#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/utf8.h"

HttpReply reply_text(unsigned status, const char *text) {
    return (HttpReply){.status = status,
                       .content_type = "text/plain; charset=utf-8",
                       .body = text,
                       .size = strlen(text)};
}

HttpReply reply_json(unsigned status, json_t *value) {
    char *text = value ? json_dumps(value, JSON_REAL_PRECISION(12)) : NULL;
    json_decref(value);
    if (!text) {
        return reply_text(500, "out of memory\n");
    }
    const size_t size = strlen(text);
    text[size] = '\n'; // For a terminal. A body needs no terminator.
    return (HttpReply){.status = status,
                       .content_type = "application/json",
                       .body = text,
                       .size = size + 1,
                       .owned = text};
}

HttpReply reply_error(unsigned status, const char *format, ...) {
    char message[ERROR_MESSAGE_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(message, sizeof message, format, values);
    va_end(values);
    return reply_json(status, json_pack("{s:o}", "error", reply_string(message)));
}

json_t *reply_string(const char *text) {
    char *clean = strdup(text);
    const size_t size = clean ? strlen(clean) : 0;
    for (size_t next = 0; next < size;) {
        const size_t start = next;
        if (utf8_next(text, size, &next) == UTF8_INVALID) {
            clean[start] = '?';
        }
    }
    json_t *string = json_string(clean);
    free(clean);
    return string;
}

HttpReply reply_failure(Status status, const Error *error) {
    const unsigned code = status == STATUS_INVALID     ? 400
                          : status == STATUS_NOT_FOUND ? 404
                          : status == STATUS_FULL      ? 409
                                                       : 503;
    return reply_error(code, "%s", error->message);
}
