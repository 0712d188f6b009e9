#include "protocol/trust/known_servers.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <strings.h>
#include <unistd.h>

#include "protocol/clean_text.h"
#include "protocol/trust/key_text.h"
#include "protocol/trust/state_file.h"
#include "protocol/wire.h"
#include "shared/base/array.h"
#include "shared/base/utf8.h"

#define HEADING "juggler known servers 1"

enum { PLACE_BYTES = 264, LINE_BYTES = PLACE_BYTES + sizeof(KeyText) + 1 };

typedef struct {
    char place[PLACE_BYTES]; // HOST:PORT
    PublicKey key;
} Entry;

typedef struct {
    StatePath path;
    ARRAY(Entry) entries; // Oldest first.
} Book;

static Status make_entry(const char *host, uint16_t port, const PublicKey *key, Entry *out,
                         Error *error) {
    size_t length = strlen(host);
    length -= length > 1 && host[length - 1] == '.'; // The same name, fully qualified.
    bool is_fit = length > 0 && length + sizeof ":65535" <= PLACE_BYTES && host[0] != '#';
    for (size_t i = 0; is_fit && i < length; i++) {
        is_fit = (unsigned char)host[i] > ' ';
    }
    if (!is_fit || !utf8_is_valid(host, length)) {
        return error_set(error, STATUS_INVALID, "'%.80s' is not a host; give a name or an address",
                         host);
    }
    snprintf(out->place, sizeof out->place, "%.*s:%u", (int)length, host, (unsigned)port);
    out->key = *key;
    return STATUS_OK;
}

// Cuts the port off `place`. Zero if it is not one.
static uint16_t take_port(char *place) {
    char *colon = strchr(place, ':'), *end;
    if (!colon) {
        return DEFAULT_PORT;
    }
    *colon = '\0';
    const long port = strtol(colon + 1, &end, 10);
    return !*end && port > 0 && port <= UINT16_MAX ? (uint16_t)port : 0;
}

// A typed place is respelt as ours are. One that matched nothing would let any key pass as new.
static bool parse_entry(char *line, Entry *out) {
    char *rest, *place = strtok_r(line, " \t", &rest);
    const char *digits = strtok_r(NULL, " \t", &rest);
    const uint16_t port = place ? take_port(place) : 0;
    PublicKey key;
    Error unused;
    return port && digits && key_text_parse(digits, &key) &&
           make_entry(place, port, &key, out, &unused) == STATUS_OK;
}

static bool is_heading(const char *line) {
    char cleaned[2 * sizeof HEADING];
    clean_text(cleaned, sizeof cleaned, line, strlen(line));
    return strcasecmp(cleaned, HEADING) == 0;
}

static Status parse(Book *book, char *text, Error *error) {
    bool has_heading = false;
    for (int number = 1; text; number++) {
        char *line = strsep(&text, "\n");
        line += strspn(line, " \t");
        Entry entry;
        if (!line[0] || line[0] == '#') {
            continue;
        }
        if (!has_heading) {
            has_heading = is_heading(line);
            if (!has_heading) {
                return error_set(error, STATUS_INVALID,
                                 "%s:%d: expected '" HEADING "'; if a later Juggler wrote this "
                                 "file, use that one, and otherwise put the line back",
                                 book->path.text, number);
            }
        } else if (!parse_entry(line, &entry)) {
            return error_set(error, STATUS_INVALID,
                             "%s:%d: expected HOST:PORT and a key of 64 digits; mend or delete "
                             "the line",
                             book->path.text, number);
        } else if (!array_push(&book->entries, entry)) {
            return error_set(error, STATUS_NO_MEMORY, "no memory for the known servers");
        }
    }
    return STATUS_OK;
}

static Status load(const char *folder, Book *book, Error *error) {
    Status status = state_file_path(folder, "known_servers", &book->path, error);
    if (status != STATUS_OK) {
        return status;
    }
    char *text;
    status = state_file_read(book->path.text, (size_t)LINE_BYTES * (KNOWN_SERVERS_MAX + 1), &text,
                             error);
    status = status == STATUS_OK ? parse(book, text, error) : status;
    free(text);
    return status == STATUS_NOT_FOUND ? STATUS_OK : status;
}

static char *print_entry(char *out, const Entry *entry) {
    return out + snprintf(out, LINE_BYTES, "%s %s\n", entry->place, key_text(&entry->key).text);
}

static Status store(Book *book, const Entry *newest, Error *error) {
    Entry *entries = book->entries.items;
    uint32_t kept = 0;
    for (uint32_t i = 0; i < book->entries.count; i++) {
        if (strcasecmp(entries[i].place, newest->place) != 0) {
            entries[kept++] = entries[i];
        }
    }
    char *text = malloc(((size_t)kept + 2) * LINE_BYTES);
    if (!text) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the known servers");
    }
    char *end = stpcpy(text, HEADING "\n");
    for (uint32_t i = kept < KNOWN_SERVERS_MAX ? 0 : kept + 1 - KNOWN_SERVERS_MAX; i < kept; i++) {
        end = print_entry(end, &entries[i]);
    }
    print_entry(end, newest);
    const Status status = state_file_write(book->path.text, text, STATE_FILE_REPLACE, error);
    free(text);
    return status;
}

Status known_servers_check(const char *folder, const char *host, uint16_t port,
                           const PublicKey *key, KnownServer *out, Error *error) {
    *out = (KnownServer){.verdict = SERVER_KEY_NEW};
    Entry wanted;
    Book book = {0};
    Status status = make_entry(host, port, key, &wanted, error);
    status = status == STATUS_OK ? load(folder, &book, error) : status;
    for (uint32_t i = 0; status == STATUS_OK && i < book.entries.count; i++) {
        const Entry *entry = &book.entries.items[i];
        if (strcasecmp(entry->place, wanted.place) == 0) {
            out->verdict =
                public_key_equal(&entry->key, key) ? SERVER_KEY_SAME : SERVER_KEY_CHANGED;
            out->remembered = entry->key;
        }
    }
    array_free(&book.entries);
    return status;
}

Status known_servers_accept(const char *folder, const char *host, uint16_t port,
                            const PublicKey *key, Error *error) {
    Entry entry;
    StatePath path;
    int lock;
    Status status = make_entry(host, port, key, &entry, error);
    if (status == STATUS_OK) {
        status = state_file_path(folder, "known_servers.lock", &path, error);
    }
    status = status == STATUS_OK ? state_file_lock(path.text, true, &lock, error) : status;
    if (status != STATUS_OK) {
        return status;
    }
    Book book = {0};
    status = load(folder, &book, error);
    status = status == STATUS_OK ? store(&book, &entry, error) : status;
    array_free(&book.entries);
    close(lock);
    return status;
}
