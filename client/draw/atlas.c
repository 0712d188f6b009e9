#include "client/draw/atlas.h"

#include <stdlib.h>

#include "client/draw/packing.h"

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory for the game's images");
}

static int power_of_two_from(int least) {
    int power = PAGE_WHITE_SIDE;
    while (power < least) {
        power *= 2;
    }
    return power;
}

static Status add_pages(Atlas *atlas, const Bins *bins, bool is_nearest, Error *error) {
    if (atlas->page_count + bins->count > ATLAS_PAGES_MAX) {
        return error_set(error, STATUS_FULL,
                         "the images need more than %d pages; use fewer or smaller ones",
                         ATLAS_PAGES_MAX);
    }
    for (const SDL_Point *size = bins->sizes; size < bins->sizes + bins->count; size++) {
        Page *page = &atlas->pages[atlas->page_count++];
        if (!page_create(power_of_two_from(size->x), power_of_two_from(size->y), page)) {
            return no_memory(error);
        }
        page->is_nearest = is_nearest;
    }
    return STATUS_OK;
}

// All but the free corner, which at the page's own corner must stay white.
static void move_pixels(Image *image, Page *page, const BinItem *spot) {
    for (int y = 0; y < image->height; y++) {
        const int x = y < PAGE_WHITE_SIDE ? PAGE_WHITE_SIDE : 0;
        memcpy(image_at(&page->image, spot->x + x, spot->y + y), image_at(image, x, y),
               (size_t)(image->width - x) * sizeof(SDL_Color));
    }
    image_free(image);
}

static Piece make_piece(const PackCut *cut, SDL_Point size, Page *page, const BinItem *spot) {
    const SDL_Rect part = cut->part, used = pack_locate(cut, part);
    Piece piece = page_piece(page, (SDL_Rect){spot->x + used.x, spot->y + used.y, used.w, used.h});
    if (cut->turns) {
        const Box upright = piece.source;
        piece.source = (Box){upright.left, upright.top, upright.right, upright.bottom};
        piece.is_turned = true;
    }
    const float width = (float)size.x, height = (float)size.y;
    piece.place = (Box){(float)part.x / width, 1 - (float)(part.y + part.h) / height,
                        (float)(part.x + part.w) / width, 1 - (float)part.y / height};
    return piece;
}

// `spots` says where on `pages` each of the pack's own pages goes.
static void mount_pack(Pack *pack, Page *pages, const BinItem *spots, Piece *pieces) {
    for (uint32_t i = 0; i < pack->page_count; i++) {
        move_pixels(&pack->pages[i], &pages[spots[i].page], &spots[i]);
    }
    for (const PackFrame *frame = pack->frames; frame < pack->frames + pack->frame_count; frame++) {
        for (uint32_t i = frame->first_cut; i < frame->first_cut + frame->cut_count; i++) {
            const BinItem *spot = &spots[pack->cuts[i].page];
            pieces[i] = make_piece(&pack->cuts[i], frame->size, &pages[spot->page], spot);
        }
    }
}

// Mounts the groups of one kind of filtering. `spots` has room for all of their pages.
static Status mount_kind(Atlas *atlas, PackingGroup *groups, uint32_t count, bool is_nearest,
                         BinItem *spots, Error *error) {
    uint32_t spot_count = 0;
    for (const PackingGroup *group = groups; group < groups + count; group++) {
        for (uint32_t i = 0; group->is_nearest == is_nearest && i < group->pack.page_count; i++) {
            const Image *image = &group->pack.pages[i];
            spots[spot_count++] = (BinItem){.width = image->width, .height = image->height};
        }
    }
    Page *pages = &atlas->pages[atlas->page_count];
    Bins bins;
    Status status = bins_fill(spots, spot_count, (BinRules){0}, &bins, error);
    if (status == STATUS_OK) {
        status = add_pages(atlas, &bins, is_nearest, error);
    }
    Piece *pieces = atlas->pieces;
    for (PackingGroup *group = groups; status == STATUS_OK && group < groups + count; group++) {
        if (group->is_nearest == is_nearest) {
            mount_pack(&group->pack, pages, spots, pieces);
            spots += group->pack.page_count;
        }
        pieces += group->pack.cut_count;
    }
    return status;
}

Status atlas_mount(Atlas *atlas, PackingGroup *groups, uint32_t count, Error *error) {
    size_t cut_count = 0, page_count = 0;
    for (uint32_t i = 0; i < count; i++) {
        cut_count += groups[i].pack.cut_count;
        page_count += groups[i].pack.page_count;
    }
    atlas->pieces = calloc(cut_count + 1, sizeof *atlas->pieces);
    BinItem *spots = calloc(page_count + 1, sizeof *spots);
    Status status = atlas->pieces && spots ? mount_kind(atlas, groups, count, false, spots, error)
                                           : no_memory(error);
    if (status == STATUS_OK) {
        status = mount_kind(atlas, groups, count, true, spots, error);
    }
    free(spots);
    return status;
}

void atlas_free(Atlas *atlas) {
    for (uint32_t i = 0; i < atlas->page_count; i++) {
        page_free(&atlas->pages[i]);
    }
    free(atlas->pieces);
    *atlas = (Atlas){0};
}

void atlas_forget_textures(Atlas *atlas) {
    for (uint32_t i = 0; i < atlas->page_count; i++) {
        page_forget_textures(&atlas->pages[i]);
    }
}
