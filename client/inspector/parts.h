// What the files of this folder share. Points are the sketch's, and pixels the viewport's.
#pragma once

#include "client/inspector/inspector.h"
#include "protocol/inspect.h"

enum { DRAG_SLACK_POINTS = 4, SPEED_CHOICES = 4 }; // Each speed is half the one before.

enum {
    DO_PAUSE = FORM_OWN,
    DO_STEP,
    DO_RESTART,
    DO_SPEED, // Its subject is the number of halvings.
    DO_NEXT_SLOT,
    DO_SAVE,
    DO_LOAD,
    DO_TAB,
    DO_PARENT,
    DO_SWAP_SIDE,
    DO_CLOSE,
    DO_FIELD, // Its subject is an index of the view's fields.
    DO_TYPE,
};

typedef enum { TAB_NODE, TAB_STATE, TAB_TIME, TAB_COUNT } Tab;

// The mouse's button, from its press until that has been dealt with. All zero is none.
typedef struct {
    bool is_active;
    bool is_down;
    bool has_moved; // Further than a click does.
    Vec2 from, to;
} Press;

typedef struct {
    uint32_t node;   // Zero for none.
    uint32_t parent; // As last drawn; zero for a root.
    uint32_t index;  // A guess at its place in the layout.
    Press press;
    bool has_grabbed; // The press has met a picture, which gave the next four.
    uint32_t top;     // The topmost node under it.
    bool repeats;     // It is where the last click was.
    Vec2 start;       // The node's place.
    Transform from_pixels;
    bool has_clicked;
    Vec2 last_click;
    double next_drag;
} Selection;

// The field that is being scrubbed or typed.
typedef struct {
    uint32_t node;
    InspectField field; // As it was at the press.
    Press press;
    double travel; // Of the mouse, in points, less where Shift slowed it.
    bool is_unsent;
    double next_send;
    bool is_typing;
    bool is_fresh; // The text field has yet to get the focus.
    char text[32];
    char first_text[32];
} Tweak;

struct Inspector {
    InspectorOptions options;
    InspectView view;
    double now;
    double next_look;

    Form form;
    Area area; // Of the panel.
    bool is_open;
    bool is_on_left;
    Tab tab;
    Pager pager;
    uint32_t slot;
    Selection selection;
    Tweak tweak;

    char remark[MESSAGE_TEXT_BYTES];
    bool remark_is_bad;
    double remark_until;
};

static inline void press_move(Press *press, Vec2 point) {
    if (press->is_down) {
        press->to = point;
        press->has_moved |=
            vec2_length(vec2_add_scaled(point, press->from, -1)) > DRAG_SLACK_POINTS;
    }
}

// inspector.c

void inspector_ask(Inspector *inspector, InspectRequest request);
void inspector_remark(Inspector *inspector, bool is_bad, const char *text);
void inspector_select(Inspector *inspector, uint32_t node);
const InspectFields *inspector_fields(const Inspector *inspector); // The tab's, or NULL as yet.

// selection.c

// Deals with the press on the scene, if there is one, and outlines the selected node.
void selection_draw(Inspector *inspector, const StageParts *parts);

// tweak.c

void tweak_press(Inspector *inspector, uint32_t index, Vec2 point);
void tweak_move(Inspector *inspector, Vec2 point);
void tweak_release(Inspector *inspector);
void tweak_update(Inspector *inspector);
void tweak_submit(Inspector *inspector); // Goes on typing if the text is not a number.
double tweak_scrubbed(const Tweak *tweak);

// dock.c

void dock_draw(Inspector *inspector);
void dock_draw_closed(const Inspector *inspector);

// listing.c

void listing_draw_fields(Inspector *inspector, Area room);
void listing_draw_times(const Inspector *inspector, Area room);
