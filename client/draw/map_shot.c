#include "client/draw/map_shot.h"

#include <SDL_image.h>

#include "client/draw/maps.h"
#include "shared/tiled/scenery.h"

// SDL rounds down at each blend, which takes a few levels of alpha from what was opaque.
enum { NEARLY_OPAQUE = 251 };

static Status no_memory(const Map *map, Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "%s: no memory for its picture", map->path);
}

static SDL_Surface *surface_of(const Image *image) {
    return SDL_CreateRGBSurfaceWithFormatFrom(image->pixels, image->width, image->height, 32,
                                              image->width * (int)sizeof(SDL_Color),
                                              SDL_PIXELFORMAT_RGBA32);
}

static Status draw_picture(const MapShotOptions *options, Stage *stage, const Picture *picture,
                           Error *error) {
    const StageParts parts = stage_parts(stage);
    Canvas *canvas = parts.canvas;
    Maps maps = {.is_still = true};
    const bool fits = maps_prepare(&maps) && layout_place(parts.layout, picture);
    if (fits) {
        const Placement *placement = &canvas->art->maps.maps.items[0].placement;
        const MapRect area = placement_picture_bounds(placement);
        const Transform view = transform_multiply(
            (Transform){{1, 0}, {0, 1}, vec2_scale(area.low, -1)}, placement->to_scene);
        canvas->views[SPACE_SCENE] = canvas->views[SPACE_SCREEN] = view;
        batch_begin(&canvas->batch, vec2_subtract(area.high, area.low),
                    &canvas->art->atlas.pages[0]);
        for (uint32_t i = options->omits_background; i < picture->count; i++) {
            if (!parts.layout->placed.items[i].hidden) {
                maps_draw(&maps, &parts, i, picture);
            }
        }
        if (options->overlay) {
            options->overlay(options->context, &parts);
        }
        batch_flush(&canvas->batch);
        SDL_RenderFlush(canvas->options.renderer);
    }
    maps_free(&maps);
    return fits ? STATUS_OK : no_memory(options->map, error);
}

static Status draw_scenery(const MapShotOptions *options, Stage *stage, Error *error) {
    const uint32_t count = options->map->layer_count + 1;
    Appearance *looks = calloc(count, sizeof *looks);
    PictureNode *nodes = calloc(count, sizeof *nodes);
    const PictureNode **order = calloc(count, sizeof(const PictureNode *));
    Status status = looks && nodes && order ? scenery_make(options->map, 0, 1, looks, error)
                                            : no_memory(options->map, error);
    if (status == STATUS_OK) {
        for (uint32_t i = 0; i < count; i++) {
            const uint32_t parent = i ? looks[i].words[WORD_PARENT] - 1 : PICTURE_NO_PARENT;
            nodes[i] = (PictureNode){.appearance = looks[i], .parent = parent};
            order[i] = &nodes[i];
        }
        const Picture picture = {
            .nodes = order, .count = count, .tick = options->seconds, .tick_rate = 1};
        status = draw_picture(options, stage, &picture, error);
        for (uint32_t i = 0; i < count; i++) {
            appearance_release(&looks[i]);
        }
    }
    free(order);
    free(nodes);
    free(looks);
    return status;
}

static Status render(const MapShotOptions *options, const Image *image, Error *error) {
    SDL_Surface *surface = surface_of(image);
    const StageOptions staging = {.renderer = surface ? SDL_CreateSoftwareRenderer(surface) : NULL,
                                  .width = (uint32_t)image->width,
                                  .height = (uint32_t)image->height,
                                  .folder = options->folder,
                                  .warn = options->warn,
                                  .context = options->context};
    Stage *stage = NULL;
    Art *art = NULL;
    Status status =
        staging.renderer ? stage_create(&staging, &stage, error) : no_memory(options->map, error);
    if (status == STATUS_OK) {
        status = art_load_map(options->folder, options->map, true, &art, error);
    }
    status = status == STATUS_OK ? stage_set_art(stage, art, error) : status;
    status = status == STATUS_OK ? draw_scenery(options, stage, error) : status;
    stage_destroy(stage);
    if (staging.renderer) {
        SDL_DestroyRenderer(staging.renderer);
    }
    SDL_FreeSurface(surface);
    return status;
}

static Uint8 divided(Uint8 level, Uint8 alpha) {
    return (Uint8)SDL_min((level * 255 + alpha / 2) / alpha, 255);
}

// Blending onto a transparent ground leaves colours multiplied by their alpha.
static void restore_colors(const Image *image) {
    const size_t row_bytes = (size_t)image->width * sizeof(SDL_Color);
    for (int y = 0; y < image->height; y++) {
        SDL_Color *row = image_at(image, 0, y);
        if (row->a == 0 && memcmp(row, row + 1, row_bytes - sizeof *row) == 0) {
            continue;
        }
        for (SDL_Color *pixel = row; pixel < row + image->width; pixel++) {
            const Uint8 alpha = pixel->a;
            if (alpha != 0 && alpha != 255) {
                *pixel =
                    (SDL_Color){divided(pixel->r, alpha), divided(pixel->g, alpha),
                                divided(pixel->b, alpha), alpha >= NEARLY_OPAQUE ? 255 : alpha};
            }
        }
    }
}

Status map_shot_take(const MapShotOptions *options, Image *out, Error *error) {
    *out = (Image){0};
    const Placement placement = placement_of(options->map);
    const MapRect area = placement_picture_bounds(&placement);
    const double width = fmax(1, floor((double)(area.high.x - area.low.x)));
    const double height = fmax(1, floor((double)(area.high.y - area.low.y)));
    if (fmax(width, height) > MAP_SHOT_SIDE_MAX || width * height > MAP_SHOT_PIXELS_MAX) {
        return error_set(error, STATUS_FULL,
                         "%s: its picture would be %.0f x %.0f pixels, and the limits are %d on a "
                         "side and %d million in all; view it in a window instead",
                         options->map->path, width, height, MAP_SHOT_SIDE_MAX,
                         MAP_SHOT_PIXELS_MAX / 1000000);
    }
    const Status status = image_create((int)width, (int)height, out)
                              ? render(options, out, error)
                              : no_memory(options->map, error);
    if (status == STATUS_OK) {
        restore_colors(out);
    } else {
        image_free(out);
    }
    return status;
}

Status map_shot_save(const MapShotOptions *options, const char *png_path, Error *error) {
    Image image;
    Status status = map_shot_take(options, &image, error);
    SDL_Surface *surface = status == STATUS_OK ? surface_of(&image) : NULL;
    if (status == STATUS_OK && (!surface || IMG_SavePNG(surface, png_path) != 0)) {
        status = error_set(error, STATUS_SYSTEM,
                           "%s: cannot save the screenshot (%s); check that its folder exists and "
                           "can be written to",
                           png_path, SDL_GetError());
    }
    SDL_FreeSurface(surface);
    image_free(&image);
    return status;
}
