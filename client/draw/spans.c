#include "client/draw/spans.h"

#include <stdlib.h>

// Each row of pixels is sampled along several lines, and exactly along each.
enum { SIDE_MAX = 8192, SAMPLES = 8, STEPS = 256, WHOLE = SAMPLES * STEPS };

typedef struct {
    float x; // At `top`.
    float slope;
    float top;
    float bottom;
    uint32_t next; // One more than the index of the next edge that starts in the same row.
    int8_t winding;
    bool is_stroke;
} Edge;

typedef struct {
    float x;
    const Edge *edge;
} Crossing;

// It reaches as far as the next one.
typedef struct {
    int x;
    SDL_Color color;
} Run;

typedef struct {
    Run runs[SIDE_MAX + 2];
    uint32_t count;
} Row;

struct Spans {
    Edge edges[SPANS_EDGES_MAX];
    uint32_t starts[SIDE_MAX]; // For each row, as `next`.
    Crossing active[SPANS_EDGES_MAX];
    uint32_t active_count;
    int32_t changes[SIDE_MAX + 2][2]; // In cover from the pixel before, by fill and by stroke.
    uint64_t changed[SIDE_MAX / 64 + 1];
    Row rows[2];
};

Spans *spans_create(void) {
    return calloc(1, sizeof(Spans));
}

void spans_destroy(Spans *spans) {
    free(spans);
}

// One side of the stroke. Inside a turn it goes by way of the corner, so that a short side leaves
// no hole and throws out no spike.
static uint32_t outline_side(const Contour *contour, float distance, SpanEdge *out) {
    uint32_t count = 0;
    for (uint32_t i = 0; i < contour->count; i++) {
        const Corner corner = contour_corner(contour, i);
        const Vec2 inside[] = {corner.before, {0, 0}, corner.after};
        const bool is_outside = corner.turns_left == (distance > 0);
        for (uint32_t k = 0; k < (is_outside ? corner.fan_count : COUNT_OF(inside)); k++) {
            out[count++].from =
                vec2_add_scaled(corner.point, is_outside ? corner.fan[k] : inside[k], distance);
        }
    }
    for (uint32_t i = 0; i < count; i++) {
        out[i].to = out[(i + 1) % count].from;
    }
    for (uint32_t i = 0; i < count; i++) {
        const SpanEdge edge = out[i];
        out[i] = distance > 0 ? (SpanEdge){edge.from, edge.to, true}
                              : (SpanEdge){edge.to, edge.from, true};
    }
    return count;
}

uint32_t spans_outline(const Contour *contour, bool is_filled, SpanEdge out[SPANS_EDGES_MAX]) {
    uint32_t count = 0;
    for (; is_filled && !contour->is_open && count < contour->count; count++) {
        out[count] = (SpanEdge){contour->points[count],
                                contour->points[(count + 1) % contour->count], false};
    }
    if (contour->half_width > 0) {
        count += outline_side(contour, contour->half_width, out + count);
        count += contour->is_open ? 0 : outline_side(contour, -contour->half_width, out + count);
    }
    return count;
}

// Lists the edges by their first rows, and gives the rows that they span.
static SDL_Point list_edges(Spans *spans, const SpanEdge *edges, uint32_t count,
                            const Transform *to_pixels, float height) {
    SDL_Point rows = {SIDE_MAX, 0};
    for (uint32_t i = 0; i < count; i++) {
        const Vec2 from = transform_point(*to_pixels, edges[i].from);
        const Vec2 to = transform_point(*to_pixels, edges[i].to);
        const Vec2 upper = from.y < to.y ? from : to, lower = from.y < to.y ? to : from;
        const float top = batch_most(upper.y, 0), bottom = batch_least(lower.y, height);
        if (upper.y < lower.y && top < bottom) {
            const float slope = (lower.x - upper.x) / (lower.y - upper.y);
            const int row = (int)top;
            spans->edges[i] = (Edge){upper.x + slope * (top - upper.y),
                                     slope,
                                     top,
                                     bottom,
                                     spans->starts[row],
                                     from.y < to.y ? 1 : -1,
                                     edges[i].is_stroke};
            spans->starts[row] = i + 1;
            rows = (SDL_Point){SDL_min(rows.x, row), SDL_max(rows.y, (int)ceilf(bottom))};
        }
    }
    return rows;
}

static void update_active(Spans *spans, int row) {
    uint32_t kept = 0;
    for (uint32_t i = 0; i < spans->active_count; i++) {
        if (spans->active[i].edge->bottom > (float)row) {
            spans->active[kept++] = spans->active[i];
        }
    }
    for (uint32_t next = spans->starts[row]; next; next = spans->edges[next - 1].next) {
        spans->active[kept++].edge = &spans->edges[next - 1];
    }
    spans->starts[row] = 0;
    spans->active_count = kept;
}

