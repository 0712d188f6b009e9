#include "shared/content/filtering.h"

#include <jansson.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/suggest.h"
#include "shared/content/name.h"

enum { FILE_BYTES_MAX = 1 << 20 };

static const char *const KEYS[] = {"linear", "nearest", "filtering"}; // A list's is `is_nearest`.

// Who has spoken of a texture. A later kind overrules an earlier one.
typedef enum { SAID_BY_ATLAS, SAID_BY_NAME } Say;

typedef struct {
    const Catalog *catalog;
    CatalogTexture *textures;
    uint8_t *says; // For each texture, a bit for each Say that has named it.
} Choices;

static Status choose(Choices *choices, uint32_t number, Say say, bool is_nearest, const char *entry,
                     Error *error) {
    CatalogTexture *texture = &choices->textures[number - 1];
    uint8_t *said = &choices->says[number - 1];
    if (*said & 1U << say) {
        return error_set(error, STATUS_INVALID, "\"%s\" is listed twice; remove one", entry);
    }
    if (*said < 1U << say) {
        texture->is_nearest = is_nearest;
    }
    *said |= (uint8_t)(1U << say);
    return STATUS_OK;
}

static Status read_entry(Choices *choices, const char *entry, bool is_nearest, Error *error) {
    if (!name_has_suffix(entry, ".atlas")) {
        uint32_t number = 0;
        const Status status = catalog_resolve(choices->catalog, entry, &number, error);
        return status == STATUS_OK ? choose(choices, number, SAID_BY_NAME, is_nearest, entry, error)
                                   : status;
    }
    CatalogAtlas atlas = {0};
    Status status = catalog_atlas(choices->catalog, entry, &atlas, error);
    for (uint32_t i = 0; status == STATUS_OK && i < atlas.count; i++) {
        status = choose(choices, atlas.numbers[i], SAID_BY_ATLAS, is_nearest, entry, error);
    }
    return status;
}

static Status read_list(Choices *choices, const json_t *root, bool is_nearest, Error *error) {
    const char *key = KEYS[is_nearest];
    const json_t *list = json_object_get(root, key);
    bool has_names = !list || json_is_array(list);
    for (size_t i = 0; has_names && i < json_array_size(list); i++) {
        const char *entry = json_string_value(json_array_get(list, i));
        has_names = entry != NULL;
        const Status status = entry ? read_entry(choices, entry, is_nearest, error) : STATUS_OK;
        if (status != STATUS_OK) {
            return error_prefix(error, status, "in \"%s\", ", key);
        }
    }
    return has_names ? STATUS_OK
                     : error_set(error, STATUS_INVALID,
                                 "\"%s\" must be a list of names, such as [\"ship\", "
                                 "\"hero.atlas\"]; for the whole game, write \"filtering\": \"%s\"",
                                 key, key);
}

static Status check_keys(json_t *root, Error *error) {
    if (!json_is_object(root)) {
        return error_set(error, STATUS_INVALID,
                         "write an object, such as { \"filtering\": \"nearest\" }");
    }
    for (void *at = json_object_iter(root); at; at = json_object_iter_next(root, at)) {
        const char *key = json_object_iter_key(at);
        const char *nearest = suggest_nearest(key, KEYS, COUNT_OF(KEYS));
        if (!nearest || strcmp(nearest, key) != 0) {
            return error_set(error, STATUS_INVALID, "there is no key \"%.64s\"%s", key,
                             nearest ? suggest_hint(nearest).text
                                     : "; use \"filtering\", \"nearest\" or \"linear\"");
        }
    }
    return STATUS_OK;
}

static Status read_choices(Choices *choices, json_t *root, Error *error) {
    Status status = check_keys(root, error);
    if (status != STATUS_OK) {
        return status;
    }
    const json_t *given = json_object_get(root, "filtering");
    const char *usual = !given ? "linear" : json_is_string(given) ? json_string_value(given) : "";
    const bool is_nearest = name_compare(usual, "nearest") == 0;
    if (!is_nearest && name_compare(usual, "linear") != 0) {
        return error_set(error, STATUS_INVALID, "\"filtering\" must be \"linear\" or \"nearest\"");
    }
    for (uint32_t i = 0; i < catalog_count(choices->catalog); i++) {
        choices->textures[i].is_nearest = is_nearest;
    }
    status = read_list(choices, root, false, error);
    return status == STATUS_OK ? read_list(choices, root, true, error) : status;
}

Status filtering_read(const Folder *folder, const Catalog *catalog, CatalogTexture *textures,
                      Error *error) {
    // It speaks of a whole game, and a loose folder holds only some of the textures that it names.
    const FolderFile *file = folder_is_loose(folder) ? NULL : folder_find(folder, "textures.json");
    if (!file) {
        return STATUS_OK;
    }
    if (file->size > FILE_BYTES_MAX) {
        return error_set(error, STATUS_FULL, "%s: it is over 1 MiB; list atlases, not their frames",
                         file->path);
    }
    Blob *text = NULL;
    Status status = folder_read_text(folder, file->path, &text, error);
    if (status != STATUS_OK) {
        return status;
    }
    json_error_t problem;
    json_t *root = json_loadb((const char *)text->bytes, text->size,
                              JSON_REJECT_DUPLICATES | JSON_DECODE_ANY, &problem);
    blob_release(text);
    if (!root) {
        return error_set(error, STATUS_INVALID, "%s:%d: %s; mend the JSON there", file->path,
                         problem.line, problem.text);
    }
    Choices choices = {catalog, textures, calloc(catalog_count(catalog) + 1, sizeof(uint8_t))};
    status = choices.says ? read_choices(&choices, root, error)
                          : error_set(error, STATUS_NO_MEMORY, "no memory to read it");
    free(choices.says);
    json_decref(root);
    return status == STATUS_OK ? status : error_prefix(error, status, "%s: ", file->path);
}
