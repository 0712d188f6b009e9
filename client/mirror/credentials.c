#include "client/mirror/credentials.h"

#include <string.h>

static Status copy(char *out, size_t capacity, const char *text, const char *what, Error *error) {
    const size_t size = text ? strlen(text) : 0;
    if (size >= capacity) {
        return error_set(error, STATUS_INVALID, "a %s has at most %zu bytes, not %zu", what,
                         capacity - 1, size);
    }
    memcpy(out, text ? text : "", size + 1);
    return STATUS_OK;
}

Status credentials_make(const char *password, const char *pass, Credentials *out, Error *error) {
    const Status status = copy(out->password, sizeof out->password, password, "password", error);
    return status == STATUS_OK ? copy(out->pass, sizeof out->pass, pass, "ticket", error) : status;
}
