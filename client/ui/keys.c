// The keyboard.
#include "client/ui/parts.h"

static bool is_enter(SDL_Keycode key) {
    return key == SDLK_RETURN || key == SDLK_KP_ENTER;
}

static bool work_field(Ui *ui, const Shown *field, const SDL_KeyboardEvent *event) {
    const SDL_Keycode key = event->keysym.sym;
    if (key >= SDLK_F1 && key <= SDLK_F12) {
        return false;
    }
    ui->keypad.is_open = false;
    if (key == SDLK_UP || key == SDLK_DOWN) {
        focus_steer(ui, field, way_of_key(key));
    } else if (!is_enter(key)) {
        editor_press(&ui->editor, event->keysym, field->widget.max_length);
        drafts_edit(ui, field);
    } else if (!event->repeat) {
        drafts_submit(ui, field);
        focus_set(ui, NULL);
    }
    return true;
}

static bool work(Ui *ui, const Shown *focus, const SDL_KeyboardEvent *event) {
    const SDL_Keycode key = event->keysym.sym;
    const Widget *widget = &focus->widget;
    if (key == SDLK_ESCAPE) {
        focus_set(ui, NULL);
    } else if (key == SDLK_TAB) {
        focus_next(ui, !(event->keysym.mod & KMOD_SHIFT));
    } else if (widget->kind == WIDGET_TEXT_FIELD) {
        return work_field(ui, focus, event);
    } else if (way_of_key(key)) {
        focus_steer(ui, focus, way_of_key(key));
    } else if (widget->kind == WIDGET_SLIDER && (key == SDLK_HOME || key == SDLK_END)) {
        drafts_slide(ui, focus, key == SDLK_HOME ? widget->min : widget->max);
    } else if (!is_enter(key) && key != SDLK_SPACE) {
        return false;
    } else if (!event->repeat) {
        focus_press(ui, focus);
    }
    return true;
}

static bool handle_press(Ui *ui, const SDL_KeyboardEvent *event) {
    const SDL_Keysym key = event->keysym;
    if ((key.mod & KMOD_LALT) && (key.sym == SDLK_TAB || is_enter(key.sym))) {
        return false; // These belong to the window.
    }
    Shown focus;
    if (focus_find(ui, &focus)) {
        return work(ui, &focus, event);
    }
    if (event->repeat) {
        return key.scancode == ui->taken;
    }
    const bool is_games = (int)key.scancode < CONTROL_MOUSE_FIRST && ui->game_uses[key.scancode];
    return (key.sym == SDLK_TAB || way_of_key(key.sym)) && !is_games &&
           focus_next(ui, !(key.mod & KMOD_SHIFT));
}

bool keys_handle(Ui *ui, const SDL_Event *event) {
    Shown field;
    if (event->type == SDL_KEYUP) {
        ui->pressed = 0;
    } else if (event->type == SDL_KEYDOWN) {
        const bool is_taken = handle_press(ui, &event->key);
        ui->taken = is_taken ? event->key.keysym.scancode : SDL_SCANCODE_UNKNOWN;
        return is_taken;
    } else if (event->type == SDL_TEXTINPUT && ui->is_typing && focus_find(ui, &field)) {
        editor_insert(&ui->editor, event->text.text, field.widget.max_length);
        drafts_edit(ui, &field);
        return true;
    }
    return false;
}
