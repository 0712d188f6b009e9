#include "client/draw/art.h"

#include <stdlib.h>

#include "client/draw/art_frames.h"
#include "client/draw/packing.h"
#include "shared/content/name.h"

enum { MARKER_SIDE = 32, MARKER_SQUARE = 8 };

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for the game's images");
}

// Adds a group whose one frame is the marker.
static Status add_marker(Packing *packing, Error *error) {
    PackingGroup *groups = realloc(packing->groups, (packing->group_count + 1) * sizeof *groups);
    if (!groups) {
        return no_memory(error);
    }
    packing->groups = groups;
    PackingGroup *group = &groups[packing->group_count++];
    *group = (PackingGroup){0};
    SDL_Color pixels[MARKER_SIDE * MARKER_SIDE];
    const SDL_Rect whole = {0, 0, MARKER_SIDE, MARKER_SIDE};
    const Cutout marker = {{whole.w, whole.h}, whole, whole, {pixels, whole.w, whole.h}};
    for (int y = 0; y < MARKER_SIDE; y++) {
        for (int x = 0; x < MARKER_SIDE; x++) {
            const Uint8 level = (x / MARKER_SQUARE + y / MARKER_SQUARE) % 2 ? 64 : 255;
            *image_at(&marker.image, x, y) = (SDL_Color){level, 0, level, 255};
        }
    }
    return pack_create(&marker, 1, false, &group->pack, error);
}

static void label_frames(Art *art, const Packing *packing, const CatalogTexture *textures) {
    const Piece *pieces = art->atlas.pieces;
    for (uint32_t g = 0; g < packing->group_count; g++) {
        const PackingGroup *group = &packing->groups[g];
        for (uint32_t i = 0; i < group->count; i++) {
            const CatalogTexture *texture = group->textures[i];
            const PackFrame *frame = &group->pack.frames[i];
            const ptrdiff_t index = texture - textures;
            art->frames[index] = (Frame){&pieces[frame->first_cut], frame->cut_count,
                                         texture->width, texture->height};
            memcpy(art->labels[index].name, texture->name, TEXTURE_NAME_BYTES);
            art->labels[index].undrawn = texture->undrawn;
        }
        pieces += group->pack.cut_count;
    }
    art->frames[art->count] = (Frame){pieces - 1, 1, MARKER_SIDE, MARKER_SIDE};
}

static Status fill(Art *art, const PackingOptions *options, const CatalogTexture *textures,
                   uint32_t count, Error *error) {
    art->count = count;
    art->labels = calloc(art->count + 1, sizeof *art->labels);
    art->frames = calloc(art->count + 1, sizeof *art->frames);
    if (!art->labels || !art->frames) {
        return no_memory(error);
    }
    Packing packing;
    Status status = packing_run(options, textures, art->count, &packing, error);
    if (status == STATUS_OK) {
        status = add_marker(&packing, error);
    }
    if (status == STATUS_OK) {
        status = atlas_mount(&art->atlas, packing.groups, packing.group_count, error);
    }
    if (status == STATUS_OK) {
        label_frames(art, &packing, textures);
    }
    packing_free(&packing);
    return status;
}

Status art_load_with(const PackingOptions *options, Art **out, Error *error) {
    REQUIRE(options && out && error);
    *out = NULL;
    Art *art = calloc(1, sizeof *art);
    if (!art) {
        return no_memory(error);
    }
    Catalog *catalog = NULL;
    Status status = options->folder ? catalog_create(options->folder, &catalog, error) : STATUS_OK;
    if (status == STATUS_OK) {
        status = fill(art, options, catalog ? catalog_texture(catalog, 1) : NULL,
                      catalog ? catalog_count(catalog) : 0, error);
    }
    if (status == STATUS_OK && options->folder) {
        status = emitter_shelf_create(options->folder, (TextureLookup){0}, &art->emitters, error);
    }
    if (status == STATUS_OK && options->folder) {
        status = map_art_add_all(&art->maps, options->folder, error);
        status =
            status == STATUS_OK ? map_art_pack(&art->maps, options, catalog, false, error) : status;
    }
    catalog_destroy(catalog);
    if (status != STATUS_OK) {
        art_destroy(art);
        return status;
    }
    *out = art;
    return STATUS_OK;
}

Status art_load(const Folder *folder, float density, Art **out, Error *error) {
    return art_load_with(&(PackingOptions){.folder = folder, .density = density}, out, error);
}

Status art_load_map(const Folder *folder, const Map *map, bool is_nearest, Art **out,
                    Error *error) {
    Status status = art_load(NULL, 1, out, error);
    if (status == STATUS_OK) {
        status = map_art_add(&(*out)->maps, map, error);
    }
    if (status == STATUS_OK) {
        status = map_art_pack(&(*out)->maps, &(PackingOptions){.folder = folder}, NULL, is_nearest,
                              error);
    }
    if (status != STATUS_OK) {
        art_destroy(*out);
        *out = NULL;
    }
    return status;
}

Status art_load_textures(const PackingOptions *options, const CatalogTexture *textures,
                         uint32_t count, Art **out, Error *error) {
    *out = calloc(1, sizeof **out);
    if (!*out) {
        return no_memory(error);
    }
    const Status status = fill(*out, options, textures, count, error);
    if (status != STATUS_OK) {
        art_destroy(*out);
        *out = NULL;
    }
    return status;
}

void art_destroy(Art *art) {
    if (art) {
        emitter_shelf_destroy(art->emitters);
        map_art_free(&art->maps);
        atlas_free(&art->atlas);
        free(art->labels);
        free(art->frames);
        free(art);
    }
}

static int compare_with_label(const void *name, const void *label) {
    return name_compare(name, ((const ArtLabel *)label)->name);
}

const Frame *art_find(const Art *art, const char *name) {
    const ArtLabel *label =
        bsearch(name, art->labels, art->count, sizeof *label, compare_with_label);
    return label ? &art->frames[label - art->labels] : NULL;
}
