#include "shared/content/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/array.h"
#include "shared/base/suggest.h"
#include "shared/base/utf8.h"
#include "shared/content/designer.h"
#include "shared/content/filtering.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"

struct Catalog {
    ARRAY(CatalogTexture) textures;
    ARRAY(uint32_t) frames; // The numbers of those in atlases: by atlas, then in natural order.
};

// One image file, and what its path says about it.
typedef struct {
    char name[TEXTURE_NAME_BYTES];
    char atlas[TEXTURE_NAME_BYTES];
    uint32_t density;
    const FolderFile *file;
} Claim;

typedef ARRAY(Claim) Claims;

static Status read_claim(const FolderFile *file, Claim *out, Error *error) {
    *out = (Claim){.density = 1, .file = file};
    char path[FOLDER_PATH_BYTES];
    utf8_copy(path, sizeof path, file->path);
    char *part = path;
    bool fits = true;
    for (char *slash = strchr(part, '/'); slash; part = slash + 1, slash = strchr(part, '/')) {
        *slash = '\0';
        if (name_has_suffix(part, ".atlas")) {
            *strrchr(part, '.') = '\0';
            fits = utf8_copy(out->atlas, sizeof out->atlas, part);
        }
    }
    char *end = strrchr(part, '.');
    REQUIRE(end);
    *end = designer_is_file(part) ? '.' : '\0'; // So "fire.pex" never clashes with fire.png.
    if (end - part > 3 && (name_has_suffix(part, "@1x") || name_has_suffix(part, "@2x") ||
                           name_has_suffix(part, "@3x"))) {
        out->density = (uint32_t)(end[-2] - '0');
        end[-3] = '\0';
    }
    if (!fits || !utf8_copy(out->name, sizeof out->name, part) ||
        !utf8_is_valid(file->path, strlen(file->path))) {
        return error_set(error, STATUS_INVALID,
                         "%s: the name of a texture or atlas is at most %d bytes of UTF-8; "
                         "rename it",
                         file->path, TEXTURE_NAME_BYTES - 1);
    }
    return STATUS_OK;
}

// By name, then loose files before frames, then by density.
static int compare_claims(const void *a, const void *b) {
    const Claim *first = a, *second = b;
    int order = name_compare(first->name, second->name);
    order = order ? order : name_compare(first->atlas, second->atlas);
    order = order ? order : (int)first->density - (int)second->density;
    return order ? order : strcmp(first->file->path, second->file->path);
}

static Status gather_claims(const Folder *folder, Claims *claims, Error *error) {
    for (uint32_t i = 0; i < folder_file_count(folder); i++) {
        const FolderFile *file = folder_file(folder, i);
        if (!image_info_is_image(file->path) && !designer_holds_texture(folder, file->path)) {
            continue;
        }
        if (!array_reserve(claims, claims->count + 1)) {
            return error_set(error, STATUS_NO_MEMORY, "no memory to list the textures");
        }
        const Status status = read_claim(file, &claims->items[claims->count++], error);
        if (status != STATUS_OK) {
            return status;
        }
    }
    if (claims->count > 0) {
        qsort(claims->items, claims->count, sizeof(Claim), compare_claims);
    }
    return STATUS_OK;
}

static bool claims_clash(const Claim *earlier, const Claim *later) {
    return name_compare(earlier->atlas, later->atlas) == 0 ? earlier->density == later->density
                                                           : earlier->atlas[0] != '\0';
}

// Makes one texture of all the claims to one name.
static Status settle(const Folder *folder, const Claim *claims, uint32_t count, CatalogTexture *out,
                     Error *error) {
    *out = (CatalogTexture){0};
    memcpy(out->name, claims[0].name, sizeof out->name);
    memcpy(out->atlas, claims[count - 1].atlas, sizeof out->atlas);
    for (uint32_t i = 0; i < count; i++) {
        const Claim *claim = &claims[i];
        if (i > 0 && claims_clash(claim - 1, claim)) {
            return error_set(error, STATUS_INVALID,
                             "%s and %s are both the texture \"%s\"; rename or remove one",
                             claim[-1].file->path, claim->file->path, out->name);
        }
        if (name_compare(claim->atlas, claims[0].atlas) != 0) {
            continue;
        }
        ImageInfo info;
        const Status status =
            image_info_read(folder, claim->file->path, TEXTURE_SIDE_MAX, &info, error);
        if (status != STATUS_OK) {
            return status;
        }
        if (i == 0) {
            out->width = info.width / (float)claim->density;
            out->height = info.height / (float)claim->density;
        }
        out->files[claim->density - 1] = claim->file;
        out->undrawn = out->undrawn ? out->undrawn : info.undrawn;
    }
    return STATUS_OK;
}

