// Turns SDL's events into taps, and works and draws the widgets of a stage. It reads no clock.
//
// It looks at the picture that the stage drew last, so that a player hits what they saw. Each
// frame:
//
//     while (SDL_PollEvent(&event)) if (!ui_handle(ui, &event)) controls_handle(controls, &event);
//     (receive snapshots, which ends the life of that picture, and sample the next)
//     stage_draw(stage, &picture);
//     ui_update(ui, now);
//
// Call ui_look_away in place of the last two if a frame is not drawn.
#pragma once

#include <SDL.h>

#include "client/draw/stage.h"
#include "shared/content/game_info.h"
#include "shared/node/gesture.h"

enum { UI_REPORTS_PER_SECOND = 15 }; // Of values that are being changed, all together.

typedef struct Ui Ui;

typedef struct {
    Stage *stage;         // Must outlive it.
    const GameInfo *game; // Read only during ui_create, for the controls that it uses.
    void (*send)(void *context, const Gesture *gesture);
    void *context;
} UiOptions;

Ui *ui_create(const UiOptions *options); // NULL when memory runs out.
void ui_destroy(Ui *ui);                 // Accepts NULL.

void ui_set_game(Ui *ui, const GameInfo *game); // When its controls have changed.
void ui_set_player(Ui *ui, uint32_t player);    // Tells this client's changes from those of others.

// Takes any event. True if it was meant for a widget, and so must not reach the game or a shortcut.
// The release of a key or a button never is, so nothing is left held.
bool ui_handle(Ui *ui, const SDL_Event *event);

void ui_update(Ui *ui, double now); // In seconds.
void ui_look_away(Ui *ui);

uint32_t ui_focus(const Ui *ui); // A node's id, or zero.
bool ui_is_typing(const Ui *ui); // Whether SDL's text input should be on.
