// Finding textures and atlases in a finished catalogue, and explaining a name that is not there.
#include <stdlib.h>
#include <string.h>

#include "shared/base/suggest.h"
#include "shared/base/utf8.h"
#include "shared/content/catalog_parts.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"

uint32_t catalog_count(const Catalog *catalog) {
    return catalog->textures.count;
}

const CatalogTexture *catalog_texture(const Catalog *catalog, uint32_t number) {
    return number >= 1 && number <= catalog->textures.count ? &catalog->textures.items[number - 1]
                                                            : NULL;
}

static int compare_with_texture(const void *name, const void *texture) {
    return name_compare(name, ((const CatalogTexture *)texture)->name);
}

uint32_t catalog_find(const Catalog *catalog, const char *name) {
    if (catalog->textures.count == 0) {
        return 0;
    }
    const CatalogTexture *found = bsearch(name, catalog->textures.items, catalog->textures.count,
                                          sizeof *found, compare_with_texture);
    return found ? (uint32_t)(found - catalog->textures.items) + 1 : 0;
}

// A texture that is `name` with folders or a sheet before it, or else the first of that atlas.
static const char *find_relative(const Catalog *catalog, const char *name) {
    const char *member = NULL;
    for (uint32_t i = 0; name[0] && i < catalog->textures.count; i++) {
        const CatalogTexture *texture = &catalog->textures.items[i];
        for (const char *at = strchr(texture->name, '/'); at; at = strchr(at + 1, '/')) {
            if (name_compare(at + 1, name) == 0) {
                return texture->name;
            }
        }
        member = !member && name_compare(texture->atlas, name) == 0 ? texture->name : member;
    }
    return member;
}

Status catalog_resolve(const Catalog *catalog, const char *name, uint32_t *number, Error *error) {
    *number = catalog_find(catalog, name);
    if (*number != 0) {
        return STATUS_OK;
    }
    const char *relative = find_relative(catalog, name);
    if (relative) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no texture \"%s\"; give a frame's whole name, such as \"%s\"",
                         name, relative);
    }
    Suggestion suggestion = suggest_begin(name);
    for (uint32_t i = 0; i < catalog->textures.count; i++) {
        suggest_offer(&suggestion, catalog->textures.items[i].name);
    }
    const bool is_like_frame = suggestion.nearest && strchr(suggestion.nearest, '/');
    if (!is_like_frame && (image_info_is_image(name) || strpbrk(name, "/\\"))) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no texture \"%s\"; a texture's name is its file's name with no "
                         "folder and no extension",
                         name);
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no texture \"%s\"; did you mean \"%s\"?", name,
                         suggestion.nearest);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is no texture \"%s\"; put a PNG, JPEG or SVG file of that name in the "
                     "game's folder",
                     name);
}

static Status resolve(const void *catalog, const char *name, uint32_t *number, Error *error) {
    return catalog_resolve(catalog, name, number, error);
}

TextureLookup catalog_lookup(const Catalog *catalog) {
    return (TextureLookup){.context = catalog, .resolve = resolve};
}

static const char *atlas_of_frame(const Catalog *catalog, uint32_t index) {
    return catalog->textures.items[catalog->frames.items[index] - 1].atlas;
}

// How many frames are in atlases that precede `name`, or also in that one.
static uint32_t frames_before(const Catalog *catalog, const char *name, bool inclusive) {
    uint32_t low = 0, high = catalog->frames.count;
    while (low < high) {
        const uint32_t middle = (low + high) / 2;
        const int order = name_compare(atlas_of_frame(catalog, middle), name);
        if (order < 0 || (inclusive && order == 0)) {
            low = middle + 1;
        } else {
            high = middle;
        }
    }
    return low;
}

Status catalog_atlas(const Catalog *catalog, const char *name, CatalogAtlas *out, Error *error) {
    char bare[TEXTURE_NAME_BYTES + sizeof ".atlas"];
    utf8_copy(bare, sizeof bare, name);
    char *dot = strrchr(bare, '.');
    if (dot && name_compare(dot, ".atlas") == 0) {
        *dot = '\0';
    }
    const uint32_t first = frames_before(catalog, bare, false);
    const uint32_t end = frames_before(catalog, bare, true);
    if (first < end) {
        *out = (CatalogAtlas){&catalog->frames.items[first], end - first};
        return STATUS_OK;
    }
    Suggestion suggestion = suggest_begin(bare);
    for (uint32_t i = 0; i < catalog->frames.count;
         i = frames_before(catalog, atlas_of_frame(catalog, i), true)) {
        suggest_offer(&suggestion, atlas_of_frame(catalog, i));
    }
    if (suggestion.nearest) {
        return error_set(error, STATUS_NOT_FOUND, "there is no atlas \"%s\"; did you mean \"%s\"?",
                         bare, suggestion.nearest);
    }
    return error_set(error, STATUS_NOT_FOUND,
                     "there is no atlas \"%s\"; put its images in a folder \"%s.atlas\"", bare,
                     bare);
}