static void change_cover(Spans *spans, float x, int layer, int sign) {
    const int place = (int)(x * STEPS + 0.5F), pixel = place / STEPS, part = place % STEPS;
    spans->changes[pixel][layer] += sign * (STEPS - part);
    spans->changes[pixel + 1][layer] += sign * part;
    spans->changed[pixel / 64] |= (uint64_t)1 << pixel % 64;
    spans->changed[(pixel + 1) / 64] |= (uint64_t)1 << (pixel + 1) % 64;
}

static void sample(Spans *spans, float y, float width) {
    Crossing *active = spans->active;
    for (uint32_t i = 0; i < spans->active_count; i++) { // They are all but sorted already.
        const Edge *edge = active[i].edge;
        const float x = batch_least(batch_most(edge->x + edge->slope * (y - edge->top), 0), width);
        uint32_t place = i;
        for (; place > 0 && active[place - 1].x > x; place--) {
            active[place] = active[place - 1];
        }
        active[place] = (Crossing){x, edge};
    }
    int windings[2] = {0}, layer = -1;
    for (uint32_t i = 0; i < spans->active_count; i++) {
        const Edge *edge = active[i].edge;
        windings[edge->is_stroke] += y >= edge->top && y < edge->bottom ? edge->winding : 0;
        const int entered = windings[1] ? 1 : windings[0] ? 0 : -1;
        if (entered != layer && layer >= 0) {
            change_cover(spans, active[i].x, layer, -1);
        }
        if (entered != layer && entered >= 0) {
            change_cover(spans, active[i].x, entered, 1);
        }
        layer = entered;
    }
}

static SDL_Color mix(const SDL_Color colors[2], const int32_t cover[2]) {
    const int32_t fill = cover[0] * colors[0].a, stroke = cover[1] * colors[1].a;
    const int32_t both = fill + stroke;
    return both <= 0 ? (SDL_Color){0}
                     : (SDL_Color){(Uint8)((colors[0].r * fill + colors[1].r * stroke) / both),
                                   (Uint8)((colors[0].g * fill + colors[1].g * stroke) / both),
                                   (Uint8)((colors[0].b * fill + colors[1].b * stroke) / both),
                                   (Uint8)((both + WHOLE / 2) / WHOLE)};
}

static void gather_runs(Spans *spans, const SDL_Color colors[2], int width, Row *row) {
    int32_t cover[2] = {0};
    SDL_Color last = {0};
    row->count = 0;
    for (int word = 0; word <= (width + 1) / 64; word++) {
        for (uint64_t *bits = &spans->changed[word]; *bits; *bits &= *bits - 1) {
            const int x = 64 * word + __builtin_ctzll(*bits);
            cover[0] += spans->changes[x][0];
            cover[1] += spans->changes[x][1];
            spans->changes[x][0] = spans->changes[x][1] = 0;
            const SDL_Color color = mix(colors, cover);
            if (memcmp(&color, &last, sizeof color) != 0) {
                row->runs[row->count++] = (Run){x, color};
                last = color;
            }
        }
    }
}

static void draw_rows(Batch *batch, const Row *row, int top, int bottom, Blend blend) {
    const Piece white = page_white(batch->page);
    for (uint32_t i = 0; i + 1 < row->count; i++) {
        const Run *run = &row->runs[i];
        if (run->color.a > 0) {
            batch_piece(batch, &white, &TRANSFORM_IDENTITY,
                        (Box){(float)run[0].x, (float)bottom, (float)run[1].x, (float)top},
                        (Paint){run->color, blend});
        }
    }
}

void spans_draw(Spans *spans, Batch *batch, const SpanEdge *edges, uint32_t count,
                const Transform *to_pixels, const SDL_Color colors[2], Blend blend) {
    const float width = batch_least(batch->size.x, SIDE_MAX);
    const SDL_Point rows =
        list_edges(spans, edges, count, to_pixels, batch_least(batch->size.y, SIDE_MAX));
    Row *held = &spans->rows[0], *fresh = &spans->rows[1]; // Like rows are drawn as one.
    int held_from = rows.x;
    held->count = spans->active_count = 0;
    for (int row = rows.x; row < rows.y; row++) {
        update_active(spans, row);
        for (int i = 0; i < SAMPLES; i++) {
            sample(spans, (float)row + ((float)i + 0.5F) / SAMPLES, width);
        }
        gather_runs(spans, colors, (int)width, fresh);
        if (fresh->count != held->count ||
            memcmp(fresh->runs, held->runs, held->count * sizeof(Run)) != 0) {
            draw_rows(batch, held, held_from, row, blend);
            Row *spare = held;
            held = fresh;
            fresh = spare;
            held_from = row;
        }
    }
    draw_rows(batch, held, held_from, rows.y, blend);
}
