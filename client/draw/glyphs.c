#include "client/draw/glyphs.h"

#include <stb_rect_pack.h>
#include <stdlib.h>

enum { PAGE_WIDTH = PAGE_SIDE_MAX, PAGE_HEIGHT = PAGE_SIDE_MAX, REMEMBERED = 8192, MARGIN = 2 };
enum { SPREAD_STEPS = 4, REPLACEMENT_CHARACTER = 0xFFFD };

struct Glyphs {
    bool started; // SDL_ttf counts its users.
    Fonts fonts;
    Memo glyphs;
    Memo advances;
    Memo kernings; // In ems.
    Page page;
    stbrp_context packer;
    stbrp_node nodes[PAGE_WIDTH];
};

static void wipe(Glyphs *glyphs) {
    memo_clear(&glyphs->glyphs);
    stbrp_init_target(&glyphs->packer, PAGE_WIDTH, PAGE_HEIGHT, glyphs->nodes, PAGE_WIDTH);
    stbrp_pack_rects(&glyphs->packer, &(stbrp_rect){.w = PAGE_WHITE_SIDE, .h = PAGE_WHITE_SIDE}, 1);
}

Glyphs *glyphs_create(void) {
    Glyphs *glyphs = calloc(1, sizeof *glyphs);
    if (!glyphs || !memo_reserve(&glyphs->glyphs, REMEMBERED, sizeof(Glyph)) ||
        !memo_reserve(&glyphs->advances, REMEMBERED, sizeof(float)) ||
        !memo_reserve(&glyphs->kernings, REMEMBERED, sizeof(float)) ||
        !page_create(PAGE_WIDTH, PAGE_HEIGHT, &glyphs->page)) {
        glyphs_destroy(glyphs);
        return NULL;
    }
    glyphs->started = TTF_Init() == 0;
    wipe(glyphs);
    return glyphs;
}

void glyphs_forget_textures(Glyphs *glyphs) {
    page_forget_textures(&glyphs->page);
}

void glyphs_destroy(Glyphs *glyphs) {
    if (!glyphs) {
        return;
    }
    fonts_free(&glyphs->fonts);
    memo_free(&glyphs->advances);
    if (glyphs->started) {
        TTF_Quit();
    }
    memo_free(&glyphs->glyphs);
    memo_free(&glyphs->kernings);
    page_free(&glyphs->page);
    free(glyphs);
}

const Font *glyphs_open(Glyphs *glyphs, Canvas *canvas, const char *name, bool bold) {
    return fonts_open(&glyphs->fonts, canvas, name, bold);
}

// The font that has the character, which is replaced if none does.
static TTF_Font *font_for(Glyphs *glyphs, Face face, uint32_t *character) {
    const Font *font = face.font;
    if (!TTF_GlyphIsProvided32(font->handle, *character) && font->stand_in) {
        font = font->stand_in;
    }
    if (!TTF_GlyphIsProvided32(font->handle, *character)) {
        *character = REPLACEMENT_CHARACTER;
    }
    return fonts_at_size(&glyphs->fonts, font, face.size);
}

static bool make_room(Glyphs *glyphs, Batch *batch, stbrp_rect *spot) {
    if (stbrp_pack_rects(&glyphs->packer, spot, 1)) {
        return true;
    }
    batch_flush(batch);
    wipe(glyphs);
    return stbrp_pack_rects(&glyphs->packer, spot, 1);
}

// A pixel's cover says how far the letter's edge lies past its centre, which keeps a spread smooth.
static void stamp(const Image *page, int x, int y, Uint8 cover, float spread) {
    const int reach = (int)ceilf(spread);
    for (int down = -reach; down <= reach; down++) {
        for (int across = -reach; across <= reach; across++) {
            const float distance = sqrtf((float)(across * across + down * down));
            const Uint8 level =
                (Uint8)(255 * batch_unit(spread + (float)cover / 255 - distance) + 0.5F);
            Uint8 *alpha = &image_at(page, x + across, y + down)->a;
            *alpha = SDL_max(*alpha, level);
        }
    }
}

static bool is_inside(const Image *image, int x, int y) {
    return x > 0 && y > 0 && x + 1 < image->width && y + 1 < image->height &&
           (image_at(image, x - 1, y)->a & image_at(image, x + 1, y)->a &
            image_at(image, x, y - 1)->a & image_at(image, x, y + 1)->a) == 255;
}

