#include "client/draw/image.h"

#include <math.h>
#include <stdlib.h>

#include "client/draw/decoders.h"
#include "shared/content/designer.h"
#include "shared/content/image_info.h"

bool image_create(int width, int height, Image *out) {
    *out = (Image){calloc((size_t)width * (size_t)height, sizeof(SDL_Color)), width, height};
    return out->pixels != NULL;
}

void image_free(Image *image) {
    free(image->pixels);
    *image = (Image){0};
}

// Takes the top left corner of a surface.
static bool take_corner(SDL_Surface *surface, int width, int height, Image *out) {
    *out = (Image){0};
    SDL_Surface *converted = SDL_ConvertSurfaceFormat(surface, SDL_PIXELFORMAT_RGBA32, 0);
    if (converted && image_create(width, height, out)) {
        for (int y = 0; y < height; y++) {
            memcpy(image_at(out, 0, y), (char *)converted->pixels + (ptrdiff_t)y * converted->pitch,
                   (size_t)width * sizeof(SDL_Color));
        }
    }
    SDL_FreeSurface(converted);
    return out->pixels != NULL;
}

bool image_from_surface(SDL_Surface *surface, Image *out) {
    return take_corner(surface, surface->w, surface->h, out);
}

// A drawing seldom ends on a whole row of pixels. A row that it only partly covers would be faint,
// and show as a seam between tiles, so that row is either dropped or brought to full strength.
static bool rasterise(const Blob *file, const CatalogTexture *texture, float density, Image *out) {
    const float scale = fminf(density, TEXTURE_SIDE_MAX / fmaxf(texture->width, texture->height));
    const float width = fmaxf(1, roundf(texture->width * scale));
    const float height = fminf(texture->height * width / texture->width, TEXTURE_SIDE_MAX);
    // Both sides are given, so that the result is bounded whatever size the rasteriser reads.
    SDL_Surface *surface = decoders_rasterise(file, (int)width, (int)ceilf(height));
    const bool made = surface && take_corner(surface, SDL_min(surface->w, (int)width),
                                             SDL_clamp((int)roundf(height), 1, surface->h), out);
    SDL_FreeSurface(surface);
    if (made && (float)out->height > height) {
        const float covered = height - (float)(out->height - 1);
        for (int x = 0; x < out->width; x++) {
            SDL_Color *pixel = image_at(out, x, out->height - 1);
            const Uint8 above = out->height > 1 ? image_at(out, x, out->height - 2)->a : 255;
            // The rasteriser measures cover in fifths of a row, hence the allowance.
            const float full = (float)pixel->a / fmaxf(covered - 0.2F, 0.1F);
            pixel->a = (Uint8)fminf(full, (float)SDL_max(above, pixel->a));
        }
    }
    return made;
}

// The TIFF library multiplies colours by their alpha, whichever way the file has them.
static void unmultiply(Image *image) {
    for (int i = 0; i < image->width * image->height; i++) {
        SDL_Color *pixel = &image->pixels[i];
        const int alpha = SDL_max(pixel->a, 1);
        pixel->r = (Uint8)SDL_min((pixel->r * 255 + alpha / 2) / alpha, 255);
        pixel->g = (Uint8)SDL_min((pixel->g * 255 + alpha / 2) / alpha, 255);
        pixel->b = (Uint8)SDL_min((pixel->b * 255 + alpha / 2) / alpha, 255);
    }
}

static bool decode(const Blob *file, Image *out) {
    const bool is_tiff = file->bytes[0] == 'M' || file->bytes[0] == 'I';
    SDL_Surface *surface = decoders_load(file);
    const bool made = surface && image_from_surface(surface, out);
    SDL_FreeSurface(surface);
    if (made && is_tiff) {
        unmultiply(out);
    }
    return made;
}

