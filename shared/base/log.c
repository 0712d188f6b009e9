#include "shared/base/log.h"

#include <stdarg.h>
#include <string.h>
#include <time.h>

#include "shared/base/utf8.h"

enum { TEXT_BYTES = 4096, HEAD_BYTES = 128, ESCAPE_BYTES = 5 };

// Controls, line separators and the marks that reorder text on the screen.
static bool is_hidden(uint32_t character) {
    return character < 0x20 || (character >= 0x7F && character < 0xA0) ||
           (character >= 0x2028 && character <= 0x202E) ||
           (character >= 0x2066 && character <= 0x2069) || character == UTF8_INVALID;
}

// `out` has ESCAPE_BYTES for each byte of `text`, and one more.
static size_t escape(char *out, const char *text) {
    const size_t size = strlen(text);
    size_t used = 0;
    for (size_t offset = 0; offset < size;) {
        size_t start = offset;
        const uint32_t character = utf8_next(text, size, &offset);
        if (character == '\n') {
            used += offset < size ? (size_t)sprintf(out + used, "\n    ") : 0;
        } else if (character != '\t' && is_hidden(character)) {
            while (start < offset) {
                used += (size_t)sprintf(out + used, "\\x%02X", (unsigned char)text[start++]);
            }
        } else {
            memcpy(out + used, text + start, offset - start);
            used += offset - start;
        }
    }
    return used;
}

static size_t write_head(char *out, const Log *log, LogLevel level) {
    static const char *const labels[] = {"debug: ", "", "warning: ", "error: "};
    size_t used = 0;
    const time_t now = time(NULL);
    struct tm parts;
    if (log->timestamps && gmtime_r(&now, &parts)) {
        used = strftime(out, HEAD_BYTES / 2, "%Y-%m-%dT%H:%M:%SZ ", &parts);
    }
    return used + (size_t)sprintf(out + used, "%.40s: %s", log->program, labels[level]);
}

void log_write(const Log *log, LogLevel level, const char *format, ...) {
    if (!log || !log->file || level < log->lowest) {
        return;
    }
    char text[TEXT_BYTES];
    va_list values;
    va_start(values, format);
    vsnprintf(text, sizeof text, format, values);
    va_end(values);

    char entry[HEAD_BYTES + ESCAPE_BYTES * TEXT_BYTES];
    size_t used = write_head(entry, log, level);
    used += escape(entry + used, text);
    entry[used++] = '\n';
    fwrite(entry, 1, used, log->file);
    fflush(log->file);
}
