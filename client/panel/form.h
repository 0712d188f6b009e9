// Buttons and text fields for the client's own screens, worked by mouse, keyboard or controller.
// The owner declares them afresh as it draws each frame, and events act on those last declared:
//
//     const FormKey chosen = form_handle(form, &event);   // for each event
//     form_begin(form, sketch, now);                      // in a StageOverlay
//     form_button(form, (FormKey){DO_JOIN}, area, "Join", LOOK_PRIMARY);
//     form_end(form);
#pragma once

#include "client/panel/sketch.h"
#include "client/ui/editor.h"
#include "client/ui/keypad_layout.h"

enum { FORM_ITEMS_MAX = 64, FORM_LABEL_BYTES = 64 };

// Events give the first few by themselves. The owner numbers its actions from FORM_OWN.
enum { FORM_NOTHING, FORM_BACK, FORM_PAGE_BEFORE, FORM_PAGE_AFTER, FORM_OWN };

// Names an item, so that the focus stays on it when a list changes around it.
typedef struct {
    uint32_t action;
    uint64_t subject;
} FormKey;

typedef enum { LOOK_PLAIN, LOOK_PRIMARY, LOOK_DANGER, LOOK_DISABLED } FormLook;

typedef struct {
    char *text; // The owner's, changed as it is edited. It must last until the next form_begin.
    size_t capacity;
    const char *placeholder;
    bool is_secret;
} FormField;

typedef struct {
    FormKey key;
    Area area;
    FormField field;              // All zero unless it is one.
    char label[FORM_LABEL_BYTES]; // What it says, or a field's placeholder.
} FormItem;

// All zero is ready.
typedef struct {
    Sketch sketch;
    double now;
    FormItem items[FORM_ITEMS_MAX];
    uint32_t count;
    FormKey focus;
    FormKey pressed;  // By the mouse, which has yet to let go.
    bool has_steered; // The player has put the focus somewhere since form_reset.
    bool uses_pad;    // The last press was a controller's.
    bool has_mouse;
    Vec2 mouse;
    Editor editor; // Of the field that has the focus.
    size_t scroll; // The first byte that it shows.
    double blink_start;
    Keypad keypad;
    Area keypad_area;
    WayStepper stepper;
} Form;

static inline bool form_same(FormKey a, FormKey b) {
    return a.action == b.action && a.subject == b.subject;
}

// form.c

void form_reset(Form *form); // For another screen: forgets the items and the focus.
void form_begin(Form *form, Sketch sketch, double now);
void form_end(Form *form);

// Puts the focus on an item that has been declared, unless the player has put it on another.
void form_suggest(Form *form, FormKey key);
void form_focus(Form *form, const FormItem *item);
const FormItem *form_focused(const Form *form); // Or NULL.
bool form_is_typing(const Form *form);

void form_button(Form *form, FormKey key, Area area, const char *label, FormLook look);
void form_row(Form *form, FormKey key, Area area, const char *label, bool is_chosen); // No text.
void form_field(Form *form, FormKey key, Area area, FormField field);

// A list that is shown a page at a time.
typedef struct {
    uint32_t page;
    uint32_t subject; // Of its arrows. The wheel, the page keys and the shoulders give zero.
} Pager;

// Declares the arrows, if there is more than one page. Gives the first thing to show.
uint32_t form_pager(Form *form, Area area, Pager *pager, uint32_t count, uint32_t per_page);
void form_turn_page(Pager *pager, FormKey key); // Takes any key.

// form_input.c

// Takes any event. Gives the button that it pressed or the field that it submitted, if any.
FormKey form_handle(Form *form, const SDL_Event *event);
void form_steer(Form *form, Way way);

// form_text.c

void form_type(Form *form, const char *text);
void form_edit(Form *form, SDL_Keysym key);
void form_place_caret(Form *form, float x);
void form_draw_text(Form *form, const FormItem *field);

// form_keypad.c

void form_open_keypad(Form *form);
// Both give the field if that submitted it.
FormKey form_press_keypad(Form *form, Uint8 button);
FormKey form_touch_keypad(Form *form, Vec2 point);
void form_draw_keypad(Form *form);
