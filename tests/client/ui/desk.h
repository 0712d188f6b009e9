// The drawing tests' rig with a Ui on it, and hands to work it. Places are points of the screen.
// The game binds Space, and has a left stick only after desk_give_stick.
#pragma once

#include "client/ui/ui.h"
#include "tests/client/draw/rig.h"

typedef struct {
    Rig *rig;
    Ui *ui;
    double now;
    int count; // Of gestures sent.
    Gesture last;
    Gesture before_last;
} Desk;

#define desk_test(test) cmocka_unit_test_setup_teardown(test, desk_begin, desk_end)
int desk_begin(void **state);
int desk_end(void **state);
void desk_give_stick(Desk *desk);

// A tappable widget of 40 x 16 points, with 10-point text.
PictureNode *desk_add(Desk *desk, Widget widget, float x, float y);
void desk_declare(PictureNode *node, Widget widget);
void desk_frame(Desk *desk, double seconds); // Moves the clock, and draws.

// Each gives what ui_handle gave for the press.
bool desk_mouse(Desk *desk, Uint32 type, float x, float y);
bool desk_click(Desk *desk, float x, float y);
bool desk_finger(Desk *desk, Uint32 type, int finger, float x, float y);
bool desk_key(Desk *desk, SDL_Keycode key, Uint16 modifiers);
bool desk_type(Desk *desk, const char *text);
bool desk_pad_button(Desk *desk, Uint32 type, int button);
bool desk_pad(Desk *desk, int button);
