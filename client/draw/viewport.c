#include "client/draw/viewport.h"

#include <math.h>

static SDL_Rect between_bars(const ViewportOptions *options, int width, int height) {
    const double game_width = (double)options->game_size.x;
    const double game_height = (double)options->game_size.y;
    const double scale = fmin(width / game_width, height / game_height);
    const int used_width = (int)fmax(1, round(game_width * scale));
    const int used_height = (int)fmax(1, round(game_height * scale));
    return (SDL_Rect){(width - used_width) / 2, (height - used_height) / 2, used_width,
                      used_height};
}

static Vec2 visible_size(const ViewportOptions *options, Vec2 pixels) {
    if (options->mode != SCALE_FILL && options->mode != SCALE_RESIZE) {
        return options->game_size;
    }
    const float covering = fmaxf(pixels.x / options->game_size.x, pixels.y / options->game_size.y);
    const float scale = options->mode == SCALE_FILL
                            ? covering
                            : fmaxf(options->density, covering / SCALE_RESIZE_MOST);
    return (Vec2){pixels.x / scale, pixels.y / scale};
}

static Transform view_of(const Viewport *viewport, Shot shot) {
    const double width = viewport->pixels.w, height = viewport->pixels.h;
    const float across = (float)width / viewport->size.x * shot.zoom;
    const float down = -(float)height / viewport->size.y * shot.zoom;
    return (Transform){{across, 0},
                       {0, down},
                       {(float)(width / 2 - (double)across * (double)shot.centre.x),
                        (float)(height / 2 - (double)down * (double)shot.centre.y)}};
}

Viewport viewport_make(const ViewportOptions *options) {
    const int width = SDL_max(1, options->width), height = SDL_max(1, options->height);
    Viewport viewport = {.pixels = options->mode == SCALE_FIT ? between_bars(options, width, height)
                                                              : (SDL_Rect){0, 0, width, height},
                         .game_size = options->game_size,
                         .size = visible_size(options, (Vec2){(float)width, (float)height})};
    viewport_aim(&viewport, (Shot){vec2_scale(options->game_size, 0.5F), 1});
    viewport.views[SPACE_SCREEN] = viewport.views[SPACE_SCENE];
    return viewport;
}

void viewport_aim(Viewport *viewport, Shot shot) {
    viewport->shot = shot;
    viewport->views[SPACE_SCENE] = view_of(viewport, shot);
}

static float part_way(float from, float to, float part) {
    return (float)((double)from + ((double)to - (double)from) * (double)part);
}

Transform viewport_view_at_depth(const Viewport *viewport, Vec2 factor) {
    const Vec2 rest = vec2_scale(viewport->game_size, 0.5F);
    const Shot shot = viewport->shot;
    const float nearness = fminf(1, fmaxf(fabsf(factor.x), fabsf(factor.y)));
    return view_of(viewport, (Shot){{part_way(rest.x, shot.centre.x, factor.x),
                                     part_way(rest.y, shot.centre.y, factor.y)},
                                    powf(shot.zoom, nearness)});
}

Vec2 viewport_point_at(const Viewport *viewport, Space space, Vec2 pixel) {
    const Transform *view = &viewport->views[space];
    return (Vec2){(pixel.x - (float)viewport->pixels.x - view->origin.x) / view->x_axis.x,
                  (pixel.y - (float)viewport->pixels.y - view->origin.y) / view->y_axis.y};
}

Vec2 viewport_pixel_of(const Viewport *viewport, Space space, Vec2 point) {
    return vec2_add(transform_point(viewport->views[space], point),
                    (Vec2){(float)viewport->pixels.x, (float)viewport->pixels.y});
}

Box viewport_sight(const Viewport *viewport, Space space) {
    const Shot shot =
        space == SPACE_SCENE ? viewport->shot : (Shot){vec2_scale(viewport->game_size, 0.5F), 1};
    const Vec2 half = vec2_scale(viewport->size, 0.5F / shot.zoom);
    return (Box){shot.centre.x - half.x, shot.centre.y - half.y, shot.centre.x + half.x,
                 shot.centre.y + half.y};
}
