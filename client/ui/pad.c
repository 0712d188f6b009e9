// Controllers. Like the game's controls, this takes them all for one.
#include "client/ui/parts.h"

static void steer(Ui *ui, Way way) {
    Shown focus;
    if (!way) {
        return;
    }
    if (!focus_find(ui, &focus)) {
        ui->stepper.held = WAY_NONE;
    } else if (ui->keypad.is_open) {
        keypad_move(&ui->keypad, way);
    } else {
        focus_steer(ui, &focus, way);
    }
}

static void work_keypad(Ui *ui, const Shown *field, Uint8 button) {
    switch (button) {
    case SDL_CONTROLLER_BUTTON_A:
        keypad_press(ui, field);
        break;
    case SDL_CONTROLLER_BUTTON_B:
        ui->keypad.is_open = false;
        break;
    case SDL_CONTROLLER_BUTTON_X:
        keypad_perform(ui, field, KEYPAD_ERASE);
        break;
    case SDL_CONTROLLER_BUTTON_Y:
        keypad_perform(ui, field, KEYPAD_SPACE);
        break;
    case SDL_CONTROLLER_BUTTON_START:
        keypad_perform(ui, field, KEYPAD_DONE);
        break;
    case SDL_CONTROLLER_BUTTON_LEFTSHOULDER:
    case SDL_CONTROLLER_BUTTON_RIGHTSHOULDER:
        editor_move(&ui->editor, button == SDL_CONTROLLER_BUTTON_RIGHTSHOULDER, STRIDE_CHARACTER,
                    false);
        ui->blink_start = ui->now;
        break;
    default:
        break;
    }
}

static bool handle_press(Ui *ui, Uint8 button) {
    Shown focus;
    if (!focus_find(ui, &focus)) {
        const bool enters = way_of_button(button) || button == SDL_CONTROLLER_BUTTON_BACK ||
                            button == SDL_CONTROLLER_BUTTON_START;
        return enters && !ui->game_uses[CONTROL_PAD_FIRST + button] && focus_next(ui, true);
    }
    if (way_of_button(button)) {
        return true;
    }
    if (ui->keypad.is_open) {
        work_keypad(ui, &focus, button);
    } else if (button == SDL_CONTROLLER_BUTTON_A) {
        ui->keypad.is_open = ui->is_typing;
        focus_press(ui, &focus);
    } else if (button == SDL_CONTROLLER_BUTTON_B) {
        focus_set(ui, NULL);
    } else {
        return false;
    }
    return true;
}

bool pad_handle(Ui *ui, const SDL_Event *event) {
    steer(ui, way_step(&ui->stepper, event, ui->now));
    if (event->type == SDL_CONTROLLERBUTTONUP) {
        ui->pressed = 0;
    }
    // The game must still see the stick come to rest.
    return (event->type == SDL_CONTROLLERBUTTONDOWN && handle_press(ui, event->cbutton.button)) ||
           (ui->focus && way_is_tilt(event));
}

void pad_update(Ui *ui) {
    steer(ui, way_repeat(&ui->stepper, ui->now));
}
