#include "client/watch/cast.h"

#include <stdio.h>
#include <string.h>

#include "shared/base/id_map.h"
#include "shared/content/name.h"

enum { NAMES_LISTED = 16 };

typedef struct {
    Cast cast;
    IdMap known;
    const char *wanted; // May be NULL.
    uint32_t found;
} Search;

static bool is_called(const ReelPlayer *player, const char *wanted) {
    char id[16];
    snprintf(id, sizeof id, "%u", player->id);
    return strcmp(id, wanted) == 0 || name_compare(player->name, wanted) == 0;
}

static bool note_players(Search *search, const ReelFrame *frame) {
    for (uint32_t i = 0; i < frame->player_count && search->cast.count < CAST_PLAYERS_MAX; i++) {
        const ReelPlayer *player = &frame->players[i];
        if (player->id == 0 || id_map_get(&search->known, player->id, &(uint32_t){0})) {
            continue;
        }
        if (!id_map_put(&search->known, player->id, 1) || !array_push(&search->cast, *player)) {
            return false;
        }
        if (search->wanted && !search->found && is_called(player, search->wanted)) {
            search->found = player->id;
        }
    }
    return true;
}

static Status run_search(Recording *recording, Search *search, Error *error) {
    Reel *reel = reel_create(recording);
    bool has_memory = reel != NULL;
    for (uint32_t take = 0; has_memory && take < recording_take_count(recording); take++) {
        reel_seek(reel, take, 0);
        for (ReelFrame frame;
             has_memory && !search->found && reel_next(reel, &frame, error) == STATUS_OK;) {
            has_memory = note_players(search, &frame);
        }
    }
    reel_destroy(reel);
    id_map_free(&search->known);
    return has_memory ? STATUS_OK
                      : error_set(error, STATUS_NO_MEMORY, "%s: no memory to list its players",
                                  recording_path(recording));
}

Status cast_read(Recording *recording, Cast *out, Error *error) {
    Search search = {0};
    const Status status = run_search(recording, &search, error);
    *out = search.cast;
    return status;
}

static Status refuse(const Recording *recording, const Search *search, Error *error) {
    char list[NAMES_LISTED * (PLAYER_NAME_BYTES + 16)] = "";
    for (uint32_t i = 0; i < search->cast.count && i < NAMES_LISTED; i++) {
        const size_t used = strlen(list);
        snprintf(list + used, sizeof list - used, "%s%u (%s)", i ? ", " : "; choose from ",
                 search->cast.items[i].id, search->cast.items[i].name);
    }
    return error_set(error, STATUS_NOT_FOUND, "%s has no player \"%s\"%s%s",
                     recording_path(recording), search->wanted,
                     *list ? list : ", nor any other; leave --player out",
                     search->cast.count > NAMES_LISTED ? " and those that --json lists" : "");
}

Status cast_find(Recording *recording, const char *wanted, uint32_t *out, Error *error) {
    Search search = {.wanted = wanted};
    Status status = run_search(recording, &search, error);
    if (status == STATUS_OK && !search.found) {
        status = refuse(recording, &search, error);
    }
    *out = search.found;
    array_free(&search.cast);
    return status;
}
