#include "client/draw/cutout.h"

static bool is_within(int64_t start, int64_t length, int64_t whole) {
    return start >= 0 && length >= 0 && start + length <= whole;
}

static bool is_sound(const Image *file, CatalogRegion region) {
    return is_within(region.x, region.turns ? region.height : region.width, file->width) &&
           is_within(region.y, region.turns ? region.width : region.height, file->height) &&
           is_within(region.left, region.width, region.full_width) &&
           is_within(region.top, region.height, region.full_height) &&
           SDL_max(region.full_width, region.full_height) <= TEXTURE_SIDE_MAX;
}

// Makes the texture as it was before it was put in a file with others.
static bool restore(const Image *file, CatalogRegion region, Image *out) {
    if (!image_create(region.full_width, region.full_height, out)) {
        return false;
    }
    for (int y = 0; y < region.height; y++) {
        for (int x = 0; x < region.width; x++) {
            *image_at(out, region.left + x, region.top + y) =
                region.turns ? *image_at(file, region.x + region.height - 1 - y, region.y + x)
                             : *image_at(file, region.x + x, region.y + y);
        }
    }
    return true;
}

static void clear_key(Image *image, uint32_t key) {
    const SDL_Color color = {(Uint8)(key >> 24), (Uint8)(key >> 16), (Uint8)(key >> 8), 255};
    for (size_t i = 0; key && i < (size_t)image->width * (size_t)image->height; i++) {
        if (memcmp(&image->pixels[i], &color, sizeof color) == 0) {
            image->pixels[i] = (SDL_Color){0};
        }
    }
}

static bool trim(const Image *whole, Cutout *out) {
    const SDL_Rect visible = image_visible_part(whole);
    *out = (Cutout){.size = {whole->width, whole->height}, .visible = visible};
    if (visible.w == 0) {
        return true;
    }
    const SDL_Rect grown = {visible.x - 1, visible.y - 1, visible.w + 2, visible.h + 2};
    SDL_IntersectRect(&grown, &(SDL_Rect){0, 0, whole->width, whole->height}, &out->kept);
    if (!image_create(out->kept.w, out->kept.h, &out->image)) {
        return false;
    }
    image_copy(whole, out->kept, &out->image, 0, 0);
    image_bleed(&out->image);
    return true;
}

Status cutout_make(const Image *file, CatalogRegion region, uint32_t key, Cutout *out,
                   Error *error) {
    *out = (Cutout){0};
    const bool is_whole = region.full_width == 0;
    if (!is_whole && !is_sound(file, region)) {
        return error_set(error, STATUS_INVALID,
                         "its rectangle does not fit the image of %d x %d pixels, or its own "
                         "size; export it again",
                         file->width, file->height);
    }
    Image restored = {0};
    bool made = is_whole || restore(file, region, &restored);
    if (made) {
        clear_key(&restored, key);
        made = trim(is_whole ? file : &restored, out);
    }
    image_free(&restored);
    return made ? STATUS_OK : error_set(error, STATUS_NO_MEMORY, "no memory for its pixels");
}
