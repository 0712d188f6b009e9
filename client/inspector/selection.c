// Choosing a node with the mouse, dragging it, and its outline.
#include "client/draw/draw_list.h"
#include "client/draw/figures.h"
#include "client/draw/sprite.h"
#include "client/inspector/parts.h"

#define DRAG_SECONDS 0.04

enum { ORIGIN_REACH_POINTS = 8 };

static uint32_t id_of(const Placed *placed) {
    return placed ? placed->node->appearance.words[WORD_ID] : 0;
}

static const Placed *parent_of(const Layout *layout, const Placed *placed) {
    const uint32_t parent = placed->node->parent;
    return parent == PICTURE_NO_PARENT ? NULL : &layout->placed.items[parent];
}

static Vec2 pixel_of(const Sketch *sketch, Vec2 point) {
    return vec2_scale((Vec2){point.x - sketch->whole.x, point.y - sketch->whole.y}, sketch->scale);
}

// In its own space. False for a node that has no size to be seen.
static bool bounds_of(const StageParts *parts, const Placed *placed, Box *out) {
    const Appearance *appearance = &placed->node->appearance;
    const float *numbers = appearance->numbers;
    if (!sprite_is_present(placed->node) && !appearance->declared[DECLARED_WIDGET] &&
        !appearance->declared[DECLARED_SHAPE]) {
        const bool has_text = appearance->declared[DECLARED_TEXT] != NULL;
        *out = has_text ? text_bounds(parts->typesetter, parts->canvas, placed) : (Box){0};
        return has_text;
    }
    Vec2 size = {numbers[NUMBER_WIDTH], numbers[NUMBER_HEIGHT]};
    if (appearance->words[WORD_TEXTURE] && placed->node->natural_size) {
        const Frame *frame = canvas_frame(parts->canvas, appearance->words[WORD_TEXTURE]);
        size = (Vec2){frame->width, frame->height};
    }
    const Vec2 one = {-numbers[NUMBER_ANCHOR_X] * size.x, -numbers[NUMBER_ANCHOR_Y] * size.y};
    const Vec2 other = vec2_add(one, size);
    *out = (Box){fminf(one.x, other.x), fminf(one.y, other.y), fmaxf(one.x, other.x),
                 fmaxf(one.y, other.y)};
    return size.x != 0 || size.y != 0;
}

static bool is_drawn_at(const StageParts *parts, const Placed *placed, Vec2 pixel) {
    Transform from_pixels;
    Box box;
    if (placed->hidden || placed->alpha <= 0 || !bounds_of(parts, placed, &box) ||
        !transform_invert(layout_to_pixels(parts->canvas, placed), &from_pixels)) {
        return false;
    }
    const Vec2 point = transform_point(from_pixels, pixel);
    if (placed->node->appearance.declared[DECLARED_SHAPE]) {
        return figures_node_holds(parts->canvas, placed, point);
    }
    return point.x >= box.left && point.x < box.right && point.y >= box.bottom && point.y < box.top;
}

typedef struct {
    const StageParts *parts;
    Vec2 pixel;
    float reach;
} Aim;

// Zero for a miss. What is drawn there ranks by depth, above what merely has its origin there.
static uint64_t rank_of(const Aim *aim, const Placed *placed) {
    const uint32_t index = (uint32_t)(placed - aim->parts->layout->placed.items);
    const uint64_t key = draw_list_key(placed->space, placed->z, index);
    if (is_drawn_at(aim->parts, placed, aim->pixel)) {
        return key | UINT64_C(1) << 63;
    }
    const Vec2 origin = layout_to_pixels(aim->parts->canvas, placed).origin;
    return vec2_length(vec2_add_scaled(origin, aim->pixel, -1)) <= aim->reach ? key : 0;
}

static const Placed *best_below(const Aim *aim, uint64_t ceiling) {
    const Layout *layout = aim->parts->layout;
    const Placed *best = NULL;
    uint64_t best_rank = 0;
    for (uint32_t i = 0; i < layout->placed.count; i++) {
        const uint64_t rank = rank_of(aim, &layout->placed.items[i]);
        if (rank > best_rank && rank < ceiling) {
            best = &layout->placed.items[i];
            best_rank = rank;
        }
    }
    return best;
}

static const Placed *find_selected(Selection *selection, const StageParts *parts) {
    return selection->node ? layout_find(parts->layout, selection->node, &selection->index) : NULL;
}

static bool is_within(const Layout *layout, const Placed *placed, const Placed *top) {
    while (placed && placed != top) {
        placed = parent_of(layout, placed);
    }
    return placed != NULL;
}

// A part that sits right on its parent, like a ship's paint, would tear off if dragged alone.
static const Placed *whole_of(const Layout *layout, const Placed *placed) {
    while (placed) {
        const float *numbers = placed->node->appearance.numbers;
        const Placed *parent = parent_of(layout, placed);
        if (numbers[NUMBER_X] != 0 || numbers[NUMBER_Y] != 0 || !parent ||
            !parent_of(layout, parent)) {
            break;
        }
        placed = parent;
    }
    return placed;
}

