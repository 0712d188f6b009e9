#include "client/draw/layers.h"

#include "shared/base/hash.h"
#include "shared/node/parallax.h"

enum { REMEMBERED = 256, TILES_IN_SIGHT_MAX = 65536 };

// A layer's tiles in their row or column. Pairs are indexed by axis: 0 for x and 1 for y.
typedef struct {
    uint32_t count;
    const Frame *frames[PARALLAX_TILES_MAX]; // NULL for an empty screen.
    double sizes[PARALLAX_TILES_MAX][2];
    int along;
    double extent[2];
    bool repeats[2];
} Strip;

// News of a new speed comes with a snapshot, so a tick or two after it took effect. By then the
// layer has been drawn too far along its old course, and that slack is taken up gently.
#define SLACK_SECONDS 0.25

typedef struct {
    Scroll scroll;
    double tick;
    ScrollOffset slack;
    double slack_tick;
} Course;

bool layers_prepare(Layers *layers) {
    return memo_reserve(&layers->layers, REMEMBERED, sizeof(Parallax)) &&
           memo_reserve(&layers->scrolls, REMEMBERED, sizeof(Scroll)) &&
           memo_reserve(&layers->courses, REMEMBERED, sizeof(Course));
}

void layers_free(Layers *layers) {
    memo_free(&layers->layers);
    memo_free(&layers->scrolls);
    memo_free(&layers->courses);
}

static const Parallax *layer_of(Layers *layers, const Blob *blob) {
    Parallax *layer = memo_find(&layers->layers, blob->hash);
    if (!layer) {
        layer = memo_add(&layers->layers, blob->hash);
        if (!parallax_decode(blob, layer)) {
            layer->count = 0;
        }
    }
    return layer;
}

static const Scroll *scroll_of(Layers *layers, const Blob *blob) {
    const uint64_t key = blob ? blob->hash : 0;
    Scroll *scroll = memo_find(&layers->scrolls, key);
    if (!scroll) {
        scroll = memo_add(&layers->scrolls, key);
        parallax_decode_scroll(blob, scroll);
    }
    return scroll;
}

static ScrollOffset course_at(const Course *course, double tick, uint32_t tick_rate) {
    const ScrollOffset offset = parallax_offset_at(&course->scroll, tick, tick_rate);
    const double left = fmax(0, 1 - (tick - course->slack_tick) / tick_rate / SLACK_SECONDS);
    return (ScrollOffset){offset.x + course->slack.x * left, offset.y + course->slack.y * left};
}

static ScrollOffset offset_of(Layers *layers, uint32_t id, const Scroll *scroll,
                              const Picture *picture) {
    const uint32_t rate = picture->tick_rate;
    const uint64_t key = hash_add(0, id);
    Course *known = memo_find(&layers->courses, key);
    Course course = {.scroll = *scroll, .tick = picture->tick};
    if (known && known->tick <= picture->tick) {
        course.slack = known->slack;
        course.slack_tick = known->slack_tick;
        if (scroll->tick != known->scroll.tick && scroll->tick < known->tick) {
            const ScrollOffset drawn = course_at(known, known->tick, rate);
            const ScrollOffset due = parallax_offset_at(scroll, known->tick, rate);
            course.slack = (ScrollOffset){drawn.x - due.x, drawn.y - due.y};
            course.slack_tick = known->tick;
        }
    }
    *(known ? known : (Course *)memo_add(&layers->courses, key)) = course;
    return course_at(&course, picture->tick, rate);
}

static void measure(Canvas *canvas, const Parallax *layer, const Scroll *scroll,
                    const float *numbers, Strip *out) {
    const bool scrolls_up = scroll->speed.y != 0 || scroll->offset.y != 0;
    *out = (Strip){.count = layer->count,
                   .along = layer->repeats == REPEATS_Y,
                   .repeats = {layer->repeats != REPEATS_Y, layer->repeats == REPEATS_AS_SCROLLED
                                                                ? scrolls_up
                                                                : layer->repeats != REPEATS_X}};
    const int across = !out->along;
    for (uint32_t i = 0; i < layer->count; i++) {
        const Frame *frame = layer->textures[i] ? canvas_frame(canvas, layer->textures[i]) : NULL;
        double *size = out->sizes[i];
        out->frames[i] = frame;
        if (frame) {
            size[0] = (double)(numbers[NUMBER_WIDTH] > 0 ? numbers[NUMBER_WIDTH] : frame->width);
            size[1] = (double)(numbers[NUMBER_HEIGHT] > 0 ? numbers[NUMBER_HEIGHT] : frame->height);
        } else {
            size[out->along] = out->along ? canvas->options.height : canvas->options.width;
        }
        out->extent[out->along] += size[out->along];
        out->extent[across] = fmax(out->extent[across], size[across]);
    }
}

