// Brings a restored scene into line with its game's changed images and sheets: the size and anchor
// of each node that still has its texture's, the sizes of running animations' frames, and the
// frames and durations of a sheet's tag that plays for ever.
#pragma once

#include "server/sim/scene.h"
#include "shared/content/catalog.h"

// The scene's textures are numbered by `after`.
MUST_USE Status art_reload(Scene *scene, const Catalog *before, const Catalog *after, Error *error);
