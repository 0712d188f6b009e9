#include "client/draw/figures.h"

#include "client/draw/mesh.h"
#include "client/draw/spans.h"
#include "shared/base/hash.h"

enum { REMEMBERED = 16384, QUADS_KEPT = 1 << 18, EDGES_KEPT = 1 << 18, POINTS_KEPT = 1 << 18 };
enum { ZOOMS_PER_DOUBLING = 8 };

#define SIZE_STEP 0.0625F // As on the wire.
#define ANCHOR_STEP 0.00025F

// A figure cut into quads or, if there are none, outlined for spans.
typedef struct {
    const MeshQuad *quads;
    const SpanEdge *edges;
    uint32_t count;
} Cut;

typedef struct {
    Figure figure;
    FigureBox box;
} Declared;

// The memos point into the arrays, and each is emptied with its own. Untouched room is not paid
// for.
struct Figures {
    Memo cuts;
    Memo declared;
    Spans *spans;
    uint32_t quad_count;
    uint32_t edge_count;
    uint32_t point_count;
    MeshQuad quads[QUADS_KEPT];
    SpanEdge edges[EDGES_KEPT];
    Vec2 points[POINTS_KEPT];
};

Figures *figures_create(void) {
    Figures *figures = calloc(1, sizeof *figures);
    if (!figures) {
        return NULL;
    }
    figures->spans = spans_create();
    if (!figures->spans || !memo_reserve(&figures->cuts, REMEMBERED, sizeof(Cut)) ||
        !memo_reserve(&figures->declared, REMEMBERED, sizeof(Declared))) {
        figures_destroy(figures);
        return NULL;
    }
    return figures;
}

void figures_destroy(Figures *figures) {
    if (figures) {
        memo_free(&figures->cuts);
        memo_free(&figures->declared);
        spans_destroy(figures->spans);
        free(figures);
    }
}

static uint64_t key_of(const Figure *figure, float pixel, bool wants_mesh) {
    const float numbers[] = {figure->size.x, figure->size.y, figure->corner_radius,
                             figure->stroke ? figure->stroke_width : 0, pixel};
    const uint64_t choices = (uint64_t)figure->kind << 24 | (uint64_t)figure->join << 16 |
                             (uint64_t)figure->cap << 8 | (figure->fill ? 2U : 0U) | wants_mesh;
    const uint64_t key = hash_add_bytes(hash_add(0, choices), numbers, sizeof numbers);
    return figure->point_count
               ? hash_add_bytes(key, figure->points, figure->point_count * sizeof(Vec2))
               : key;
}

static Cut cut_up(Figures *figures, const Figure *figure, float pixel, bool wants_mesh) {
    if (figures->quad_count + MESH_QUADS_MAX > QUADS_KEPT ||
        figures->edge_count + SPANS_EDGES_MAX > EDGES_KEPT) {
        memo_clear(&figures->cuts);
        figures->quad_count = figures->edge_count = 0;
    }
    Contour contour;
    contour_trace(&contour, figure, pixel);
    MeshQuad *quads = &figures->quads[figures->quad_count];
    uint32_t count = wants_mesh && contour.count ? mesh_build(&contour, figure->fill, quads) : 0;
    if (count > 0) {
        figures->quad_count += count;
        return (Cut){.quads = quads, .count = count};
    }
    SpanEdge *edges = &figures->edges[figures->edge_count];
    count = spans_outline(&contour, figure->fill, edges);
    figures->edge_count += count;
    return (Cut){.edges = edges, .count = count};
}

static Cut cut_of(Figures *figures, const Figure *figure, float pixel, bool wants_mesh) {
    const uint64_t key = key_of(figure, pixel, wants_mesh);
    Cut *cut = memo_find(&figures->cuts, key);
    if (!cut) {
        const Cut made = cut_up(figures, figure, pixel, wants_mesh);
        cut = memo_add(&figures->cuts, key);
        *cut = made;
    }
    return *cut;
}

