// An exhibit on a stage, and the camera that a person moves over it.
#pragma once

#include "client/tools/exhibit.h"

enum { SHOWING_SHOT_SIDE_MAX = 8192 };

typedef struct Showing Showing;

// For a window of about this size, in points. The renderer and the exhibit must outlive it, and an
// exhibit is shown once. The caller owns `*out`, which is NULL on failure.
MUST_USE Status showing_create(Exhibit *exhibit, SDL_Renderer *renderer, SDL_Point size,
                               Showing **out, Error *error);
void showing_destroy(Showing *showing); // Accepts NULL.

// Draws in the footer's place. The arrow keys and WASD are then its own, and do not pan.
typedef struct {
    StageOverlay *draw;
    void *context;
    float cover; // The part of the window's width that it hides, on the right.
} ShowingPanel;

void showing_set_panel(Showing *showing, ShowingPanel panel);
Stage *showing_stage(const Showing *showing);

// `pointer` is in the output's pixels: where the event happened, or else where the mouse is.
void showing_handle(Showing *showing, const SDL_Event *event, Vec2 pointer);

// Moves on by that many seconds, and draws. The caller presents it.
void showing_draw(Showing *showing, double seconds);

// Saves the whole exhibit as it is after that many seconds, which pass at once. `renderer` need
// only be a small one in memory.
MUST_USE Status showing_save_png(Exhibit *exhibit, SDL_Renderer *renderer, double seconds,
                                 const char *path, Error *error);
