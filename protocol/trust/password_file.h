// A password that is kept in a file, as servers and clients both read it.
#pragma once

#include "protocol/trust/admission.h"
#include "shared/base/error.h"

typedef struct {
    char text[ADMISSION_PASSWORD_BYTES_MAX + 1];
} Password;

// The file's one line, without the spaces around it. No message repeats any of it.
MUST_USE Status password_file_read(const char *path, Password *out, Error *error);
