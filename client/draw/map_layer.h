// Draws one layer of a map: its tiles, its image, or its tile and text objects.
#pragma once

#include "client/draw/map_changes.h"
#include "client/draw/text.h"

enum {
    MAP_LAYER_CELLS_IN_SIGHT_MAX = 1 << 24,
    MAP_LAYER_COPIES_IN_SIGHT_MAX = 1 << 20, // Of a repeating image.
};

typedef struct {
    Canvas *canvas;
    Typesetter *typesetter;
    const ArtMap *art;
    const MapLayer *layer;
    const MapChanges *changes;
    Transform to_pixels; // From the map's pixels, without the layer's offset, to the viewport's.
    Paint paint;
    uint64_t time_ms;
} MapBrush;

uint32_t map_layer_draw(const MapBrush *brush); // Gives the number of cells or boxes looked at.

static inline SDL_Color map_layer_color(uint32_t rgba, float alpha) {
    return (SDL_Color){(Uint8)(rgba >> 24), (Uint8)(rgba >> 16), (Uint8)(rgba >> 8),
                       (Uint8)((float)(rgba & 0xFF) * batch_unit(alpha) + 0.5F)};
}
