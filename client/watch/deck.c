#include "client/watch/deck.h"

enum { SHORT_SKIP_SECONDS = 5, LONG_SKIP_SECONDS = 60 };

static const MemberList NOBODY;

uint32_t deck_player(const Deck *deck) {
    if (deck->has_choice) {
        return company_find(deck->members, deck->choice) ? deck->choice : 0;
    }
    return deck->members->count > 0 ? deck->members->members[0].id : 0;
}

bool deck_is_playing(const Deck *deck) {
    return !deck->playhead.is_paused && !deck->is_scrubbing;
}

// The views form a ring: a spectator's, then each player's.
static void turn_view(Deck *deck, bool forwards) {
    const MemberList *list = deck->members;
    const Member *shown = company_find(list, deck_player(deck));
    const uint32_t place = shown ? (uint32_t)(shown - list->members) + 1 : 0;
    const uint32_t next = (place + (forwards ? 1 : list->count)) % (list->count + 1);
    deck->has_choice = true;
    deck->choice = next > 0 ? list->members[next - 1].id : 0;
    spectator_follow(&deck->camera, 0);
}

static void skip(Deck *deck, double seconds) {
    playhead_seek(&deck->playhead, deck->playhead.seconds + seconds);
}

static void step(Deck *deck, int steps) {
    deck->playhead.is_paused = true;
    skip(deck, steps * deck->step_seconds);
}

// A control is a key's scancode, or minus a controller's button.
static bool seek_by_control(Deck *deck, int control, bool is_shifted) {
    const double reach = is_shifted ? LONG_SKIP_SECONDS : SHORT_SKIP_SECONDS;
    switch (control) {
    case SDL_SCANCODE_LEFT:
    case -SDL_CONTROLLER_BUTTON_DPAD_LEFT:
        skip(deck, -reach);
        return true;
    case SDL_SCANCODE_RIGHT:
    case -SDL_CONTROLLER_BUTTON_DPAD_RIGHT:
        skip(deck, reach);
        return true;
    case SDL_SCANCODE_COMMA:
    case SDL_SCANCODE_PERIOD:
        step(deck, control == SDL_SCANCODE_PERIOD ? 1 : -1);
        return true;
    case SDL_SCANCODE_HOME:
    case SDL_SCANCODE_0:
        playhead_seek(&deck->playhead, 0);
        return true;
    case SDL_SCANCODE_END:
        playhead_seek(&deck->playhead, deck->playhead.length);
        return true;
    default:
        if (control < SDL_SCANCODE_1 || control > SDL_SCANCODE_9) {
            return false;
        }
        playhead_seek(&deck->playhead, deck->playhead.length * (control - SDL_SCANCODE_1 + 1) / 10);
        return true;
    }
}

static bool press(Deck *deck, int control) {
    switch (control) {
    case SDL_SCANCODE_SPACE:
    case -SDL_CONTROLLER_BUTTON_START:
        playhead_toggle(&deck->playhead);
        return true;
    case SDL_SCANCODE_UP:
    case -SDL_CONTROLLER_BUTTON_DPAD_UP:
        playhead_shift_speed(&deck->playhead, true);
        return true;
    case SDL_SCANCODE_DOWN:
    case -SDL_CONTROLLER_BUTTON_DPAD_DOWN:
        playhead_shift_speed(&deck->playhead, false);
        return true;
    case SDL_SCANCODE_E:
    case -SDL_CONTROLLER_BUTTON_RIGHTSHOULDER:
        turn_view(deck, true);
        return true;
    case SDL_SCANCODE_Q:
    case -SDL_CONTROLLER_BUTTON_LEFTSHOULDER:
        turn_view(deck, false);
        return true;
    case SDL_SCANCODE_C:
    case -SDL_CONTROLLER_BUTTON_B:
        spectator_follow(&deck->camera, 0);
        return true;
    case SDL_SCANCODE_ESCAPE:
        deck->wants_to_leave = true;
        return true;
    default:
        return false;
    }
}