// Puts `part` of a letter on the page, in a clear margin one pixel of which belongs to the piece.
static Piece store(Glyphs *glyphs, Batch *batch, const Image *image, SDL_Rect part, float spread) {
    const int margin = MARGIN + (int)ceilf(spread);
    stbrp_rect spot = {.w = part.w + 2 * margin, .h = part.h + 2 * margin};
    if (!make_room(glyphs, batch, &spot)) {
        return (Piece){0};
    }
    Page *page = &glyphs->page;
    const Image clear = {&(SDL_Color){255, 255, 255, 0}, 1, 1};
    image_copy(&clear, (SDL_Rect){0, 0, spot.w, spot.h}, &page->image, spot.x, spot.y);
    for (int y = 0; y < part.h; y++) {
        for (int x = 0; x < part.w; x++) {
            const Uint8 cover = image_at(image, part.x + x, part.y + y)->a;
            if (cover > 0) {
                stamp(&page->image, spot.x + margin + x, spot.y + margin + y, cover,
                      spread > 0 && is_inside(image, part.x + x, part.y + y) ? 0 : spread);
            }
        }
    }
    page_update(page, (SDL_Rect){spot.x, spot.y, spot.w, spot.h});
    return page_piece(page, (SDL_Rect){spot.x + 1, spot.y + 1, spot.w - 2, spot.h - 2});
}

// A font says how large its em is, so at any size one may ask for a surface of gigabytes.
static bool could_fit_page(TTF_Font *font, uint32_t character) {
    int lengths[7] = {TTF_FontHeight(font), TTF_FontAscent(font)};
    bool fits = TTF_GlyphMetrics32(font, character, &lengths[2], &lengths[3], &lengths[4],
                                   &lengths[5], &lengths[6]) == 0;
    for (size_t i = 0; i < COUNT_OF(lengths); i++) {
        fits &= lengths[i] >= -PAGE_SIDE_MAX && lengths[i] <= PAGE_SIDE_MAX;
    }
    return fits;
}

static Glyph rasterise(Glyphs *glyphs, Batch *batch, Face face, uint32_t character, float spread) {
    TTF_Font *font = font_for(glyphs, face, &character);
    if (!could_fit_page(font, character)) {
        return (Glyph){0};
    }
    int left = 0, top = 0;
    TTF_GlyphMetrics32(font, character, &left, NULL, NULL, &top, NULL);
    Glyph glyph = {0};
    SDL_Surface *surface =
        TTF_RenderGlyph32_Blended(font, character, (SDL_Color){255, 255, 255, 255});
    Image image = {0};
    if (surface && image_from_surface(surface, &image)) {
        const SDL_Rect part = image_visible_part(&image);
        // The surface is a line high and begins at the pen, unless the letter sticks out of that.
        const int x = part.x + SDL_min(left, 0), y = SDL_max(TTF_FontAscent(font), top) - part.y;
        const int rim = 1 + (int)ceilf(spread);
        glyph.box = (Box){(float)(x - rim), (float)(y - part.h - rim), (float)(x + part.w + rim),
                          (float)(y + rim)};
        glyph.piece = part.w > 0 ? store(glyphs, batch, &image, part, spread) : (Piece){0};
    }
    image_free(&image);
    SDL_FreeSurface(surface);
    return glyph;
}

static uint64_t key_of(Face face, uint32_t character) {
    return (uint64_t)face.font->number << 44 | (uint64_t)face.size << 32 | character;
}

const Glyph *glyphs_get(Glyphs *glyphs, Batch *batch, Face face, uint32_t character, float spread) {
    const float steps = roundf(batch_least(spread, GLYPH_SPREAD_MAX) * SPREAD_STEPS);
    const uint64_t key = (uint64_t)steps << 52 | key_of(face, character);
    Glyph *glyph = memo_find(&glyphs->glyphs, key);
    if (!glyph) {
        const Glyph made = rasterise(glyphs, batch, face, character, steps / SPREAD_STEPS);
        glyph = memo_add(&glyphs->glyphs, key);
        *glyph = made;
    }
    return glyph;
}

float glyphs_advance(Glyphs *glyphs, Face face, uint32_t character) {
    const uint64_t key = key_of(face, character);
    float *pixels = memo_find(&glyphs->advances, key);
    if (!pixels) {
        TTF_Font *font = font_for(glyphs, face, &character);
        int advance = 0;
        TTF_GlyphMetrics32(font, character, NULL, NULL, NULL, NULL, &advance);
        pixels = memo_add(&glyphs->advances, key);
        *pixels = (float)advance;
    }
    return *pixels;
}

float glyphs_kerning(Glyphs *glyphs, Face face, uint32_t before, uint32_t character) {
    const uint64_t key = (uint64_t)face.font->number << 56 | (uint64_t)before << 32 | character;
    float *ems = memo_find(&glyphs->kernings, key);
    if (!ems) {
        TTF_Font *font = fonts_at_size(&glyphs->fonts, face.font, FONT_MEASURED_SIZE);
        ems = memo_add(&glyphs->kernings, key);
        *ems = (float)TTF_GetFontKerningSizeGlyphs32(font, before, character) / FONT_MEASURED_SIZE;
    }
    return *ems == 0 ? 0 : roundf(*ems * (float)face.size);
}
