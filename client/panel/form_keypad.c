// A form's keyboard on the screen. It keeps clear of the field that it types into.
#include "client/panel/form.h"

enum { KEY_WIDTH = 48, KEY_HEIGHT = 38, KEY_GAP = 3, MARGIN = 10, HINT_HEIGHT = 22 };
enum {
    WIDTH = KEYPAD_COLUMNS * KEY_WIDTH + 2 * MARGIN,
    HEIGHT = KEYPAD_ROWS * KEY_HEIGHT + 2 * MARGIN + HINT_HEIGHT,
};

void form_open_keypad(Form *form) {
    form->keypad = (Keypad){.is_open = form_is_typing(form), .row = 1};
    form->has_steered = true;
}

static FormKey perform(Form *form, KeypadKey key) {
    if (key.role == KEYPAD_DONE) {
        form->keypad.is_open = false;
        return form->focus;
    }
    if (key.role == KEYPAD_PAGE) {
        form->keypad.page = (form->keypad.page + 1) % KEYPAD_PAGES;
    } else if (key.role == KEYPAD_ERASE) {
        form_edit(form, (SDL_Keysym){.sym = SDLK_BACKSPACE});
    } else {
        form_type(form, key.role == KEYPAD_SPACE ? " " : key.label);
    }
    return (FormKey){0};
}

static KeypadKey chosen_key(const Form *form) {
    return keypad_key_at(form->keypad.page, form->keypad.row, form->keypad.column);
}

FormKey form_press_keypad(Form *form, Uint8 button) {
    switch (button) {
    case SDL_CONTROLLER_BUTTON_A:
        return perform(form, chosen_key(form));
    case SDL_CONTROLLER_BUTTON_X:
        return perform(form, (KeypadKey){.role = KEYPAD_ERASE});
    case SDL_CONTROLLER_BUTTON_Y:
        return perform(form, (KeypadKey){.role = KEYPAD_SPACE});
    case SDL_CONTROLLER_BUTTON_START:
        return perform(form, (KeypadKey){.role = KEYPAD_DONE});
    case SDL_CONTROLLER_BUTTON_B:
        form->keypad.is_open = false;
        break;
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER:
        form_edit(form, (SDL_Keysym){.sym = SDLK_LEFT});
        break;
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER:
        form_edit(form, (SDL_Keysym){.sym = SDLK_RIGHT});
        break;
    default:
        break;
    }
    return (FormKey){0};
}

FormKey form_touch_keypad(Form *form, Vec2 point) {
    const int column = (int)((point.x - form->keypad_area.x - MARGIN) / KEY_WIDTH);
    const int row = (int)((point.y - form->keypad_area.y - MARGIN) / KEY_HEIGHT);
    if (column >= KEYPAD_COLUMNS || row >= KEYPAD_ROWS) {
        return (FormKey){0};
    }
    form->keypad.column = column;
    form->keypad.row = row;
    return perform(form, chosen_key(form));
}

static Area place_beside(Area field, Area whole) {
    const float below = field.y + field.height + MARGIN;
    const bool fits_below = below + HEIGHT <= whole.y + whole.height;
    return (Area){SDL_clamp(sketch_middle(field).x - WIDTH / 2.0F, whole.x + MARGIN,
                            whole.x + whole.width - WIDTH - MARGIN),
                  fits_below ? below : field.y - MARGIN - HEIGHT, WIDTH, HEIGHT};
}

static void draw_key(const Form *form, const KeypadKey *key, int row) {
    const bool is_chosen = form->keypad.row == row && chosen_key(form).column == key->column;
    const Area cell = {form->keypad_area.x + (float)(MARGIN + key->column * KEY_WIDTH),
                       form->keypad_area.y + (float)(MARGIN + row * KEY_HEIGHT),
                       (float)(key->span * KEY_WIDTH), KEY_HEIGHT};
    sketch_box(&form->sketch, sketch_inset(cell, KEY_GAP, KEY_GAP), 6,
               is_chosen ? INK_ACCENT : INK_RAISED, 0);
    const Pen pen = is_chosen ? sketch_bold(16, INK_WELL) : sketch_plain(16, INK_TEXT);
    sketch_line(&form->sketch, cell, sketch_aligned(pen, ALIGN_CENTER), key->label);
}

void form_draw_keypad(Form *form) {
    const Area area = place_beside(form_focused(form)->area, form->sketch.whole);
    form->keypad_area = area;
    sketch_box(&form->sketch, area, 12, INK_WELL, INK_FAINT);
    for (int row = 0; row < KEYPAD_ROWS; row++) {
        for (int column = 0; column < KEYPAD_COLUMNS;) {
            const KeypadKey key = keypad_key_at(form->keypad.page, row, column);
            draw_key(form, &key, row);
            column += key.span;
        }
    }
    sketch_line(&form->sketch,
                (Area){area.x, area.y + HEIGHT - HINT_HEIGHT - 6, WIDTH, HINT_HEIGHT},
                sketch_aligned(sketch_plain(12, INK_MUTED), ALIGN_CENTER),
                "A  type      X  delete      Y  space      Start  done      B  close");
}
