// Works a player's camera from picture to picture: follows its target, smoothly, and shakes.
#pragma once

#include "client/draw/viewport.h"
#include "shared/node/camera.h"
#include "shared/node/picture.h"

struct Layout;

typedef struct {
    uint64_t hash; // Of its declaration.
    Camera camera;
} TrackedCamera;

// All zero is one that has seen no picture.
typedef struct {
    TrackedCamera cameras[2]; // What the huds' declarations last decoded to.
    bool is_aimed;            // The rest is as it was at the last picture.
    double tick;
    uint32_t cuts;
    uint32_t seen;   // The target, if it has been in any picture.
    uint32_t target; // The target, if it was in the last.
    uint32_t target_index;
    uint32_t target_teleports;
    Vec2 aim; // Before the bounds.
    Vec2 lag; // From the aim, once confined, to the middle of the view.
} Tracking;

// Where the camera looks in a picture that has just been laid out.
Shot tracking_advance(Tracking *tracking, struct Layout *layout, const Picture *picture,
                      const Viewport *viewport);
