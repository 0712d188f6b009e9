// What the mouse and the keys do in the editor.
#include "client/editor/workbench_parts.h"

enum { DRAG_POINTS = 3 }; // A press that moves less is a click.

Spot workbench_spot_at(const Workbench *bench, Vec2 point) {
    for (uint32_t i = bench->spot_count; i-- > 0;) {
        if (sketch_holds(bench->spots[i].area, point)) {
            return bench->spots[i];
        }
    }
    return (Spot){0};
}

// Several events may come between two pictures, and an earlier one may have removed its keyframe.
static bool is_there(const Workbench *bench, Spot spot) {
    const EmitterKeyKind kind =
        spot.dial.control ? controls_key(spot.dial.control)->kind : KEY_NUMBERS;
    return (kind != KEY_SEQUENCE && kind != KEY_FRAMES) || spot.kind == SPOT_GRAPH ||
           spot.dial.index < dial_count(workbench_recipe(bench), spot.dial) ||
           (spot.dial.index == 0 &&
            (kind == KEY_FRAMES ? spot.kind == SPOT_VALUE : spot.kind == SPOT_ADD));
}

static void start_typing(Workbench *bench, Dial dial) {
    char text[DIAL_TEXT_BYTES];
    dial_text(workbench_recipe(bench), dial, text);
    bench->typing = dial;
    bench->editor = (Editor){0};
    editor_set(&bench->editor, text);
    editor_place(&bench->editor, 0, false);
    editor_place(&bench->editor, strlen(text), true);
}

// False, and still typing, if the text is refused.
static bool finish_typing(Workbench *bench) {
    if (!bench->typing.control) {
        return true;
    }
    Recipe recipe = *workbench_recipe(bench);
    Error error;
    if (dial_set_text(&recipe, bench->typing, bench->editor.text, &error) != STATUS_OK) {
        workbench_say(bench, true, "%s", error.message);
        return false;
    }
    if (!workbench_change(bench, &recipe)) {
        return false;
    }
    history_close(&bench->history);
    bench->typing = (Dial){0};
    return true;
}

static void type_in_next(Workbench *bench, bool forwards) {
    const uint32_t count = bench->spot_count;
    uint32_t at = forwards ? count - 1 : 0;
    for (uint32_t i = 0; i < count; i++) {
        const Spot *spot = &bench->spots[i];
        at = spot->kind == SPOT_VALUE && workbench_same_dial(spot->dial, bench->typing) ? i : at;
    }
    for (uint32_t left = finish_typing(bench) ? count : 0; left > 0; left--) {
        at = (at + (forwards ? 1 : count - 1)) % count;
        if (bench->spots[at].kind == SPOT_VALUE && is_there(bench, bench->spots[at])) {
            start_typing(bench, bench->spots[at].dial);
            return;
        }
    }
}

static void nudge(Workbench *bench, double steps) {
    const Dial dial = bench->typing;
    if (dial.part != DIAL_WORD && finish_typing(bench)) {
        Recipe recipe = *workbench_recipe(bench);
        dial_turn(&recipe, dial, dial_number(&recipe, dial), steps);
        workbench_change(bench, &recipe);
        history_close(&bench->history);
        start_typing(bench, dial);
    }
}

static void choose(Workbench *bench, Dial dial) {
    bench->chosen[dial.control - CONTROLS] = dial.index;
}

static void press_edit_button(Workbench *bench, Spot spot) {
    Recipe recipe = *workbench_recipe(bench);
    if (spot.kind == SPOT_CHOICE) {
        dial_choose_next(&recipe, spot.dial);
    } else if (spot.kind == SPOT_REMOVE) {
        dial_remove(&recipe, spot.dial);
    } else if (spot.kind == SPOT_ADD && dial_has_room(&recipe, spot.dial)) {
        spot.dial.index = dial_add(&recipe, spot.dial);
    }
    choose(bench, spot.dial);
    workbench_change(bench, &recipe);
}

static void press_button(Workbench *bench, Spot spot) {
    switch (spot.kind) {
    case SPOT_PAGE:
        bench->page = (ControlPage)spot.dial.index;
        break;
    case SPOT_UNDO:
    case SPOT_REDO:
        (spot.kind == SPOT_UNDO ? history_undo : history_redo)(&bench->history);
        bench->notice.message[0] = '\0';
        break;
    case SPOT_SAVE:
    case SPOT_OVERWRITE:
        workbench_save(bench, spot.kind == SPOT_OVERWRITE);
        break;
    case SPOT_DISCARD:
        bench->is_done = true;
        break;
    case SPOT_LOAD:
    case SPOT_CANCEL:
        bench->asking = ASKING_NOTHING;
        bench->quits_once_saved = false;
        if (spot.kind == SPOT_LOAD) {
            workbench_load(bench);
        }
        break;
    default:
        press_edit_button(bench, spot);
    }
}

