// What an editor needs of an exhibit whose kind is EXHIBIT_EMITTER.
#pragma once

#include "client/tools/exhibit.h"
#include "shared/content/catalog.h"
#include "shared/node/emitter.h"

// All that an emitter's file says. Frame i has the texture number i + 1, and the name textures[i].
// What is unused is zero, so two recipes can be compared as bytes.
typedef struct {
    Emitter emitter;
    char textures[EMITTER_FRAMES_MAX][TEXTURE_NAME_BYTES];
} Recipe;

MUST_USE Status exhibit_emitter_begin(Exhibit *exhibit, Error *error); // Makes it one, of defaults.
void exhibit_emitter_recipe(const Exhibit *exhibit, Recipe *out);

// Plays this from now on. It does so even if a texture is missing or damaged, which is the failure.
MUST_USE Status exhibit_emitter_play(Exhibit *exhibit, Stage *stage, const Recipe *recipe,
                                     Error *error);
