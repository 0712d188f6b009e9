#include "client/draw/page.h"

bool page_create(int width, int height, Page *out) {
    *out = (Page){0};
    if (!image_create(width, height, &out->image)) {
        return false;
    }
    const Image white = {&(SDL_Color){255, 255, 255, 255}, 1, 1};
    image_copy(&white, (SDL_Rect){0, 0, PAGE_WHITE_SIDE, PAGE_WHITE_SIDE}, &out->image, 0, 0);
    return true;
}

void page_forget_textures(Page *page) {
    for (size_t i = 0; i < COUNT_OF(page->textures); i++) {
        if (page->textures[i]) {
            SDL_DestroyTexture(page->textures[i]);
            page->textures[i] = NULL;
        }
    }
}

void page_free(Page *page) {
    page_forget_textures(page);
    image_free(&page->image);
    *page = (Page){0};
}

static void upload(const Page *page, SDL_Rect part, bool premultiplied) {
    SDL_Texture *texture = page->textures[premultiplied];
    if (!premultiplied) {
        SDL_UpdateTexture(texture, &part, image_at(&page->image, part.x, part.y),
                          page->image.width * (int)sizeof(SDL_Color));
        return;
    }
    SDL_Color row[PAGE_SIDE_MAX];
    for (int y = part.y; y < part.y + part.h; y++) {
        for (int x = 0; x < part.w; x++) {
            const SDL_Color pixel = *image_at(&page->image, part.x + x, y);
            row[x] = (SDL_Color){(Uint8)((pixel.r * pixel.a + 127) / 255),
                                 (Uint8)((pixel.g * pixel.a + 127) / 255),
                                 (Uint8)((pixel.b * pixel.a + 127) / 255), pixel.a};
        }
        SDL_UpdateTexture(texture, &(SDL_Rect){part.x, y, part.w, 1}, row, sizeof row);
    }
}

SDL_Texture *page_texture(Page *page, SDL_Renderer *renderer, bool premultiplied) {
    SDL_Texture **texture = &page->textures[premultiplied];
    if (!*texture) {
        const Image *image = &page->image;
        *texture = SDL_CreateTexture(renderer, SDL_PIXELFORMAT_RGBA32, SDL_TEXTUREACCESS_STREAMING,
                                     image->width, image->height);
        if (*texture) {
            SDL_SetTextureScaleMode(*texture,
                                    page->is_nearest ? SDL_ScaleModeNearest : SDL_ScaleModeLinear);
            upload(page, (SDL_Rect){0, 0, image->width, image->height}, premultiplied);
        }
    }
    return *texture;
}

void page_update(Page *page, SDL_Rect changed) {
    for (size_t i = 0; i < COUNT_OF(page->textures); i++) {
        if (page->textures[i]) {
            upload(page, changed, i == 1);
        }
    }
}

Piece page_piece(Page *page, SDL_Rect part) {
    const float width = (float)page->image.width, height = (float)page->image.height;
    return (Piece){.page = page,
                   .source = {(float)part.x / width, (float)(part.y + part.h) / height,
                              (float)(part.x + part.w) / width, (float)part.y / height},
                   .place = {0, 0, 1, 1}};
}

Piece page_white(Page *page) {
    return page_piece(page, (SDL_Rect){1, 1, PAGE_WHITE_SIDE - 2, PAGE_WHITE_SIDE - 2});
}
