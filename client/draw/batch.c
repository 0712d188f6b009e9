#include "client/draw/batch.h"

#include "client/draw/quad_list.h"
#include "client/draw/software.h"

enum { CLIPPED_CORNERS_MAX = 24 }; // Eight would do, were arithmetic exact.

void batch_prepare(Batch *batch, SDL_Renderer *renderer) {
    static const uint16_t corners[6] = {0, 1, 2, 0, 2, 3};
    SDL_RendererInfo info;
    batch->renderer = renderer;
    batch->is_software =
        SDL_GetRendererInfo(renderer, &info) == 0 && (info.flags & SDL_RENDERER_SOFTWARE);
    for (uint32_t i = 0; i < COUNT_OF(batch->indices); i++) {
        batch->indices[i] = (uint16_t)(i / 6 * 4 + corners[i % 6]);
    }
}

void batch_begin(Batch *batch, Vec2 size, Page *page) {
    batch->size = size;
    batch->page = page;
    batch->count = batch->quads = batch->draw_calls = 0;
}

// SDL multiplies by colour + 1 - alpha, which is only right for colours that include their alpha.
static void premultiply(SDL_Vertex *vertices, uint32_t count) {
    for (uint32_t i = 0; i < count; i++) {
        SDL_Color *color = &vertices[i].color;
        color->r = (Uint8)(color->r * color->a / 255);
        color->g = (Uint8)(color->g * color->a / 255);
        color->b = (Uint8)(color->b * color->a / 255);
    }
}

void batch_flush(Batch *batch) {
    static const SDL_BlendMode modes[BLEND_COUNT] = {SDL_BLENDMODE_BLEND, SDL_BLENDMODE_ADD,
                                                     SDL_BLENDMODE_MUL, SDL_BLENDMODE_NONE};
    const uint32_t count = batch->count;
    batch->count = 0;
    if (batch->recording) {
        quad_list_add(batch->recording, batch, count);
        return;
    }
    const bool multiplies = batch->blend == BLEND_MULTIPLY;
    SDL_Texture *texture = count ? page_texture(batch->page, batch->renderer, multiplies) : NULL;
    if (!texture) {
        return;
    }
    SDL_Vertex *vertices = batch->vertices;
    if (multiplies) {
        premultiply(vertices, 4 * count);
    }
    SDL_SetTextureBlendMode(texture, modes[batch->blend]);
    if (batch->is_software) {
        software_draw(batch->renderer, texture, vertices, count, batch->indices);
    } else {
        SDL_RenderGeometryRaw(batch->renderer, texture, &vertices->position.x, sizeof *vertices,
                              &vertices->color, sizeof *vertices, &vertices->tex_coord.x,
                              sizeof *vertices, (int)(4 * count), batch->indices, (int)(6 * count),
                              sizeof *batch->indices);
    }
    batch->quads += count;
    batch->draw_calls++;
}

static float mix(float from, float to, double part) {
    return (float)((double)from + ((double)to - (double)from) * part);
}

static SDL_Vertex between(const SDL_Vertex *a, const SDL_Vertex *b, double part) {
    return (SDL_Vertex){
        {mix(a->position.x, b->position.x, part), mix(a->position.y, b->position.y, part)},
        {(Uint8)mix(a->color.r, b->color.r, part), (Uint8)mix(a->color.g, b->color.g, part),
         (Uint8)mix(a->color.b, b->color.b, part), (Uint8)mix(a->color.a, b->color.a, part)},
        {mix(a->tex_coord.x, b->tex_coord.x, part), mix(a->tex_coord.y, b->tex_coord.y, part)}};
}

// Keeps the part where a position's dot product with `outward` is at most `limit`.
static int clip(SDL_Vertex *corners, int count, Vec2 outward, float limit) {
    SDL_Vertex kept[CLIPPED_CORNERS_MAX];
    int kept_count = 0;
    for (int i = 0; i < count && kept_count + 2 <= CLIPPED_CORNERS_MAX; i++) {
        const SDL_Vertex *a = &corners[i], *b = &corners[(i + 1) % count];
        const double a_out =
            (double)vec2_dot(outward, (Vec2){a->position.x, a->position.y}) - (double)limit;
        const double b_out =
            (double)vec2_dot(outward, (Vec2){b->position.x, b->position.y}) - (double)limit;
        if (a_out <= 0) {
            kept[kept_count++] = *a;
        }
        if ((a_out < 0 && b_out > 0) || (a_out > 0 && b_out < 0)) {
            kept[kept_count++] = between(a, b, a_out / (a_out - b_out));
        }
    }
    memcpy(corners, kept, (size_t)kept_count * sizeof *kept);
    return kept_count;
}

// Renderers overflow, or allocate by the pixel, when given what lies far outside their target.
void batch_polygon(Batch *batch, Page *page, Blend blend, const SDL_Vertex *corners, int count) {
    REQUIRE(count == 3 || count == 4);
    SDL_Vertex kept[CLIPPED_CORNERS_MAX];
    for (int i = 0; i < count; i++) {
        kept[i] = corners[i];
        if (!(fabsf(kept[i].position.x) + fabsf(kept[i].position.y) < 1e15F)) {
            return;
        }
    }
    count = clip(kept, count, (Vec2){-1, 0}, 0);
    count = clip(kept, count, (Vec2){0, -1}, 0);
    count = clip(kept, count, (Vec2){1, 0}, batch->size.x);
    count = clip(kept, count, (Vec2){0, 1}, batch->size.y);
    for (int i = 1; i + 1 < count; i += 2) {
        SDL_Vertex *out = batch_take(batch, page, blend);
        out[0] = kept[0];
        out[1] = kept[i];
        out[2] = kept[i + 1];
        out[3] = kept[SDL_min(i + 2, count - 1)];
    }
}

void batch_rectangle(Batch *batch, const Transform *to_pixels, Box box, Paint paint) {
    const Piece white = page_white(batch->page);
    batch_piece(batch, &white, to_pixels, box, paint);
}
