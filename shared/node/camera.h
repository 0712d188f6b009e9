// What a camera is told to do, and where that makes it look. It is the DECLARED_VIEWING of a hud:
// the scene's holds the defaults, and a player's what differs for them. The server and the client
// both work from these functions, which give the same bits everywhere.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"
#include "shared/node/shot.h"

#define CAMERA_ZOOM_MIN 0.01F
#define CAMERA_ZOOM_MAX 100.0F
#define CAMERA_SMOOTHING_MAX 60.0F
#define CAMERA_SECONDS_MAX 86400.0F

// The settings, each of which a camera either gives or leaves to the defaults.
enum {
    CAMERA_AIM = 1 << 0, // `target`, `position` and the glide to it.
    CAMERA_OFFSET = 1 << 1,
    CAMERA_SMOOTHING = 1 << 2,
    CAMERA_BOUNDS = 1 << 3,
    CAMERA_ZOOM = 1 << 4,
    CAMERA_SETTINGS = (1 << 5) - 1,
};

typedef struct {
    uint32_t tick; // When it began.
    float seconds;
} CameraSpell;

typedef struct {
    bool is_own;    // A player's, rather than the scene's.
    uint32_t given; // CAMERA_ bits.
    uint32_t cuts;  // Rises with each jump that must not be smoothed.

    uint32_t target; // A node's id, or zero.
    Vec2 position;   // Where it looks without one.
    Vec2 moved_from;
    CameraSpell move;

    Vec2 offset;
    float smoothing; // Seconds.

    Vec2 bounds_corner;
    Vec2 bounds_size; // Zero for no bounds.

    float zoom;
    float zoomed_from;
    CameraSpell zooming;

    float shake_points;
    CameraSpell shake;
} Camera;

typedef struct {
    double tick;
    uint32_t tick_rate;
} CameraTime;

// Refuses values out of range. The caller releases `*out`.
MUST_USE Status camera_encode(const Camera *camera, Blob **out, Error *error);

// NULL gives a camera with no settings. So does a malformed blob, for which the result is false.
bool camera_decode(const Blob *blob, Camera *out);

// `own` with every setting filled in, from `defaults` or else as for a camera at rest. Its `given`
// has what either gives, and its shake is still its own.
Camera camera_resolve(const Camera *own, const Camera *defaults, Vec2 game_size);

// Where a resolved camera is aimed, before bounds, smoothing and shake. `target` is the place of
// the node that it follows, or NULL if there is none.
Shot camera_aim(const Camera *camera, const Vec2 *target, CameraTime time);

// The nearest shot that stays within the bounds, on a screen of this many points.
Shot camera_confine(const Camera *camera, Shot shot, Vec2 screen_size);

float camera_shake_left(const Camera *camera, CameraTime time); // Its reach now, in points.
Vec2 camera_shake_at(const Camera *camera, CameraTime time);    // In points of the screen.
