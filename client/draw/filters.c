#include "client/draw/filters.h"

enum {
    SLACK = 512,            // Pixels past the viewport that are made ready for the camera.
    SIGHT_MAX = 1 << 15,    // Pixels to either side: a node that is squashed flat has more.
    SMALL_PIXELS = 1 << 18, // An area that is cheap to filter in every picture...
    LARGE_PIXELS = 1 << 20, // ...and one that is cheap to filter once.
    SMOOTH_SIGMA = 3,       // Pixels to a standard deviation, from which more add nothing.
    PICTURES_TO_FORGET = 300,
    KEPT_BYTES_MAX = 512 << 20, // Without the prints, which have their own limit.
};

// Boxes here are in the recording's pixels, whose origin is the node's and whose y runs down.
typedef struct Filtered {
    uint32_t node;
    uint64_t declaration; // Its hash.
    Filter filter;
    bool multiplies;
    float scale;      // The recording's pixels to one of the node's points.
    float last_scale; // The display's, in the last picture.
    Box window;       // What is outside it is not recorded.
    QuadList latest;
    QuadList printed;
    Print print;
    Box area;         // What the print covers.
    bool is_current;  // The print is of `printed`, with the present filter and scale.
    uint32_t visited; // These two are numbers of pictures.
    uint32_t shown;
} Filtered;

static Box grown(Box box, float x, float y) {
    return (Box){box.left - x, box.bottom - y, box.right + x, box.top + y};
}

static Box common(Box a, Box b) {
    return (Box){batch_most(a.left, b.left), batch_most(a.bottom, b.bottom),
                 batch_least(a.right, b.right), batch_least(a.top, b.top)};
}

static bool holds(Box outer, Box inner) {
    return outer.left <= inner.left && outer.bottom <= inner.bottom && outer.right >= inner.right &&
           outer.top >= inner.top;
}

static Vec2 size_of(Box box) {
    return (Vec2){box.right - box.left, box.top - box.bottom};
}

static void destroy(Filters *filters, Filtered *kept) {
    darkroom_discard(&filters->darkroom, &kept->print);
    quad_list_free(&kept->latest);
    quad_list_free(&kept->printed);
    free(kept);
}

void filters_free(Filters *filters) {
    for (uint32_t i = 0; i < filters->kept.count; i++) {
        destroy(filters, filters->kept.items[i]);
    }
    array_free(&filters->kept);
    id_map_free(&filters->by_node);
    darkroom_free(&filters->darkroom);
    reader_free_unpacker(&filters->unpacker);
    *filters = (Filters){0};
}

static size_t bytes_kept(const Filters *filters) {
    size_t bytes = 0;
    for (uint32_t i = 0; i < filters->kept.count; i++) {
        const Filtered *kept = filters->kept.items[i];
        bytes += sizeof *kept + sizeof(RecordedQuad) * ((size_t)kept->latest.quads.capacity +
                                                        kept->printed.quads.capacity);
    }
    return bytes;
}

void filters_begin(Filters *filters) {
    if (bytes_kept(filters) > KEPT_BYTES_MAX) { // Each picture may bring new nodes.
        filters_free(filters);
    }
    const uint32_t patience = filters->is_full ? 0 : PICTURES_TO_FORGET;
    for (uint32_t i = filters->kept.count; i-- > 0;) {
        Filtered *kept = filters->kept.items[i];
        if (filters->picture - kept->visited > patience) {
            Filtered *last = filters->kept.items[--filters->kept.count];
            filters->kept.items[i] = last;
            if (!id_map_put(&filters->by_node, last->node, i)) {
                id_map_remove(&filters->by_node, last->node); // That costs only its result.
            }
            id_map_remove(&filters->by_node, kept->node);
            destroy(filters, kept);
        } else if (kept->print.solid.image.pixels && filters->picture - kept->shown > patience) {
            darkroom_discard(&filters->darkroom, &kept->print);
            kept->is_current = false;
        }
    }
    filters->picture++;
    filters->filtered = 0;
    filters->is_full = false;
}

static Filtered *find_or_add(Filters *filters, uint32_t node) {
    uint32_t index = 0;
    if (id_map_get(&filters->by_node, node, &index)) {
        return filters->kept.items[index];
    }
    Filtered *kept = calloc(1, sizeof *kept);
    if (!kept || !id_map_put(&filters->by_node, node, filters->kept.count) ||
        !array_push(&filters->kept, kept)) {
        free(kept);
        return NULL;
    }
    kept->node = node;
    return kept;
}