static Status fill(Catalog *catalog, const Folder *folder, const Claims *claims, Error *error) {
    if (!array_reserve(&catalog->textures, claims->count)) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to list the textures");
    }
    Status status = STATUS_OK;
    for (uint32_t first = 0, end = 0; status == STATUS_OK && first < claims->count; first = end) {
        do {
            end++;
        } while (end < claims->count &&
                 name_compare(claims->items[end].name, claims->items[first].name) == 0);
        status = settle(folder, &claims->items[first], end - first,
                        &catalog->textures.items[catalog->textures.count++], error);
    }
    return status;
}

static int compare_frames(const void *a, const void *b) {
    const CatalogTexture *first = *(const CatalogTexture *const *)a;
    const CatalogTexture *second = *(const CatalogTexture *const *)b;
    const int order = name_compare(first->atlas, second->atlas);
    return order ? order : name_compare_naturally(first->name, second->name);
}

static Status list_frames(Catalog *catalog, Error *error) {
    const CatalogTexture *textures = catalog->textures.items;
    const CatalogTexture **sorted = calloc(catalog->textures.count + 1, sizeof *sorted);
    if (!sorted || !array_reserve(&catalog->frames, catalog->textures.count)) {
        free(sorted);
        return error_set(error, STATUS_NO_MEMORY, "no memory to list the textures");
    }
    uint32_t count = 0;
    for (uint32_t i = 0; i < catalog->textures.count; i++) {
        if (textures[i].atlas[0]) {
            sorted[count++] = &textures[i];
        }
    }
    qsort(sorted, count, sizeof *sorted, compare_frames);
    for (uint32_t i = 0; i < count; i++) {
        catalog->frames.items[catalog->frames.count++] = (uint32_t)(sorted[i] - textures) + 1;
    }
    free(sorted);
    return STATUS_OK;
}

Status catalog_create(const Folder *folder, Catalog **out, Error *error) {
    REQUIRE(folder && out && error);
    *out = NULL;
    Catalog *catalog = calloc(1, sizeof *catalog);
    if (!catalog) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to list the textures");
    }
    Claims claims = {0};
    Status status = gather_claims(folder, &claims, error);
    if (status == STATUS_OK) {
        status = fill(catalog, folder, &claims, error);
    }
    array_free(&claims);
    if (status == STATUS_OK) {
        status = list_frames(catalog, error);
    }
    if (status == STATUS_OK) {
        status = filtering_read(folder, catalog, catalog->textures.items, error);
    }
    if (status != STATUS_OK) {
        catalog_destroy(catalog);
        return status;
    }
    *out = catalog;
    return STATUS_OK;
}

void catalog_destroy(Catalog *catalog) {
    if (catalog) {
        array_free(&catalog->textures);
        array_free(&catalog->frames);
        free(catalog);
    }
}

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

Status catalog_resolve(const Catalog *catalog, const char *name, uint32_t *number, Error *error) {
    *number = catalog_find(catalog, name);
    if (*number != 0) {
        return STATUS_OK;
    }
    if (image_info_is_image(name) || strpbrk(name, "/\\")) {
        return error_set(error, STATUS_NOT_FOUND,
                         "there is no texture \"%s\"; a texture's name is its file's name with no "
                         "folder and no extension",
                         name);
    }
    Suggestion suggestion = suggest_begin(name);
    for (uint32_t i = 0; i < catalog->textures.count; i++) {
        suggest_offer(&suggestion, catalog->textures.items[i].name);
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
