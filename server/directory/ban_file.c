#include "server/directory/ban_file.h"

#include <inttypes.h>
#include <string.h>
#include <strings.h>
#include <uv.h>

#include "protocol/clean_text.h"
#include "protocol/trust/key_text.h"
#include "protocol/trust/state_file.h"

#define HEADING "juggler bans 1"

enum { LINE_BYTES_MAX = 128 + PLAYER_NAME_BYTES + BAN_REASON_BYTES };

// Ends the field at the first of `separators`, and moves on past that.
static char *take_field(char **rest, const char *separators) {
    char *field = *rest;
    *rest += strcspn(field, separators);
    if (**rest) {
        *(*rest)++ = 0;
    }
    return field;
}

static char *take_word(char **rest) {
    *rest += strspn(*rest, " \t");
    return take_field(rest, " \t");
}

static bool parse_number(const char *word, int64_t least, int64_t most, int64_t *out) {
    char *end;
    *out = strtoll(word, &end, 10);
    return end != word && !*end && *out >= least && *out <= most;
}

static bool parse_host(const char *word, uint32_t *out) {
    uint32_t host = 0;
    const bool is_valid = strcmp(word, "-") == 0 || uv_inet_pton(AF_INET, word, &host) == 0;
    *out = ntohl(host);
    return is_valid;
}

static bool parse_ban(char *line, Ban *out) {
    int64_t id;
    if (!parse_number(take_word(&line), 1, INT32_MAX, &id) ||
        !key_text_parse(take_word(&line), &out->key) || !parse_host(take_word(&line), &out->host) ||
        !parse_number(take_word(&line), 0, INT64_MAX - 1, &out->made_seconds)) {
        return false;
    }
    out->id = (uint32_t)id;
    const char *name = take_field(&line, "\t");
    clean_text(out->name, sizeof out->name, name, strlen(name));
    clean_text(out->reason, sizeof out->reason, line, strlen(line));
    return true;
}

static Status add_line(char *line, BanList *out, Error *error) {
    Ban ban = {0};
    if (!parse_ban(line, &ban)) {
        return error_set(error, STATUS_INVALID,
                         "expected an id, a key of 64 digits, an address or -, and a time; mend or "
                         "remove the line");
    }
    if (out->count > 0 && ban.id <= out->items[out->count - 1].id) {
        return error_set(error, STATUS_INVALID,
                         "ids must rise from line to line; renumber this one");
    }
    if (out->count == BANS_MAX) {
        return error_set(error, STATUS_FULL, "there are over %d bans; remove some", BANS_MAX);
    }
    return array_push(out, ban) ? STATUS_OK
                                : error_set(error, STATUS_NO_MEMORY, "no memory for bans");
}

static Status check_heading(const char *line, Error *error) {
    char heading[2 * sizeof HEADING];
    clean_text(heading, sizeof heading, line, strlen(line));
    if (strcasecmp(heading, HEADING) != 0) {
        return error_set(error, STATUS_INVALID,
                         "expected \"" HEADING
                         "\"; if a later Juggler wrote the file, update this one");
    }
    return STATUS_OK;
}

Status ban_file_read(const char *path, BanList *out, Error *error) {
    char *text;
    Status status = state_file_read(path, (size_t)4 * BANS_MAX * LINE_BYTES_MAX, &text, error);
    if (status != STATUS_OK) {
        return status == STATUS_NOT_FOUND ? STATUS_OK : status;
    }
    bool has_heading = false;
    uint32_t number = 0;
    for (char *rest = text; status == STATUS_OK && *rest; number++) {
        char *line = take_field(&rest, "\n");
        line += strspn(line, " \t");
        if (*line && *line != '#') {
            status = has_heading ? add_line(line, out, error) : check_heading(line, error);
            has_heading = true;
        }
    }
    free(text);
    return status == STATUS_OK ? status
                               : error_prefix(error, status, "%s:%" PRIu32 ": ", path, number);
}

Status ban_file_write(const char *path, const BanList *list, Error *error) {
    char *text = malloc(((size_t)list->count + 1) * LINE_BYTES_MAX);
    if (!text) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to write %s", path);
    }
    char *end = text + snprintf(text, LINE_BYTES_MAX, HEADING "\n");
    for (uint32_t i = 0; i < list->count; i++) {
        const Ban *ban = &list->items[i];
        AddressText address = address_text((Address){.host = ban->host});
        address.text[strcspn(address.text, ":")] = 0;
        end += snprintf(end, LINE_BYTES_MAX, "%" PRIu32 " %s %s %" PRId64 "\t%s\t%s\n", ban->id,
                        key_text(&ban->key).text, ban->host ? address.text : "-", ban->made_seconds,
                        ban->name, ban->reason);
    }
    const Status status = state_file_write(path, text, STATE_FILE_REPLACE, error);
    free(text);
    return status == STATUS_OK ? STATUS_OK : STATUS_SYSTEM;
}
