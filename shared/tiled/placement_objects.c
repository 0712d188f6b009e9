// What lies on the grid: the images of tiles, and objects.
#include "shared/tiled/placement.h"

static Transform shift_by(Vec2 offset) {
    return (Transform){{1, 0}, {0, 1}, offset};
}

// Clockwise, since y runs down. Quarter turns are exact, so that what is upright stays so.
static Transform turn_by(double degrees) {
    const double within_turn = fmod(degrees, 360);
    const double radians = within_turn * (ELEMENTARY_PI / 180);
    Vec2 axis = {(float)elementary_cos(radians), (float)elementary_sin(radians)};
    if (fmod(within_turn, 90) == 0) {
        axis = (Vec2){roundf(axis.x) + 0.0f, roundf(axis.y) + 0.0f};
    }
    return (Transform){axis, vec2_left(axis), {0, 0}};
}

static Vec2 size_of(const MapObject *object) {
    return (Vec2){(float)object->width, (float)object->height};
}

// Puts a tile's image in a box of `size`, whose top left corner is at the origin.
static Transform fill_box(const Map *map, const MapTile *tile, uint32_t gid, Vec2 size) {
    const MapTileset *tileset = &map->tilesets[tile->tileset];
    const Vec2 image = {(float)tile->width, (float)tile->height};
    Vec2 scale = {image.x > 0 ? size.x / image.x : 1, image.y > 0 ? size.y / image.y : 1};
    if (tileset->keeps_aspect) {
        scale.x = scale.y = fminf(scale.x, scale.y);
    }
    Vec2 center = {(float)tileset->offset.x * scale.x + size.x / 2,
                   (float)tileset->offset.y * scale.y + size.y / 2};
    const Vec2 flip = {gid & MAP_GID_FLIP_X ? -1 : 1, gid & MAP_GID_FLIP_Y ? -1 : 1};
    Transform place = {{scale.x * flip.x, 0}, {0, scale.y * flip.y}, {0, 0}};
    if (map->orientation == MAP_HEXAGONAL && gid & (MAP_GID_FLIP_DIAGONAL | MAP_GID_TURN_120)) {
        const int degrees =
            (gid & MAP_GID_FLIP_DIAGONAL ? 60 : 0) + (gid & MAP_GID_TURN_120 ? 120 : 0);
        place = transform_multiply(turn_by(degrees), place);
    } else if (gid & MAP_GID_FLIP_DIAGONAL) {
        // Its sides trade places, and its bottom left corner stays where it was.
        const float half_difference = (size.y - size.x) / 2;
        center = vec2_add(center, (Vec2){half_difference, half_difference});
        place = (Transform){{0, scale.x * flip.y}, {scale.y * flip.x, 0}, {0, 0}};
    }
    place.origin = vec2_add_scaled(center, transform_vector(place, image), -0.5f);
    return place;
}

Transform placement_tile(const Placement *placement, const MapTile *tile, uint32_t gid) {
    const Map *map = placement->map;
    const Vec2 size = map->tilesets[tile->tileset].draws_at_grid_size
                          ? (Vec2){(float)map->tile_width, (float)map->tile_height}
                          : (Vec2){(float)tile->width, (float)tile->height};
    Transform place = fill_box(map, tile, gid, size);
    place.origin.y += placement->cell_size.y - size.y;
    return place;
}

// Positions on an isometric grid count both of its axes in cell heights.
static Transform isometric_projection(Vec2 cell_size, float origin_x) {
    const float across = cell_size.x / cell_size.y / 2;
    return (Transform){{across, 0.5f}, {-across, 0.5f}, {origin_x, 0}};
}

// Shapes lie in the grid's plane, while images and text stand upright. All turn in the picture.
static Transform place_object(const MapObject *object, Transform projection) {
    const Vec2 origin = transform_point(projection, (Vec2){(float)object->x, (float)object->y});
    const bool upright = object->kind == MAP_OBJECT_TILE || object->kind == MAP_OBJECT_TEXT;
    Transform place = upright ? TRANSFORM_IDENTITY : projection;
    if (object->rotation != 0) {
        place = transform_multiply(turn_by(object->rotation), place);
    }
    place.origin = origin;
    return place;
}

