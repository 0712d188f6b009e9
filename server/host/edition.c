#include "server/host/edition.h"

#include <stdlib.h>

Status edition_load(const char *folder, Edition **out, Error *error) {
    *out = NULL;
    Edition *edition = calloc(1, sizeof *edition);
    if (!edition) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the game %s", folder);
    }
    edition->holders = 1;
    Status status = game_load(folder, &edition->game, error);
    if (status == STATUS_OK) {
        status = parcel_create(game_folder(edition->game), &edition->parcel, error);
    }
    if (status != STATUS_OK) {
        edition_release(edition);
        return status;
    }
    *out = edition;
    return STATUS_OK;
}

Edition *edition_hold(Edition *edition) {
    if (edition) {
        edition->holders++;
    }
    return edition;
}

void edition_release(Edition *edition) {
    if (edition && --edition->holders == 0) {
        parcel_destroy(edition->parcel);
        game_destroy(edition->game);
        free(edition);
    }
}
