#include "server/cluster/census_json.h"

#include <arpa/inet.h>
#include <stdlib.h>
#include <string.h>

const char *census_json_text(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

static bool text_is(const json_t *object, const char *key, const char *text) {
    return strcmp(census_json_text(object, key), text) == 0;
}

static uint32_t host_in(const json_t *object) {
    struct in_addr host;
    return inet_pton(AF_INET, census_json_text(object, "address"), &host) == 1 ? ntohl(host.s_addr)
                                                                               : ADDRESS_ANY;
}

// Agones gives a node's DNS name as the address where it has one, and a redirect needs a number.
static uint32_t find_host(const json_t *status) {
    static const char *const TYPES[] = {"ExternalIP", "InternalIP"};
    const json_t *addresses = json_object_get(status, "addresses");
    uint32_t host = host_in(status);
    for (size_t type = 0; type < COUNT_OF(TYPES); type++) {
        for (size_t i = 0; host == ADDRESS_ANY && i < json_array_size(addresses); i++) {
            const json_t *address = json_array_get(addresses, i);
            host = text_is(address, "type", TYPES[type]) ? host_in(address) : ADDRESS_ANY;
        }
    }
    return host;
}

static json_int_t find_port(const json_t *status) {
    const json_t *ports = json_object_get(status, "ports");
    size_t chosen = 0;
    for (size_t i = 0; i < json_array_size(ports); i++) {
        chosen = text_is(json_array_get(ports, i), "name", "game") ? i : chosen;
    }
    return json_integer_value(json_object_get(json_array_get(ports, chosen), "port"));
}

bool census_json_read_server(const char *name, const json_t *status, GameServer *out) {
    const uint32_t host = find_host(status);
    const json_int_t port = find_port(status);
    if (!name[0] || strlen(name) >= sizeof out->name || host == ADDRESS_ANY || port < 1 ||
        port > UINT16_MAX) {
        return false;
    }
    *out = (GameServer){.address = {host, (uint16_t)port}};
    snprintf(out->name, sizeof out->name, "%s", name);
    return true;
}

static bool read_list(const json_t *list, CensusEntry *entry) {
    const json_int_t capacity = json_integer_value(json_object_get(list, "capacity"));
    entry->capacity = capacity > 0 && capacity <= UINT32_MAX ? (uint32_t)capacity : 0;
    const json_t *values = json_object_get(list, "values");
    size_t count = json_array_size(values);
    count = count < MEMBERSHIP_MATCHES_MAX ? count : MEMBERSHIP_MATCHES_MAX;
    entry->values = count ? calloc(count, sizeof *entry->values) : NULL;
    if (count && !entry->values) {
        return false;
    }
    for (size_t i = 0; i < count; i++) { // Another's value still takes up room, so it is kept, cut.
        const char *value = json_string_value(json_array_get(values, i));
        snprintf(entry->values[i].text, sizeof entry->values[i].text, "%s", value ? value : "");
    }
    entry->value_count = count;
    return true;
}

typedef struct {
    const char *next, *end;
    Census census;
    size_t capacity;
} Scan;

static bool append(Scan *scan, const CensusEntry *entry) {
    Census *census = &scan->census;
    if (census->count == scan->capacity) {
        const size_t capacity = 2 * scan->capacity + 16;
        CensusEntry *entries = realloc(census->entries, capacity * sizeof *entries);
        if (!entries) {
            return false;
        }
        census->entries = entries;
        scan->capacity = capacity;
    }
    census->entries[census->count++] = *entry;
    return true;
}

static bool add_server(Scan *scan, const json_t *item) {
    const json_t *metadata = json_object_get(item, "metadata");
    const json_t *labels = json_object_get(metadata, "labels");
    const json_t *status = json_object_get(item, "status");
    CensusEntry entry = {
        .is_allocated = text_is(status, "state", "Allocated"),
        .is_retiring = text_is(labels, MEMBERSHIP_RETIRING_LABEL, "true") ||
                       text_is(labels, MEMBERSHIP_SDK_PREFIX MEMBERSHIP_RETIRING_LABEL, "true") ||
                       !text_is(metadata, "deletionTimestamp", ""),
    };
    if (!(entry.is_allocated || text_is(status, "state", "Ready")) ||
        !census_json_read_server(census_json_text(metadata, "name"), status, &entry.server)) {
        return true;
    }
    const char *seats = census_json_text(json_object_get(metadata, "annotations"),
                                         MEMBERSHIP_SDK_PREFIX MEMBERSHIP_SEATS_ANNOTATION);
    if (!occupancy_decode(seats, &entry.matches, &entry.match_count)) {
        entry.match_count = 0;
    }
    if (read_list(json_object_get(json_object_get(status, "lists"), MEMBERSHIP_LIST), &entry) &&
        append(scan, &entry)) {
        return true;
    }
    free(entry.values);
    free(entry.matches);
    return false;
}

static bool take_mark(Scan *scan, char mark) {
    scan->next += strspn(scan->next, " \t\r\n");
    const bool is_there = *scan->next == mark;
    scan->next += is_there;
    return is_there;
}

static json_t *take_value(Scan *scan) {
    json_error_t place;
    json_t *value = json_loadb(scan->next, (size_t)(scan->end - scan->next),
                               JSON_DISABLE_EOF_CHECK | JSON_DECODE_ANY, &place);
    scan->next += value ? place.position : 0;
    return value;
}

static bool take_items(Scan *scan) {
    if (!take_mark(scan, '[')) {
        return false;
    }
    if (take_mark(scan, ']')) {
        return true;
    }
    bool is_good;
    do {
        json_t *item = take_value(scan);
        is_good = item && add_server(scan, item);
        json_decref(item);
    } while (is_good && take_mark(scan, ','));
    return is_good && take_mark(scan, ']');
}

static bool take_member(Scan *scan, bool *has_items) {
    json_t *key = take_value(scan);
    const bool has_key = json_is_string(key) && take_mark(scan, ':');
    const bool is_items = has_key && strcmp(json_string_value(key), "items") == 0;
    json_decref(key);
    if (is_items) {
        *has_items = true;
        return take_items(scan);
    }
    json_t *value = has_key ? take_value(scan) : NULL;
    const bool has_value = value != NULL;
    json_decref(value);
    return has_value;
}

// One server is parsed at a time: the tree of a whole fleet would be many times its text.
bool census_json_read(const char *text, size_t size, Census *out) {
    Scan scan = {.next = text, .end = text + size};
    bool has_items = false;
    bool is_good = take_mark(&scan, '{') && take_member(&scan, &has_items);
    while (is_good && take_mark(&scan, ',')) {
        is_good = take_member(&scan, &has_items);
    }
    is_good = is_good && has_items && take_mark(&scan, '}');
    if (!is_good) {
        census_free(&scan.census);
    }
    *out = scan.census;
    return is_good;
}