Transform placement_object(const Placement *placement, const MapLayer *layer,
                           const MapObject *object) {
    const Map *map = placement->map;
    const bool isometric = map->orientation == MAP_ISOMETRIC;
    Transform place = place_object(
        object, isometric ? isometric_projection(placement->cell_size, placement->origin_x)
                          : TRANSFORM_IDENTITY);
    place.origin = vec2_add(place.origin, placement_layer_offset(layer));
    if (object->kind != MAP_OBJECT_TILE) {
        return place;
    }
    const MapTile *tile = map_tile(map, object->gid);
    const MapPoint alignment =
        tile ? map->tilesets[tile->tileset].alignment : (MapPoint){isometric ? 0.5 : 0, 1};
    const Vec2 corner = {(float)(-alignment.x * object->width),
                         (float)(-alignment.y * object->height)};
    return transform_multiply(place, shift_by(corner));
}

Transform placement_tile_object(const Placement *placement, const MapLayer *layer,
                                const MapObject *object, const MapTile *tile) {
    return transform_multiply(placement_object(placement, layer, object),
                              fill_box(placement->map, tile, object->gid, size_of(object)));
}

Transform placement_tile_shape(const Placement *placement, const MapTile *tile,
                               const MapObject *shape) {
    const MapTileset *tileset = &placement->map->tilesets[tile->tileset];
    if (!tileset->has_isometric_grid || tileset->grid_height == 0) {
        return place_object(shape, TRANSFORM_IDENTITY);
    }
    // Tiled's collision editor stands the image on a map of one cell.
    const Vec2 grid = {(float)tileset->grid_width, (float)tileset->grid_height};
    Transform place = place_object(shape, isometric_projection(grid, floorf(grid.x / 2)));
    place.origin.y += (float)tile->height - grid.y;
    return place;
}

static bool has_points(const MapObject *object) {
    return object->kind == MAP_OBJECT_POLYGON || object->kind == MAP_OBJECT_POLYLINE;
}

Vec2 placement_object_center(const Placement *placement, const MapLayer *layer,
                             const MapObject *object) {
    Vec2 low = {0, 0};
    Vec2 high = has_points(object) || object->kind == MAP_OBJECT_POINT ? low : size_of(object);
    for (uint32_t i = 0; has_points(object) && i < object->point_count; i++) {
        const Vec2 point = placement_outline_corner(object, i);
        low = i ? (Vec2){fminf(low.x, point.x), fminf(low.y, point.y)} : point;
        high = i ? (Vec2){fmaxf(high.x, point.x), fmaxf(high.y, point.y)} : point;
    }
    return transform_point(placement_object(placement, layer, object),
                           vec2_scale(vec2_add(low, high), 0.5f));
}

float placement_object_rotation(const MapObject *object) {
    return (float)(0 - object->rotation * (ELEMENTARY_PI / 180));
}

uint32_t placement_outline_count(const MapObject *object) {
    if (object->kind == MAP_OBJECT_ELLIPSE || object->kind == MAP_OBJECT_CAPSULE) {
        return PLACEMENT_ROUND_CORNERS;
    }
    return has_points(object) ? object->point_count : object->kind == MAP_OBJECT_POINT ? 1 : 4;
}

// Each end is a half circle, with a corner at both of its tips.
static Vec2 capsule_corner(Vec2 half, uint32_t index) {
    const uint32_t in_end = PLACEMENT_ROUND_CORNERS / 2;
    const float radius = fminf(half.x, half.y);
    const Rotation turn =
        rotation_from_angle((float)ELEMENTARY_PI * (float)(index % in_end) / (float)(in_end - 1));
    const Vec2 arm = half.x > half.y
                         ? (Vec2){half.x - radius + radius * turn.sine, -radius * turn.cosine}
                         : (Vec2){radius * turn.cosine, half.y - radius + radius * turn.sine};
    return vec2_add_scaled(half, arm, index < in_end ? 1 : -1);
}

Vec2 placement_outline_corner(const MapObject *object, uint32_t index) {
    REQUIRE(index < placement_outline_count(object));
    const Vec2 size = size_of(object);
    const Vec2 half = vec2_scale(size, 0.5f);
    if (has_points(object)) {
        return (Vec2){(float)object->points[index].x, (float)object->points[index].y};
    }
    if (object->kind == MAP_OBJECT_CAPSULE && size.x != size.y) {
        return capsule_corner(half, index);
    }
    if (object->kind == MAP_OBJECT_ELLIPSE || object->kind == MAP_OBJECT_CAPSULE) {
        const Rotation turn =
            rotation_from_angle((float)(2 * ELEMENTARY_PI * index / PLACEMENT_ROUND_CORNERS));
        return (Vec2){half.x + half.x * turn.cosine, half.y + half.y * turn.sine};
    }
    return (Vec2){index == 1 || index == 2 ? size.x : 0, index >= 2 ? size.y : 0};
}
