#include "client/input/controls.h"

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "shared/base/error.h"
#include "shared/content/control.h"

// Parts of a stick's travel. A worn stick rests off centre, and few reach their rim all round.
#define DEAD_ZONE 0.2F
#define FULL_ZONE 0.95F

enum { TRIGGER_PRESSED = SDL_JOYSTICK_AXIS_MAX / 3 };

_Static_assert(CONTROL_PAD_RIGHT - CONTROL_PAD_FIRST == SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
               "control.h numbers a controller's buttons as SDL does");

typedef struct {
    bool buttons[CONTROL_PAD_RIGHT - CONTROL_PAD_FIRST + 1];
    int16_t axes[SDL_CONTROLLER_AXIS_MAX];
} PadState;

typedef struct {
    SDL_GameController *device; // NULL for a free place.
    SDL_JoystickID id;
    PadState state;
} Pad;

struct Controls {
    GameInfo game;
    bool arrows_are_left;
    bool held[CONTROL_PAD_FIRST]; // Keys and mouse buttons.
    Pad pads[CONTROLS_PADS_MAX];
    InputFrame live;
    InputFrame begun; // Whatever has left its rest since controls_take.
};

typedef struct {
    uint16_t left, right, down, up;
} Cross;

static const Cross LETTERS = {SDL_SCANCODE_A, SDL_SCANCODE_D, SDL_SCANCODE_S, SDL_SCANCODE_W};
static const Cross ARROWS = {SDL_SCANCODE_LEFT, SDL_SCANCODE_RIGHT, SDL_SCANCODE_DOWN,
                             SDL_SCANCODE_UP};
static const Cross PAD_CROSS = {CONTROL_PAD_LEFT, CONTROL_PAD_RIGHT, CONTROL_PAD_DOWN,
                                CONTROL_PAD_UP};

static bool pad_holds(const PadState *pad, uint16_t control) {
    switch (control) {
    case CONTROL_PAD_LEFT_TRIGGER:
        return pad->axes[SDL_CONTROLLER_AXIS_TRIGGERLEFT] > TRIGGER_PRESSED;
    case CONTROL_PAD_RIGHT_TRIGGER:
        return pad->axes[SDL_CONTROLLER_AXIS_TRIGGERRIGHT] > TRIGGER_PRESSED;
    default:
        return control <= CONTROL_PAD_RIGHT && pad->buttons[control - CONTROL_PAD_FIRST];
    }
}

static bool is_held(const Controls *controls, uint16_t control) {
    if (control < CONTROL_PAD_FIRST) {
        return controls->held[control];
    }
    for (int i = 0; i < CONTROLS_PADS_MAX; i++) {
        if (pad_holds(&controls->pads[i].state, control)) {
            return true;
        }
    }
    return false;
}

static Vec2 cross_direction(const Controls *controls, Cross cross) {
    return (Vec2){(float)(is_held(controls, cross.right) - is_held(controls, cross.left)),
                  (float)(is_held(controls, cross.up) - is_held(controls, cross.down))};
}

// The dead zone is round, so that it bends no direction, and the rest is stretched to start at 0.
static Vec2 pad_direction(const PadState *pad, StickSource source) {
    const int axis = source == STICK_LEFT ? SDL_CONTROLLER_AXIS_LEFTX : SDL_CONTROLLER_AXIS_RIGHTX;
    const Vec2 raw = {(float)pad->axes[axis] / SDL_JOYSTICK_AXIS_MAX,
                      (float)-pad->axes[axis + 1] / SDL_JOYSTICK_AXIS_MAX};
    const float length = vec2_length(raw);
    if (length <= DEAD_ZONE) {
        return (Vec2){0, 0};
    }
    return vec2_scale(raw, fminf((length - DEAD_ZONE) / (FULL_ZONE - DEAD_ZONE), 1) / length);
}

static Vec2 stick_direction(const Controls *controls, StickSource source) {
    Vec2 sum = {0, 0};
    if (source == STICK_LEFT) {
        sum = vec2_add(cross_direction(controls, LETTERS), cross_direction(controls, PAD_CROSS));
    }
    if (source == STICK_RIGHT || controls->arrows_are_left) {
        sum = vec2_add(sum, cross_direction(controls, ARROWS));
    }
    for (int i = 0; i < CONTROLS_PADS_MAX; i++) {
        sum = vec2_add(sum, pad_direction(&controls->pads[i].state, source));
    }
    return sum;
}

static int8_t axis_value(float direction) {
    return (int8_t)lroundf(fmaxf(-1, fminf(direction, 1)) * INPUT_STICK_FULL);
}

static InputFrame read_frame(const Controls *controls) {
    const GameInfo *game = &controls->game;
    InputFrame frame = {0};
    for (uint32_t i = 0; i < game->stick_count; i++) {
        const Vec2 direction = stick_direction(controls, game->sticks[i].source);
        frame.sticks[i][0] = axis_value(direction.x);
        frame.sticks[i][1] = axis_value(direction.y);
    }
    for (uint32_t i = 0; i < game->button_count; i++) {
        for (uint32_t j = 0; j < game->buttons[i].binding_count; j++) {
            if (is_held(controls, game->buttons[i].bindings[j])) {
                frame.buttons |= 1U << i;
            }
        }
    }
    return frame;
}

static void notice_change(Controls *controls) {
    const InputFrame frame = read_frame(controls);
    controls->begun.buttons |= frame.buttons & ~controls->live.buttons;
    for (int i = 0; i < INPUT_STICKS_MAX; i++) {
        for (int axis = 0; axis < 2; axis++) {
            int8_t *peak = &controls->begun.sticks[i][axis];
            const bool is_new = *peak != 0 || controls->live.sticks[i][axis] == 0;
            if (is_new && abs(frame.sticks[i][axis]) > abs(*peak)) {
                *peak = frame.sticks[i][axis];
            }
        }
    }
    controls->live = frame;
}

