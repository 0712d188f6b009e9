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
    Connection *connection; // It knows its game, and must not be driven after view_destroy.
    const Folder *folder;   // The game's art. It lasts until view_set_folder, or the view's end.
    const Log *log;         // Outlives the view.
    Display *display;       // Outlives the view.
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

// Changes over to these files, with no gap in the pictures. It is done with the former folder.
MUST_USE Status view_set_folder(View *view, const Folder *folder, Error *error);

// Follows the connection's game as it changes, and loads art. It never waits: call it on each
// frame, before drawing, and say whether newer files may be on their way.
MUST_USE Status view_update(View *view, bool awaits_files, double now, Error *error);
bool view_is_up_to_date(const View *view);
bool view_has_art(const View *view); // And its sounds.

void view_draw(View *view, const Picture *picture); // May wait for the screen to refresh.
bool view_wants_to_leave(const View *view);

MUST_USE Status view_save_png(View *view, const Picture *picture, const char *path, Error *error);