static SDL_Color ink_of(uint32_t color, SDL_Color by, float strength) {
    const float unit = 1.0F / (255 * 255);
    return batch_color((float)((color >> 24) * by.r) * unit,
                       (float)((color >> 16 & 0xFF) * by.g) * unit,
                       (float)((color >> 8 & 0xFF) * by.b) * unit,
                       (float)((color & 0xFF) * by.a) * unit * strength);
}

static void draw_mesh(Batch *batch, Cut cut, const Transform *to_pixels,
                      const SDL_Color inks[INK_COUNT], Blend blend, bool is_near) {
    const Box white = page_white(batch->page).source;
    for (const MeshQuad *quad = cut.quads; quad < cut.quads + cut.count; quad++) {
        SDL_Vertex far[4];
        SDL_Vertex *out = is_near ? batch_take(batch, batch->page, blend) : far;
        for (int i = 0; i < 4; i++) {
            const Vec2 place = transform_point(*to_pixels, quad->corners[i]);
            out[i] =
                (SDL_Vertex){{place.x, place.y}, inks[quad->inks[i / 2]], {white.left, white.top}};
        }
        if (!is_near) { // A quad need not be convex, so each half is clipped alone.
            batch_polygon(batch, batch->page, blend, far, 3);
            far[1] = far[0];
            batch_polygon(batch, batch->page, blend, far + 1, 3);
        }
    }
}

static Box bounds_of(const Figure *figure, const Transform *to_pixels, float pixel) {
    const FigureBox box = figure_box(figure);
    const float margin = 2 * figure->stroke_width + 4 * pixel; // The longest miter.
    const Vec2 size = {fabsf(box.size.x), fabsf(box.size.y)};
    const Quad quad = batch_quad(to_pixels, (Box){-box.anchor.x * size.x - margin,
                                                  -box.anchor.y * size.y - margin,
                                                  (1 - box.anchor.x) * size.x + margin,
                                                  (1 - box.anchor.y) * size.y + margin});
    return batch_bounds(&quad);
}

// A mesh has edges of one width in the figure's space, which are one pixel only if this holds.
static bool keeps_shape(const Transform *transform, float zoom) {
    const float area = fabsf(vec2_cross(transform->x_axis, transform->y_axis));
    return area > 0.8F * zoom * zoom;
}

void figures_draw(Canvas *canvas, const Figure *figure, const Transform *to_pixels, Paint paint) {
    Batch *batch = &canvas->batch;
    const float zoom = batch_most(vec2_length(to_pixels->x_axis), vec2_length(to_pixels->y_axis));
    if (!(zoom > 1e-6F && zoom < 1e6F) || (figure_has_points(figure) && figure->point_count == 0)) {
        return;
    }
    const Box bounds = bounds_of(figure, to_pixels, 1 / zoom);
    if (!batch_sees(batch, bounds)) {
        return;
    }
    const float pixel = exp2f(-roundf(log2f(zoom) * ZOOMS_PER_DOUBLING) / ZOOMS_PER_DOUBLING);
    // The software renderer moves each corner to a whole pixel, which would ruin a mesh's edges.
    const Cut cut =
        cut_of(canvas->figures, figure, pixel, !batch->is_software && keeps_shape(to_pixels, zoom));
    // A stroke that is thinner than a pixel is drawn a pixel wide, and fainter.
    const SDL_Color inks[INK_COUNT] = {
        ink_of(figure->fill, paint.color, 1),
        ink_of(figure->stroke, paint.color, batch_unit(figure->stroke_width / pixel)),
        ink_of(figure->fill, paint.color, 0), ink_of(figure->stroke, paint.color, 0)};
    if (cut.quads) {
        draw_mesh(batch, cut, to_pixels, inks, paint.blend,
                  bounds.right - bounds.left < BATCH_GUARD &&
                      bounds.top - bounds.bottom < BATCH_GUARD);
    } else {
        spans_draw(canvas->figures->spans, batch, cut.edges, cut.count, to_pixels, inks,
                   paint.blend);
    }
}

