// The mapping between the output's pixels and the two spaces that a game draws in.
#pragma once

#include <SDL.h>

#include "client/draw/page.h"
#include "shared/content/scale_mode.h"
#include "shared/math/transform.h"
#include "shared/node/shot.h"

typedef enum { SPACE_SCENE, SPACE_SCREEN, SPACE_COUNT } Space; // In drawing order.

typedef struct {
    Vec2 game_size; // In points.
    ScaleMode mode;
    int width; // Of the output, in pixels.
    int height;
    float density; // Pixels to one of the window's points.
} ViewportOptions;

typedef struct {
    SDL_Rect pixels; // The part of the output that is drawn on, from its top left.
    Vec2 game_size;
    Vec2 size; // How much of screen space is visible, around the middle of `game_size`.
    Shot shot;
    Transform views[SPACE_COUNT]; // From points to pixels, counted from the top left of `pixels`.
} Viewport;

// With the camera at rest, so that the two spaces are the same.
Viewport viewport_make(const ViewportOptions *options);
void viewport_aim(Viewport *viewport, Shot shot);

// The scene's view for something that shows only `factor` of the camera's motion along each axis.
Transform viewport_view_at_depth(const Viewport *viewport, Vec2 factor);

// These pixels are the output's, counted from its top left. They may lie outside it.
Vec2 viewport_point_at(const Viewport *viewport, Space space, Vec2 pixel);
Vec2 viewport_pixel_of(const Viewport *viewport, Space space, Vec2 point);

Box viewport_sight(const Viewport *viewport, Space space); // What is visible, in points.