static void read_declaration(Filters *filters, Canvas *canvas, Filtered *kept, const Placed *top) {
    const Blob *blob = top->node->appearance.declared[DECLARED_FILTER];
    const bool multiplies = layout_blend(top) == BLEND_MULTIPLY;
    if (kept->declaration != blob->hash || kept->multiplies != multiplies) {
        kept->declaration = blob->hash;
        kept->multiplies = multiplies;
        kept->is_current = false;
        if (!filter_decode(blob, &filters->unpacker, &kept->filter)) {
            canvas_warn(canvas, "the server sent a filter that cannot be read");
        }
    }
}

// While a zoom lasts the result is stretched a little. Once it stops, it is made exact.
static void choose_scale(Filtered *kept, const Transform *to_pixels) {
    const float longer = batch_most(vec2_length(to_pixels->x_axis), vec2_length(to_pixels->y_axis));
    const float scale = batch_least(batch_most(longer, 1e-4F), 1e4F);
    const bool is_resting = fabsf(scale - kept->last_scale) < 1e-5F * scale;
    if (fabsf(scale - kept->scale) > (is_resting ? 0.001F : 0.25F) * kept->scale) {
        kept->scale = scale;
        kept->window = (Box){0};
        kept->is_current = false;
    }
    kept->last_scale = scale;
}

static Box sight_of(const Batch *batch, const Transform *from_pixels) {
    const Quad corners = batch_quad(from_pixels, (Box){0, 0, batch->size.x, batch->size.y});
    const Vec2 middle = transform_point(*from_pixels, vec2_scale(batch->size, 0.5F));
    return common(batch_bounds(&corners),
                  grown((Box){middle.x, middle.y, middle.x, middle.y}, SIGHT_MAX, SIGHT_MAX));
}

// To the content, the window is the viewport. It moves seldom, because that changes what is culled.
static void record(Filtered *kept, Canvas *canvas, Transform from_pixels, Box sight,
                   FilterContent content) {
    if (!holds(kept->window, sight)) {
        const Box box = grown(sight, SLACK, SLACK);
        kept->window =
            (Box){floorf(box.left), floorf(box.bottom), ceilf(box.right), ceilf(box.top)};
    }
    Batch *batch = &canvas->batch;
    const Vec2 corner = {kept->window.left, kept->window.bottom}, size = batch->size;
    struct QuadList *outer = batch->recording;
    Transform views[SPACE_COUNT];
    from_pixels.origin = vec2_add_scaled(from_pixels.origin, corner, -1);
    for (int space = 0; space < SPACE_COUNT; space++) {
        views[space] = canvas->views[space];
        canvas->views[space] = transform_multiply(from_pixels, views[space]);
    }
    batch_flush(batch);
    quad_list_begin(&kept->latest, corner);
    batch->recording = &kept->latest;
    batch->size = size_of(kept->window);
    batch->page = &canvas->art->atlas.pages[0]; // Rectangles take whichever page came last.
    content.draw(content.context);
    batch_flush(batch);
    batch->recording = outer;
    batch->size = size;
    memcpy(canvas->views, views, sizeof views);
}

static float resolution_for(const Filtered *kept, Vec2 size, float budget) {
    float resolution = batch_least(PRINT_SIDE_MAX / batch_most(size.x, size.y), 1);
    for (uint32_t i = 0; i < kept->filter.count; i++) {
        const FilterStep *step = &kept->filter.steps[i];
        if (step->kind == FILTER_BLUR && step->radius > 0) {
            const float smooth = SMOOTH_SIGMA / (step->radius * kept->scale);
            const float cheap = sqrtf(budget / (size.x * size.y));
            resolution = batch_least(resolution, batch_most(smooth, cheap));
        }
    }
    return resolution;
}

// What is small is printed whole. Of the rest, what moves is printed only as far as it is needed.
static Exposure plan(const Filtered *kept, Box whole, Box needed, bool is_moving) {
    const Vec2 whole_size = size_of(whole);
    const bool is_small = whole_size.x * whole_size.y <= SMALL_PIXELS &&
                          batch_most(whole_size.x, whole_size.y) <= PRINT_SIDE_MAX;
    const Vec2 size = size_of(needed);
    const float resolution = resolution_for(kept, size, is_moving ? SMALL_PIXELS : LARGE_PIXELS);
    const float side = PRINT_SIDE_MAX / resolution;
    const Box roomy = grown(needed, batch_least(batch_most((side - size.x) / 2, 0), SLACK),
                            batch_least(batch_most((side - size.y) / 2, 0), SLACK));
    return (Exposure){.recording = &kept->printed,
                      .filter = &kept->filter,
                      .area = is_small ? whole : common(is_moving ? needed : roomy, whole),
                      .scale = kept->scale,
                      .resolution = resolution,
                      .multiplies = kept->multiplies};
}