static const Declared *declared_of(Canvas *canvas, const Blob *blob) {
    Figures *figures = canvas->figures;
    Declared *declared = memo_find(&figures->declared, blob->hash);
    if (declared) {
        return declared;
    }
    if (figures->point_count + FIGURE_POINTS_MAX > POINTS_KEPT) {
        memo_clear(&figures->declared);
        figures->point_count = 0;
    }
    declared = memo_add(&figures->declared, blob->hash);
    if (!figure_decode(blob, &figures->points[figures->point_count], &declared->figure)) {
        canvas_warn(canvas, "the server sent a shape that this client cannot read");
        declared->figure = (Figure){0};
    }
    figures->point_count += declared->figure.point_count;
    declared->box = figure_box(&declared->figure);
    return declared;
}

// Numbers are rounded on the wire, which must not move a shape that has not been changed.
static float unrounded(float sent, float own, float step) {
    return fabsf(sent - own) <= step ? own : sent;
}

// Gives the map from the figure's space to the node's. `out` may point into `stretched`.
static Transform fit_to_node(Canvas *canvas, const Placed *placed,
                             Vec2 stretched[FIGURE_POINTS_MAX], Figure *out) {
    const Appearance *look = &placed->node->appearance;
    const Declared *declared = declared_of(canvas, look->declared[DECLARED_SHAPE]);
    const FigureBox own = declared->box;
    const Vec2 size = {unrounded(look->numbers[NUMBER_WIDTH], own.size.x, SIZE_STEP),
                       unrounded(look->numbers[NUMBER_HEIGHT], own.size.y, SIZE_STEP)};
    const Vec2 anchor = {unrounded(look->numbers[NUMBER_ANCHOR_X], own.anchor.x, ANCHOR_STEP),
                         unrounded(look->numbers[NUMBER_ANCHOR_Y], own.anchor.y, ANCHOR_STEP)};
    Figure figure = declared->figure;
    figure.size = size;
    if (size.x != own.size.x || size.y != own.size.y) {
        const Vec2 by = {own.size.x > 0 ? size.x / own.size.x : 1,
                         own.size.y > 0 ? size.y / own.size.y : 1};
        for (uint32_t i = 0; i < figure.point_count; i++) {
            stretched[i] = (Vec2){figure.points[i].x * by.x, figure.points[i].y * by.y};
        }
        figure.points = stretched;
    }
    const bool flips_x = look->words[WORD_FLAGS] & FLAG_FLIP_X;
    const bool flips_y = look->words[WORD_FLAGS] & FLAG_FLIP_Y;
    *out = figure;
    return (Transform){{flips_x ? -1 : 1, 0},
                       {0, flips_y ? -1 : 1},
                       {((flips_x ? 1 - own.anchor.x : own.anchor.x) - anchor.x) * size.x,
                        ((flips_y ? 1 - own.anchor.y : own.anchor.y) - anchor.y) * size.y}};
}

bool figures_node_holds(Canvas *canvas, const Placed *placed, Vec2 point) {
    Vec2 stretched[FIGURE_POINTS_MAX];
    Figure figure;
    Transform from_box;
    return transform_invert(fit_to_node(canvas, placed, stretched, &figure), &from_box) &&
           figure_holds(&figure, transform_point(from_box, point));
}

void figures_draw_node(Canvas *canvas, const Placed *placed) {
    Vec2 stretched[FIGURE_POINTS_MAX];
    Figure figure;
    const Transform into_box = fit_to_node(canvas, placed, stretched, &figure);
    const Transform to_pixels = transform_multiply(layout_to_pixels(canvas, placed), into_box);
    figures_draw(canvas, &figure, &to_pixels, layout_fill(placed));
}
