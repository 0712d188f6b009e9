#include "server/inspect/slots.h"

#include <stdio.h>
#include <unistd.h>

#include "protocol/inspect.h"
#include "protocol/trust/state_file.h"
#include "server/saves/save_file.h"
#include "shared/base/file_system.h"

static Status find(const char *folder, const Game *game, uint32_t slot, StatePath *out,
                   Error *error) {
    if (slot < 1 || slot > INSPECT_SLOTS) {
        return error_set(error, STATUS_INVALID, "there is no slot %u; use 1 to %d", slot,
                         INSPECT_SLOTS);
    }
    char plain[GAME_NAME_BYTES];
    memcpy(plain, game_info(game)->name, sizeof plain);
    for (char *letter = plain; *letter; letter++) {
        if (*letter == '/' || (*letter == '.' && letter == plain)) {
            *letter = '_';
        }
    }
    char name[GAME_NAME_BYTES + 32];
    snprintf(name, sizeof name, "saves/%s/slot-%u.save", plain, slot);
    return state_file_path(folder, name, out, error);
}

uint32_t slots_in_use(const char *folder, const Game *game) {
    uint32_t slots = 0;
    for (uint32_t slot = 1; slot <= INSPECT_SLOTS; slot++) {
        StatePath path;
        Error unused;
        if (find(folder, game, slot, &path, &unused) == STATUS_OK && access(path.text, F_OK) == 0) {
            slots |= 1U << slot;
        }
    }
    return slots;
}

Status slots_save(const char *folder, uint32_t slot, Match *match, Error *error) {
    StatePath path;
    const Status status = find(folder, match_game(match), slot, &path, error);
    if (status != STATUS_OK) {
        return status;
    }
    file_system_make_parents(path.text, 0700);
    return save_file_write(match, path.text, error);
}

Status slots_load(const char *folder, uint32_t slot, const Game *game, const MatchOptions *options,
                  Match **out, Error *error) {
    *out = NULL;
    StatePath path;
    const Status status = find(folder, game, slot, &path, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (access(path.text, F_OK) != 0) {
        return error_set(error, STATUS_NOT_FOUND, "slot %u is empty; save to it first", slot);
    }
    return save_file_read(game, options, path.text, out, error);
}
