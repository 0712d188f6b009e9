// What the workbench's own files share.
#pragma once

#include "client/editor/history.h"
#include "client/editor/recipe_file.h"
#include "client/editor/workbench.h"
#include "client/ui/editor.h"

enum { SPOTS_MAX = 96, WORKBENCH_WIDTH = 1100, WORKBENCH_HEIGHT = 720, PANEL_WIDTH = 420 };

typedef enum { ASKING_NOTHING, ASKING_QUIT, ASKING_CONFLICT } Asking;

struct Workbench {
    Exhibit *exhibit;
    Showing *showing;
    History history;
    Recipe played;

    DiskPath path;
    Recipe saved;
    FileStamp stamp; // Of the file that `saved` stands for.
    FileStamp seen;  // At the last look.
    double since_look;

    Error notice;
    bool is_trouble;
    Asking asking;
    bool quits_once_saved;
    bool is_done;

    Sketch sketch;
    Area panel;
    ControlPage page;
    uint32_t chosen[EMITTER_KEY_COUNT]; // The keyframe or frame of each control.
    Spot spots[SPOTS_MAX];
    uint32_t spot_count;

    Vec2 mouse;
    Spot held;
    Vec2 held_at;
    double held_number;
    bool has_dragged;
    Area graph;      // A page has at most one.
    float graph_top; // The value at its top edge, which holds still during a drag.
    Dial typing;     // With no control, nothing is being typed.
    Editor editor;
};

static inline bool workbench_same_dial(Dial a, Dial b) {
    return a.control == b.control && a.part == b.part && a.index == b.index;
}

// workbench.c

void workbench_say(Workbench *bench, bool is_trouble, const char *format, ...) PRINTF_LIKE(3, 4);
bool workbench_change(Workbench *bench, const Recipe *recipe); // Says why, if it is refused.
bool workbench_has_changes(const Workbench *bench);
void workbench_save(Workbench *bench, bool overwrites);
void workbench_load(Workbench *bench);

// workbench_input.c

Spot workbench_spot_at(const Workbench *bench, Vec2 point);

// workbench_panel.c

void workbench_draw(void *context, const StageParts *parts);
void workbench_declare(Workbench *bench, Spot spot);
bool workbench_is_lit(const Workbench *bench, Area area);
void workbench_button(Workbench *bench, Spot spot, const char *label, bool is_enabled,
                      bool is_primary);

// workbench_rows.c

float workbench_draw_control(Workbench *bench, const Control *control, Area row); // Its height.
