#include "client/draw/glyphs.h"

#include <SDL_ttf.h>
#include <stb_rect_pack.h>
#include <stdio.h>
#include <stdlib.h>

enum { PAGE_WIDTH = PAGE_SIDE_MAX, PAGE_HEIGHT = 1024, REMEMBERED = 8192, MARGIN = 2 };

typedef struct {
    TTF_Font *font;
    bool tried;
    uint32_t size; // That it is set to.
    FontMetrics metrics;
} Font;

struct Glyphs {
    bool started; // SDL_ttf counts its users.
    Font fonts[2];
    Memo glyphs;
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
    for (size_t i = 0; i < COUNT_OF(glyphs->fonts); i++) {
        if (glyphs->fonts[i].font) {
            TTF_CloseFont(glyphs->fonts[i].font);
        }
    }
    if (glyphs->started) {
        TTF_Quit();
    }
    memo_free(&glyphs->glyphs);
    memo_free(&glyphs->kernings);
    page_free(&glyphs->page);
    free(glyphs);
}

// Looks beside the program, and then where Debian, Fedora, Arch and others install it.
static TTF_Font *find_font(const char *file) {
    char *program = SDL_GetBasePath();
    const char *const folders[] = {program,
                                   "/usr/share/fonts/truetype/dejavu/",
                                   "/usr/share/fonts/dejavu-sans-fonts/",
                                   "/usr/share/fonts/TTF/",
                                   "/usr/share/fonts/dejavu/",
                                   "/usr/share/fonts/truetype/"};
    TTF_Font *font = NULL;
    for (size_t i = 0; !font && i < COUNT_OF(folders); i++) {
        char path[FOLDER_PATH_BYTES];
        if (folders[i] &&
            snprintf(path, sizeof path, "%s%s", folders[i], file) < (int)sizeof path) {
            font = TTF_OpenFont(path, GLYPH_SIZE_MAX);
        }
    }
    SDL_free(program);
    return font;
}

bool glyphs_open(Glyphs *glyphs, Canvas *canvas, bool bold, FontMetrics *out) {
    Font *font = &glyphs->fonts[bold];
    if (!font->tried) {
        const char *file = bold ? "DejaVuSans-Bold.ttf" : "DejaVuSans.ttf";
        *font = (Font){.font = find_font(file), .tried = true, .size = GLYPH_SIZE_MAX};
        if (font->font) {
            TTF_SetFontHinting(font->font, TTF_HINTING_LIGHT);
            font->metrics = (FontMetrics){(float)TTF_FontAscent(font->font) / GLYPH_SIZE_MAX,
                                          (float)TTF_FontHeight(font->font) / GLYPH_SIZE_MAX};
        } else {
            canvas_warn(canvas,
                        "text is not drawn, as %s was not found; install fonts-dejavu-core, or "
                        "put that file beside the program",
                        file);
        }
    }
    *out = font->metrics;
    return font->font != NULL;
}

static TTF_Font *font_at(Glyphs *glyphs, Face face) {
    Font *font = &glyphs->fonts[face.bold];
    if (font->size != face.size) {
        TTF_SetFontSize(font->font, (int)face.size);
        font->size = face.size;
    }
    return font->font;
}

// Puts `part` of a letter on the page, in a clear margin half of which belongs to the piece.
static Piece store(Glyphs *glyphs, Batch *batch, const Image *image, SDL_Rect part) {
    stbrp_rect spot = {.w = part.w + 2 * MARGIN, .h = part.h + 2 * MARGIN};
    if (!stbrp_pack_rects(&glyphs->packer, &spot, 1)) {
        batch_flush(batch);
        wipe(glyphs);
        if (!stbrp_pack_rects(&glyphs->packer, &spot, 1)) {
            return (Piece){0};
        }
    }
    Page *page = &glyphs->page;
    const Image clear = {&(SDL_Color){255, 255, 255, 0}, 1, 1};
    image_copy(&clear, (SDL_Rect){0, 0, spot.w, spot.h}, &page->image, spot.x, spot.y);
    for (int y = 0; y < part.h; y++) {
        for (int x = 0; x < part.w; x++) {
            image_at(&page->image, spot.x + MARGIN + x, spot.y + MARGIN + y)->a =
                image_at(image, part.x + x, part.y + y)->a;
        }
    }
    page_update(page, (SDL_Rect){spot.x, spot.y, spot.w, spot.h});
    return page_piece(page, (SDL_Rect){spot.x + 1, spot.y + 1, part.w + 2, part.h + 2});
}

static Glyph rasterise(Glyphs *glyphs, Batch *batch, Face face, uint32_t character) {
    TTF_Font *font = font_at(glyphs, face);
    int left = 0, top = 0, advance = 0;
    TTF_GlyphMetrics32(font, character, &left, NULL, NULL, &top, &advance);
    Glyph glyph = {.advance = (float)advance};
    SDL_Surface *surface =
        TTF_RenderGlyph32_Blended(font, character, (SDL_Color){255, 255, 255, 255});
    Image image = {0};
    if (surface && image_from_surface(surface, &image)) {
        const SDL_Rect part = image_visible_part(&image);
        // The surface is a line high and begins at the pen, unless the letter sticks out of that.
        const int x = part.x + SDL_min(left, 0), y = SDL_max(TTF_FontAscent(font), top) - part.y;
        glyph.box =
            (Box){(float)(x - 1), (float)(y - part.h - 1), (float)(x + part.w + 1), (float)(y + 1)};
        glyph.piece = part.w > 0 ? store(glyphs, batch, &image, part) : (Piece){0};
    }
    image_free(&image);
    SDL_FreeSurface(surface);
    return glyph;
}

const Glyph *glyphs_get(Glyphs *glyphs, Batch *batch, Face face, uint32_t character) {
    const uint64_t key = (uint64_t)face.bold << 48 | (uint64_t)face.size << 32 | character;
    Glyph *glyph = memo_find(&glyphs->glyphs, key);
    if (!glyph) {
        const Glyph made = rasterise(glyphs, batch, face, character);
        glyph = memo_add(&glyphs->glyphs, key);
        *glyph = made;
    }
    return glyph;
}

float glyphs_kerning(Glyphs *glyphs, Face face, uint32_t before, uint32_t character) {
    const uint64_t key = (uint64_t)face.bold << 63 | (uint64_t)before << 32 | character;
    float *ems = memo_find(&glyphs->kernings, key);
    if (!ems) {
        TTF_Font *font = font_at(glyphs, (Face){GLYPH_SIZE_MAX, face.bold});
        ems = memo_add(&glyphs->kernings, key);
        *ems = (float)TTF_GetFontKerningSizeGlyphs32(font, before, character) / GLYPH_SIZE_MAX;
    }
    return *ems == 0 ? 0 : roundf(*ems * (float)face.size);
}
