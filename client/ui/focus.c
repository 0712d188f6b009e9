// Which widget the keyboard and the controllers work.
#include "client/ui/parts.h"

enum { SLIDER_STRIDES = 20, SLIDER_STEPS_MAX = 100 };

void focus_set(Ui *ui, const Shown *shown) {
    if (shown && shown->id == ui->focus) {
        return;
    }
    ui->focus = shown ? shown->id : 0;
    ui->is_typing = shown && shown->widget.kind == WIDGET_TEXT_FIELD;
    ui->keypad = (Keypad){.row = 1};
    ui->editor = (Editor){0};
    ui->scroll = 0;
    ui->blink_start = ui->now;
    if (ui->is_typing) {
        editor_set(&ui->editor, shown->widget.text);
    }
}

static Vec2 middle_of(Box box) {
    return (Vec2){(box.left + box.right) / 2, (box.bottom + box.top) / 2};
}

static bool is_in_reach(Ui *ui, const Shown *shown) {
    return shown_is_workable(ui, shown->placed) &&
           pick_at(ui, middle_of(shown_pixels(ui, shown))) == shown->placed;
}

bool focus_find(Ui *ui, Shown *out) {
    if (!shown_find(ui, ui->focus, out) || !is_in_reach(ui, out) ||
        ui->is_typing != (out->widget.kind == WIDGET_TEXT_FIELD)) {
        focus_set(ui, NULL);
    }
    return ui->focus != 0;
}

static bool read_widget(Ui *ui, uint32_t index, Shown *out) {
    return shown_read(ui, &ui->stage.layout->placed.items[ui->widgets.items[index]], out);
}

// How far one widget is from another, in some sense. Infinite for one that is not to be chosen.
typedef double Distance(Box from, Box to, Way way);

// In reading order, and round from the last to the first.
static double distance_in_order(Box from, Box to, Way way) {
    const double line = 1e5, page = line * line;
    const Vec2 start = middle_of(from), end = middle_of(to);
    const double ahead =
        (double)(roundf(end.y) - roundf(start.y)) * line + (double)(end.x - start.x);
    const double distance = way == WAY_RIGHT ? ahead : -ahead;
    return distance > 0 ? distance : distance + page;
}

// Turns a box so that `way` is to the right.
static Box facing(Box box, Way way) {
    const Box level = way >= WAY_UP ? (Box){box.bottom, box.left, box.top, box.right} : box;
    return way == WAY_LEFT || way == WAY_UP
               ? (Box){-level.right, level.bottom, -level.left, level.top}
               : level;
}

// One that is in line wins over a nearer one to the side.
static double distance_by_place(Box from, Box to, Way way) {
    const Box start = facing(from, way), end = facing(to, way);
    const float ahead = end.left - start.right;
    const float aside = fmaxf(0, fmaxf(end.bottom - start.top, start.bottom - end.top));
    const float skew = fabsf(middle_of(end).y - middle_of(start).y);
    const bool is_beyond = ahead > (start.left - start.right) / 4;
    return (double)(is_beyond ? ahead + 3 * aside + skew / 16 : INFINITY);
}

static bool go_to_nearest(Ui *ui, Box from, Way way, Distance *distance) {
    Shown shown;
    uint32_t nearest = 0;
    double least = (double)INFINITY;
    for (uint32_t i = 0; i < ui->widgets.count; i++) {
        if (read_widget(ui, i, &shown) && shown.id != ui->focus) {
            const double own = distance(from, shown_pixels(ui, &shown), way);
            if (own < least && is_in_reach(ui, &shown)) {
                least = own;
                nearest = shown.id;
            }
        }
    }
    if (shown_find(ui, nearest, &shown)) {
        focus_set(ui, &shown);
    }
    return ui->focus != 0;
}

bool focus_next(Ui *ui, bool forwards) {
    Shown focus;
    const Box from = focus_find(ui, &focus) ? shown_pixels(ui, &focus) : (Box){-1, -1, -1, -1};
    return go_to_nearest(ui, from, forwards ? WAY_RIGHT : WAY_LEFT, distance_in_order);
}

void focus_steer(Ui *ui, const Shown *focus, Way way) {
    const Widget *widget = &focus->widget;
    if (widget->kind != WIDGET_SLIDER || shown_track(focus).is_upright != (way >= WAY_UP)) {
        go_to_nearest(ui, shown_pixels(ui, focus), way, distance_by_place);
        return;
    }
    const double span = widget->max - widget->min;
    const double stride = widget->step > 0
                              ? widget->step * ceil(span / widget->step / SLIDER_STEPS_MAX - 1e-9)
                              : span / SLIDER_STRIDES;
    drafts_slide(ui, focus,
                 widget->number + (way == WAY_RIGHT || way == WAY_UP ? stride : -stride));
}

void focus_press(Ui *ui, const Shown *button) {
    if (button->widget.kind == WIDGET_BUTTON) {
        ui->pressed = button->id;
        pick_tap(ui, button->placed, middle_of(shown_pixels(ui, button)));
    }
}

static bool has_offered(const FocusOffers *offers, uint32_t id) {
    for (uint32_t i = 0; i < offers->count; i++) {
        if (offers->ids[i] == id) {
            return true;
        }
    }
    return false;
}

static void take_offers(Ui *ui) {
    const FocusOffers before = ui->offers;
    ui->offers.count = 0;
    bool is_taken = false;
    for (uint32_t i = 0; i < ui->widgets.count && ui->offers.count < FOCUS_OFFERS_MAX; i++) {
        Shown shown;
        if (!read_widget(ui, i, &shown) || !shown.widget.takes_focus ||
            !shown_is_workable(ui, shown.placed)) {
            continue;
        }
        // One that slides in, or is uncovered, has appeared only once it can be reached.
        const bool is_known = has_offered(&before, shown.id);
        if (is_known || is_in_reach(ui, &shown)) {
            ui->offers.ids[ui->offers.count++] = shown.id;
            if (!is_known && !is_taken) {
                focus_set(ui, &shown);
                is_taken = true;
            }
        }
    }
}

void focus_update(Ui *ui) {
    take_offers(ui);
    Shown focus;
    if (!shown_find(ui, ui->focus, &focus)) {
        focus_set(ui, NULL);
    } else if (ui->is_typing && strcmp(ui->editor.text, focus.widget.text) != 0) {
        editor_set(&ui->editor, focus.widget.text);
    }
}
