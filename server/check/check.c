#include "server/check/check.h"

#include <stb_image.h>
#include <string.h>
#include <strings.h>

#include "server/sandbox/sandbox.h"
#include "shared/base/utf8.h"
#include "shared/content/catalog.h"
#include "shared/content/image_info.h"
#include "shared/content/sound_info.h"
#include "shared/tiled/map.h"

// A file that nothing requires is not run, since it may be meant for another purpose.
static Status check_source(const Folder *folder, const char *path, Error *error) {
    Blob *text = NULL;
    Sandbox *sandbox = NULL;
    SandboxOptions options = sandbox_default_options();
    options.random = &(Random){0};
    Status status = folder_read_text(folder, path, &text, error);
    if (status == STATUS_OK) {
        status = sandbox_create(&options, &sandbox, error);
    }
    if (status == STATUS_OK) {
        const SandboxFile file = {path, (const char *)text->bytes, text->size};
        status = sandbox_compile(sandbox, &file, error);
    }
    sandbox_destroy(sandbox);
    blob_release(text);
    return status;
}

static Status check_pixels(const Folder *folder, const char *path, Error *error) {
    Blob *file = NULL;
    const Status status = folder_read(folder, path, &file, error);
    if (status != STATUS_OK) {
        return status;
    }
    int width = 0, height = 0, channels = 0;
    stbi_uc *pixels =
        stbi_load_from_memory(file->bytes, (int)file->size, &width, &height, &channels, 1);
    const bool decoded = pixels != NULL;
    stbi_image_free(pixels);
    blob_release(file);
    return decoded ? STATUS_OK
                   : error_set(error, STATUS_INVALID,
                               "%s: this image's pixels are damaged; export it again", path);
}

static Status check_image(const Folder *folder, const char *path, Error *error) {
    ImageInfo info;
    const Status status = image_info_read(folder, path, TEXTURE_SIDE_MAX, &info, error);
    if (status != STATUS_OK) {
        return status;
    }
    if (info.undrawn) {
        return error_set(error, STATUS_INVALID,
                         "%s: clients leave out its '%s'; turn that into paths, or export a PNG",
                         path, info.undrawn);
    }
    return image_info_is_vector(path) ? STATUS_OK : check_pixels(folder, path, error);
}

static Status check_sound(const Folder *folder, const char *path, Error *error) {
    double seconds;
    return sound_info_read(folder, path, &seconds, NULL, error);
}

static void check_maps(const Folder *folder, CheckResult *result) {
    for (uint32_t index = 0; index < folder_file_count(folder); index++) {
        const char *path = folder_file(folder, index)->path;
        if (map_file_kind(folder, path) != MAP_FILE_MAP) {
            continue;
        }
        Error error;
        Map *map = NULL;
        result->files++;
        if (map_load(folder, path, NULL, NULL, &map, &error) != STATUS_OK) {
            findings_add(&result->findings, 0, FINDING_NO_TICK, &error);
        }
        map_destroy(map);
    }
}

static void list_warnings(const Game *game, CheckResult *result) {
    for (uint32_t index = 0; game_warning(game, index); index++) {
        Error warning;
        utf8_copy(warning.message, sizeof warning.message, game_warning(game, index));
        findings_add(&result->warnings, index + 1, FINDING_NO_TICK, &warning);
    }
}

static void check_files(const Folder *folder, CheckResult *result) {
    for (uint32_t index = 0; index < folder_file_count(folder); index++) {
        const char *path = folder_file(folder, index)->path;
        const char *extension = strrchr(path, '.');
        const bool is_source = extension && strcasecmp(extension, ".lua") == 0;
        const bool is_sound = sound_info_is_sound(path);
        if (!is_source && !is_sound && !image_info_is_image(path)) {
            continue;
        }
        Error error;
        result->files++;
        if ((is_source  ? check_source
             : is_sound ? check_sound
                        : check_image)(folder, path, &error) != STATUS_OK) {
            findings_add(&result->findings, 0, FINDING_NO_TICK, &error);
        }
    }
}

void check_game(const char *folder_or_name, const CheckOptions *options, CheckResult *result) {
    Error error;
    Folder *folder = NULL;
    if (folder_open_game(folder_or_name, &folder, &error) == STATUS_OK) {
        check_files(folder, result);
        check_maps(folder, result);
    }
    folder_close(folder);
    Game *game = NULL;
    if (game_load(folder_or_name, &game, &error) == STATUS_OK) {
        list_warnings(game, result);
        check_play(game, options, result);
    } else {
        findings_add(&result->findings, 0, FINDING_NO_TICK, &error);
    }
    game_destroy(game);
}
