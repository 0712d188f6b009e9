#include "client/inspector/parts.h"
#include "shared/base/utf8.h"

#define LOOK_SECONDS 0.2
#define REMARK_SECONDS 5.0

enum { PAGE_WIDTH = 800, PAGE_HEIGHT = 660 };

Inspector *inspector_create(const InspectorOptions *options) {
    Inspector *inspector = calloc(1, sizeof *inspector);
    if (inspector) {
        inspector->options = *options;
        inspector->is_open = options->is_open;
        inspector->slot = 1;
    }
    return inspector;
}

void inspector_destroy(Inspector *inspector) {
    free(inspector);
}

void inspector_remark(Inspector *inspector, bool is_bad, const char *text) {
    utf8_copy(inspector->remark, sizeof inspector->remark, text);
    inspector->remark_is_bad = is_bad;
    inspector->remark_until = inspector->now + REMARK_SECONDS;
}

void inspector_ask(Inspector *inspector, InspectRequest request) {
    uint8_t bytes[MESSAGE_BYTES_MAX];
    const size_t size = inspect_encode_request(&request, bytes);
    if (!inspector->options.send(inspector->options.context, bytes, size) &&
        request.verb != INSPECT_LOOK) {
        inspector_remark(inspector, true, "The server is out of reach. Try again in a moment.");
    }
}

static void show_tab(Inspector *inspector, Tab tab) {
    inspector->tab = tab;
    inspector->pager.page = 0;
    inspector->tweak = (Tweak){0};
    inspector->next_look = 0;
}

void inspector_select(Inspector *inspector, uint32_t node) {
    if (node != inspector->selection.node) {
        inspector->selection.node = node;
        inspector->selection.parent = 0;
        show_tab(inspector, TAB_NODE);
    }
}

static uint32_t subject_of(const Inspector *inspector) {
    return inspector->tab == TAB_NODE ? inspector->selection.node : INSPECT_STATE;
}

const InspectFields *inspector_fields(const Inspector *inspector) {
    const InspectView *view = &inspector->view;
    return view->fields_count && view->fields.node == subject_of(inspector) ? &view->fields : NULL;
}

static void set_open(Inspector *inspector, bool is_open) {
    inspector->is_open = is_open;
    inspector->selection.press = (Press){0};
    inspector->area = (Area){0};
    show_tab(inspector, inspector->tab);
    form_reset(&inspector->form);
}

static void act(Inspector *inspector, FormKey key) {
    InspectStatus *status = &inspector->view.status;
    switch (key.action) {
    case DO_PAUSE:
        inspector_ask(inspector,
                      (InspectRequest){.verb = status->paused ? INSPECT_RESUME : INSPECT_PAUSE});
        status->paused = !status->paused; // For a second press that comes before the answer.
        break;
    case DO_STEP:
        inspector_ask(inspector, (InspectRequest){.verb = INSPECT_STEP});
        break;
    case DO_RESTART:
        inspector_ask(inspector, (InspectRequest){.verb = INSPECT_RESTART});
        break;
    case DO_SPEED:
        inspector_ask(inspector, (InspectRequest){.verb = INSPECT_SPEED,
                                                  .value = ldexp(1, -(int)key.subject)});
        break;
    case DO_NEXT_SLOT:
        inspector->slot = inspector->slot % INSPECT_SLOTS + 1;
        break;
    case DO_SAVE:
    case DO_LOAD:
        inspector_ask(inspector,
                      (InspectRequest){.verb = key.action == DO_SAVE ? INSPECT_SAVE : INSPECT_LOAD,
                                       .slot = inspector->slot});
        break;
    case DO_TAB:
        show_tab(inspector, (Tab)key.subject);
        break;
    case DO_PARENT:
        inspector_select(inspector, inspector->selection.parent);
        break;
    case DO_SWAP_SIDE:
        inspector->is_on_left = !inspector->is_on_left;
        break;
    case DO_CLOSE:
        set_open(inspector, false);
        break;
    default:
        form_turn_page(&inspector->pager, key);
        break;
    }
}

static FormKey next_speed(const InspectStatus *status) {
    const int halvings = status->speed > 0 ? -ilogbf(status->speed) : 0;
    return (FormKey){DO_SPEED, halvings + 1 < SPEED_CHOICES ? (uint64_t)(halvings + 1) : 0};
}

static void press_shortcut(Inspector *inspector, const SDL_KeyboardEvent *event) {
    const SDL_Keycode key = event->keysym.sym;
    const bool is_shifted = event->keysym.mod & KMOD_SHIFT;
    if (key == SDLK_F10 && !is_shifted) {
        act(inspector, (FormKey){DO_STEP, 0});
    } else if (event->repeat) {
        return;
    } else if (key == SDLK_F10) {
        act(inspector, next_speed(&inspector->view.status));
    } else if (key == SDLK_F9) {
        set_open(inspector, !inspector->is_open);
    } else if (key == SDLK_F5) {
        act(inspector, (FormKey){DO_RESTART, 0});
    } else if (key == SDLK_F12 || key == SDLK_PAUSE) {
        act(inspector, (FormKey){DO_PAUSE, 0});
    }
}

