#include "client/tools/map_marks.h"

#include "client/draw/maps.h"
#include "client/tools/marks.h"

enum { CELL_PIXELS_MIN = 4, NAME_PIXELS = 160 }; // Smaller cells would be nothing but outline.

static const float NAMES_ZOOM_MIN = 0.4F;

typedef struct {
    const StageParts *parts;
    const Placement *placement;
    const MapLayer *layer;
    Transform view; // From the map's pixels to the viewport's.
} Marking;

static void outline(const StageParts *parts, const MapObject *object, Transform to_pixels,
                    uint32_t color) {
    const uint32_t count = placement_outline_count(object);
    if (count == 0) {
        return;
    }
    const Vec2 first = transform_point(to_pixels, placement_outline_corner(object, 0));
    Vec2 from = first;
    bool has_length = false;
    for (uint32_t i = 1; i < count + (object->kind != MAP_OBJECT_POLYLINE); i++) {
        const Vec2 to = transform_point(to_pixels, placement_outline_corner(object, i % count));
        if (to.x != from.x || to.y != from.y) {
            marks_line(parts, from, to, color);
            has_length = true;
        }
        from = to;
    }
    if (!has_length) {
        marks_cross(parts, first, color);
    }
}

static void outline_tile(const Marking *marking, const MapTile *tile, Transform to_map) {
    const Transform to_pixels = transform_multiply(marking->view, to_map);
    for (uint32_t i = 0; i < tile->shape_count; i++) {
        const Transform to_tile = placement_tile_shape(marking->placement, tile, &tile->shapes[i]);
        outline(marking->parts, &tile->shapes[i], transform_multiply(to_pixels, to_tile),
                MARKS_GREEN);
    }
}

static void mark_cells(const Marking *marking) {
    const Placement *placement = marking->placement;
    const Vec2 offset = placement_layer_offset(marking->layer);
    Transform to_map;
    if (placement->cell_size.x * marking->view.x_axis.x < CELL_PIXELS_MIN ||
        !transform_invert(marking->view, &to_map)) {
        return;
    }
    const MapRect sight = {
        vec2_subtract(to_map.origin, offset),
        vec2_subtract(transform_point(to_map, marking->parts->canvas->batch.size), offset)};
    PlacementWalk walk = placement_walk_visible(placement, sight, marking->layer->bounds);
    for (MapCell cell; placement_next(&walk, &cell);) {
        const uint32_t gid = map_gid_at(marking->layer, cell.x, cell.y);
        const MapTile *tile = map_tile(placement->map, gid);
        if (tile && tile->shape_count > 0) {
            Transform place = placement_tile(placement, tile, gid);
            place.origin =
                vec2_add(place.origin, vec2_add(placement_cell_corner(placement, cell), offset));
            outline_tile(marking, tile, place);
        }
    }
}

static void mark_objects(const Marking *marking) {
    const Placement *placement = marking->placement;
    const MapLayer *layer = marking->layer;
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const MapObject *object = &layer->objects[i];
        outline(marking->parts, object,
                transform_multiply(marking->view, placement_object(placement, layer, object)),
                layer->color ? layer->color | 0xFF : MARKS_BLUE);
        const MapTile *tile = map_tile(placement->map, object->gid);
        if (tile) {
            outline_tile(marking, tile, placement_tile_object(placement, layer, object, tile));
        }
        if (marking->view.x_axis.x >= NAMES_ZOOM_MIN) {
            const Vec2 centre = placement_object_center(placement, layer, object);
            marks_label(marking->parts, transform_point(marking->view, centre), NAME_PIXELS,
                        object->name, MARKS_WHITE);
        }
    }
}

void map_marks_draw(const StageParts *parts, const Placement *placement, bool is_still) {
    const Map *map = placement->map;
    const Vec2 middle = transform_point(placement->to_scene, parts->canvas->viewport.shot.centre);
    for (uint32_t i = 0; i < map->layer_count; i++) {
        Marking marking = {
            parts, placement, &map->layers[i],
            transform_multiply(parts->canvas->views[SPACE_SCENE], placement->to_scene)};
        if (!is_still) {
            marking.view.origin =
                transform_point(marking.view, maps_parallax_shift(map, marking.layer, middle));
        }
        if (marking.layer->kind == MAP_LAYER_TILES) {
            mark_cells(&marking);
        } else {
            mark_objects(&marking);
        }
    }
}
