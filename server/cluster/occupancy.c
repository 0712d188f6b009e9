#include "server/cluster/occupancy.h"

#include <jansson.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

enum { VERSION = 1, PEOPLE_MAX = 1 << 16 };

char *occupancy_encode(const Occupancy *matches, size_t count) {
    json_t *rows = json_array();
    for (size_t i = 0; rows && i < count && i < MEMBERSHIP_MATCHES_MAX; i++) {
        const Occupancy *match = &matches[i];
        json_t *row = json_pack("[sIIIIi]", match->game, (json_int_t)match->number,
                                (json_int_t)match->players, (json_int_t)match->max_players,
                                (json_int_t)match->spectators, (int)match->is_closed);
        if (row) { // A game whose name is not UTF-8 must not hide the others.
            json_array_append_new(rows, row);
        }
    }
    json_t *root = json_pack("[io]", VERSION, rows);
    char *text = root ? json_dumps(root, JSON_COMPACT) : NULL;
    json_decref(root);
    return text;
}

static bool read_count(const json_t *row, size_t index, json_int_t highest, uint32_t *out) {
    const json_t *item = json_array_get(row, index);
    const json_int_t count = json_integer_value(item);
    *out = (uint32_t)count;
    return json_is_integer(item) && count >= 0 && count <= highest;
}

static bool read_row(const json_t *row, Occupancy *out) {
    const char *game = json_string_value(json_array_get(row, 0));
    uint32_t closed;
    if (!game || strlen(game) >= sizeof out->game ||
        !read_count(row, 1, MEMBERSHIP_NUMBER_MAX, &out->number) ||
        !read_count(row, 2, PEOPLE_MAX, &out->players) ||
        !read_count(row, 3, PEOPLE_MAX, &out->max_players) ||
        !read_count(row, 4, PEOPLE_MAX, &out->spectators) || !read_count(row, 5, 1, &closed)) {
        return false;
    }
    snprintf(out->game, sizeof out->game, "%s", game);
    out->is_closed = closed;
    return true;
}

bool occupancy_decode(const char *text, Occupancy **out, size_t *count) {
    json_t *root = json_loads(text, 0, NULL);
    const json_t *rows = json_array_get(root, 1);
    const size_t size = json_array_size(rows);
    bool is_good = json_integer_value(json_array_get(root, 0)) == VERSION && json_is_array(rows) &&
                   size <= MEMBERSHIP_MATCHES_MAX;
    Occupancy *matches = is_good && size ? calloc(size, sizeof *matches) : NULL;
    for (size_t i = 0; is_good && i < size; i++) {
        is_good = matches && read_row(json_array_get(rows, i), &matches[i]);
    }
    json_decref(root);
    if (!is_good) {
        free(matches);
    }
    *out = is_good ? matches : NULL;
    *count = is_good ? size : 0;
    return is_good;
}