static double hundredths_along(float place, float start, float size) {
    return round(100 * (double)batch_unit((place - start) / size)) / 100;
}

static void drag(Workbench *bench) {
    const Vec2 mouse = bench->mouse, moved = vec2_subtract(mouse, bench->held_at);
    const Spot held = bench->held;
    Recipe recipe = *workbench_recipe(bench);
    Dial dial = held.dial;
    bench->has_dragged |= fabsf(moved.x) + fabsf(moved.y) >= DRAG_POINTS;
    if (held.kind == SPOT_SLIDER) {
        dial_set_number(&recipe, dial, (double)((mouse.x - held.area.x) / held.area.width));
    } else if (bench->has_dragged && held.kind == SPOT_VALUE && dial.part != DIAL_WORD) {
        const double pace = SDL_GetModState() & KMOD_SHIFT ? 0.1 : 1;
        dial_turn(&recipe, dial, bench->held_number, pace * round((double)moved.x));
    } else if (bench->has_dragged && held.kind == SPOT_KEYFRAME) {
        const Area graph = bench->graph;
        if (!dial_is_color(dial)) {
            const double part = (double)((graph.y + graph.height - mouse.y) / graph.height);
            dial_turn(&recipe, dial, part * (double)bench->graph_top, 0);
        }
        dial.part = DIAL_TIME;
        dial_set_number(&recipe, dial, hundredths_along(mouse.x, graph.x, graph.width));
    } else {
        return;
    }
    workbench_change(bench, &recipe);
}

// The new keyframe is then held, so that the same press can place it.
static void add_keyframe(Workbench *bench, Dial dial) {
    Recipe recipe = *workbench_recipe(bench);
    bench->held = (Spot){0};
    if (!dial_has_room(&recipe, dial)) {
        workbench_say(bench, true, "%s has at most %d keyframes; remove one first",
                      dial.control->name, EMITTER_KEYFRAMES_MAX);
        return;
    }
    const double time = hundredths_along(bench->mouse.x, bench->graph.x, bench->graph.width);
    dial.index = dial_add_keyframe(&recipe, dial, (float)time);
    if (workbench_change(bench, &recipe)) {
        bench->held = (Spot){.kind = SPOT_KEYFRAME, .dial = dial};
        bench->has_dragged = true;
    }
}

static void take_away(Workbench *bench, Spot spot) {
    Recipe recipe = *workbench_recipe(bench);
    (spot.kind == SPOT_KEYFRAME ? dial_remove : dial_reset)(&recipe, spot.dial);
    workbench_change(bench, &recipe);
    history_close(&bench->history);
}

static void press_mouse(Workbench *bench, Uint8 button) {
    const Spot spot = workbench_spot_at(bench, bench->mouse);
    if (!is_there(bench, spot) || (bench->asking && spot.kind < SPOT_SAVE)) {
        return;
    }
    if (button == SDL_BUTTON_RIGHT && spot.dial.control && spot.kind <= SPOT_CHOICE) {
        take_away(bench, spot);
    } else if (button == SDL_BUTTON_LEFT) {
        bench->held = spot;
        bench->held_at = bench->mouse;
        bench->has_dragged = false;
        if (spot.kind == SPOT_VALUE && spot.dial.part != DIAL_WORD) {
            bench->held_number = dial_number(workbench_recipe(bench), spot.dial);
        } else if (spot.kind == SPOT_GRAPH) {
            add_keyframe(bench, spot.dial);
        }
        if (bench->held.kind == SPOT_KEYFRAME) {
            choose(bench, bench->held.dial);
        }
        drag(bench);
    }
}

static void release_mouse(Workbench *bench) {
    const Spot held = bench->held;
    bench->held = (Spot){0};
    if (held.kind == SPOT_VALUE && (!bench->has_dragged || held.dial.part == DIAL_WORD)) {
        start_typing(bench, held.dial);
    } else if (held.kind >= SPOT_CHOICE && sketch_holds(held.area, bench->mouse)) {
        press_button(bench, held);
    }
    history_close(&bench->history);
}