// The selected node keeps the mouse where it was dug out from under others, and on its children.
static void grab(Inspector *inspector, const Aim *aim) {
    Selection *selection = &inspector->selection;
    const Layout *layout = aim->parts->layout;
    const Placed *chosen = find_selected(selection, aim->parts), *top = best_below(aim, UINT64_MAX);
    const Vec2 shift = vec2_add_scaled(selection->press.from, selection->last_click, -1);
    selection->has_grabbed = true;
    selection->top = id_of(top);
    selection->repeats = chosen && selection->has_clicked &&
                         vec2_length(shift) <= DRAG_SLACK_POINTS && rank_of(aim, chosen);
    if (!selection->repeats &&
        !(chosen && parent_of(layout, chosen) && is_within(layout, top, chosen))) {
        chosen = whole_of(layout, top);
    }
    inspector_select(inspector, id_of(chosen));
    if (chosen) {
        const float *numbers = chosen->node->appearance.numbers;
        const Placed *parent = parent_of(layout, chosen);
        const Canvas *canvas = aim->parts->canvas;
        selection->start = (Vec2){numbers[NUMBER_X], numbers[NUMBER_Y]};
        // Kept for the whole drag: under a camera that follows it, the node would run away.
        transform_invert(parent ? layout_to_pixels(canvas, parent) : canvas->views[chosen->space],
                         &selection->from_pixels);
    }
}

// Repeated while the mouse rests too, which holds a body up against gravity.
static void drag(Inspector *inspector) {
    Selection *selection = &inspector->selection;
    const Press *press = &selection->press;
    selection->has_clicked = false;
    if (!selection->node || (press->is_down && inspector->now < selection->next_drag)) {
        return;
    }
    const Vec2 pixels =
        vec2_scale(vec2_add_scaled(press->to, press->from, -1), inspector->form.sketch.scale);
    const Vec2 place = vec2_add(selection->start, transform_vector(selection->from_pixels, pixels));
    inspector_ask(inspector, (InspectRequest){.verb = INSPECT_DRAG,
                                              .node = selection->node,
                                              .x = (double)place.x,
                                              .y = (double)place.y});
    selection->next_drag = inspector->now + DRAG_SECONDS;
}

static void click(Inspector *inspector, const Aim *aim) {
    Selection *selection = &inspector->selection;
    const Placed *chosen = find_selected(selection, aim->parts);
    const Placed *next =
        selection->repeats && chosen ? best_below(aim, rank_of(aim, chosen)) : NULL;
    // A node that was on top at the press may have flown on since.
    inspector_select(inspector, next ? id_of(next) : selection->top);
    selection->has_clicked = true;
    selection->last_click = selection->press.from;
}

static void follow_press(Inspector *inspector, const StageParts *parts) {
    Selection *selection = &inspector->selection;
    const Sketch *sketch = &inspector->form.sketch;
    const Aim aim = {parts, pixel_of(sketch, selection->press.from),
                     ORIGIN_REACH_POINTS * sketch->scale};
    if (!selection->has_grabbed) {
        grab(inspector, &aim);
    }
    if (selection->press.has_moved) {
        drag(inspector);
    } else if (!selection->press.is_down) {
        click(inspector, &aim);
    }
    selection->press.is_active = selection->press.is_down;
}

// A bright line on a dark one shows against any art.
static void stroke(const Sketch *sketch, Figure figure, Vec2 pixel) {
    const Transform to_pixels = {{1, 0}, {0, -1}, pixel};
    figure.join = STROKE_JOIN_ROUND;
    figure.stroke = sketch_faded(INK_WELL, 0.7F);
    figure.stroke_width = 4 * fmaxf(sketch->scale, 1);
    figures_draw(sketch->canvas, &figure, &to_pixels, FIGURES_PLAIN);
    figure.stroke = INK_ACCENT;
    figure.stroke_width = 2 * fmaxf(sketch->scale, 1);
    figures_draw(sketch->canvas, &figure, &to_pixels, FIGURES_PLAIN);
}

static void outline(const Sketch *sketch, const StageParts *parts, const Placed *placed) {
    const Transform to_pixels = layout_to_pixels(parts->canvas, placed);
    Box box;
    if (bounds_of(parts, placed, &box)) {
        // About its origin, so that a node that only moves keeps the same remembered figure.
        const Transform turned = {{to_pixels.x_axis.x, -to_pixels.x_axis.y},
                                  {to_pixels.y_axis.x, -to_pixels.y_axis.y},
                                  {0, 0}};
        const Quad quad = batch_quad(&turned, box);
        stroke(sketch, (Figure){.kind = FIGURE_POLYGON, .points = quad.corners, .point_count = 4},
               to_pixels.origin);
    }
    const float side = 7 * sketch->scale;
    stroke(sketch, (Figure){.kind = FIGURE_ELLIPSE, .size = {side, side}}, to_pixels.origin);
}

void selection_draw(Inspector *inspector, const StageParts *parts) {
    Selection *selection = &inspector->selection;
    if (selection->press.is_active) {
        follow_press(inspector, parts);
    }
    const Placed *placed = find_selected(selection, parts);
    selection->parent = placed ? id_of(parent_of(parts->layout, placed)) : 0;
    if (placed) {
        outline(&inspector->form.sketch, parts, placed);
    }
}