// The strip's far edges are given, not summed, so that they are exactly the next copy's near ones.
static void draw_strip(Batch *batch, const Strip *strip, const Transform *to_pixels,
                       const double start[2], const double end[2], Paint paint) {
    double low[2] = {start[0], start[1]};
    for (uint32_t i = 0; i < strip->count; i++) {
        double high[2];
        for (int axis = 0; axis < 2; axis++) {
            const bool reaches_end = axis == strip->along
                                         ? i + 1 == strip->count
                                         : strip->sizes[i][axis] == strip->extent[axis];
            high[axis] = reaches_end ? end[axis] : low[axis] + strip->sizes[i][axis];
        }
        if (strip->frames[i]) {
            batch_frame(batch, strip->frames[i], to_pixels,
                        (Box){(float)low[0], (float)low[1], (float)high[0], (float)high[1]}, paint);
        }
        low[strip->along] = high[strip->along];
    }
}

// Worked out from the canvas' own view, which is moved while it draws into an image.
static Transform to_pixels_of(const Canvas *canvas, const Placed *placed, Vec2 factor) {
    if (placed->space != SPACE_SCENE || (factor.x == 1 && factor.y == 1)) {
        return layout_to_pixels(canvas, placed);
    }
    Transform to_screen;
    transform_invert(canvas->viewport.views[SPACE_SCREEN], &to_screen);
    const Transform redirection = transform_multiply(canvas->views[SPACE_SCREEN], to_screen);
    const Transform view = viewport_view_at_depth(&canvas->viewport, factor);
    return transform_multiply(transform_multiply(redirection, view), placed->world);
}

void layers_draw(Layers *layers, Canvas *canvas, const Placed *placed, const Picture *picture) {
    const Appearance *look = &placed->node->appearance;
    const Scroll *scroll = scroll_of(layers, look->declared[DECLARED_SCROLL]);
    const Parallax *layer = layer_of(layers, look->declared[DECLARED_PARALLAX]);
    Strip strip;
    measure(canvas, layer, scroll, look->numbers, &strip);
    const Transform to_pixels = to_pixels_of(canvas, placed, layer->factor);
    Transform from_pixels;
    if (strip.extent[0] == 0 || strip.extent[1] == 0 ||
        !transform_invert(to_pixels, &from_pixels)) {
        return;
    }
    const Quad view =
        batch_quad(&from_pixels, (Box){0, 0, canvas->batch.size.x, canvas->batch.size.y});
    const Box sight = batch_bounds(&view);
    const double low[2] = {(double)sight.left, (double)sight.bottom};
    const double high[2] = {(double)sight.right, (double)sight.top};
    const ScrollOffset offset = offset_of(layers, look->words[WORD_ID], scroll, picture);
    double first[2] = {offset.x, offset.y}, copies[2] = {1, 1};
    for (int axis = 0; axis < 2; axis++) {
        if (strip.repeats[axis]) {
            const double period = strip.extent[axis], past = fmod(low[axis] - first[axis], period);
            first[axis] = low[axis] - (past < 0 ? past + period : past);
            copies[axis] = fmax(1, ceil((high[axis] - first[axis]) / period));
        }
    }
    if (!(copies[0] * copies[1] * strip.count <= TILES_IN_SIGHT_MAX)) {
        canvas_warn(canvas, "a parallax layer has over %d tiles in sight; use larger ones",
                    TILES_IN_SIGHT_MAX);
        return;
    }
    const Paint paint = layout_tint(placed);
    for (int row = 0; row < (int)copies[1]; row++) {
        for (int column = 0; column < (int)copies[0]; column++) {
            const double start[2] = {first[0] + column * strip.extent[0],
                                     first[1] + row * strip.extent[1]};
            const double end[2] = {first[0] + (column + 1) * strip.extent[0],
                                   first[1] + (row + 1) * strip.extent[1]};
            draw_strip(&canvas->batch, &strip, &to_pixels, start, end, paint);
        }
    }
}
