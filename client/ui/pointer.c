// The mouse and fingers.
#include "client/ui/parts.h"

static Vec2 in_viewport(const Ui *ui, Vec2 output_pixel) {
    const SDL_Rect pixels = stage_viewport(ui->options.stage).pixels;
    return vec2_subtract(output_pixel, (Vec2){(float)pixels.x, (float)pixels.y});
}

static float along_track(const Ui *ui, const Shown *slider, Vec2 pixel) {
    const Vec2 point = shown_point_at(ui, slider, pixel);
    return shown_track(slider).is_upright ? point.y : point.x;
}

static void place_caret(Ui *ui, const Shown *field, Vec2 pixel, bool selects) {
    const char *text = ui->editor.text;
    const float x = shown_point_at(ui, field, pixel).x - paint_text_room(field).left;
    const size_t start = ui->scroll < strlen(text) ? ui->scroll : strlen(text);
    const size_t before = lettering_fit(ui, field->placed, text, start, x);
    const size_t after = editor_step(text, before, true);
    const float between = (lettering_width(ui, field->placed, text + start, before - start) +
                           lettering_width(ui, field->placed, text + start, after - start)) /
                          2;
    const size_t caret = x < 0 ? editor_step(text, start, false) : x < between ? before : after;
    editor_place(&ui->editor, caret, selects);
    ui->blink_start = ui->now;
}

static void drag(Ui *ui, Grip *grip, Vec2 pixel) {
    Shown shown;
    if (!shown_find(ui, grip->node, &shown)) {
        return;
    }
    if (shown.widget.kind == WIDGET_BUTTON) {
        grip->is_inside = pick_at(ui, pixel) == shown.placed;
    } else if (shown.widget.kind == WIDGET_SLIDER) {
        const Track track = shown_track(&shown);
        const float knob = along_track(ui, &shown, pixel) + grip->offset;
        const double part = (double)((knob - track.start) / (track.end - track.start));
        if (fabsf(knob - track.knob) > 1e-3F) { // Touching the knob does not nudge it.
            drafts_slide(ui, &shown,
                         shown.widget.min + part * (shown.widget.max - shown.widget.min));
        }
    } else if (ui->focus == shown.id && ui->is_typing) {
        place_caret(ui, &shown, pixel, true);
    }
}

static void take_hold(Ui *ui, Grip *grip, const Shown *shown, Vec2 pixel) {
    *grip = (Grip){.node = shown->id, .finger = grip->finger, .is_inside = true};
    if (shown->widget.kind == WIDGET_SLIDER) {
        const Track track = shown_track(shown);
        const float offset = track.knob - along_track(ui, shown, pixel);
        grip->offset = fabsf(offset) <= track.radius ? offset : 0;
        drag(ui, grip, pixel);
    } else if (shown->widget.kind == WIDGET_TEXT_FIELD) {
        focus_set(ui, shown);
        place_caret(ui, shown, pixel, false);
        ui->keypad.is_open = grip != ui->grips && !SDL_HasScreenKeyboardSupport();
    }
}

// True if it is on a widget. `grip` may be NULL.
static bool press(Ui *ui, Grip *grip, Vec2 pixel) {
    if (keypad_touch(ui, pixel)) {
        return true;
    }
    const Placed *target = pick_at(ui, pixel);
    if (!target || shown_id(target) != ui->focus) {
        focus_set(ui, NULL);
    }
    Shown shown;
    if (!shown_read(ui, target, &shown)) {
        const SDL_Rect sight = stage_viewport(ui->options.stage).pixels;
        if (pixel.x >= 0 && pixel.y >= 0 && pixel.x < (float)sight.w && pixel.y < (float)sight.h) {
            pick_tap(ui, target, pixel);
        }
        return false;
    }
    if (grip && shown_is_workable(ui, target) && !pointer_grip_on(ui, shown.id)) {
        take_hold(ui, grip, &shown, pixel);
    }
    return true;
}

static void release(Ui *ui, Grip *grip, Vec2 pixel) {
    Shown shown;
    if (shown_find(ui, grip->node, &shown) && shown.widget.kind == WIDGET_BUTTON &&
        pick_at(ui, pixel) == shown.placed) {
        pick_tap(ui, shown.placed, pixel);
    }
    grip->node = 0;
}

