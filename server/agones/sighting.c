#include "server/agones/sighting.h"

#include <jansson.h>
#include <stdio.h>
#include <string.h>

#include "shared/base/hash.h"

static const char *text_at(const json_t *object, const char *key) {
    const char *text = json_string_value(json_object_get(object, key));
    return text ? text : "";
}

// The sidecar writes 64-bit numbers as strings.
static long long number_at(const json_t *object, const char *key) {
    const json_t *number = json_object_get(object, key);
    return json_is_integer(number) ? json_integer_value(number)
                                   : strtoll(text_at(object, key), NULL, 10);
}

static SightingState state_of(const char *word) {
    static const struct {
        const char *word;
        SightingState state;
    } states[] = {{"RequestReady", SIGHTING_READY}, {"Ready", SIGHTING_READY},
                  {"Reserved", SIGHTING_READY},     {"Allocated", SIGHTING_ALLOCATED},
                  {"Shutdown", SIGHTING_ENDING},    {"Unhealthy", SIGHTING_ENDING},
                  {"Error", SIGHTING_ENDING}};
    for (size_t i = 0; i < COUNT_OF(states); i++) {
        if (strcmp(word, states[i].word) == 0) {
            return states[i].state;
        }
    }
    return SIGHTING_STARTING;
}

static Status read_list(const json_t *list, Sighting *out, Error *error) {
    const long long capacity = number_at(list, "capacity");
    const json_t *values = json_object_get(list, "values");
    if (capacity < 0 || capacity > MEMBERSHIP_MATCHES_MAX ||
        json_array_size(values) > MEMBERSHIP_MATCHES_MAX) {
        return error_set(error, STATUS_FULL, "give the list '%s' a capacity of 1 to %d",
                         MEMBERSHIP_LIST, MEMBERSHIP_MATCHES_MAX);
    }
    out->capacity = (uint32_t)capacity;
    for (size_t i = 0; i < json_array_size(values); i++) {
        const char *text = json_string_value(json_array_get(values, i));
        MatchValue value;
        if (text && snprintf(value.text, sizeof value.text, "%s", text) < (int)sizeof value.text &&
            !array_push(&out->values, value)) {
            return error_set(error, STATUS_NO_MEMORY, "no memory for the list of matches");
        }
    }
    return STATUS_OK;
}

static Status read_game_server(const json_t *root, Sighting *out, Error *error) {
    const json_t *result = json_object_get(root, "result");
    const json_t *meta = json_object_get(result, "object_meta");
    const json_t *status = json_object_get(result, "status");
    const char *name = text_at(meta, "name"), *state = text_at(status, "state");
    if (!name[0] || !state[0]) {
        const char *complaint = text_at(json_object_get(root, "error"), "message");
        return error_set(error, STATUS_INVALID, "%s",
                         complaint[0] ? complaint : "a line holds no GameServer");
    }
    if (snprintf(out->name, sizeof out->name, "%s", name) >= (int)sizeof out->name) {
        return error_set(error, STATUS_INVALID,
                         "the GameServer's name is over %d bytes; shorten the Fleet's",
                         MEMBERSHIP_SERVER_NAME_BYTES - 1);
    }
    const json_t *labels = json_object_get(meta, "labels");
    out->state = number_at(meta, "deletion_timestamp") > 0 ? SIGHTING_ENDING : state_of(state);
    out->is_retired = strcmp(text_at(labels, MEMBERSHIP_RETIRING_LABEL), "true") == 0;
    out->is_shut =
        strcmp(text_at(labels, MEMBERSHIP_SDK_PREFIX MEMBERSHIP_RETIRING_LABEL), "true") == 0;
    out->is_named = strcmp(text_at(labels, MEMBERSHIP_SDK_PREFIX MEMBERSHIP_NAME_LABEL), name) == 0;
    out->seats_hash = sighting_hash_seats(text_at(
        json_object_get(meta, "annotations"), MEMBERSHIP_SDK_PREFIX MEMBERSHIP_SEATS_ANNOTATION));
    return read_list(json_object_get(json_object_get(status, "lists"), MEMBERSHIP_LIST), out,
                     error);
}

Status sighting_decode(const char *line, size_t size, Sighting *out, Error *error) {
    *out = (Sighting){0};
    json_error_t flaw;
    json_t *root = json_loadb(line, size, 0, &flaw);
    if (!root) {
        return error_set(error, STATUS_INVALID, "a line is not JSON: %s", flaw.text);
    }
    const Status status = read_game_server(root, out, error);
    json_decref(root);
    if (status != STATUS_OK) {
        sighting_free(out);
    }
    return status;
}

void sighting_free(Sighting *sighting) {
    array_free(&sighting->values);
    *sighting = (Sighting){0};
}

uint64_t sighting_hash_seats(const char *annotation) {
    return hash_add_bytes(0, annotation, strlen(annotation));
}
