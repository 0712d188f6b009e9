// Acts out transitions between scenes. The old scene has gone by the time that a picture tells of
// a transition, so the last picture is always kept, and drawn once more into a still image.
#pragma once

#include "client/draw/target.h"
#include "shared/base/array.h"
#include "shared/node/picture.h"
#include "shared/node/transition.h"

// All zero is ready. It keeps its memory from picture to picture.
typedef struct {
    ARRAY(PictureNode) nodes; // Of `last`. They hold their declarations.
    ARRAY(const PictureNode *) order;
    Picture last;
    Transition transition; // That of `last`.
    Target outgoing;       // None if the old scene was not seen.
    Target incoming;
    Unpacker unpacker;
} Changeover;

typedef struct {
    SDL_Renderer *renderer;
    // Draws over the renderer's viewport, which is black, and leaves no batch waiting.
    void (*draw)(void *context, const Picture *picture);
    void (*forget_scene)(void *context); // Nothing of the old scene may linger in the new.
    void *context;
    SDL_Point game_size; // The old scene is drawn at this size if the viewport is far smaller.
} ScenePainter;

// Draws the picture, as far through its transition as it is, over the renderer's black viewport.
void changeover_draw(Changeover *changeover, const ScenePainter *painter, const Picture *picture);

// A transition that is under way goes on, with its colour in place of the old scene.
void changeover_forget_textures(Changeover *changeover);

void changeover_free(Changeover *changeover);