static Pad *find_pad(Controls *controls, SDL_JoystickID id) {
    for (int i = 0; i < CONTROLS_PADS_MAX; i++) {
        if (controls->pads[i].device && controls->pads[i].id == id) {
            return &controls->pads[i];
        }
    }
    return NULL;
}

// Looks at every device, since the index in an event is stale once another has been unplugged.
static void open_new_pads(Controls *controls) {
    int place = 0;
    for (int index = 0; index < SDL_NumJoysticks(); index++) {
        const SDL_JoystickID id = SDL_JoystickGetDeviceInstanceID(index);
        if (!SDL_IsGameController(index) || find_pad(controls, id)) {
            continue;
        }
        while (place < CONTROLS_PADS_MAX && controls->pads[place].device) {
            place++;
        }
        if (place == CONTROLS_PADS_MAX) {
            return;
        }
        controls->pads[place] = (Pad){.device = SDL_GameControllerOpen(index), .id = id};
    }
}

static void close_pad(Pad *pad) {
    if (pad->device) {
        SDL_GameControllerClose(pad->device);
    }
    *pad = (Pad){0};
}

static void release_everything(Controls *controls) {
    memset(controls->held, 0, sizeof controls->held);
    for (int i = 0; i < CONTROLS_PADS_MAX; i++) {
        controls->pads[i].state = (PadState){0};
    }
}

static void handle_key(Controls *controls, const SDL_KeyboardEvent *event) {
    const int key = (int)event->keysym.scancode;
    if (key >= CONTROL_KEY_FIRST && key < CONTROL_MOUSE_FIRST) {
        controls->held[key] = event->type == SDL_KEYDOWN;
    }
}

static void handle_mouse_button(Controls *controls, const SDL_MouseButtonEvent *event) {
    if (event->button >= SDL_BUTTON_LEFT && event->button <= SDL_BUTTON_RIGHT) {
        const int control = CONTROL_MOUSE_LEFT + event->button - SDL_BUTTON_LEFT;
        controls->held[control] = event->type == SDL_MOUSEBUTTONDOWN;
    }
}

static void handle_pad_button(Controls *controls, const SDL_ControllerButtonEvent *event) {
    Pad *pad = find_pad(controls, event->which);
    if (pad && event->button < COUNT_OF(pad->state.buttons)) {
        pad->state.buttons[event->button] = event->type == SDL_CONTROLLERBUTTONDOWN;
    }
}

static void handle_pad_axis(Controls *controls, const SDL_ControllerAxisEvent *event) {
    Pad *pad = find_pad(controls, event->which);
    if (pad && event->axis < COUNT_OF(pad->state.axes)) {
        pad->state.axes[event->axis] = event->value;
    }
}

static void handle_pad_removal(Controls *controls, const SDL_ControllerDeviceEvent *event) {
    Pad *pad = find_pad(controls, event->which);
    if (pad) {
        close_pad(pad);
    }
    open_new_pads(controls);
}

void controls_set_game(Controls *controls, const GameInfo *game) {
    controls->game = *game;
    controls->arrows_are_left = true;
    for (uint32_t i = 0; i < game->stick_count; i++) {
        if (game->sticks[i].source == STICK_RIGHT) {
            controls->arrows_are_left = false;
        }
    }
    controls->live = read_frame(controls);
    controls->begun = (InputFrame){0};
}

Controls *controls_create(const GameInfo *game) {
    Controls *controls = calloc(1, sizeof *controls);
    if (!controls) {
        return NULL;
    }
    controls_set_game(controls, game);
    if (SDL_WasInit(SDL_INIT_GAMECONTROLLER)) {
        open_new_pads(controls);
    }
    return controls;
}

void controls_destroy(Controls *controls) {
    if (!controls) {
        return;
    }
    for (int i = 0; i < CONTROLS_PADS_MAX; i++) {
        close_pad(&controls->pads[i]);
    }
    free(controls);
}

void controls_handle(Controls *controls, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
    case SDL_KEYUP:
        handle_key(controls, &event->key);
        break;
    case SDL_MOUSEBUTTONDOWN:
    case SDL_MOUSEBUTTONUP:
        handle_mouse_button(controls, &event->button);
        break;
    case SDL_CONTROLLERBUTTONDOWN:
    case SDL_CONTROLLERBUTTONUP:
        handle_pad_button(controls, &event->cbutton);
        break;
    case SDL_CONTROLLERAXISMOTION:
        handle_pad_axis(controls, &event->caxis);
        break;
    case SDL_CONTROLLERDEVICEADDED:
        open_new_pads(controls);
        break;
    case SDL_CONTROLLERDEVICEREMOVED:
        handle_pad_removal(controls, &event->cdevice);
        break;
    case SDL_WINDOWEVENT:
        if (event->window.event == SDL_WINDOWEVENT_FOCUS_LOST) {
            release_everything(controls);
        }
        break;
    default:
        return;
    }
    notice_change(controls);
}

InputFrame controls_take(Controls *controls) {
    InputFrame frame = controls->live;
    frame.buttons |= controls->begun.buttons;
    for (int i = 0; i < INPUT_STICKS_MAX; i++) {
        for (int axis = 0; axis < 2; axis++) {
            if (frame.sticks[i][axis] == 0) {
                frame.sticks[i][axis] = controls->begun.sticks[i][axis];
            }
        }
    }
    controls->begun = (InputFrame){0};
    return frame;
}
