// The particle editor: a panel beside an emitter that is being shown. docs/viewing.md is its
// manual.
#pragma once

#include "client/editor/dial.h"
#include "client/panel/sketch.h"
#include "client/tools/showing.h"

typedef struct Workbench Workbench;

// `exhibit` is the emitter at `path`, or a blank one if there is no such file. It and `showing`,
// which draws the panel, must outlive the workbench. The caller owns `*out`, NULL on failure.
MUST_USE Status workbench_create(const char *path, Exhibit *exhibit, Showing *showing,
                                 Workbench **out, Error *error);
void workbench_destroy(Workbench *bench); // Accepts NULL.

// Takes every event, and passes on to the showing what is not its own.
void workbench_handle(Workbench *bench, const SDL_Event *event, Vec2 pointer);
void workbench_advance(Workbench *bench, double seconds); // Call it before each picture.
bool workbench_is_done(const Workbench *bench);

const Recipe *workbench_recipe(const Workbench *bench);
const char *workbench_notice(const Workbench *bench); // What it last had to say, or "".

typedef enum {
    SPOT_NONE,
    SPOT_VALUE,  // Dragged if it is a number, and clicked to type.
    SPOT_SLIDER, // One of red, green and blue.
    SPOT_GRAPH,
    SPOT_KEYFRAME,
    SPOT_CHOICE, // From here on they are buttons.
    SPOT_ADD,
    SPOT_REMOVE,
    SPOT_PICK, // Chooses its dial's keyframe or frame.
    SPOT_PAGE, // Its dial's index is the page.
    SPOT_UNDO,
    SPOT_REDO,
    SPOT_SAVE,
    SPOT_OVERWRITE,
    SPOT_LOAD,
    SPOT_DISCARD,
    SPOT_CANCEL,
} SpotKind;

// Something in the panel that the mouse works.
typedef struct {
    SpotKind kind;
    Dial dial;
    Area area;
} Spot;

// Those of the last picture, in points. Later ones lie over earlier ones.
const Spot *workbench_spots(const Workbench *bench, uint32_t *count);
