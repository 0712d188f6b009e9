// A picture of a whole map at full size, as Tiled exports one: with no parallax shift, and
// on a transparent ground unless the map sets a colour. Resized tiles are not smoothed. It needs
// no display.
#pragma once

#include "client/draw/image.h"
#include "client/draw/stage.h"
#include "shared/tiled/map.h"

enum { MAP_SHOT_SIDE_MAX = 32767, MAP_SHOT_PIXELS_MAX = 1 << 28 };

typedef struct {
    const Folder *folder; // That the map was read from.
    const Map *map;
    bool omits_background;
    double seconds;        // How far its animations have played.
    StageOverlay *overlay; // Draws over it, and is given `context`. May be NULL.
    MapWarn warn;          // Told once of each thing that cannot be drawn. May be NULL.
    void *context;
} MapShotOptions;

// It covers placement_picture_bounds. The caller frees `*out`, which is empty on failure.
MUST_USE Status map_shot_take(const MapShotOptions *options, Image *out, Error *error);
MUST_USE Status map_shot_save(const MapShotOptions *options, const char *png_path, Error *error);
