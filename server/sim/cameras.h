// The cameras of a scene. Each is a declaration on a hud, so it is saved and sent with that node,
// and takes no work on a tick. A `player` is one who is present, or zero for the scene's defaults.
#pragma once

#include "server/sim/geometry.h"
#include "shared/node/camera.h"

Camera cameras_get(const Scene *scene, PlayerId player); // Only what that camera itself gives.
Camera cameras_resolve(const Scene *scene, PlayerId player, Vec2 game_size);

// Refuses values out of range and a target in a hud, changing nothing.
MUST_USE Status cameras_set(Scene *scene, PlayerId player, const Camera *camera, Error *error);

CameraTime cameras_time(const Scene *scene);
Shot cameras_aim(const Scene *scene, const Camera *resolved); // As camera_aim, for this tick.

// What a player sees of the scene on a screen of `screen_size` points, which is at most
// SCALE_RESIZE_MOST times the game's. Their client may differ by its shake, and where there is
// smoothing may trail by up to half of the game's size on the screen.
Frame cameras_view(const Scene *scene, PlayerId player, Vec2 game_size, Vec2 screen_size);
