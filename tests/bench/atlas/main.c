// Makes 1,600 mixed images in one folder, and times their loading with a cache in another.
#include <SDL_image.h>
#include <stdio.h>
#include <stdlib.h>
#include <uv.h>

#include "client/draw/art.h"
#include "client/draw/packing.h"
#include "shared/base/random.h"

enum { IMAGES = 1600, MARGIN = 6 };

static DiskPath image_path(const char *folder, int index) {
    DiskPath path;
    snprintf(path.text, sizeof path.text, "%s/%d.%s", folder, index, index % 7 ? "png" : "jpg");
    return path;
}

// Icons, sprites, bars, poles and panels: grainy gradients in a transparent margin.
static void save_image(const char *folder, int index, Random *random) {
    static const float kinds[][4] = {{16, 48, 16, 48},
                                     {32, 128, 32, 128},
                                     {100, 320, 8, 40},
                                     {8, 40, 100, 320},
                                     {90, 300, 90, 300}};
    const float *kind = kinds[index % 5];
    const int width = (int)random_between(random, kind[0], kind[1]) + MARGIN;
    const int height = (int)random_between(random, kind[2], kind[3]) + MARGIN;
    SDL_Surface *file =
        SDL_CreateRGBSurfaceWithFormat(0, width, height, 32, SDL_PIXELFORMAT_RGBA32);
    REQUIRE(file);
    const Image image = {file->pixels, width, height};
    for (int y = MARGIN; y < height; y++) {
        for (int x = MARGIN; x < width; x++) {
            const int grain = (int)random_below(random, 4);
            *image_at(&image, x, y) = (SDL_Color){(Uint8)(x + grain), (Uint8)y, (Uint8)index, 255};
        }
    }
    const DiskPath path = image_path(folder, index);
    REQUIRE((index % 7 ? IMG_SavePNG(file, path.text) : IMG_SaveJPG(file, path.text, 90)) == 0);
    SDL_FreeSurface(file);
}

static double time_plain_load(const char *folder) {
    const uint64_t start = uv_hrtime();
    for (int i = 0; i < IMAGES; i++) {
        SDL_Surface *surface = IMG_Load(image_path(folder, i).text);
        REQUIRE(surface);
        SDL_FreeSurface(surface);
    }
    return (double)(uv_hrtime() - start) / 1e9;
}

static double time_our_load(const char *path, const PackCache *cache) {
    const uint64_t start = uv_hrtime();
    Error error;
    Folder *folder = NULL;
    Art *art = NULL;
    REQUIRE(folder_open(path, &folder, &error) == STATUS_OK);
    const PackingOptions options = {
        .folder = folder, .density = 1, .may_turn = true, .cache = cache};
    REQUIRE(art_load_with(&options, &art, &error) == STATUS_OK);
    const double seconds = (double)(uv_hrtime() - start) / 1e9;
    art_destroy(art);
    folder_close(folder);
    return seconds;
}

int main(int argc, char **argv) {
    PackCache cache = {.bytes_max = PACK_CACHE_BYTES_USUAL};
    if (argc != 3 || disk_make_folders(argv[1]) || disk_join(argv[2], "atlases", &cache.folder)) {
        fputs("Usage: atlas-bench IMAGE_FOLDER CACHE_FOLDER\n", stderr);
        return EXIT_FAILURE;
    }
    Random random = {.state = 1};
    for (int i = 0; i < IMAGES; i++) {
        save_image(argv[1], i, &random);
    }
    const double plain = time_plain_load(argv[1]), first = time_our_load(argv[1], &cache);
    printf("{\"plain\": %.3f, \"first\": %.3f, \"cached\": %.3f}\n", plain, first,
           time_our_load(argv[1], &cache));
    return EXIT_SUCCESS;
}
