#include "client/menu/habits.h"

#include <stdlib.h>

#include "protocol/clean_text.h"
#include "protocol/trust/state_file.h"

enum { FILE_BYTES_MAX = 65536 };

static void read_value(const char *line, const char *key, char *out, size_t capacity) {
    const size_t size = strlen(key);
    line += strspn(line, " \t");
    if (SDL_strncasecmp(line, key, size) == 0) {
        line += size + strspn(line + size, " \t");
        if (*line == '=') {
            clean_text(out, capacity, line + 1, strcspn(line + 1, "\n"));
        }
    }
}

Status habits_load(const char *folder, Habits *out, Error *error) {
    *out = (Habits){0};
    StatePath path;
    char *text = NULL;
    Status status = state_file_path(folder, "menu", &path, error);
    if (status == STATUS_OK) {
        status = state_file_read(path.text, FILE_BYTES_MAX, &text, error);
    }
    for (const char *line = text; line; line = strchr(line, '\n')) {
        line += *line == '\n';
        read_value(line, "name", out->name, sizeof out->name);
        read_value(line, "address", out->address, sizeof out->address);
    }
    free(text);
    return status == STATUS_NOT_FOUND ? STATUS_OK : status;
}

Status habits_save(const char *folder, const Habits *habits, Error *error) {
    char text[sizeof *habits + 64];
    snprintf(text, sizeof text, "version = 1\nname = %s\naddress = %s\n", habits->name,
             habits->address);
    StatePath path;
    const Status status = state_file_path(folder, "menu", &path, error);
    return status == STATUS_OK ? state_file_write(path.text, text, STATE_FILE_REPLACE, error)
                               : status;
}
