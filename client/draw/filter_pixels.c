#include "client/draw/filter_pixels.h"

#include <math.h>

enum { ROUNDING_LIGHT = 3 }; // Blending in 8 bits can leave a colour this far above its alpha.

typedef int32_t Levels __attribute__((vector_size(16)));

// No channel may be below zero.
static inline SDL_Color color_of(Channels channels) {
    Levels levels = __builtin_convertvector(channels + 0.5F, Levels);
    levels = (levels | (levels > 255)) & 255;
    return (SDL_Color){(Uint8)levels[0], (Uint8)levels[1], (Uint8)levels[2], (Uint8)levels[3]};
}

// Light has no alpha, but it is there all the same.
static inline float coverage_of(Channels pixel) {
    const float red_or_green = SDL_max(pixel[0], pixel[1]);
    const float blue_or_alpha = SDL_max(pixel[2], pixel[3]);
    return SDL_max(red_or_green, blue_or_alpha);
}

static void put_halo_behind(const FilterStep *step, const Channels *soft, SDL_Color *row,
                            int width) {
    const uint32_t rgb = step->color;
    const Channels color =
        blur_channels((SDL_Color){(Uint8)(rgb >> 16), (Uint8)(rgb >> 8), (Uint8)rgb, 255}) / 255;
    const float strength = step->strength;
    const bool has_color = step->has_color;
    for (int x = 0; x < width; x++) {
        const float coverage = coverage_of(soft[x]);
        if (row[x].a == 255 || coverage * strength < 0.5F) {
            continue;
        }
        const float gain = coverage * strength > 255 ? 255 / coverage : strength;
        const Channels halo = (has_color ? color * coverage : soft[x]) * gain;
        const Channels front = blur_channels(row[x]);
        row[x] = color_of(front + halo * (1 - front[3] * (1.0F / 255)));
    }
}

static bool soften(const FilterStep *step, float scale, Image *image, Blur *blur) {
    if (!blur_image(blur, image, step->radius * scale)) {
        return false;
    }
    const Vec2 shift = {step->offset.x * scale, -step->offset.y * scale};
    const Channels light = {step->strength, step->strength, step->strength, 0};
    const int width = image->width;
    for (int y = 0; y < image->height; y++) {
        const Channels *soft = blur_row(blur, y, shift);
        SDL_Color *row = image_at(image, 0, y);
        if (step->kind == FILTER_BLUR) {
            for (int x = 0; x < width; x++) {
                row[x] = color_of(soft[x]);
            }
        } else if (step->kind == FILTER_BLOOM) {
            for (int x = 0; x < width; x++) {
                row[x] = color_of(blur_channels(row[x]) + soft[x] * light);
            }
        } else {
            put_halo_behind(step, soft, row, width);
        }
    }
    return true;
}

static void recolor(const FilterStep *step, Image *image) {
    const Channels tint =
        step->kind == FILTER_SEPIA ? (Channels){1, 0.85F, 0.62F, 0} : (Channels){1, 1, 1, 0};
    const Channels amount = {step->strength, step->strength, step->strength, 0};
    const bool inverts = step->kind == FILTER_INVERT;
    const SDL_Color *end = image_at(image, 0, image->height);
    for (SDL_Color *pixel = image->pixels; pixel < end; pixel++) {
        const Channels was = blur_channels(*pixel);
        const Channels wanted =
            inverts ? coverage_of(was) - was
                    : tint * (0.2126F * was[0] + 0.7152F * was[1] + 0.0722F * was[2]);
        *pixel = color_of(was + (wanted - was) * amount);
    }
}

static bool is_soft(const FilterStep *step) {
    return step->kind <= FILTER_BLOOM;
}

float filter_pixels_reach(const Filter *filter) {
    float reach = 0;
    for (const FilterStep *step = filter->steps; step < filter->steps + filter->count; step++) {
        if (is_soft(step)) {
            reach += 3 * step->radius + fmaxf(fabsf(step->offset.x), fabsf(step->offset.y));
        }
    }
    return reach;
}

bool filter_pixels_apply(const Filter *filter, float scale, Image *image, Blur *blur) {
    for (const FilterStep *step = filter->steps; step < filter->steps + filter->count; step++) {
        if (!is_soft(step)) {
            recolor(step, image);
        } else if (!soften(step, scale, image, blur)) {
            return false;
        }
    }
    return true;
}

// A renderer that smooths the image would otherwise mix its edge with black.
static void bleed(const Image *image, int x, int y, Image *out, int left) {
    const SDL_Color *pixel = image_at(image, x, y);
    if (pixel[-1].a && pixel[1].a && pixel[-image->width].a && pixel[image->width].a) {
        return;
    }
    SDL_Color color = *image_at(out, left + x, y);
    color.a = 0;
    for (int row = y - 1; row <= y + 1; row++) {
        for (int column = x - 1; column <= x + 1; column++) {
            if (image_at(image, column, row)->a == 0) {
                *image_at(out, left + column, row) = color;
            }
        }
    }
}

static inline SDL_Color straighten(SDL_Color pixel) {
    if (pixel.a == 255) {
        return pixel;
    }
    return color_of(blur_channels(pixel) * (Channels){255, 255, 255, pixel.a} / (float)pixel.a);
}

bool filter_pixels_solid(const Image *image, Image *out, int left) {
    for (int y = 0; y < image->height; y++) {
        memset(image_at(out, left, y), 0, (size_t)image->width * sizeof(SDL_Color));
    }
    bool has_light = false;
    for (int y = 0; y < image->height; y++) {
        const SDL_Color *from = image_at(image, 0, y);
        SDL_Color *to = image_at(out, left, y);
        const bool is_inner_row = y > 0 && y < image->height - 1;
        for (int x = 0, width = image->width; x < width; x++) {
            const SDL_Color pixel = from[x];
            const int most = pixel.a + ROUNDING_LIGHT;
            has_light |= (pixel.r > most) | (pixel.g > most) | (pixel.b > most);
            if (pixel.a == 0) {
                continue;
            }
            to[x] = straighten(pixel);
            if (is_inner_row && x > 0 && x < width - 1) {
                bleed(image, x, y, out, left);
            }
        }
    }
    return has_light;
}

static inline Uint8 excess(Uint8 level, Uint8 alpha) {
    return (Uint8)(level > alpha ? level - alpha : 0);
}

void filter_pixels_light(const Image *image, Image *out, int left) {
    for (int y = 0; y < image->height; y++) {
        const SDL_Color *from = image_at(image, 0, y);
        SDL_Color *to = image_at(out, left, y);
        for (int x = 0, width = image->width; x < width; x++) {
            const SDL_Color pixel = from[x];
            to[x] = (SDL_Color){excess(pixel.r, pixel.a), excess(pixel.g, pixel.a),
                                excess(pixel.b, pixel.a), 255};
        }
    }
}
