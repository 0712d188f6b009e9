#include "shared/base/log.h"

#include <inttypes.h>
#include <stdarg.h>
#include <string.h>
#include <time.h>

#include "shared/base/utf8.h"

enum {
    TEXT_BYTES = 4096,
    NAME_BYTES = 128,
    HEAD_BYTES = 128,
    ESCAPE_BYTES = 6, // The most that one byte becomes: \u001B.
    ENTRY_BYTES = 2 * HEAD_BYTES + ESCAPE_BYTES * (2 * NAME_BYTES + TEXT_BYTES),
};

typedef struct {
    LogLevel level;
    const uint32_t *match; // NULL if it is about none.
    const char *game;      // May be NULL.
} Subject;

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

static size_t write_text(char *out, const Log *log, LogLevel level, const char *text) {
    const size_t used = write_head(out, log, level);
    return used + escape(out + used, text);
}

// By hand, since a JSON library would allocate, and refuse text that is not UTF-8.
static size_t write_json_field(char *out, const char *key, const char *text, size_t limit) {
    const size_t size = strnlen(text, limit);
    size_t used = (size_t)sprintf(out, ",\"%s\":\"", key);
    for (size_t offset = 0; offset < size;) {
        const uint32_t character = utf8_next(text, size, &offset);
        if (character == '"' || character == '\\' || character == '\n') {
            out[used++] = '\\';
            out[used++] = (char)(character == '\n' ? 'n' : character);
        } else if (is_hidden(character)) {
            used += (size_t)sprintf(out + used, "\\u%04" PRIX32,
                                    character == UTF8_INVALID ? 0xFFFD : character);
        } else {
            used += utf8_encode(character, out + used);
        }
    }
    out[used++] = '"';
    return used;
}

static size_t write_json(char *out, const Log *log, Subject subject, const char *text) {
    static const char *const levels[] = {"debug", "info", "warning", "error"};
    struct timespec now = {0};
    struct tm parts = {0};
    clock_gettime(CLOCK_REALTIME, &now);
    gmtime_r(&now.tv_sec, &parts);
    size_t used = strftime(out, HEAD_BYTES / 2, "{\"time\":\"%Y-%m-%dT%H:%M:%S", &parts);
    used += (size_t)sprintf(out + used, ".%03ldZ\",\"level\":\"%s\"", now.tv_nsec / 1000000,
                            levels[subject.level]);
    used += write_json_field(out + used, "program", log->program, NAME_BYTES);
    if (subject.match) {
        used += (size_t)sprintf(out + used, ",\"match\":%" PRIu32, *subject.match);
    }
    if (subject.game) {
        used += write_json_field(out + used, "game", subject.game, NAME_BYTES);
    }
    used += write_json_field(out + used, "message", text, TEXT_BYTES);
    out[used++] = '}';
    return used;
}

PRINTF_LIKE(3, 0)
static void write_entry(const Log *log, Subject subject, const char *format, va_list values) {
    if (!log || !log->file || subject.level < log->lowest) {
        return;
    }
    char text[TEXT_BYTES];
    vsnprintf(text, sizeof text, format, values);

    char entry[ENTRY_BYTES];
    size_t used = log->format == LOG_JSON ? write_json(entry, log, subject, text)
                                          : write_text(entry, log, subject.level, text);
    entry[used++] = '\n';
    fwrite(entry, 1, used, log->file);
    fflush(log->file);
}

void log_write(const Log *log, LogLevel level, const char *format, ...) {
    va_list values;
    va_start(values, format);
    write_entry(log, (Subject){.level = level}, format, values);
    va_end(values);
}

void log_match(const Log *log, LogLevel level, uint32_t match, const char *game, const char *format,
               ...) {
    va_list values;
    va_start(values, format);
    write_entry(log, (Subject){level, &match, game}, format, values);
    va_end(values);
}
