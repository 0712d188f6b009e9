#include "client/draw/darkroom.h"

// Of a print, in pixels. The inner one is shown, and the outer is there to be smoothed with.
enum { BORDER = 2 };

static int power_of_two_from(int least) {
    int power = 16;
    while (power < least) {
        power *= 2;
    }
    return power;
}

static void drop_page(Darkroom *darkroom, Page *page) {
    darkroom->page_pixels -= (size_t)page->image.width * (size_t)page->image.height;
    page_free(page);
}

// Pages only grow, so that content which changes its size soon stops allocating.
static bool fit_page(Darkroom *darkroom, Page *page, const Image *image) {
    const int width = SDL_max(power_of_two_from(PAGE_WHITE_SIDE + image->width), page->image.width);
    const int height = SDL_max(power_of_two_from(image->height), page->image.height);
    if (width == page->image.width && height == page->image.height) {
        return true;
    }
    drop_page(darkroom, page);
    const size_t pixels = (size_t)width * (size_t)height;
    if (darkroom->page_pixels + pixels > PRINT_PIXELS_MAX || !page_create(width, height, page)) {
        *page = (Page){0};
        return false;
    }
    darkroom->page_pixels += pixels;
    return true;
}

// Blending into a transparent target leaves colours multiplied by their alpha.
static bool expose(Darkroom *darkroom, Batch *batch, const Exposure *exposure, Vec2 corner,
                   Image *image) {
    SDL_Renderer *renderer = batch->renderer;
    Target *target = &darkroom->target;
    TargetReturn before;
    if (!target_enter(target, renderer, SDL_max(target->width, power_of_two_from(image->width)),
                      SDL_max(target->height, power_of_two_from(image->height)), &before)) {
        return false;
    }
    const SDL_Rect whole = {0, 0, image->width, image->height};
    SDL_RenderSetViewport(renderer, &whole);
    target_fill(renderer, &whole, (SDL_Color){0}, SDL_BLENDMODE_NONE);

    const Blend blends[BLEND_COUNT] = {[BLEND_ADD] = BLEND_ADD,
                                       [BLEND_MULTIPLY] =
                                           exposure->multiplies ? BLEND_ALPHA : BLEND_MULTIPLY};
    const Transform to_pixels = {
        {exposure->resolution, 0}, {0, exposure->resolution}, vec2_scale(corner, -1)};
    struct QuadList *recording = batch->recording;
    const Vec2 size = batch->size;
    batch->recording = NULL;
    batch->size = (Vec2){(float)image->width, (float)image->height};
    quad_list_play(exposure->recording, batch, &to_pixels, 1, blends);
    batch_flush(batch);
    batch->recording = recording;
    batch->size = size;

    const bool read = SDL_RenderReadPixels(renderer, &whole, SDL_PIXELFORMAT_RGBA32, image->pixels,
                                           image->width * (int)sizeof(SDL_Color)) == 0;
    target_leave(renderer, &before);
    return read;
}

static bool mount(Darkroom *darkroom, const Image *image, Print *print) {
    const SDL_Rect changed = {PAGE_WHITE_SIDE, 0, image->width, image->height};
    print->part = (SDL_Rect){changed.x + 1, 1, changed.w - 2, changed.h - 2};
    print->has_light = filter_pixels_solid(image, &print->solid.image, changed.x);
    page_update(&print->solid, changed);
    if (print->has_light) {
        if (!fit_page(darkroom, &print->light, image)) {
            return false;
        }
        filter_pixels_light(image, &print->light.image, changed.x);
        page_update(&print->light, changed);
    }
    return true;
}

static int side_between(float from, float to) {
    return (int)batch_least(batch_most(ceilf(to) + BORDER - from, 2 * BORDER),
                            PAGE_SIDE_MAX - PAGE_WHITE_SIDE);
}

bool darkroom_develop(Darkroom *darkroom, Batch *batch, const Exposure *exposure, Print *print) {
    const float resolution = exposure->resolution;
    const Box area = exposure->area;
    const Vec2 corner = {floorf(area.left * resolution) - BORDER,
                         floorf(area.bottom * resolution) - BORDER};
    Image image = {.width = side_between(corner.x, area.right * resolution),
                   .height = side_between(corner.y, area.top * resolution)};
    print->place = (Box){(corner.x + 1) / resolution, (corner.y + 1) / resolution,
                         (corner.x + (float)image.width - 1) / resolution,
                         (corner.y + (float)image.height - 1) / resolution};
    const bool has_room =
        fit_page(darkroom, &print->solid, &image) &&
        array_reserve(&darkroom->pixels, (size_t)image.width * (size_t)image.height);
    image.pixels = darkroom->pixels.items;
    if (has_room && expose(darkroom, batch, exposure, corner, &image) &&
        filter_pixels_apply(exposure->filter, exposure->scale * resolution, &image,
                            &darkroom->blur) &&
        mount(darkroom, &image, print)) {
        return true;
    }
    darkroom_discard(darkroom, print);
    return false;
}

void darkroom_discard(Darkroom *darkroom, Print *print) {
    drop_page(darkroom, &print->solid);
    drop_page(darkroom, &print->light);
    *print = (Print){0};
}

void darkroom_free(Darkroom *darkroom) {
    target_free(&darkroom->target);
    array_free(&darkroom->pixels);
    blur_free(&darkroom->blur);
}

void darkroom_show(Print *print, Batch *batch, const Transform *to_pixels, Paint paint) {
    const Box upright = {print->place.left, print->place.top, print->place.right,
                         print->place.bottom};
    const Piece solid = page_piece(&print->solid, print->part);
    batch_piece(batch, &solid, to_pixels, upright, paint);
    if (print->has_light) {
        const Piece light = page_piece(&print->light, print->part);
        batch_piece(batch, &light, to_pixels, upright, (Paint){paint.color, BLEND_ADD});
    }
}
