#include "client/draw/quad_list.h"

static const float PIXEL_TOLERANCE = 1.0F / 16;
static const float TEXTURE_TOLERANCE = 0.1F / PAGE_SIDE_MAX;

void quad_list_begin(QuadList *list, Vec2 origin) {
    list->quads.count = 0;
    list->origin = origin;
    list->bounds = (Box){INFINITY, INFINITY, -INFINITY, -INFINITY};
}

void quad_list_free(QuadList *list) {
    array_free(&list->quads);
}

void quad_list_add(QuadList *list, const Batch *batch, uint32_t count) {
    if (!array_reserve(&list->quads, (size_t)list->quads.count + count)) {
        return;
    }
    Box bounds = list->bounds;
    for (size_t i = 0; i < count; i++) {
        RecordedQuad *quad = &list->quads.items[list->quads.count++];
        quad->page = batch->page;
        quad->blend = batch->blend;
        for (size_t corner = 0; corner < 4; corner++) {
            SDL_Vertex vertex = batch->vertices[4 * i + corner];
            const float x = vertex.position.x + list->origin.x;
            const float y = vertex.position.y + list->origin.y;
            vertex.position = (SDL_FPoint){x, y};
            quad->corners[corner] = vertex;
            bounds = (Box){batch_least(x, bounds.left), batch_least(y, bounds.bottom),
                           batch_most(x, bounds.right), batch_most(y, bounds.top)};
        }
    }
    list->bounds = bounds;
}

static bool is_within(SDL_FPoint a, SDL_FPoint b, float tolerance) {
    return fabsf(a.x - b.x) <= tolerance && fabsf(a.y - b.y) <= tolerance;
}

static bool corners_match(const SDL_Vertex *a, const SDL_Vertex *b) {
    return is_within(a->position, b->position, PIXEL_TOLERANCE) &&
           is_within(a->tex_coord, b->tex_coord, TEXTURE_TOLERANCE) && a->color.r == b->color.r &&
           a->color.g == b->color.g && a->color.b == b->color.b &&
           abs(a->color.a - b->color.a) <= 1;
}

bool quad_list_matches(const QuadList *a, const QuadList *b) {
    bool same = a->quads.count == b->quads.count;
    for (uint32_t i = 0; same && i < a->quads.count; i++) {
        const RecordedQuad *first = &a->quads.items[i], *second = &b->quads.items[i];
        same = first->page == second->page && first->blend == second->blend;
        for (int corner = 0; same && corner < 4; corner++) {
            same = corners_match(&first->corners[corner], &second->corners[corner]);
        }
    }
    return same;
}

void quad_list_play(const QuadList *list, Batch *batch, const Transform *to_pixels, float alpha,
                    const Blend blends[BLEND_COUNT]) {
    for (uint32_t i = 0; i < list->quads.count; i++) {
        RecordedQuad quad = list->quads.items[i];
        Quad place;
        for (int corner = 0; corner < 4; corner++) {
            SDL_Vertex *vertex = &quad.corners[corner];
            const Vec2 at =
                transform_point(*to_pixels, (Vec2){vertex->position.x, vertex->position.y});
            place.corners[corner] = at;
            vertex->position = (SDL_FPoint){at.x, at.y};
            vertex->color.a = (Uint8)((float)vertex->color.a * alpha + 0.5F);
        }
        const Box bounds = batch_bounds(&place);
        if (!batch_sees(batch, bounds)) {
            continue;
        }
        if (bounds.left > -BATCH_GUARD && bounds.right < batch->size.x + BATCH_GUARD &&
            bounds.bottom > -BATCH_GUARD && bounds.top < batch->size.y + BATCH_GUARD) {
            memcpy(batch_take(batch, quad.page, blends[quad.blend]), quad.corners,
                   sizeof quad.corners);
        } else {
            batch_polygon(batch, quad.page, blends[quad.blend], quad.corners, 4);
        }
    }
}