static void ask_to_quit(Workbench *bench) {
    finish_typing(bench);
    bench->typing = (Dial){0};
    bench->held = (Spot){0};
    bench->is_done = !workbench_has_changes(bench);
    bench->asking = bench->is_done ? ASKING_NOTHING : ASKING_QUIT;
    bench->quits_once_saved = true;
}

static void press_key_while_typing(Workbench *bench, SDL_Keysym key) {
    if (key.sym == SDLK_ESCAPE) {
        bench->typing = (Dial){0};
    } else if (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER) {
        finish_typing(bench);
    } else if (key.sym == SDLK_UP || key.sym == SDLK_DOWN) {
        nudge(bench, key.sym == SDLK_UP ? 1 : -1);
    } else {
        editor_press(&bench->editor, key, DIAL_TEXT_BYTES);
    }
}

// The button that a key stands for.
static Spot shortcut(const Workbench *bench, SDL_Keysym key) {
    if (bench->asking) {
        const bool saves =
            bench->asking == ASKING_QUIT && (key.sym == SDLK_RETURN || key.sym == SDLK_KP_ENTER);
        return (Spot){.kind = key.sym == SDLK_ESCAPE ? SPOT_CANCEL : saves ? SPOT_SAVE : SPOT_NONE};
    }
    if (key.sym == SDLK_PAGEUP || key.sym == SDLK_PAGEDOWN) {
        const uint32_t step = key.sym == SDLK_PAGEUP ? PAGE_COUNT - 1 : 1;
        return (Spot){.kind = SPOT_PAGE, .dial.index = (bench->page + step) % PAGE_COUNT};
    }
    // Some keyboards type letters with Ctrl and Alt together.
    switch (key.mod & (KMOD_CTRL | KMOD_GUI) && !(key.mod & KMOD_ALT) ? key.sym : SDLK_UNKNOWN) {
    case SDLK_s:
        return (Spot){.kind = SPOT_SAVE};
    case SDLK_y:
        return (Spot){.kind = SPOT_REDO};
    case SDLK_z:
        return (Spot){.kind = key.mod & KMOD_SHIFT ? SPOT_REDO : SPOT_UNDO};
    default:
        return (Spot){0};
    }
}

// False if the key is the showing's.
static bool press_key(Workbench *bench, const SDL_KeyboardEvent *event) {
    const SDL_Keysym key = event->keysym;
    const Spot button = shortcut(bench, key);
    if (bench->held.kind || (event->repeat && key.sym == SDLK_ESCAPE)) {
        return true;
    }
    if (button.kind) {
        if (finish_typing(bench)) {
            press_button(bench, button);
        }
    } else if (key.sym == SDLK_TAB && !bench->asking) {
        type_in_next(bench, !(key.mod & KMOD_SHIFT));
    } else if (bench->typing.control) {
        press_key_while_typing(bench, key);
    } else if (key.sym == SDLK_ESCAPE) {
        ask_to_quit(bench);
    } else {
        return bench->asking;
    }
    return true;
}

// False if the event is the showing's.
static bool handle(Workbench *bench, const SDL_Event *event) {
    switch (event->type) {
    case SDL_QUIT:
        ask_to_quit(bench);
        return true;
    case SDL_KEYDOWN:
        return press_key(bench, &event->key);
    case SDL_TEXTINPUT:
        editor_insert(&bench->editor, event->text.text, DIAL_TEXT_BYTES);
        return true;
    case SDL_MOUSEMOTION:
        bench->mouse = sketch_point_at(&bench->sketch, event->motion.x, event->motion.y);
        drag(bench);
        return false;
    case SDL_MOUSEBUTTONDOWN:
        bench->mouse = sketch_point_at(&bench->sketch, event->button.x, event->button.y);
        if (!finish_typing(bench)) {
            bench->typing = (Dial){0};
        } else if (!bench->held.kind) {
            press_mouse(bench, event->button.button);
        }
        return bench->asking || sketch_holds(bench->panel, bench->mouse);
    case SDL_MOUSEBUTTONUP:
        if (event->button.button == SDL_BUTTON_LEFT) {
            release_mouse(bench);
        }
        return false;
    case SDL_MOUSEWHEEL:
        return sketch_holds(bench->panel, bench->mouse);
    default:
        return false;
    }
}

void workbench_handle(Workbench *bench, const SDL_Event *event, Vec2 pointer) {
    const bool can_be_placed = bench->sketch.canvas || event->type == SDL_QUIT;
    if (can_be_placed && !bench->is_done && !handle(bench, event)) {
        showing_handle(bench->showing, event, pointer);
    }
}