static bool handle_key(Inspector *inspector, const SDL_KeyboardEvent *event) {
    const SDL_Keycode key = event->keysym.sym;
    if (event->keysym.mod & KMOD_LALT) {
        return false;
    }
    if ((key >= SDLK_F1 && key <= SDLK_F12) || key == SDLK_PAUSE) {
        press_shortcut(inspector, event);
        return false; // A game may have bound it, and on most servers it does nothing else.
    }
    if (!inspector->tweak.is_typing) {
        const bool closes = key == SDLK_ESCAPE && inspector->is_open;
        if (closes && !event->repeat) {
            set_open(inspector, false);
        }
        return closes;
    }
    if (key == SDLK_ESCAPE) {
        inspector->tweak = (Tweak){0};
    } else if (key == SDLK_RETURN || key == SDLK_KP_ENTER || key == SDLK_TAB) {
        tweak_submit(inspector);
    } else {
        form_edit(&inspector->form, event->keysym);
    }
    return true;
}

static bool press_mouse(Inspector *inspector, const SDL_Event *event) {
    Form *form = &inspector->form;
    const Vec2 point = sketch_point_at(&form->sketch, event->button.x, event->button.y);
    const bool is_on_panel = sketch_holds(inspector->area, point);
    if (event->button.button != SDL_BUTTON_LEFT) {
        return is_on_panel;
    }
    const FormItem *typed = form_is_typing(form) ? form_focused(form) : NULL;
    if (inspector->tweak.is_typing && !(typed && sketch_holds(typed->area, point))) {
        tweak_submit(inspector);
        inspector->tweak = (Tweak){0};
    }
    if (is_on_panel) {
        form_handle(form, event);
        if (form->pressed.action == DO_FIELD) {
            tweak_press(inspector, (uint32_t)form->pressed.subject, point);
        }
        return true;
    }
    if (!inspector->view.status.allowed || (SDL_GetModState() & KMOD_CTRL)) {
        return false;
    }
    inspector->selection.press = (Press){true, true, false, point, point};
    inspector->selection.has_grabbed = false;
    return true;
}

static bool handle_mouse(Inspector *inspector, const SDL_Event *event) {
    Form *form = &inspector->form;
    if (event->type == SDL_MOUSEBUTTONDOWN) {
        return press_mouse(inspector, event);
    }
    if (event->type == SDL_MOUSEWHEEL) {
        const bool is_on_panel = form->has_mouse && sketch_holds(inspector->area, form->mouse);
        if (is_on_panel && !inspector->tweak.is_typing) {
            act(inspector, form_handle(form, event));
        }
        return is_on_panel;
    }
    const FormKey chosen = form_handle(form, event);
    if (event->type == SDL_MOUSEMOTION) {
        press_move(&inspector->selection.press, form->mouse);
        tweak_move(inspector, form->mouse);
    } else if (event->button.button == SDL_BUTTON_LEFT) {
        inspector->selection.press.is_down = false;
        tweak_release(inspector);
        act(inspector, chosen);
    }
    return false;
}

bool inspector_handle(Inspector *inspector, const SDL_Event *event) {
    if (event->type == SDL_KEYDOWN) {
        return handle_key(inspector, &event->key);
    }
    if (event->type == SDL_TEXTINPUT && inspector->tweak.is_typing) {
        form_type(&inspector->form, event->text.text);
        return true;
    }
    return event->type >= SDL_MOUSEMOTION && event->type <= SDL_MOUSEWHEEL && inspector->is_open &&
           inspector->form.sketch.canvas && handle_mouse(inspector, event);
}

void inspector_receive(void *context, uint32_t kind, Reader *reader) {
    Inspector *inspector = context;
    const InspectResult *result = &inspector->view.result;
    const uint32_t results = inspector->view.result_count;
    if (!inspect_read_answer(reader, kind, &inspector->view) ||
        results == inspector->view.result_count) {
        return;
    }
    const bool restarted = result->succeeded && result->verb == INSPECT_RESTART;
    // Every player's window announces a restart, in the place where a remark would go.
    inspector_remark(inspector, !result->succeeded, restarted ? "" : result->text);
    if (restarted) {
        inspector_select(inspector, 0); // Its id may now be another node's.
    }
}

void inspector_update(Inspector *inspector, double now) {
    inspector->now = now;
    tweak_update(inspector);
    const InspectStatus *status = &inspector->view.status;
    // A closed panel still shows that the match is held, so it must learn when that ends.
    const bool is_held = status->allowed && (status->paused || status->speed < 1);
    if ((inspector->is_open || is_held) && now >= inspector->next_look) {
        inspector->next_look = now + LOOK_SECONDS;
        inspector_ask(inspector,
                      (InspectRequest){.verb = INSPECT_LOOK, .node = subject_of(inspector)});
    }
}

void inspector_draw(Inspector *inspector, const StageParts *parts) {
    Form *form = &inspector->form;
    form_begin(form, sketch_begin(parts, (Vec2){PAGE_WIDTH, PAGE_HEIGHT}), inspector->now);
    if (!inspector->tweak.is_typing) {
        form->focus = (FormKey){0}; // The keys stay the game's, so that it can be played meanwhile.
    }
    if (inspector->is_open) {
        selection_draw(inspector, parts);
        dock_draw(inspector);
    } else {
        dock_draw_closed(inspector);
    }
    form_end(form);
}

bool inspector_is_typing(const Inspector *inspector) {
    return inspector->tweak.is_typing;
}

const Form *inspector_form(const Inspector *inspector) {
    return &inspector->form;
}
