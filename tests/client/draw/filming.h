// Cameras and scale modes for a rig.
#pragma once

#include "shared/node/camera.h"
#include "tests/client/draw/rig.h"

PictureNode *filming_add_hud(Rig *rig);
void filming_declare(PictureNode *hud, Camera camera);
void filming_look_at(PictureNode *hud, float x, float y, float zoom);

// Replaces the stage with one that has no textures, and resizes the output.
void filming_set_mode(Rig *rig, ScaleMode mode, int width, int height);

// Of all that is not black, from the bottom left.
#define assert_lit(rig, left, bottom, width, height) \
    do {                                             \
        const SDL_Rect lit = rig_lit_bounds(rig);    \
        assert_int_equal(lit.x, left);               \
        assert_int_equal(lit.y, bottom);             \
        assert_int_equal(lit.w, width);              \
        assert_int_equal(lit.h, height);             \
    } while (0)
