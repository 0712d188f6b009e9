#include "server/replicate/extent.h"

#include <math.h>

#include "shared/node/emitter.h"
#include "shared/node/figure.h"
#include "shared/node/filter.h"
#include "shared/node/text_style.h"

enum { BLUR_DEVIATIONS = 3, MITER_WIDTHS = 2 };

static float rectangle_radius(Vec2 size, Vec2 anchor) {
    return vec2_length(
        (Vec2){size.x * (0.5F + fabsf(anchor.x - 0.5F)), size.y * (0.5F + fabsf(anchor.y - 0.5F))});
}

// As if each byte were an em wide, or else a line of its own.
static float text_radius(const Appearance *appearance) {
    TextStyle style;
    text_style_decode(appearance->declared[DECLARED_TEXT_STYLE], &style);
    return (float)appearance->declared[DECLARED_TEXT]->size * style.font_size *
               fmaxf(1, style.line_spacing) +
           style.outline;
}

static float shape_radius(const Blob *blob, float rectangle) {
    Vec2 points[FIGURE_POINTS_MAX];
    Figure figure;
    if (!figure_decode(blob, points, &figure)) {
        return rectangle;
    }
    const FigureBox box = figure_box(&figure);
    return fmaxf(rectangle, rectangle_radius(box.size, box.anchor)) +
           MITER_WIDTHS * figure.stroke_width;
}

static float most_of(EmitterSpread spread) {
    return spread.value == EMITTER_NO_END ? 0 : fabsf(spread.value) + fabsf(spread.range) / 2;
}

static float length_of(const float pair[2]) {
    return vec2_length((Vec2){pair[0], pair[1]});
}

static float flight_radius(const Emitter *emitter) {
    const float life = emitter_longest_life(emitter);
    const float speed = most_of((EmitterSpread){emitter->speed, emitter->speed_range});
    const float acceleration = length_of(emitter->acceleration) +
                               length_of(emitter->acceleration_range) / 2 +
                               most_of(emitter->radial) + most_of(emitter->tangential);
    return length_of(emitter->position_range) / 2 + length_of(emitter->size) +
           fmaxf(most_of(emitter->radius), most_of(emitter->end_radius)) +
           (speed + acceleration * life / 2) * life;
}

static float filter_spill(const Blob *blob) {
    Unpacker unpacker = {0};
    Filter filter;
    filter_decode(blob, &unpacker, &filter);
    reader_free_unpacker(&unpacker);
    float spill = 0;
    for (uint32_t i = 0; i < filter.count; i++) {
        spill += BLUR_DEVIATIONS * filter.steps[i].radius + vec2_length(filter.steps[i].offset);
    }
    return spill;
}

Extent extent_of(const Appearance *appearance) {
    const float *numbers = appearance->numbers;
    Blob *const *declared = appearance->declared;
    Extent extent = {
        .radius = rectangle_radius((Vec2){numbers[NUMBER_WIDTH], numbers[NUMBER_HEIGHT]},
                                   (Vec2){numbers[NUMBER_ANCHOR_X], numbers[NUMBER_ANCHOR_Y]})};
    if (declared[DECLARED_SHAPE]) {
        extent.radius = shape_radius(declared[DECLARED_SHAPE], extent.radius);
    }
    if (declared[DECLARED_TEXT]) {
        extent.radius += text_radius(appearance);
    }
    Emitter emitter;
    if (declared[DECLARED_EMITTER] && emitter_decode(declared[DECLARED_EMITTER], &emitter)) {
        extent.radius = fmaxf(extent.radius, flight_radius(&emitter));
        extent.ally = emitter.target.kind == TARGET_NODE ? emitter.target.node : 0;
    }
    if (filter_is_present(declared[DECLARED_FILTER])) {
        extent.spill = filter_spill(declared[DECLARED_FILTER]);
    }
    return extent;
}
