// Controllers. Like the game's controls, this takes them all for one.
#include "client/ui/parts.h"

#define FIRST_REPEAT_SECONDS 0.4
#define REPEAT_SECONDS 0.08
// Parts of a stick's travel. The gap between them keeps a trembling thumb from stepping twice.
#define STICK_ENGAGES 0.6F
#define STICK_RESTS 0.2F

static Way way_of(Uint8 button) {
    switch (button) {
    case SDL_CONTROLLER_BUTTON_DPAD_LEFT:
        return WAY_LEFT;
    case SDL_CONTROLLER_BUTTON_DPAD_RIGHT:
        return WAY_RIGHT;
    case SDL_CONTROLLER_BUTTON_DPAD_UP:
        return WAY_UP;
    case SDL_CONTROLLER_BUTTON_DPAD_DOWN:
        return WAY_DOWN;
    default:
        return WAY_NONE;
    }
}

static void steer(Ui *ui, Way way, double wait) {
    Shown focus;
    ui->pad_way = focus_find(ui, &focus) ? way : WAY_NONE;
    ui->next_repeat = ui->now + wait;
    if (ui->pad_way && ui->keypad.is_open) {
        keypad_move(&ui->keypad, way);
    } else if (ui->pad_way) {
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
        const bool enters = way_of(button) || button == SDL_CONTROLLER_BUTTON_BACK ||
                            button == SDL_CONTROLLER_BUTTON_START;
        return enters && !ui->game_uses[CONTROL_PAD_FIRST + button] && focus_next(ui, true);
    }
    if (way_of(button)) {
        steer(ui, way_of(button), FIRST_REPEAT_SECONDS);
    } else if (ui->keypad.is_open) {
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

static bool handle_axis(Ui *ui, const SDL_ControllerAxisEvent *event) {
    if (event->axis > SDL_CONTROLLER_AXIS_LEFTY) {
        return false;
    }
    const float value = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    *(event->axis == SDL_CONTROLLER_AXIS_LEFTX ? &ui->stick.x : &ui->stick.y) = value;
    const Vec2 stick = ui->stick;
    const float tilt = fmaxf(fabsf(stick.x), fabsf(stick.y));
    if (ui->stick_way && tilt < STICK_ENGAGES / 2) {
        ui->pad_way = ui->stick_way = WAY_NONE;
    } else if (!ui->stick_way && tilt > STICK_ENGAGES) {
        ui->stick_way = fabsf(stick.x) > fabsf(stick.y) ? (stick.x < 0 ? WAY_LEFT : WAY_RIGHT)
                                                        : (stick.y < 0 ? WAY_UP : WAY_DOWN);
        steer(ui, ui->stick_way, FIRST_REPEAT_SECONDS);
    }
    // The game must still see the stick come to rest.
    return ui->focus && fabsf(value) > STICK_RESTS;
}

bool pad_handle(Ui *ui, const SDL_Event *event) {
    if (event->type == SDL_CONTROLLERBUTTONUP) {
        ui->pressed = 0;
        ui->pad_way = way_of(event->cbutton.button) == ui->pad_way ? WAY_NONE : ui->pad_way;
    }
    return (event->type == SDL_CONTROLLERBUTTONDOWN && handle_press(ui, event->cbutton.button)) ||
           (event->type == SDL_CONTROLLERAXISMOTION && handle_axis(ui, &event->caxis));
}

void pad_update(Ui *ui) {
    if (ui->pad_way && ui->now >= ui->next_repeat) {
        steer(ui, ui->pad_way, REPEAT_SECONDS);
    }
}
