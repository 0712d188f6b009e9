// What each device does to a form.
#include "client/panel/form.h"

static const FormKey NOTHING = {FORM_NOTHING, 0};

static float gap_between(float start, float size, float other_start, float other_size) {
    return fmaxf(other_start - (start + size), start - (other_start + other_size));
}

// Items in line come before nearer ones to the side. INFINITY for one that does not lie that way.
static float distance(Area from, Area to, Way way) {
    const bool is_level = way == WAY_LEFT || way == WAY_RIGHT;
    const float across = gap_between(from.x, from.width, to.x, to.width);
    const float down = gap_between(from.y, from.height, to.y, to.height);
    const float step = is_level ? to.x - from.x : to.y - from.y;
    const float ahead = is_level ? across : down, aside = is_level ? down : across;
    if (ahead < 0 || (step > 0) != (way == WAY_RIGHT || way == WAY_DOWN)) {
        return INFINITY;
    }
    return ahead + 4 * fmaxf(aside, 0) + fabsf(is_level ? to.y - from.y : to.x - from.x) / 100;
}

void form_steer(Form *form, Way way) {
    if (!way || form->count == 0) {
        return;
    }
    if (form->keypad.is_open) {
        keypad_move(&form->keypad, way);
        return;
    }
    const FormItem *from = form_focused(form), *best = from ? from : form->items;
    float least = INFINITY;
    for (uint32_t i = 0; from && i < form->count; i++) {
        const float far = distance(from->area, form->items[i].area, way);
        if (far < least) {
            least = far;
            best = &form->items[i];
        }
    }
    form_focus(form, best);
    form->has_steered = true;
}

static void focus_next(Form *form, bool forwards) {
    const FormItem *from = form_focused(form);
    if (form->count > 0) {
        const uint32_t step = forwards ? 1 : form->count - 1;
        form_focus(form,
                   &form->items[from ? ((uint32_t)(from - form->items) + step) % form->count : 0]);
        form->has_steered = true;
    }
}

static FormKey focused_key(const Form *form) {
    return form_focused(form) ? form->focus : NOTHING;
}

static FormKey press_key(Form *form, const SDL_KeyboardEvent *event) {
    const SDL_Keycode key = event->keysym.sym;
    const bool is_typing = form_is_typing(form);
    form->uses_pad = form->keypad.is_open = false;
    if (key == SDLK_ESCAPE) {
        return event->repeat ? NOTHING : (FormKey){FORM_BACK, 0};
    }
    if (key == SDLK_RETURN || key == SDLK_KP_ENTER || (key == SDLK_SPACE && !is_typing)) {
        return event->repeat ? NOTHING : focused_key(form);
    }
    if (key == SDLK_PAGEUP || key == SDLK_PAGEDOWN) {
        return (FormKey){key == SDLK_PAGEUP ? FORM_PAGE_BEFORE : FORM_PAGE_AFTER, 0};
    }
    if (key == SDLK_TAB) {
        focus_next(form, !(event->keysym.mod & KMOD_SHIFT));
    } else if (is_typing && key != SDLK_UP && key != SDLK_DOWN) {
        form_edit(form, event->keysym);
    } else {
        form_steer(form, way_of_key(key));
    }
    return NOTHING;
}

static FormKey press_button(Form *form, Uint8 button) {
    form->uses_pad = true;
    if (form->keypad.is_open) {
        return form_press_keypad(form, button);
    }
    switch (button) {
    case SDL_CONTROLLER_BUTTON_A:
        form_open_keypad(form);
        return form->keypad.is_open ? NOTHING : focused_key(form);
    case SDL_CONTROLLER_BUTTON_START:
        return focused_key(form);
    case SDL_CONTROLLER_BUTTON_B:
        return (FormKey){FORM_BACK, 0};
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER:
        return (FormKey){FORM_PAGE_BEFORE, 0};
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER:
        return (FormKey){FORM_PAGE_AFTER, 0};
    default:
        return NOTHING;
    }
}

static const FormItem *item_at(const Form *form, Vec2 point) {
    for (uint32_t i = form->count; i-- > 0;) {
        if (sketch_holds(form->items[i].area, point)) {
            return &form->items[i];
        }
    }
    return NULL;
}

static FormKey click(Form *form, const SDL_MouseButtonEvent *event) {
    const Vec2 point = sketch_point_at(&form->sketch, event->x, event->y);
    const FormItem *item = item_at(form, point);
    const FormKey pressed = form->pressed;
    form->pressed = NOTHING;
    if (event->type == SDL_MOUSEBUTTONUP) {
        return item && form_same(item->key, pressed) ? pressed : NOTHING;
    }
    form->uses_pad = false;
    if (form->keypad.is_open && sketch_holds(form->keypad_area, point)) {
        return form_touch_keypad(form, point);
    }
    form->keypad.is_open = false;
    if (!item) {
        return NOTHING;
    }
    form_focus(form, item);
    form->has_steered = true;
    if (!item->field.text) {
        form->pressed = item->key;
        return NOTHING;
    }
    form_place_caret(form, point.x);
    if (event->which == SDL_TOUCH_MOUSEID && !SDL_HasScreenKeyboardSupport()) {
        form_open_keypad(form);
    }
    return NOTHING;
}

FormKey form_handle(Form *form, const SDL_Event *event) {
    if (!form->sketch.canvas) {
        return NOTHING; // Nothing has been drawn yet.
    }
    const Way way = way_step(&form->stepper, event, form->now);
    form->uses_pad |= way != WAY_NONE;
    form_steer(form, way);
    switch (event->type) {
    case SDL_KEYDOWN:
        return press_key(form, &event->key);
    case SDL_CONTROLLERBUTTONDOWN:
        return press_button(form, event->cbutton.button);
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        return event->button.button == SDL_BUTTON_LEFT ? click(form, &event->button) : NOTHING;
    case SDL_MOUSEWHEEL:
        return event->wheel.y
                   ? (FormKey){event->wheel.y > 0 ? FORM_PAGE_BEFORE : FORM_PAGE_AFTER, 0}
                   : NOTHING;
    case SDL_MOUSEMOTION:
        form->has_mouse = event->motion.which != SDL_TOUCH_MOUSEID;
        form->mouse = sketch_point_at(&form->sketch, event->motion.x, event->motion.y);
        return NOTHING;
    case SDL_TEXTINPUT:
        form_type(form, event->text.text);
        return NOTHING;
    default:
        return NOTHING;
    }
}
