// Sheets of every format, images and textures.json, as a bundle: read into a catalogue, and drawn.
#include <math.h>

#include "shared/content/catalog.h"
#include "shared/content/image_info.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/viewing.h"

enum { DRAWN_PIXELS_MAX = 1 << 16, DRAWN_EVERY = 16 }; // More would only slow the search.

static void check_region(const Folder *folder, const FolderFile *file, CatalogRegion region) {
    ImageInfo image;
    Error error;
    REQUIRE(image_info_read(folder, file->path, TEXTURE_SIDE_MAX, &image, &error) == STATUS_OK);
    REQUIRE(region.x >= 0 && region.y >= 0 && region.left >= 0 && region.top >= 0);
    REQUIRE(region.x + (region.turns ? region.height : region.width) <= (int32_t)image.width);
    REQUIRE(region.y + (region.turns ? region.width : region.height) <= (int32_t)image.height);
    REQUIRE(region.left + region.width <= region.full_width);
    REQUIRE(region.top + region.height <= region.full_height);
}

// Gives the pixels of all its textures.
static float check_textures(const Folder *folder, const Catalog *catalog) {
    float pixels = 0;
    for (uint32_t number = 1; number <= catalog_count(catalog); number++) {
        const CatalogTexture *texture = catalog_texture(catalog, number);
        REQUIRE(catalog_find(catalog, texture->name) == number);
        REQUIRE(texture->width > 0 && texture->height > 0);
        REQUIRE(isfinite(texture->pivot_x) && isfinite(texture->pivot_y));
        for (int density = 0; density < TEXTURE_DENSITY_MAX; density++) {
            const CatalogRegion region = texture->regions[density];
            if (region.full_width > 0) {
                check_region(folder, texture->files[density], region);
            }
            pixels += (float)region.full_width * (float)region.full_height;
        }
        pixels += texture->width * texture->height;
    }
    return pixels;
}

static void check_tags(const Catalog *catalog) {
    for (uint32_t i = 0; catalog_tag_name(catalog, i); i++) {
        CatalogTag tag = {0};
        Error error;
        const Status status = catalog_tag(catalog, catalog_tag_name(catalog, i), &tag, &error);
        REQUIRE(status == STATUS_INVALID || (status == STATUS_OK && tag.count > 0));
        for (uint32_t step = 0; step < tag.count; step++) {
            REQUIRE(catalog_texture(catalog, tag.steps[step].texture));
        }
    }
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Bundle bundle = bundle_unpack(data, size);
    Folder *folder = NULL;
    Catalog *catalog = NULL;
    Error error;
    REQUIRE(folder_open(bundle.folder->text, &folder, &error) == STATUS_OK);
    const Status status = catalog_create_warning(folder, bundle_hear, NULL, &catalog, &error);
    if (bundle_accepted(&bundle, status, &error)) {
        check_tags(catalog);
        if (check_textures(folder, catalog) <= DRAWN_PIXELS_MAX && size % DRAWN_EVERY == 0 &&
            !image_info_is_image(bundle.names[0])) { // Their decoders are not ours.
            viewing_draw(&bundle);
        }
    }
    catalog_destroy(catalog);
    folder_close(folder);
    bundle_remove(&bundle);
    return 0;
}
