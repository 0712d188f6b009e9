// A game as its player meets it: the stage, its art, the controls and the other people.
#pragma once

#include <SDL.h>
#include <stdbool.h>

#include "client/mirror/connection.h"
#include "client/program/display.h"
#include "client/program/overlay.h"
#include "shared/base/log.h"
#include "shared/content/folder.h"

typedef struct View View;

typedef struct {
    Connection *connection; // It knows its game, and is sent taps for as long as the view draws.
    const Folder *folder;   // The game's art. It outlives the view, as does the log.
    const Log *log;
    Display *display; // Outlives the view.
    bool windowed;
    Overlay *overlay; // Outlives the view.
    uint32_t volume_percent;
    bool is_muted;
} ViewOptions;

// The caller owns `*out`, which is NULL on failure.
MUST_USE Status view_create(const ViewOptions *options, View **out, Error *error);
void view_destroy(View *view); // Accepts NULL.

// True if a widget took the event, which is then nobody else's. It looks at the picture that was
// last drawn, so call it before the mirror receives anything more.
bool view_offer_to_widgets(View *view, const SDL_Event *event);
void view_handle(View *view, const SDL_Event *event);
InputFrame view_take_input(View *view); // As controls_take, with the pointer.

MUST_USE Status view_load_art(View *view, double now, Error *error); // Never waits; call it often.
bool view_has_art(const View *view);                                 // And its sounds.

void view_draw(View *view, const Picture *picture); // May wait for the screen to refresh.
bool view_wants_to_leave(const View *view);

MUST_USE Status view_save_png(View *view, const Picture *picture, const char *path, Error *error);
