// Draws pictures of a game's scene, as its camera sees it, on the renderer's output.
// A stage belongs to its renderer's thread. With no display, give it a renderer from
// SDL_CreateSoftwareRenderer, or a window of the "offscreen" video driver.
#pragma once

#include <SDL.h>
#include <stdint.h>

#include "client/draw/art.h"
#include "client/draw/viewport.h"
#include "shared/base/error.h"
#include "shared/math/vec2.h"
#include "shared/node/picture.h"

typedef struct Stage Stage;
typedef struct StageParts StageParts; // stage_overlay.h

// Draws last in each picture, over everything else.
typedef void StageOverlay(void *context, const StageParts *parts);

typedef struct {
    SDL_Renderer *renderer; // Must outlive the stage.
    uint32_t width;         // The game's size, in points.
    uint32_t height;
    ScaleMode scale_mode;
    const Folder *folder; // Where the game's own fonts are, or NULL. Must outlive the stage.
    // Told once of each thing that cannot be drawn, such as a missing texture. May be NULL.
    void (*warn)(void *context, const char *message);
    void *context;
    StageOverlay *overlay; // May be NULL.
    void *overlay_context;
} StageOptions;

// The stage starts with no art. The caller owns `*out`, which is NULL on failure.
MUST_USE Status stage_create(const StageOptions *options, Stage **out, Error *error);
void stage_destroy(Stage *stage); // Accepts NULL.

// Pixels to a point at the output's present size. When it has moved well away from the art's
// density, loading the art again keeps SVG files sharp.
float stage_density(const Stage *stage);

// Takes `art`, also on failure, in place of any that the stage had.
MUST_USE Status stage_set_art(Stage *stage, Art *art, Error *error);

// Takes the game's fonts from this folder from now on, so that the former one may be closed.
MUST_USE Status stage_set_folder(Stage *stage, const Folder *folder, Error *error);
void stage_set_size(Stage *stage, uint32_t width, uint32_t height, ScaleMode scale_mode);

// While newer art is on its way, what the present art lacks is nothing to warn of.
void stage_expect_art(Stage *stage, bool is_expected);

// Call it when the renderer has lost its textures. They are made again from memory.
void stage_forget_textures(Stage *stage);

// Copies the server's texture names: names[0] is texture 1. They find the art by name, whichever
// of the two is set first. A texture with no art is drawn as a marker.
MUST_USE Status stage_set_texture_names(Stage *stage, const char *const *names, uint32_t count,
                                        Error *error);

// Draws over the whole output; the caller then presents it. Particles follow the picture's tick.
void stage_draw(Stage *stage, const Picture *picture);

// Draws at the game's size, whatever the output's, and saves that as a PNG.
MUST_USE Status stage_save_png(Stage *stage, const Picture *picture, const char *path,
                               Error *error);

// Looks there from now on, whatever camera a picture has. NULL goes back to the pictures' own.
void stage_set_shot(Stage *stage, const Shot *shot);

// Maps pixels to both spaces and says what is in sight, with the camera of the last picture drawn.
Viewport stage_viewport(const Stage *stage);

// The point of the scene that is under a pixel of the output, counted from its top left.
Vec2 stage_point_at(const Stage *stage, Vec2 pixel);

typedef struct {
    uint32_t nodes;
    uint32_t particles;      // Alive; for an emitter out of sight, an upper bound.
    uint32_t particle_steps; // Particles that were made, and that were worked out.
    uint32_t map_visits;     // Cells and objects of maps that were looked at.
    uint32_t quads;          // Handed to the renderer, after culling.
    uint32_t draw_calls;
    uint32_t filtered; // Subtrees that were filtered afresh, because no kept result would do.
} StageStats;

StageStats stage_stats(const Stage *stage); // Of the last picture drawn.
