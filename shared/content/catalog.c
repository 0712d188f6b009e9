#include "shared/content/catalog.h"

#include <stdlib.h>
#include <string.h>

#include "shared/base/utf8.h"
#include "shared/content/catalog_parts.h"
#include "shared/content/designer.h"
#include "shared/content/filtering.h"
#include "shared/content/image_info.h"
#include "shared/content/name.h"

enum { EMBEDDED_BYTES_MAX = 256 << 20 }; // Of all emitters' textures, which pack very small.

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

static const char *source_of(const Claim *claim) {
    return (claim->sheet ? claim->sheet->file : claim->file)->path;
}

// By name, then loose files before atlases, then files before frames of sheets, then by density.
static int compare_claims(const void *a, const void *b) {
    const Claim *first = a, *second = b;
    int order = name_compare(first->name, second->name);
    order = order ? order : name_compare(first->atlas, second->atlas);
    order = order ? order : (first->sheet != NULL) - (second->sheet != NULL);
    order = order ? order : (int)first->density - (int)second->density;
    order = order ? order : strcmp(source_of(first), source_of(second));
    return order ? order : (first->frame > second->frame) - (first->frame < second->frame);
}

static void sort_claims(Claims *claims) {
    if (claims->count > 0) {
        qsort(claims->items, claims->count, sizeof(Claim), compare_claims);
    }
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
    return STATUS_OK;
}

static bool are_peers(const Claim *a, const Claim *b) {
    return name_compare(a->atlas, b->atlas) == 0 && !a->sheet == !b->sheet;
}

// One sheet may be there in two formats.
static bool are_twins(const Claim *a, const Claim *b) {
    return a->frame && b->frame && a->file == b->file &&
           memcmp(&a->frame->region, &b->frame->region, sizeof(CatalogRegion)) == 0;
}

static bool claims_clash(const Claim *earlier, const Claim *later) {
    return are_peers(earlier, later)
               ? earlier->density == later->density && !are_twins(earlier, later)
               : earlier->atlas[0] && name_compare(earlier->atlas, later->atlas) != 0;
}

static Status explain_clash(const Claim *earlier, const Claim *later, Error *error) {
    if (earlier->frame && later->frame && earlier->sheet == later->sheet) {
        return error_set(error, STATUS_INVALID,
                         "%s: the frames \"%.128s\" and \"%.128s\" are both the texture \"%s\"; "
                         "give each its own name",
                         source_of(later), earlier->frame->name, later->frame->name, later->name);
    }
    return error_set(error, STATUS_INVALID, "%s and %s %s the texture \"%s\"; rename or remove one",
                     source_of(earlier), source_of(later), later->sheet ? "both have" : "are both",
                     later->name);
}

// TexturePacker calls the largest of a set scale 1, so the 1x sheet beside a "@2x" says 0.5. Its
// size is then taken from the one whose name gives the density.
static void settle_frame(const Claim *claim, const Claim *coarsest, CatalogTexture *out) {
    const CatalogRegion *region = &claim->frame->region;
    const bool is_in_doubt =
        !coarsest->names_density && coarsest->scale != (float)coarsest->density;
    if (claim == coarsest || (is_in_doubt && claim->names_density)) {
        out->width = (float)region->full_width / claim->scale;
        out->height = (float)region->full_height / claim->scale;
        out->pivot_x = claim->frame->pivot_x - 0.5F;
        out->pivot_y = 0.5F - claim->frame->pivot_y;
    }
    out->files[claim->density - 1] = claim->file;
    out->regions[claim->density - 1] = *region;
}

// Makes one texture of all the claims to one name.
static Status settle(const Folder *folder, const Claim *claims, uint32_t count, CatalogTexture *out,
                     uint64_t *embedded_bytes, Error *error) {
    *out = (CatalogTexture){0};
    memcpy(out->name, claims[0].name, sizeof out->name);
    memcpy(out->atlas, claims[count - 1].atlas, sizeof out->atlas);
    for (uint32_t i = 0; i < count; i++) {
        const Claim *claim = &claims[i];
        if (i > 0 && claims_clash(claim - 1, claim)) {
            return explain_clash(claim - 1, claim, error);
        }
        if (!are_peers(claim, claims)) {
            continue;
        }
        if (claim->frame && claims->frame) {
            settle_frame(claim, claims, out);
            continue;
        }
        ImageInfo info;
        const Status status =
            image_info_read(folder, claim->file->path, TEXTURE_SIDE_MAX, &info, error);
        if (status != STATUS_OK) {
            return status;
        }
        *embedded_bytes += info.embedded_bytes;
        if (*embedded_bytes > EMBEDDED_BYTES_MAX) {
            return error_set(
                error, STATUS_FULL,
                "%s: with this, the textures inside the game's emitters unpack to over "
                "%d MiB; save them as PNG files",
                claim->file->path, EMBEDDED_BYTES_MAX >> 20);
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
    uint64_t embedded_bytes = 0;
    for (uint32_t first = 0, end = 0; status == STATUS_OK && first < claims->count; first = end) {
        do {
            end++;
        } while (end < claims->count &&
                 name_compare(claims->items[end].name, claims->items[first].name) == 0);
        status =
            settle(folder, &claims->items[first], end - first,
                   &catalog->textures.items[catalog->textures.count++], &embedded_bytes, error);
    }
    if (status == STATUS_OK && catalog->textures.count > CATALOG_TEXTURES_MAX) {
        return error_set(error, STATUS_FULL, "a game has at most %d textures; remove some",
                         CATALOG_TEXTURES_MAX);
    }
    return status;
}

static Status list_textures(Catalog *catalog, const Folder *folder, const NamedSheets *sheets,
                            Error *error) {
    Claims claims = {0};
    Status status = gather_claims(folder, &claims, error);
    status = status == STATUS_OK ? catalog_claim_frames(sheets, &claims, error) : status;
    if (status == STATUS_OK && sheets->count > 0) {
        sort_claims(&claims);
        status = catalog_tell_frames_apart(&claims, error);
    }
    if (status == STATUS_OK) {
        sort_claims(&claims);
        status = fill(catalog, folder, &claims, error);
    }
    array_free(&claims);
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
    return catalog_create_warning(folder, NULL, NULL, out, error);
}

Status catalog_create_warning(const Folder *folder,
                              void (*warn)(void *context, const char *message), void *context,
                              Catalog **out, Error *error) {
    REQUIRE(folder && out && error);
    *out = NULL;
    Catalog *catalog = calloc(1, sizeof *catalog);
    if (!catalog) {
        return error_set(error, STATUS_NO_MEMORY, "no memory to list the textures");
    }
    const SheetWarnings warnings = {warn, context};
    NamedSheets sheets = {0};
    Status status = catalog_read_sheets(folder, warnings, &sheets, error);
    status = status == STATUS_OK ? list_textures(catalog, folder, &sheets, error) : status;
    status = status == STATUS_OK ? catalog_list_tags(catalog, &sheets, warnings, error) : status;
    catalog_free_sheets(&sheets);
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
        for (uint32_t i = 0; i < catalog->tags.count; i++) {
            free(catalog->tags.items[i].key);
        }
        array_free(&catalog->tags);
        array_free(&catalog->steps);
        array_free(&catalog->textures);
        array_free(&catalog->frames);
        free(catalog);
    }
}
