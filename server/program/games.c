#include "server/program/games.h"

#include <stdio.h>
#include <string.h>

#include "shared/content/folder.h"

static Status add_game(Games *games, const char *folder_or_name, Error *error) {
    Game **game = &games->games[games->count];
    Status status = game_load(folder_or_name, game, error);
    Error ignored; // The first error is the one to mend.
    if (status != STATUS_OK && games->may_be_broken &&
        stand_in_create(folder_or_name, error, &games->stand_ins[games->count], game, &ignored) ==
            STATUS_OK) {
        status = STATUS_OK;
    }
    if (status != STATUS_OK) {
        return status;
    }
    const char *name = game_info(games->games[games->count++])->name;
    for (uint32_t i = 0; i + 1 < games->count; i++) {
        if (strcmp(game_info(games->games[i])->name, name) == 0) {
            return error_set(error, STATUS_INVALID,
                             "two games are called '%s'; leave one out, or rename its folder",
                             name);
        }
    }
    return STATUS_OK;
}

static void put_first(BundledGames *bundled, const char *name) {
    for (uint32_t i = 1; i < bundled->count; i++) {
        if (strcmp(bundled->names[i], name) == 0) {
            memmove(bundled->names + 1, bundled->names, i * sizeof *bundled->names);
            snprintf(bundled->names[0], sizeof *bundled->names, "%s", name);
        }
    }
}

static Status add_bundled_games(Games *games, Error *error) {
    BundledGames bundled;
    folder_list_bundled(&bundled);
    if (bundled.count == 0) {
        return error_set(error, STATUS_NOT_FOUND,
                         "no games came with this program; name a game's folder");
    }
    put_first(&bundled, "spaceship"); // The first is what a player gets who names no game.
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < bundled.count; i++) {
        // By its whole path, since a folder of that name may lie in the working directory.
        char path[FOLDER_PATH_BYTES + FOLDER_NAME_BYTES];
        snprintf(path, sizeof path, "%s/%s", bundled.path, bundled.names[i]);
        status = add_game(games, path, error);
    }
    return status;
}

Status games_load(const Arguments *arguments, Games *games, Error *error) {
    Status status = arguments->operand_count == 0 ? add_bundled_games(games, error) : STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < arguments->operand_count; i++) {
        status = add_game(games, arguments->operands[i], error);
    }
    return status;
}

void games_free(Games *games) {
    for (uint32_t i = 0; i < games->count; i++) {
        game_destroy(games->games[i]);
        stand_in_destroy(games->stand_ins[i]);
    }
}
