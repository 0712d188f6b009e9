#include "shared/content/emitter_format.h"

#include <stdarg.h>
#include <stdio.h>

void emitter_warn(EmitterWarnings warnings, const char *format, ...) {
    if (warnings.warn) {
        char message[ERROR_MESSAGE_BYTES];
        va_list arguments;
        va_start(arguments, format);
        vsnprintf(message, sizeof message, format, arguments);
        va_end(arguments);
        warnings.warn(warnings.context, message);
    }
}

const char *emitter_last_part(const char *path) {
    const char *part = path;
    for (const char *at = path; *at; at++) {
        part = *at == '/' || *at == '\\' ? at + 1 : part;
    }
    return part;
}
