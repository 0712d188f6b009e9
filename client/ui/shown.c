// Widgets as the last picture has them.
#include "client/ui/parts.h"

const Placed *shown_parent(const Ui *ui, const Placed *placed) {
    const Placed *all = ui->stage.layout->placed.items;
    return placed->node->parent < (size_t)(placed - all) ? &all[placed->node->parent] : NULL;
}

Box shown_box(const Ui *ui, const Placed *placed) {
    const float *numbers = placed->node->appearance.numbers;
    const uint32_t texture = placed->node->appearance.words[WORD_TEXTURE];
    Vec2 size = {numbers[NUMBER_WIDTH], numbers[NUMBER_HEIGHT]};
    if (texture && placed->node->natural_size) {
        const Frame *frame = canvas_frame(ui->stage.canvas, texture);
        size = (Vec2){frame->width, frame->height};
    }
    const Vec2 one = {-numbers[NUMBER_ANCHOR_X] * size.x, -numbers[NUMBER_ANCHOR_Y] * size.y};
    const Vec2 other = vec2_add(one, size);
    return (Box){fminf(one.x, other.x), fminf(one.y, other.y), fmaxf(one.x, other.x),
                 fmaxf(one.y, other.y)};
}

static bool decode(Ui *ui, const Placed *placed, Widget *out) {
    return widget_decode(placed->node->appearance.declared[DECLARED_WIDGET], &ui->unpacker, out);
}

bool shown_read(Ui *ui, const Placed *placed, Shown *out) {
    if (!placed || !decode(ui, placed, &out->widget)) {
        return false;
    }
    out->id = shown_id(placed);
    out->placed = placed;
    out->box = shown_box(ui, placed);
    const Draft *draft = drafts_find(ui, out->id);
    if (draft) {
        out->widget.number = widget_snap(&out->widget, draft->gesture.number);
        memcpy(out->widget.text, draft->gesture.text, sizeof out->widget.text);
    }
    return true;
}

bool shown_is_workable(Ui *ui, const Placed *placed) {
    if (placed->hidden || !(placed->alpha > 0)) {
        return false;
    }
    for (; placed; placed = shown_parent(ui, placed)) {
        Widget widget;
        if ((placed->node->appearance.words[WORD_FLAGS] & FLAG_TAP_THROUGH) ||
            (decode(ui, placed, &widget) && widget.disabled)) {
            return false;
        }
    }
    return true;
}

bool shown_find(Ui *ui, uint32_t id, Shown *out) {
    const Placed *placed = id ? layout_find(ui->stage.layout, id, &(uint32_t){0}) : NULL;
    return shown_read(ui, placed, out) && shown_is_workable(ui, placed);
}

Vec2 shown_point_at(const Ui *ui, const Shown *shown, Vec2 pixel) {
    Transform from_pixels;
    transform_invert(layout_to_pixels(ui->stage.canvas, shown->placed), &from_pixels);
    return transform_point(from_pixels, pixel);
}

Box shown_pixels(const Ui *ui, const Shown *shown) {
    const Transform to_pixels = layout_to_pixels(ui->stage.canvas, shown->placed);
    const Quad quad = batch_quad(&to_pixels, shown->box);
    return batch_bounds(&quad);
}

Track shown_track(const Shown *slider) {
    const Box box = slider->box;
    const bool is_upright = box.top - box.bottom > box.right - box.left;
    const Box along = is_upright ? (Box){box.bottom, box.left, box.top, box.right} : box;
    const float radius = 0.375F * (along.top - along.bottom);
    const float start = along.left + radius, end = along.right - radius;
    const Widget *widget = &slider->widget;
    const float part = (float)((widget->number - widget->min) / (widget->max - widget->min));
    return (Track){
        is_upright, start, end, start + part * (end - start), (along.bottom + along.top) / 2,
        radius};
}