static Vec2 mouse_pixel(const Ui *ui, Sint32 x, Sint32 y) {
    SDL_Renderer *renderer = ui->stage.canvas->options.renderer;
    SDL_Window *window = SDL_GetRenderTarget(renderer) ? NULL : SDL_RenderGetWindow(renderer);
    int pixels = 1, points = 1;
    if (window && SDL_GetRendererOutputSize(renderer, &pixels, NULL) == 0) {
        SDL_GetWindowSize(window, &points, NULL);
    }
    return vec2_scale((Vec2){(float)x + 0.5F, (float)y + 0.5F}, (float)pixels / (float)points);
}

static bool handle_button(Ui *ui, const SDL_MouseButtonEvent *event) {
    const Vec2 pixel = in_viewport(ui, mouse_pixel(ui, event->x, event->y));
    const bool is_down = event->type == SDL_MOUSEBUTTONDOWN;
    if (event->button != SDL_BUTTON_LEFT) {
        return false;
    }
    if (event->which == SDL_TOUCH_MOUSEID) { // SDL's echo of a finger, whose own event follows.
        return is_down && (ui->keypad.is_open || shown_read(ui, pick_at(ui, pixel), &(Shown){0}));
    }
    if (!is_down) {
        release(ui, ui->grips, pixel);
    }
    return is_down && press(ui, ui->grips, pixel);
}

static void handle_motion(Ui *ui, const SDL_MouseMotionEvent *event) {
    ui->has_mouse = event->which != SDL_TOUCH_MOUSEID;
    if (ui->has_mouse) {
        ui->mouse = mouse_pixel(ui, event->x, event->y);
        drag(ui, ui->grips, in_viewport(ui, ui->mouse));
    }
}

// The finger's own, or else a free one, or else NULL.
static Grip *grip_of(Ui *ui, SDL_FingerID finger) {
    Grip *spare = NULL;
    for (Grip *grip = ui->grips + 1; grip <= ui->grips + FINGERS_MAX; grip++) {
        if (grip->node && grip->finger == finger) {
            return grip;
        }
        spare = grip->node ? spare : grip;
    }
    if (spare) {
        spare->finger = finger;
    }
    return spare;
}

static bool handle_finger(Ui *ui, const SDL_TouchFingerEvent *event) {
    // A trackpad reports fingers too, but not at places of the screen.
    if (event->touchId == SDL_MOUSE_TOUCHID ||
        SDL_GetTouchDeviceType(event->touchId) > SDL_TOUCH_DEVICE_DIRECT) {
        return false;
    }
    int width = 0, height = 0;
    SDL_GetRendererOutputSize(ui->stage.canvas->options.renderer, &width, &height);
    const Vec2 pixel = in_viewport(ui, (Vec2){event->x * (float)width, event->y * (float)height});
    Grip *grip = grip_of(ui, event->fingerId);
    if (event->type == SDL_FINGERDOWN) {
        return press(ui, grip, pixel);
    }
    if (grip) {
        (event->type == SDL_FINGERUP ? release : drag)(ui, grip, pixel);
    }
    return false;
}

bool pointer_handle(Ui *ui, const SDL_Event *event) {
    switch (event->type) {
    case SDL_MOUSEMOTION:
        handle_motion(ui, &event->motion);
        pointer_update(ui);
        return false;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return handle_button(ui, &event->button);
    case SDL_FINGERDOWN:
    case SDL_FINGERMOTION:
    case SDL_FINGERUP:
        return handle_finger(ui, &event->tfinger);
    default:
        return false;
    }
}

// Widgets are few, so asking them first spares most frames a pick among all the nodes.
static bool is_near_widget(Ui *ui, Vec2 pixel) {
    for (uint32_t i = 0; i < ui->widgets.count; i++) {
        const Placed *placed = &ui->stage.layout->placed.items[ui->widgets.items[i]];
        const Box box = shown_pixels(ui, &(Shown){.placed = placed, .box = shown_box(ui, placed)});
        if (pixel.x >= box.left && pixel.x <= box.right && pixel.y >= box.bottom &&
            pixel.y <= box.top) {
            return true;
        }
    }
    return false;
}

void pointer_update(Ui *ui) {
    const Vec2 pixel = in_viewport(ui, ui->mouse);
    const Placed *under = ui->has_mouse && is_near_widget(ui, pixel) ? pick_at(ui, pixel) : NULL;
    ui->hovered = under ? shown_id(under) : 0;
}

const Grip *pointer_grip_on(const Ui *ui, uint32_t node) {
    for (const Grip *grip = ui->grips; grip <= ui->grips + FINGERS_MAX; grip++) {
        if (grip->node == node) {
            return grip;
        }
    }
    return NULL;
}
