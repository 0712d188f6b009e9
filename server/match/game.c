#include "server/match/game.h"

#include <stdlib.h>
#include <string.h>
#include <strings.h>

#include "server/match/game_source.h"
#include "server/sim/level_set.h"
#include "shared/base/array.h"
#include "shared/base/hash.h"
#include "shared/content/catalog.h"
#include "shared/content/emitter_shelf.h"
#include "shared/content/folder.h"

struct Game {
    Folder *folder;
    Catalog *catalog;
    SoundList sounds;
    EmitterShelf *emitters;
    LevelSet *levels;
    FontList fonts;
    ARRAY(Blob *) texts;
    ARRAY(SandboxFile) files;
    ARRAY(Blob *) warnings;
    RulesSource source;
    GameInfo info;
};

// For any reader of the game's files, with the game as its context.
static void keep_warning(void *context, const char *message) {
    Game *game = context;
    Blob *text =
        game->warnings.count < GAME_WARNINGS_MAX ? blob_create(message, strlen(message)) : NULL;
    bool is_new = text != NULL;
    for (uint32_t index = 0; is_new && index < game->warnings.count; index++) {
        is_new = !blob_equal(game->warnings.items[index], text);
    }
    if (!is_new || !array_push(&game->warnings, text)) {
        blob_release(text);
    }
}

static bool is_lua(const char *path) {
    const char *extension = strrchr(path, '.');
    return extension && strcasecmp(extension, ".lua") == 0;
}

static Status read_source(Game *game, const char *path, Error *error) {
    if (!array_reserve(&game->texts, game->texts.count + 1) ||
        !array_reserve(&game->files, game->files.count + 1)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for %s", path);
    }
    Blob *text = NULL;
    const Status status = folder_read_text(game->folder, path, &text, error);
    if (status == STATUS_OK) {
        game->texts.items[game->texts.count++] = text;
        game->files.items[game->files.count++] =
            (SandboxFile){.path = path, .text = (const char *)text->bytes, .size = text->size};
    }
    return status;
}

static Status read_folder(Game *game, Error *error) {
    Status status = catalog_create_warning(game->folder, keep_warning, game, &game->catalog, error);
    if (status == STATUS_OK) {
        status = sound_list_make(game->folder, &game->sounds, error);
        sound_list_measure(&game->sounds, game->folder);
    }
    if (status == STATUS_OK) {
        status = emitter_shelf_create(game->folder, catalog_lookup(game->catalog), &game->emitters,
                                      error);
    }
    if (status == STATUS_OK) {
        emitter_shelf_warn(game->emitters, keep_warning, game);
        status = level_set_create(game->folder, keep_warning, game, &game->levels, error);
    }
    if (status == STATUS_OK) {
        status = font_list_read(game->folder, &game->fonts, error);
    }
    for (uint32_t index = 0; status == STATUS_OK && index < folder_file_count(game->folder);
         index++) {
        const char *path = folder_file(game->folder, index)->path;
        status = is_lua(path) ? read_source(game, path, error) : STATUS_OK;
    }
    game->source = (RulesSource){
        .name = folder_name(game->folder),
        .main_path = folder_find(game->folder, "game.lua")->path,
        .files = game->files.items,
        .file_count = game->files.count,
        .catalog = game->catalog,
        .sounds = &game->sounds,
        .emitters = emitter_shelf_lookup(game->emitters),
        .levels = game->levels,
        .fonts = &game->fonts,
    };
    return status;
}

static Status read_declarations(Game *game, Error *error) {
    Rules *rules = NULL;
    const Status status = rules_create(&(RulesOptions){.source = &game->source}, &rules, error);
    if (status == STATUS_OK) {
        memcpy(&game->info, rules_info(rules), sizeof game->info);
    }
    rules_destroy(rules);
    return status;
}

Status game_load(const char *folder_or_name, Game **out, Error *error) {
    REQUIRE(folder_or_name && out && error);
    *out = NULL;
    Game *game = calloc(1, sizeof *game);
    if (!game) {
        return error_set(error, STATUS_NO_MEMORY, "no memory for the game %s", folder_or_name);
    }
    Status status = folder_open_game(folder_or_name, &game->folder, error);
    if (status == STATUS_OK) {
        status = read_folder(game, error);
    }
    if (status == STATUS_OK) {
        status = read_declarations(game, error);
    }
    if (status != STATUS_OK) {
        game_destroy(game);
        return status;
    }
    *out = game;
    return STATUS_OK;
}

void game_destroy(Game *game) {
    if (!game) {
        return;
    }
    for (uint32_t index = 0; index < game->texts.count; index++) {
        blob_release(game->texts.items[index]);
    }
    for (uint32_t index = 0; index < game->warnings.count; index++) {
        blob_release(game->warnings.items[index]);
    }
    array_free(&game->warnings);
    level_set_destroy(game->levels);
    array_free(&game->texts);
    array_free(&game->files);
    emitter_shelf_destroy(game->emitters);
    array_free(&game->sounds);
    catalog_destroy(game->catalog);
    folder_close(game->folder);
    free(game);
}

const Folder *game_folder(const Game *game) {
    return game->folder;
}

const GameInfo *game_info(const Game *game) {
    return &game->info;
}

const Catalog *game_catalog(const Game *game) {
    return game->catalog;
}

const char *game_warning(const Game *game, uint32_t index) {
    return index < game->warnings.count ? (const char *)game->warnings.items[index]->bytes : NULL;
}

const RulesSource *game_source(const Game *game) {
    return &game->source;
}

uint64_t game_rules_hash(const Game *game) {
    const RulesSource *source = game_source(game);
    uint64_t hash = 0;
    for (uint32_t i = 0; i < source->file_count; i++) {
        const SandboxFile *file = &source->files[i];
        hash = hash_add_bytes(hash, file->path, strlen(file->path));
        hash = hash_add_bytes(hash, file->text, file->size);
    }
    return hash;
}
