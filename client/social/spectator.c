#include "client/social/spectator.h"

#include <math.h>

#define VIEWS_PER_SECOND 0.9F
#define DEAD_ZONE 0.2F
#define ZOOM_STEP 1.25F
#define ZOOM_LEAST 0.5F
#define ZOOM_MOST 8.0F

// Each of these is left, right, down and up, and has a bit of Spectator.held.
static const int MOVERS[] = {
    SDL_SCANCODE_A,
    SDL_SCANCODE_D,
    SDL_SCANCODE_S,
    SDL_SCANCODE_W,
    SDL_SCANCODE_LEFT,
    SDL_SCANCODE_RIGHT,
    SDL_SCANCODE_DOWN,
    SDL_SCANCODE_UP,
    -SDL_CONTROLLER_BUTTON_DPAD_LEFT,
    -SDL_CONTROLLER_BUTTON_DPAD_RIGHT,
    -SDL_CONTROLLER_BUTTON_DPAD_DOWN,
    -SDL_CONTROLLER_BUTTON_DPAD_UP,
};

void spectator_follow(Spectator *spectator, uint32_t player) {
    *spectator = (Spectator){.followed = player};
}

void spectator_follow_next(Spectator *spectator, const MemberList *members, bool forwards) {
    uint32_t best = 0, least = UINT32_MAX;
    for (uint32_t i = 0; i < members->count; i++) {
        const uint32_t id = members->members[i].id;
        // Unsigned, so it goes round from the last player to the first.
        const uint32_t steps = (forwards ? id - spectator->followed : spectator->followed - id) - 1;
        if (members->members[i].role != MEMBER_SPECTATOR && steps <= least) {
            least = steps;
            best = id;
        }
    }
    spectator_follow(spectator, best);
}

static void roam(Spectator *spectator, const Viewport *viewport) {
    if (!spectator->roams) {
        spectator->roams = true;
        spectator->followed = 0;
        spectator->shot = viewport->shot;
    }
}

static void zoom(Spectator *spectator, const Viewport *viewport, bool closer) {
    roam(spectator, viewport);
    const float wanted = spectator->shot.zoom * (closer ? ZOOM_STEP : 1 / ZOOM_STEP);
    spectator->shot.zoom = SDL_clamp(wanted, ZOOM_LEAST, ZOOM_MOST);
}

// A control is a key's scancode, or minus a controller's button.
static bool hold(Spectator *spectator, int control, bool is_down) {
    for (uint32_t i = 0; i < COUNT_OF(MOVERS); i++) {
        if (MOVERS[i] == control) {
            spectator->held = (spectator->held & ~(1U << i)) | (uint32_t)is_down << i;
            return is_down;
        }
    }
    return false;
}

static bool press(Spectator *spectator, int control, const MemberList *members,
                  const Viewport *viewport) {
    switch (control) {
    case SDL_SCANCODE_Q:
    case -SDL_CONTROLLER_BUTTON_LEFTSHOULDER:
        spectator_follow_next(spectator, members, false);
        return true;
    case SDL_SCANCODE_E:
    case -SDL_CONTROLLER_BUTTON_RIGHTSHOULDER:
        spectator_follow_next(spectator, members, true);
        return true;
    case SDL_SCANCODE_Z:
    case -SDL_CONTROLLER_BUTTON_X:
        zoom(spectator, viewport, false);
        return true;
    case SDL_SCANCODE_X:
    case -SDL_CONTROLLER_BUTTON_Y:
        zoom(spectator, viewport, true);
        return true;
    default:
        return hold(spectator, control, true);
    }
}

static void drag(Spectator *spectator, const SDL_MouseMotionEvent *motion, const Viewport *viewport,
                 float pixels_per_point) {
    spectator->drags &= (motion->state & SDL_BUTTON_LMASK) != 0;
    if (spectator->drags) {
        roam(spectator, viewport);
        const Transform *view = &viewport->views[SPACE_SCENE];
        spectator->shot.centre.x -= (float)motion->xrel * pixels_per_point / view->x_axis.x;
        spectator->shot.centre.y -= (float)motion->yrel * pixels_per_point / view->y_axis.y;
    }
}

static void tilt(Spectator *spectator, const SDL_ControllerAxisEvent *event) {
    const float value = (float)event->value / SDL_JOYSTICK_AXIS_MAX;
    const float live = fabsf(value) > DEAD_ZONE ? value : 0;
    if (event->axis == SDL_CONTROLLER_AXIS_LEFTX) {
        spectator->stick.x = live;
    } else if (event->axis == SDL_CONTROLLER_AXIS_LEFTY) {
        spectator->stick.y = -live;
    }
}

bool spectator_handle(Spectator *spectator, const SDL_Event *event, const MemberList *members,
                      const Viewport *viewport, float pixels_per_point) {
    switch (event->type) {
    case SDL_KEYDOWN:
        return !event->key.repeat &&
               press(spectator, (int)event->key.keysym.scancode, members, viewport);
    case SDL_KEYUP:
        return hold(spectator, (int)event->key.keysym.scancode, false);
    case SDL_CONTROLLERBUTTONDOWN:
        return press(spectator, -event->cbutton.button, members, viewport);
    case SDL_CONTROLLERBUTTONUP:
        return hold(spectator, -event->cbutton.button, false);
    case SDL_CONTROLLERAXISMOTION:
        tilt(spectator, &event->caxis);
        return false;
    case SDL_MOUSEBUTTONDOWN:
        spectator->drags = true;
        return true;
    case SDL_MOUSEMOTION:
        drag(spectator, &event->motion, viewport, pixels_per_point);
        return false;
    case SDL_MOUSEWHEEL:
        if (event->wheel.y != 0) {
            zoom(spectator, viewport, event->wheel.y > 0);
        }
        return true;
    default:
        return false;
    }
}

Watch spectator_advance(Spectator *spectator, const MemberList *members, const Viewport *viewport,
                        float seconds) {
    const uint32_t ways = spectator->held | spectator->held >> 4 | spectator->held >> 8;
    const Vec2 push =
        vec2_add(spectator->stick, (Vec2){(float)(ways >> 1 & 1) - (float)(ways & 1),
                                          (float)(ways >> 3 & 1) - (float)(ways >> 2 & 1)});
    if (push.x != 0 || push.y != 0) {
        roam(spectator, viewport);
        const float reach = VIEWS_PER_SECOND * seconds * viewport->size.y / spectator->shot.zoom;
        spectator->shot.centre = vec2_add_scaled(spectator->shot.centre, push, reach);
    }
    // The list is empty for a moment after a reconnect, which is no reason to follow someone else.
    if (!spectator->roams && members->count > 0 && !company_find(members, spectator->followed)) {
        spectator_follow_next(spectator, members, true);
    }
    if (spectator->followed) {
        return (Watch){.player = spectator->followed};
    }
    const Shot shot = spectator->roams ? spectator->shot : viewport->shot;
    return (Watch){.center = shot.centre, .size = vec2_scale(viewport->size, 1 / shot.zoom)};
}
