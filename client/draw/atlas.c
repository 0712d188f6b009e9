#include "client/draw/atlas.h"

#include <stb_rect_pack.h>
#include <stdlib.h>

#include "shared/base/array.h"

enum { BORDER = 1, CUT_SIDE_MAX = PAGE_SIDE_MAX - PAGE_WHITE_SIDE - 2 * BORDER };

// What will become one piece.
typedef struct {
    const Image *image;
    SDL_Rect part;
} Cut;

typedef ARRAY(Cut) Cuts;

// One transparent pixel is kept all round, so that a filtered edge fades as it would untrimmed.
static SDL_Rect trim(const Image *image) {
    SDL_Rect part = image_visible_part(image);
    if (part.w > 0) {
        const SDL_Rect grown = {part.x - 1, part.y - 1, part.w + 2, part.h + 2};
        SDL_IntersectRect(&grown, &(SDL_Rect){0, 0, image->width, image->height}, &part);
    }
    return part;
}

static bool cut_up(const Image *image, Cuts *cuts) {
    const SDL_Rect whole = trim(image);
    for (int y = 0; y < whole.h; y += CUT_SIDE_MAX) {
        for (int x = 0; x < whole.w; x += CUT_SIDE_MAX) {
            const SDL_Rect part = {whole.x + x, whole.y + y, SDL_min(whole.w - x, CUT_SIDE_MAX),
                                   SDL_min(whole.h - y, CUT_SIDE_MAX)};
            if (!array_push(cuts, (Cut){image, part})) {
                return false;
            }
        }
    }
    return true;
}

static Piece paste(Page *page, const Cut *cut, const stbrp_rect *spot) {
    const SDL_Rect part = cut->part;
    image_copy(cut->image, (SDL_Rect){part.x - BORDER, part.y - BORDER, spot->w, spot->h},
               &page->image, spot->x, spot->y);
    Piece piece = page_piece(page, (SDL_Rect){spot->x + BORDER, spot->y + BORDER, part.w, part.h});
    const float width = (float)cut->image->width, height = (float)cut->image->height;
    piece.place = (Box){(float)part.x / width, 1 - (float)(part.y + part.h) / height,
                        (float)(part.x + part.w) / width, 1 - (float)part.y / height};
    return piece;
}

static int power_of_two_from(int least) {
    int power = PAGE_WHITE_SIDE;
    while (power < least) {
        power *= 2;
    }
    return power;
}

// Makes a page of as many as fit, and leaves the rest at the front of `spots`.
static bool fill_page(Atlas *atlas, const Cuts *cuts, stbrp_rect *spots, uint32_t *count) {
    stbrp_context packer;
    stbrp_node nodes[PAGE_SIDE_MAX];
    stbrp_init_target(&packer, PAGE_SIDE_MAX, PAGE_SIDE_MAX, nodes, PAGE_SIDE_MAX);
    stbrp_pack_rects(&packer, &(stbrp_rect){.w = PAGE_WHITE_SIDE, .h = PAGE_WHITE_SIDE}, 1);
    stbrp_pack_rects(&packer, spots, (int)*count);
    int width = 0, height = 0;
    for (const stbrp_rect *spot = spots; spot < spots + *count; spot++) {
        if (spot->was_packed) {
            width = SDL_max(width, spot->x + spot->w);
            height = SDL_max(height, spot->y + spot->h);
        }
    }
    Page *page = &atlas->pages[atlas->page_count++];
    if (!page_create(power_of_two_from(width), power_of_two_from(height), page)) {
        return false;
    }
    uint32_t left = 0;
    for (const stbrp_rect *spot = spots; spot < spots + *count; spot++) {
        if (spot->was_packed) {
            atlas->pieces[spot->id] = paste(page, &cuts->items[spot->id], spot);
        } else {
            spots[left++] = *spot;
        }
    }
    *count = left;
    return true;
}

static Status fill_pages(Atlas *atlas, const Cuts *cuts) {
    atlas->pieces = calloc(cuts->count + 1, sizeof *atlas->pieces);
    stbrp_rect *spots = calloc(cuts->count + 1, sizeof *spots);
    bool has_memory = atlas->pieces && spots;
    for (uint32_t i = 0; has_memory && i < cuts->count; i++) {
        const SDL_Rect part = cuts->items[i].part;
        spots[i] = (stbrp_rect){.id = (int)i, .w = part.w + 2 * BORDER, .h = part.h + 2 * BORDER};
    }
    uint32_t left = cuts->count;
    while (has_memory && left > 0 && atlas->page_count < ATLAS_PAGES_MAX) {
        has_memory = fill_page(atlas, cuts, spots, &left);
    }
    free(spots);
    return !has_memory ? STATUS_NO_MEMORY : left > 0 ? STATUS_FULL : STATUS_OK;
}

Status atlas_pack(Atlas *atlas, const Image *images, Frame *frames, uint32_t count, Error *error) {
    Cuts cuts = {0};
    Status status = STATUS_OK;
    for (uint32_t i = 0; status == STATUS_OK && i < count; i++) {
        const uint32_t before = cuts.count;
        status = cut_up(&images[i], &cuts) ? STATUS_OK : STATUS_NO_MEMORY;
        frames[i].piece_count = cuts.count - before;
    }
    if (status == STATUS_OK) {
        status = fill_pages(atlas, &cuts);
    }
    array_free(&cuts);
    if (status == STATUS_FULL) {
        return error_set(error, status,
                         "the images need more than %d pages of %d x %d pixels; use fewer or "
                         "smaller ones",
                         ATLAS_PAGES_MAX, PAGE_SIDE_MAX, PAGE_SIDE_MAX);
    }
    if (status != STATUS_OK) {
        return error_set(error, status, "no memory to pack the images");
    }
    for (uint32_t i = 0, first = 0; i < count; first += frames[i++].piece_count) {
        frames[i].pieces = &atlas->pieces[first];
    }
    return STATUS_OK;
}

void atlas_free(Atlas *atlas) {
    for (uint32_t i = 0; i < atlas->page_count; i++) {
        page_free(&atlas->pages[i]);
    }
    free(atlas->pieces);
    *atlas = (Atlas){0};
}
