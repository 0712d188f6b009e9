// What the files of this folder share. Pixels here are the viewport's, counted from its top left.
#pragma once

#include "client/draw/stage_overlay.h"
#include "client/ui/editor.h"
#include "client/ui/keypad_layout.h"
#include "client/ui/ui.h"
#include "shared/content/control.h"

enum { FINGERS_MAX = 10, DRAFTS_MAX = 16, FOCUS_OFFERS_MAX = 64 };

// A widget in the last picture, with any value that the player has given it since.
typedef struct {
    uint32_t id;
    const Placed *placed;
    Box box; // In its own space.
    Widget widget;
} Shown;

// A value of the player's that the server has not sent back.
typedef struct {
    Gesture gesture; // Its node is zero for a free place.
    bool is_unsent;
    double expires;
} Draft;

// The mouse or a finger, from when it presses a widget until it lets go.
typedef struct {
    uint32_t node; // Zero for a free place.
    SDL_FingerID finger;
    bool is_inside;
    float offset; // From where it took a slider's knob to the knob's middle.
} Grip;

typedef struct {
    uint32_t ids[FOCUS_OFFERS_MAX];
    uint32_t count;
} FocusOffers;

struct Ui {
    UiOptions options;
    StageParts stage;
    Unpacker unpacker;
    bool game_uses[CONTROL_LIMIT];
    bool has_picture;
    ARRAY(uint32_t) widgets; // The places in the layout of those that are drawn.
    double now;

    Draft drafts[DRAFTS_MAX];
    uint32_t player;
    uint16_t changes;
    double next_report;

    bool has_mouse;
    Vec2 mouse; // In the output's pixels.
    uint32_t hovered;
    Grip grips[1 + FINGERS_MAX]; // The mouse's is first.

    uint32_t focus;
    bool is_typing;     // The focus is a text field, and the editor holds its text.
    uint32_t pressed;   // A button, while the key that pressed it is down.
    SDL_Scancode taken; // The last key that a widget took, whose repeats are not the game's either.
    FocusOffers offers; // The widgets in the last picture that take the focus.
    Editor editor;
    size_t scroll; // The place of the first character that the field shows.
    double blink_start;
    Keypad keypad;
    WayStepper stepper;
};

// shown.c

static inline uint32_t shown_id(const Placed *placed) {
    return placed->node->appearance.words[WORD_ID];
}

const Placed *shown_parent(const Ui *ui, const Placed *placed); // NULL for a root.
Box shown_box(const Ui *ui, const Placed *placed);              // Its size about its anchor.
bool shown_read(Ui *ui, const Placed *placed, Shown *out);      // False if it is no widget.
bool shown_is_workable(Ui *ui, const Placed *placed); // Drawn, and not disabled or passed through.
bool shown_find(Ui *ui, uint32_t id, Shown *out);     // False unless it is a workable widget.
Vec2 shown_point_at(const Ui *ui, const Shown *shown, Vec2 pixel); // In its own space.
Box shown_pixels(const Ui *ui, const Shown *shown);                // `bottom` is the lesser y.

// Where a slider's knob runs, along its x or, if it is upright, its y.
typedef struct {
    bool is_upright;
    float start;
    float end;
    float knob;   // Where the knob is.
    float across; // The other coordinate of the track's middle.
    float radius; // Of the knob.
} Track;

Track shown_track(const Shown *slider);

// pick.c

// The topmost node there or, if that is or lies below a widget, the nearest such. NULL for none.
const Placed *pick_at(Ui *ui, Vec2 pixel);
void pick_tap(Ui *ui, const Placed *target, Vec2 pixel); // Sends it, if any handler would hear.

// drafts.c

const Draft *drafts_find(const Ui *ui, uint32_t node);
void drafts_slide(Ui *ui, const Shown *slider, double number);
void drafts_edit(Ui *ui, const Shown *field); // Takes the editor's text.
void drafts_submit(Ui *ui, const Shown *field);
void drafts_flush(Ui *ui);
void drafts_update(Ui *ui);

// pointer.c, keys.c and pad.c. Each handle function is as ui_handle, for its own events.

bool pointer_handle(Ui *ui, const SDL_Event *event);
void pointer_update(Ui *ui);
const Grip *pointer_grip_on(const Ui *ui, uint32_t node);
bool keys_handle(Ui *ui, const SDL_Event *event);
bool pad_handle(Ui *ui, const SDL_Event *event);
void pad_update(Ui *ui);

// focus.c

void focus_set(Ui *ui, const Shown *shown); // NULL gives it back to the game.
bool focus_find(Ui *ui, Shown *out);        // Gives it back if its widget is gone or covered.
bool focus_next(Ui *ui, bool forwards);     // False if there is no widget to take it.
void focus_steer(Ui *ui, const Shown *focus, Way way); // Moves a slider, or else the focus.
void focus_press(Ui *ui, const Shown *button);
void focus_update(Ui *ui);

// keypad.c: the keyboard on the screen.

void keypad_press(Ui *ui, const Shown *field);                    // The chosen key.
void keypad_perform(Ui *ui, const Shown *field, KeypadRole role); // Not KEYPAD_CHARACTER.
bool keypad_touch(Ui *ui, Vec2 pixel);                            // False if that is not on it.
void keypad_draw(Ui *ui);

// lettering.c: single lines, in the font of a node and centred on a height of its space.

float lettering_width(Ui *ui, const Placed *placed, const char *text, size_t size);
void lettering_draw(Ui *ui, const Placed *placed, const char *text, size_t size, Vec2 left);
// The last place from `start` on such that the text between them is no wider than `width`.
size_t lettering_fit(Ui *ui, const Placed *placed, const char *text, size_t start, float width);

// paint.c

void paint_widget(Ui *ui, const Placed *placed);
Box paint_text_room(const Shown *field);
// Colours are 0xRRGGBBAA.
void paint_panel(Ui *ui, const Placed *placed, Box box, float radius, uint32_t fill,
                 uint32_t stroke);