static void reprint(Filters *filters, Filtered *kept, Batch *batch, const Exposure *exposure) {
    const QuadList spare = kept->printed;
    kept->printed = kept->latest;
    kept->latest = spare;
    kept->area = grown(exposure->area, 0.5F, 0.5F); // Rounding must not make it seem too small.
    kept->is_current = darkroom_develop(&filters->darkroom, batch, exposure, &kept->print);
    filters->filtered += kept->is_current;
    filters->changes++;
}

static void show(Filters *filters, Filtered *kept, Canvas *canvas, const Transform *to_pixels,
                 float alpha) {
    static const Blend unchanged[BLEND_COUNT] = {BLEND_ALPHA, BLEND_ADD, BLEND_MULTIPLY,
                                                 BLEND_REPLACE};
    kept->shown = filters->picture;
    if (kept->is_current) {
        darkroom_show(
            &kept->print, &canvas->batch, to_pixels,
            (Paint){batch_color(1, 1, 1, alpha), kept->multiplies ? BLEND_MULTIPLY : BLEND_ALPHA});
        return;
    }
    filters->is_full = true;
    canvas_warn(canvas, "some nodes are drawn unfiltered: results may take %d million pixels",
                PRINT_PIXELS_MAX >> 20);
    quad_list_play(&kept->printed, &canvas->batch, to_pixels, alpha, unchanged);
}

void filters_draw(Filters *filters, Canvas *canvas, const Placed *top, float alpha,
                  FilterContent content) {
    Filtered *kept = find_or_add(filters, top->node->appearance.words[WORD_ID]);
    if (!kept) {
        canvas_warn(canvas, "there is not enough memory to draw a filter");
        return;
    }
    kept->visited = filters->picture;
    read_declaration(filters, canvas, kept, top);
    Transform to_pixels = layout_to_pixels(canvas, top), from_pixels;
    choose_scale(kept, &to_pixels);
    to_pixels.x_axis = vec2_scale(to_pixels.x_axis, 1 / kept->scale);
    to_pixels.y_axis = vec2_scale(to_pixels.y_axis, -1 / kept->scale);
    if (!transform_invert(to_pixels, &from_pixels) || !isfinite(vec2_length(from_pixels.origin))) {
        return;
    }
    const float reach = ceilf(filter_pixels_reach(&kept->filter) * kept->scale);
    const Box sight = grown(sight_of(&canvas->batch, &from_pixels), reach, reach);
    const uint32_t changes = filters->changes;
    record(kept, canvas, from_pixels, sight, content);
    const bool is_same =
        changes == filters->changes && quad_list_matches(&kept->latest, &kept->printed);
    const Box whole = grown(kept->latest.bounds, reach, reach), needed = common(whole, sight);
    const Box seen = common(whole, grown(sight, -reach, -reach));
    if (!(seen.left < seen.right && seen.bottom < seen.top)) {
        if (changes != filters->changes) { // A result within it has changed unseen.
            kept->is_current = false;
        }
        return;
    }
    if (!kept->is_current || !is_same || !holds(kept->area, needed)) {
        const bool is_moving = !is_same && kept->printed.quads.count > 0;
        const Exposure exposure = plan(kept, whole, needed, is_moving);
        reprint(filters, kept, &canvas->batch, &exposure);
    }
    show(filters, kept, canvas, &to_pixels, alpha);
}

static Vec2 in_points(Vec2 pixels, float density, float steps) {
    return (Vec2){roundf(pixels.x / density * steps) / steps,
                  roundf(-pixels.y / density * steps) / steps};
}

Placed filters_steady(Canvas *canvas, const Placed *placed) {
    const Transform to_pixels = layout_to_pixels(canvas, placed);
    const float density = canvas->viewport.views[SPACE_SCREEN].x_axis.x;
    const Vec2 origin = {roundf(to_pixels.origin.x * 32) / 32,
                         roundf(to_pixels.origin.y * 32) / 32};
    canvas->views[placed->space] = (Transform){{density, 0}, {0, -density}, origin};
    Placed steady = *placed;
    steady.world = (Transform){in_points(to_pixels.x_axis, density, 4096),
                               in_points(to_pixels.y_axis, density, 4096),
                               {0, 0}};
    return steady;
}
