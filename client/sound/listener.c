#include "client/sound/listener.h"

#include <math.h>

#define FAR_EAR_LOSS 0.75F // A sound in one ear alone is tiring on headphones.

Balance listener_hear(const Listener *listener, const Event *event) {
    const Sight *sight = event->place == EVENT_ON_SCREEN ? &listener->screen : &listener->scene;
    if (event->place == EVENT_NOWHERE || !(sight->size.x > 0)) {
        return (Balance){1, 1};
    }
    const float across = event->position.x - sight->centre.x;
    const float up = event->position.y - sight->centre.y;
    const float outside = hypotf(fmaxf(fabsf(across) - sight->size.x / 2, 0),
                                 fmaxf(fabsf(up) - sight->size.y / 2, 0));
    const float nearness = fmaxf(1 - outside / sight->size.x, 0);
    const float near_ear = nearness * nearness;
    const float far_ear =
        near_ear * (1 - FAR_EAR_LOSS * fminf(2 * fabsf(across) / sight->size.x, 1));
    return across < 0 ? (Balance){near_ear, far_ear} : (Balance){far_ear, near_ear};
}
