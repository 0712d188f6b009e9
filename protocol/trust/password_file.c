#include "protocol/trust/password_file.h"

#include <stdlib.h>
#include <string.h>

#include "protocol/trust/state_file.h"

enum { FILE_BYTES_MAX = 4096 };

static Status take_line(const char *text, Password *out, Error *error) {
    const char *const spaces = " \t\n";
    text += strspn(text, spaces);
    size_t size = strlen(text);
    while (size > 0 && strchr(spaces, text[size - 1])) {
        size--;
    }
    if (size == 0 || memchr(text, '\n', size)) {
        return error_set(error, STATUS_INVALID, "it %s; put the password alone on one line",
                         size == 0 ? "is empty" : "has several lines");
    }
    if (size > ADMISSION_PASSWORD_BYTES_MAX) {
        return error_set(error, STATUS_FULL, "the password has %zu bytes; use at most %d", size,
                         ADMISSION_PASSWORD_BYTES_MAX);
    }
    memcpy(out->text, text, size);
    out->text[size] = '\0';
    return STATUS_OK;
}

Status password_file_read(const char *path, Password *out, Error *error) {
    char *text;
    Status status = state_file_read(path, FILE_BYTES_MAX, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    status = take_line(text, out, error);
    free(text);
    return status == STATUS_OK ? status : error_prefix(error, status, "%s: ", path);
}
