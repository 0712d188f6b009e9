#include "shared/base/error.h"

#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/utf8.h"

// Goes through a copy, because the arguments may point into the old message.
static void store(Error *error, const char *format, va_list arguments, const char *tail)
    PRINTF_LIKE(2, 0);

static void store(Error *error, const char *format, va_list arguments, const char *tail) {
    char text[ERROR_MESSAGE_BYTES + 4];
    vsnprintf(text, sizeof text, format, arguments);
    const size_t length = strlen(text);
    utf8_copy(text + length, sizeof text - length, tail);
    utf8_copy(error->message, sizeof error->message, text);
}

void error_format(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    store(error, format, arguments, "");
    va_end(arguments);
}

void error_format_prefix(Error *error, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    store(error, format, arguments, error->message);
    va_end(arguments);
}

void error_abort(const char *condition, const char *file, int line) {
    fprintf(stderr, "%s:%d: internal error: %s does not hold; please report this\n", file, line,
            condition);
    abort();
}
