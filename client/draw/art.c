#include "client/draw/art.h"

#include <math.h>
#include <stdlib.h>

#include "client/draw/art_frames.h"
#include "shared/content/name.h"

enum { MARKER_SIDE = 32, MARKER_SQUARE = 8 };

static const float DENSITY_MIN = 0.125F, DENSITY_MAX = 4;
static const int64_t PIXELS_MAX = (int64_t)ATLAS_PAGES_MAX * PAGE_SIDE_MAX * PAGE_SIDE_MAX;

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for the game's images");
}

static bool make_marker(Image *image, Frame *frame) {
    *frame = (Frame){.width = MARKER_SIDE, .height = MARKER_SIDE};
    if (!image_create(MARKER_SIDE, MARKER_SIDE, image)) {
        return false;
    }
    for (int y = 0; y < MARKER_SIDE; y++) {
        for (int x = 0; x < MARKER_SIDE; x++) {
            const Uint8 level = (x / MARKER_SQUARE + y / MARKER_SQUARE) % 2 ? 64 : 255;
            *image_at(image, x, y) = (SDL_Color){level, 0, level, 255};
        }
    }
    return true;
}

static Status load_images(Art *art, const Folder *folder, const Catalog *catalog, Image *images,
                          Error *error) {
    const float density = fminf(fmaxf(art->density, DENSITY_MIN), DENSITY_MAX);
    int64_t pixels = 0;
    for (uint32_t i = 0; i < art->count; i++) {
        const CatalogTexture *texture = catalog_texture(catalog, i + 1);
        const Status status = image_load(folder, texture, density, &images[i], error);
        if (status != STATUS_OK) {
            return status;
        }
        pixels += (int64_t)images[i].width * images[i].height;
        if (pixels > PIXELS_MAX) {
            return error_set(error, STATUS_FULL,
                             "with \"%s\", the images pass %d million pixels; use fewer or smaller "
                             "ones",
                             texture->name, (int)(PIXELS_MAX / 1000000));
        }
        image_bleed(&images[i]);
        art->frames[i] = (Frame){.width = texture->width, .height = texture->height};
        memcpy(art->labels[i].name, texture->name, TEXTURE_NAME_BYTES);
        art->labels[i].undrawn = texture->undrawn;
    }
    return make_marker(&images[art->count], &art->frames[art->count]) ? STATUS_OK
                                                                      : no_memory(error);
}

static Status fill(Art *art, const Folder *folder, const Catalog *catalog, Error *error) {
    art->count = catalog ? catalog_count(catalog) : 0;
    const uint32_t frame_count = art->count + 1;
    art->labels = calloc(frame_count, sizeof *art->labels);
    art->frames = calloc(frame_count, sizeof *art->frames);
    Image *images = calloc(frame_count, sizeof *images);
    Status status = art->labels && art->frames && images
                        ? load_images(art, folder, catalog, images, error)
                        : no_memory(error);
    if (status == STATUS_OK) {
        status = atlas_pack(&art->atlas, images, art->frames, frame_count, error);
    }
    for (uint32_t i = 0; images && i < frame_count; i++) {
        image_free(&images[i]);
    }
    free(images);
    return status;
}

Status art_load(const Folder *folder, float density, Art **out, Error *error) {
    REQUIRE(out && error);
    *out = NULL;
    Art *art = calloc(1, sizeof *art);
    if (!art) {
        return no_memory(error);
    }
    art->density = density;
    Catalog *catalog = NULL;
    Status status = folder ? catalog_create(folder, &catalog, error) : STATUS_OK;
    if (status == STATUS_OK) {
        status = fill(art, folder, catalog, error);
    }
    if (status == STATUS_OK && folder) {
        status = emitter_shelf_create(folder, (TextureLookup){0}, &art->emitters, error);
    }
    catalog_destroy(catalog);
    if (status != STATUS_OK) {
        art_destroy(art);
        return status;
    }
    *out = art;
    return STATUS_OK;
}

void art_destroy(Art *art) {
    if (art) {
        emitter_shelf_destroy(art->emitters);
        atlas_free(&art->atlas);
        free(art->labels);
        free(art->frames);
        free(art);
    }
}

float art_density(const Art *art) {
    return art->density;
}

static int compare_with_label(const void *name, const void *label) {
    return name_compare(name, ((const ArtLabel *)label)->name);
}

const Frame *art_find(const Art *art, const char *name) {
    const ArtLabel *label =
        bsearch(name, art->labels, art->count, sizeof *label, compare_with_label);
    return label ? &art->frames[label - art->labels] : NULL;
}
