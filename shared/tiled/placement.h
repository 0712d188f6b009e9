// Where the things of a map lie, by Tiled's own rules, for every orientation. Drawing, solids and
// rules all ask here, so they cannot disagree. The same bits on every processor.
//
// "Pixels" are those of Tiled's picture of the map: y runs down, and any isometric projection has
// been applied. Only functions that take a layer add its offset, which includes its groups'.
//
// In scene space y runs up, and a finite map has its bottom left corner at the origin. An infinite
// map has no corner that stays put as it grows, so its pixel (0, 0) is at the origin.
#pragma once

#include "shared/math/transform.h"
#include "shared/tiled/map.h"

typedef struct {
    int32_t x, y;
} MapCell;

typedef struct {
    Vec2 low, high; // In pixels, `low` is the top left corner.
} MapRect;

// What follows from a map, worked out once. It borrows the map and owns nothing.
typedef struct {
    const Map *map;
    Vec2 cell_size; // Of the upright box around one cell.
    Vec2 stride;    // From one column, or one row, to the next. For isometric maps, half a cell.
    float origin_x; // Of the top corner of an isometric map's cell (0, 0).
    MapRect bounds; // Around the grid, or an infinite map's chunks.
    MapRect images; // Around any tile's image, from the top left corner of its cell's box.
    Transform to_scene; // From pixels. It is its own inverse.
} Placement;

Placement placement_of(const Map *map); // Takes time in proportion to the tilesets.

// The bounds, with room for the layers' offsets: what Tiled exports as a picture.
MapRect placement_picture_bounds(const Placement *placement);

static inline Vec2 placement_layer_offset(const MapLayer *layer) {
    return (Vec2){(float)layer->offset.x, (float)layer->offset.y};
}

// Cells.

Vec2 placement_cell_corner(const Placement *placement, MapCell cell); // Its box's top left.
Vec2 placement_cell_center(const Placement *placement, MapCell cell);
// It may lie outside the map, but not beyond twice MAP_CELL_MAX.
MapCell placement_cell_at(const Placement *placement, Vec2 pixel);
// A cell's rectangle, diamond or hexagon, from its box's top left corner. Returns 4 or 6.
uint32_t placement_cell_outline(const Placement *placement, Vec2 out[6]);

// Cells in the order in which Tiled draws them. Its members are private.
typedef struct {
    const Placement *placement;
    MapBounds within;
    int32_t first_column, last_column, row, last_row, row_step, column, column_step, left_in_row;
} PlacementWalk;

// The cells of `within` whose boxes meet `pixels`, and perhaps their neighbours. The cost follows
// their number, whatever the size of the map.
PlacementWalk placement_walk(const Placement *placement, MapRect pixels, MapBounds within);
// The same for all whose images could show there, however large or offset the tiles are.
PlacementWalk placement_walk_visible(const Placement *placement, MapRect pixels, MapBounds within);
bool placement_next(PlacementWalk *walk, MapCell *out); // False at the end.

// Tiles. These transforms start from the pixels of the tile's own image: (0, 0) is its top left
// corner, and (tile->width, tile->height) the opposite one. Only the flags of `gid` are used, so
// `tile` may be a frame of an animation.

// To pixels from the top left corner of its cell's box, which placement_cell_corner gives.
Transform placement_tile(const Placement *placement, const MapTile *tile, uint32_t gid);
// To the map's pixels, for an object of the kind MAP_OBJECT_TILE.
Transform placement_tile_object(const Placement *placement, const MapLayer *layer,
                                const MapObject *object, const MapTile *tile);

// Objects. An object's own space is that of its `points`, and its box there runs from (0, 0) to
// (width, height), whatever its alignment.

// From an object's own space to the map's pixels.
Transform placement_object(const Placement *placement, const MapLayer *layer,
                           const MapObject *object);
// From the own space of one of a tile's collision shapes to the pixels of the tile's image.
Transform placement_tile_shape(const Placement *placement, const MapTile *tile,
                               const MapObject *shape);
// In pixels: the middle of its box, or of the box around its points.
Vec2 placement_object_center(const Placement *placement, const MapLayer *layer,
                             const MapObject *object);
float placement_object_rotation(const MapObject *object); // In the scene: radians, anticlockwise.

// An outline in the object's own space. It closes, but for a polyline's; a point's is one corner,
// and an ellipse or capsule has PLACEMENT_ROUND_CORNERS.
enum { PLACEMENT_ROUND_CORNERS = 32 };
uint32_t placement_outline_count(const MapObject *object);
Vec2 placement_outline_corner(const MapObject *object, uint32_t index);