static bool handle_key(Deck *deck, const SDL_KeyboardEvent *key) {
    const int control = (int)key->keysym.scancode;
    return seek_by_control(deck, control, key->keysym.mod & KMOD_SHIFT) || key->repeat ||
           press(deck, control);
}

static void point_at(Deck *deck, int x, int y) {
    if (!deck->sketch.canvas) {
        return;
    }
    const Vec2 point = sketch_point_at(&deck->sketch, x, y);
    deck->pointer_x = point.x;
    deck->hovered = DECK_NOTHING;
    for (DeckPart part = DECK_PLAY; part <= DECK_VIEW; part++) {
        deck->hovered = sketch_holds(deck_area(deck, part), point) ? part : deck->hovered;
    }
    if (deck->is_scrubbing) {
        playhead_seek(&deck->playhead, deck_seconds_at(deck, point.x));
    }
}

static bool click(Deck *deck, const SDL_MouseButtonEvent *button) {
    point_at(deck, button->x, button->y);
    const bool forwards = button->button != SDL_BUTTON_RIGHT;
    Playhead *playhead = &deck->playhead;
    switch (deck->hovered) {
    case DECK_PLAY:
        playhead_toggle(playhead);
        return true;
    case DECK_TRACK:
        deck->is_scrubbing = true;
        playhead_seek(playhead, deck_seconds_at(deck, deck->pointer_x));
        return true;
    case DECK_SPEED:
        if (forwards && playhead->speed == PLAYHEAD_SPEED_MAX) {
            playhead->speed = PLAYHEAD_SPEED_MIN;
        } else {
            playhead_shift_speed(playhead, forwards);
        }
        return true;
    case DECK_VIEW:
        turn_view(deck, forwards);
        return true;
    default:
        return false;
    }
}

// False for an event that is left to the camera.
static bool take(Deck *deck, const SDL_Event *event) {
    switch (event->type) {
    case SDL_KEYDOWN:
        deck->idle_seconds = 0;
        return handle_key(deck, &event->key);
    case SDL_CONTROLLERBUTTONDOWN:
        deck->idle_seconds = 0;
        return seek_by_control(deck, -event->cbutton.button, false) ||
               press(deck, event->cbutton.button == SDL_CONTROLLER_BUTTON_A
                               ? SDL_SCANCODE_SPACE
                               : -event->cbutton.button);
    case SDL_MOUSEMOTION:
        deck->idle_seconds = 0;
        point_at(deck, event->motion.x, event->motion.y);
        return deck->is_scrubbing;
    case SDL_MOUSEBUTTONDOWN:
        deck->idle_seconds = 0;
        return click(deck, &event->button);
    case SDL_MOUSEBUTTONUP:
        deck->is_scrubbing = false;
        return false;
    case SDL_WINDOWEVENT:
        deck->hovered = event->window.event == SDL_WINDOWEVENT_LEAVE ? DECK_NOTHING : deck->hovered;
        return false;
    case SDL_QUIT:
        deck->wants_to_leave = true;
        return true;
    default:
        return false;
    }
}

void deck_handle(Deck *deck, const SDL_Event *event, const Viewport *viewport) {
    if (!take(deck, event) && deck->sketch.canvas) {
        spectator_handle(&deck->camera, event, &NOBODY, viewport, sketch_density(&deck->sketch));
    }
}

void deck_advance(Deck *deck, double seconds, const Viewport *viewport) {
    const bool is_idle = deck_is_playing(deck) && deck->hovered == DECK_NOTHING;
    deck->idle_seconds = is_idle ? deck->idle_seconds + seconds : 0;
    if (deck_is_playing(deck)) {
        playhead_advance(&deck->playhead, seconds);
    }
    spectator_advance(&deck->camera, &NOBODY, viewport, (float)seconds);
}
