#include "client/draw/pack.h"

#include <stdlib.h>

static Status no_memory(Error *error) {
    return error_set(error, STATUS_NO_MEMORY, "no memory to pack the images");
}

static uint32_t cuts_along(int side) {
    return (uint32_t)((side + PACK_CUT_SIDE_MAX - 1) / PACK_CUT_SIDE_MAX);
}

static void cut_up(SDL_Rect whole, PackCut *cuts) {
    for (int y = 0; y < whole.h; y += PACK_CUT_SIDE_MAX) {
        for (int x = 0; x < whole.w; x += PACK_CUT_SIDE_MAX) {
            cuts++->part =
                (SDL_Rect){whole.x + x, whole.y + y, SDL_min(whole.w - x, PACK_CUT_SIDE_MAX),
                           SDL_min(whole.h - y, PACK_CUT_SIDE_MAX)};
        }
    }
}

static bool list_cuts(Pack *pack, const Cutout *cutouts, uint32_t count) {
    pack->frames = calloc(count + 1, sizeof *pack->frames);
    if (!pack->frames) {
        return false;
    }
    pack->frame_count = count;
    for (uint32_t i = 0; i < count; i++) {
        const Cutout *cutout = &cutouts[i];
        pack->frames[i] = (PackFrame){cutout->size, cutout->visible, pack->cut_count,
                                      cuts_along(cutout->kept.w) * cuts_along(cutout->kept.h)};
        pack->cut_count += pack->frames[i].cut_count;
    }
    pack->cuts = calloc(pack->cut_count + 1, sizeof *pack->cuts);
    for (uint32_t i = 0; pack->cuts && i < count; i++) {
        cut_up(cutouts[i].kept, &pack->cuts[pack->frames[i].first_cut]);
    }
    return pack->cuts != NULL;
}

static Status place_cuts(Pack *pack, bool may_turn, Bins *bins, Error *error) {
    BinItem *items = calloc(pack->cut_count + 1, sizeof *items);
    if (!items) {
        return no_memory(error);
    }
    for (uint32_t i = 0; i < pack->cut_count; i++) {
        items[i].width = pack->cuts[i].part.w + 2 * PACK_BORDER;
        items[i].height = pack->cuts[i].part.h + 2 * PACK_BORDER;
    }
    const Status status =
        bins_fill(items, pack->cut_count, (BinRules){PAGE_WHITE_SIDE, may_turn}, bins, error);
    for (uint32_t i = 0; i < pack->cut_count; i++) {
        PackCut *cut = &pack->cuts[i];
        cut->page = items[i].page;
        cut->corner = (SDL_Point){items[i].x + PACK_BORDER, items[i].y + PACK_BORDER};
        cut->turns = items[i].is_turned;
    }
    free(items);
    return status;
}

static void paste(const Cutout *cutout, const PackCut *cut, Image *page) {
    const SDL_Rect part = {cut->part.x - cutout->kept.x - PACK_BORDER,
                           cut->part.y - cutout->kept.y - PACK_BORDER,
                           cut->part.w + 2 * PACK_BORDER, cut->part.h + 2 * PACK_BORDER};
    (cut->turns ? image_copy_turned : image_copy)(
        &cutout->image, part, page, cut->corner.x - PACK_BORDER, cut->corner.y - PACK_BORDER);
}

Status pack_create(const Cutout *cutouts, uint32_t count, bool may_turn, Pack *out, Error *error) {
    *out = (Pack){0};
    Bins bins = {0};
    const Status status =
        list_cuts(out, cutouts, count) ? place_cuts(out, may_turn, &bins, error) : no_memory(error);
    if (status != STATUS_OK) {
        return status;
    }
    if (bins.count == 0) { // Frames with nothing to show still need a page to be listed on.
        bins = (Bins){{{PAGE_WHITE_SIDE, PAGE_WHITE_SIDE}}, 1};
    }
    for (uint32_t i = 0; i < bins.count; i++) {
        if (!image_create(bins.sizes[i].x, bins.sizes[i].y, &out->pages[out->page_count++])) {
            return no_memory(error);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        const PackCut *cuts = &out->cuts[out->frames[i].first_cut];
        for (const PackCut *cut = cuts; cut < cuts + out->frames[i].cut_count; cut++) {
            paste(&cutouts[i], cut, &out->pages[cut->page]);
        }
    }
    return STATUS_OK;
}

void pack_free(Pack *pack) {
    for (uint32_t i = 0; i < pack->page_count; i++) {
        image_free(&pack->pages[i]);
    }
    free(pack->frames);
    free(pack->cuts);
    *pack = (Pack){0};
}

SDL_Rect pack_locate(const PackCut *cut, SDL_Rect part) {
    const int x = part.x - cut->part.x, y = part.y - cut->part.y;
    return cut->turns ? (SDL_Rect){cut->corner.x + cut->part.h - y - part.h, cut->corner.y + x,
                                   part.h, part.w}
                      : (SDL_Rect){cut->corner.x + x, cut->corner.y + y, part.w, part.h};
}