int image_choose_variant(const CatalogTexture *texture, float density) {
    int chosen = -1;
    for (int i = 0; i < TEXTURE_DENSITY_MAX; i++) {
        chosen = texture->files[i] ? i : chosen;
        if (chosen == i && (float)(i + 1) >= density - 0.05F) {
            break;
        }
    }
    REQUIRE(chosen >= 0);
    return chosen;
}

Status image_decode(const Blob *file, const char *path, const CatalogTexture *texture,
                    float density, Image *out, Error *error) {
    *out = (Image){0};
    const bool is_vector = image_info_is_vector(path);
    Blob *embedded = NULL;
    Status status =
        designer_is_file(path) ? designer_unpack_image(file, path, &embedded, error) : STATUS_OK;
    if (status != STATUS_OK) {
        return status;
    }
    file = embedded ? embedded : file;
    if (!(is_vector ? rasterise(file, texture, density, out) : decode(file, out))) {
        status = error_set(error, STATUS_INVALID, "%s: cannot decode it (%s); export it again",
                           path, SDL_GetError());
    }
    blob_release(embedded);
    return status;
}

SDL_Rect image_visible_part(const Image *image) {
    int left = image->width, right = 0, top = image->height, bottom = 0;
    for (int y = 0; y < image->height; y++) {
        const SDL_Color *row = image_at(image, 0, y);
        int first = 0, end = image->width;
        while (first < end && row[first].a == 0) {
            first++;
        }
        while (first < end && row[end - 1].a == 0) {
            end--;
        }
        if (first < end) {
            left = SDL_min(left, first), right = SDL_max(right, end);
            top = SDL_min(top, y), bottom = y + 1;
        }
    }
    return right > left ? (SDL_Rect){left, top, right - left, bottom - top} : (SDL_Rect){0};
}

static SDL_Color neighbours_color(const Image *image, int x, int y) {
    unsigned red = 0, green = 0, blue = 0, weight = 0;
    for (int row = SDL_max(y - 1, 0); row <= y + 1 && row < image->height; row++) {
        for (int column = SDL_max(x - 1, 0); column <= x + 1 && column < image->width; column++) {
            const SDL_Color pixel = *image_at(image, column, row);
            const unsigned alpha = pixel.a;
            red += pixel.r * alpha, green += pixel.g * alpha, blue += pixel.b * alpha;
            weight += alpha;
        }
    }
    if (weight == 0) {
        return (SDL_Color){0};
    }
    return (SDL_Color){(Uint8)(red / weight), (Uint8)(green / weight), (Uint8)(blue / weight), 0};
}

void image_bleed(Image *image) {
    for (int y = 0; y < image->height; y++) {
        SDL_Color *row = image_at(image, 0, y);
        for (int x = 0; x < image->width; x++) {
            if (row[x].a == 0) {
                row[x] = neighbours_color(image, x, y);
            }
        }
    }
}

void image_copy(const Image *source, SDL_Rect part, Image *target, int x, int y) {
    REQUIRE(x >= 0 && y >= 0 && x + part.w <= target->width && y + part.h <= target->height);
    for (int row = 0; row < part.h; row++) {
        const SDL_Color *from = image_at(source, 0, SDL_clamp(part.y + row, 0, source->height - 1));
        SDL_Color *to = image_at(target, x, y + row);
        for (int column = 0; column < part.w; column++) {
            to[column] = from[SDL_clamp(part.x + column, 0, source->width - 1)];
        }
    }
}

void image_copy_turned(const Image *source, SDL_Rect part, Image *target, int x, int y) {
    REQUIRE(x >= 0 && y >= 0 && x + part.h <= target->width && y + part.w <= target->height);
    for (int row = 0; row < part.h; row++) {
        const SDL_Color *from = image_at(source, 0, SDL_clamp(part.y + row, 0, source->height - 1));
        for (int column = 0; column < part.w; column++) {
            *image_at(target, x + part.h - 1 - row, y + column) =
                from[SDL_clamp(part.x + column, 0, source->width - 1)];
        }
    }
}
