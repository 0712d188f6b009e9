// What is under a pixel, and the tap that tells the server so.
#include "client/draw/draw_list.h"
#include "client/draw/figures.h"
#include "client/draw/sprite.h"
#include "client/ui/parts.h"
#include "shared/node/filter.h"

enum { SCENE_NODE = 1 };

static bool holds(Box box, Vec2 point) {
    return point.x >= box.left && point.x < box.right && point.y >= box.bottom && point.y < box.top;
}

static bool is_drawn_at(Ui *ui, const Placed *placed, Vec2 pixel) {
    Canvas *canvas = ui->stage.canvas;
    Blob *const *declared = placed->node->appearance.declared;
    Transform from_pixels;
    if (!transform_invert(layout_to_pixels(canvas, placed), &from_pixels)) {
        return false;
    }
    const Vec2 point = transform_point(from_pixels, pixel);
    const bool has_box = declared[DECLARED_WIDGET] || sprite_is_present(placed->node);
    return (has_box && holds(shown_box(ui, placed), point)) ||
           (declared[DECLARED_SHAPE] && figures_node_holds(canvas, placed, point)) ||
           (declared[DECLARED_TEXT] &&
            holds(text_bounds(ui->stage.typesetter, canvas, placed), point));
}

static bool inherits(const Ui *ui, const Placed *placed, uint32_t flag) {
    while (placed && !(placed->node->appearance.words[WORD_FLAGS] & flag)) {
        placed = shown_parent(ui, placed);
    }
    return placed != NULL;
}

static bool is_within(const Ui *ui, const Placed *placed, const Placed *top) {
    while (placed && placed != top) {
        placed = shown_parent(ui, placed);
    }
    return placed != NULL;
}

// A filtered subtree is drawn as one, in its top's turn, as far as nodes outside it are concerned.
static uint64_t turn_beside(const Ui *ui, const Placed *placed, const Placed *other) {
    REQUIRE(placed);
    const Placed *unit = placed;
    for (; placed; placed = shown_parent(ui, placed)) {
        if (filter_is_present(placed->node->appearance.declared[DECLARED_FILTER]) &&
            !is_within(ui, other, placed)) {
            unit = placed;
        }
    }
    return draw_list_key(unit->space, unit->z, (uint32_t)(unit - ui->stage.layout->placed.items));
}

const Placed *pick_at(Ui *ui, Vec2 pixel) {
    const Layout *layout = ui->stage.layout;
    const SDL_Rect sight = stage_viewport(ui->options.stage).pixels;
    if (!holds((Box){0, 0, (float)sight.w, (float)sight.h}, pixel)) {
        return NULL;
    }
    const Placed *top = NULL;
    for (uint32_t i = 0; i < layout->placed.count; i++) {
        const Placed *placed = &layout->placed.items[i];
        if (!placed->hidden && placed->alpha > 0 && is_drawn_at(ui, placed, pixel) &&
            !inherits(ui, placed, FLAG_TAP_THROUGH) &&
            (!top || turn_beside(ui, placed, top) > turn_beside(ui, top, placed))) {
            top = placed;
        }
    }
    for (const Placed *placed = top; placed; placed = shown_parent(ui, placed)) {
        if (placed->node->appearance.declared[DECLARED_WIDGET]) {
            return placed;
        }
    }
    return top;
}

static Vec2 point_at(const Ui *ui, Space space, Vec2 pixel) {
    Transform from_pixels;
    transform_invert(ui->stage.canvas->views[space], &from_pixels);
    return gesture_confine_point(transform_point(from_pixels, pixel));
}

void pick_tap(Ui *ui, const Placed *target, Vec2 pixel) {
    const Placed *scene = layout_find(ui->stage.layout, SCENE_NODE, &(uint32_t){0});
    if (inherits(ui, target, FLAG_TAPPABLE) || inherits(ui, scene, FLAG_TAPPABLE)) {
        drafts_flush(ui); // So that the handler of "OK" sees the last letter.
        const Gesture tap = {.kind = GESTURE_TAP,
                             .node = target ? shown_id(target) : SCENE_NODE,
                             .scene_point = point_at(ui, SPACE_SCENE, pixel),
                             .screen_point = point_at(ui, SPACE_SCREEN, pixel)};
        ui->options.send(ui->options.context, &tap);
    }
}
