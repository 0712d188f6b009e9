// The keyboard.
#include "client/ui/parts.h"

static Way way_of(SDL_Keycode key) {
    switch (key) {
    case SDLK_LEFT:
        return WAY_LEFT;
    case SDLK_RIGHT:
        return WAY_RIGHT;
    case SDLK_UP:
        return WAY_UP;
    case SDLK_DOWN:
        return WAY_DOWN;
    default:
        return WAY_NONE;
    }
}

static bool is_enter(SDL_Keycode key) {
    return key == SDLK_RETURN || key == SDLK_KP_ENTER;
}

static void use_shortcut(Editor *editor, SDL_Keycode key, uint32_t max_length) {
    if (key == SDLK_a) {
        editor_place(editor, 0, false);
        editor_place(editor, SIZE_MAX, true);
    } else if (key == SDLK_v) {
        char *pasted = SDL_GetClipboardText();
        if (pasted && *pasted) {
            editor_insert(editor, pasted, max_length);
        }
        SDL_free(pasted);
    } else if ((key == SDLK_c || key == SDLK_x) && editor->caret != editor->anchor) {
        char selection[WIDGET_TEXT_BYTES];
        editor_copy_selection(editor, selection);
        if (SDL_SetClipboardText(selection) == 0 && key == SDLK_x) {
            editor_erase(editor, true, STRIDE_CHARACTER);
        }
    }
}

static void edit(Ui *ui, const Shown *field, SDL_Keysym key) {
    // On Windows, AltGr comes as Ctrl and Alt, and types a letter.
    const bool commands = (key.mod & (KMOD_CTRL | KMOD_GUI)) && !(key.mod & KMOD_ALT);
    const bool selects = (key.mod & KMOD_SHIFT) != 0;
    const Stride stride = commands ? STRIDE_WORD : STRIDE_CHARACTER;
    if (key.sym == SDLK_LEFT || key.sym == SDLK_RIGHT) {
        editor_move(&ui->editor, key.sym == SDLK_RIGHT, stride, selects);
    } else if (key.sym == SDLK_HOME || key.sym == SDLK_END) {
        editor_move(&ui->editor, key.sym == SDLK_END, STRIDE_LINE, selects);
    } else if (key.sym == SDLK_BACKSPACE || key.sym == SDLK_DELETE) {
        editor_erase(&ui->editor, key.sym == SDLK_DELETE, stride);
    } else if (commands) {
        use_shortcut(&ui->editor, key.sym, field->widget.max_length);
    }
    drafts_edit(ui, field);
}

static bool work_field(Ui *ui, const Shown *field, const SDL_KeyboardEvent *event) {
    const SDL_Keycode key = event->keysym.sym;
    if (key >= SDLK_F1 && key <= SDLK_F12) {
        return false;
    }
    ui->keypad.is_open = false;
    if (key == SDLK_UP || key == SDLK_DOWN) {
        focus_steer(ui, field, way_of(key));
    } else if (!is_enter(key)) {
        edit(ui, field, event->keysym);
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
    } else if (way_of(key)) {
        focus_steer(ui, focus, way_of(key));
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
    return (key.sym == SDLK_TAB || way_of(key.sym)) && !is_games &&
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
