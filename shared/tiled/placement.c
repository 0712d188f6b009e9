// The grid: its bounds, its cells and the order in which they are drawn.
#include "shared/tiled/placement.h"

static bool is_staggered(const Map *map) {
    return map->orientation == MAP_STAGGERED || map->orientation == MAP_HEXAGONAL;
}

// Whether this column, or row, of a staggered map is one of those that are shifted.
static bool is_shifted(const Map *map, int32_t line) {
    return (line % 2 != 0) != map->staggers_even;
}

// Rounds down, to something that a cell's number can hold. NaN gives the lowest.
static int32_t whole(double value) {
    const double limit = 2.0 * MAP_CELL_MAX;
    return (int32_t)floor(value > limit ? limit : value > -limit ? value : -limit);
}

static int32_t least(int32_t a, int32_t b) {
    return a < b ? a : b;
}

static int32_t most(int32_t a, int32_t b) {
    return a > b ? a : b;
}

static MapRect include(MapRect rect, Vec2 point) {
    return (MapRect){{fminf(rect.low.x, point.x), fminf(rect.low.y, point.y)},
                     {fmaxf(rect.high.x, point.x), fmaxf(rect.high.y, point.y)}};
}

// Tiled measures a hexagon's slanted ends in whole pixels, which can make it one pixel smaller.
static void measure_stagger(uint32_t length, uint32_t side, float *size, float *stride) {
    const float slant = truncf(((float)length - (float)side) / 2);
    *stride = fmaxf(slant + (float)side, 1);
    *size = fmaxf(*stride + slant, 1);
}

static void measure_cells(Placement *placement) {
    const Map *map = placement->map;
    Vec2 *size = &placement->cell_size;
    Vec2 *stride = &placement->stride;
    *size = *stride = (Vec2){fmaxf((float)map->tile_width, 1), fmaxf((float)map->tile_height, 1)};
    if (map->orientation == MAP_ISOMETRIC) {
        *stride = vec2_scale(*size, 0.5f);
        placement->origin_x = floorf((float)map->height * stride->x);
    } else if (is_staggered(map)) {
        measure_stagger(map->tile_width, map->staggers_x ? map->hex_side : 0, &size->x, &stride->x);
        measure_stagger(map->tile_height, map->staggers_x ? 0 : map->hex_side, &size->y,
                        &stride->y);
        *stride = map->staggers_x ? (Vec2){stride->x, size->y} : (Vec2){size->x, stride->y};
    }
}

static int32_t chunk_start(int32_t cell) {
    return whole((double)cell / MAP_CHUNK_SIDE) * MAP_CHUNK_SIDE;
}

static MapBounds grid_of(const Map *map) {
    const MapBounds used = map->bounds;
    if (!map->infinite) {
        return (MapBounds){0, 0, most((int32_t)map->width - 1, 0),
                           most((int32_t)map->height - 1, 0)};
    }
    if (used.max_x < used.min_x) {
        return (MapBounds){0, 0, 0, 0};
    }
    return (MapBounds){chunk_start(used.min_x), chunk_start(used.min_y),
                       chunk_start(used.max_x) + MAP_CHUNK_SIDE - 1,
                       chunk_start(used.max_y) + MAP_CHUNK_SIDE - 1};
}

// The outermost cells are at the corners or, where lines are shifted, next to the first one.
static MapRect bounds_of(const Placement *placement, MapBounds grid) {
    const int32_t columns[] = {grid.min_x, least(grid.min_x + 1, grid.max_x), grid.max_x};
    const int32_t rows[] = {grid.min_y, least(grid.min_y + 1, grid.max_y), grid.max_y};
    MapRect rect = {{INFINITY, INFINITY}, {-INFINITY, -INFINITY}};
    for (int i = 0; i < 9; i++) {
        const Vec2 corner =
            placement_cell_corner(placement, (MapCell){columns[i % 3], rows[i / 3]});
        rect = include(include(rect, corner), vec2_add(corner, placement->cell_size));
    }
    return rect;
}

static MapRect measure_images(const Placement *placement) {
    static const uint32_t turns[] = {0, MAP_GID_FLIP_DIAGONAL, MAP_GID_TURN_120};
    const Map *map = placement->map;
    MapRect rect = {{0, 0}, placement->cell_size};
    for (const MapTile *tile = map->tiles; map->tiles && tile < map->tiles + map->tile_count;
         tile++) {
        for (int turn = 0; turn < (map->orientation == MAP_HEXAGONAL ? 3 : 2); turn++) {
            const Transform place = placement_tile(placement, tile, turns[turn]);
            for (uint32_t i = 0; i < 4; i++) {
                const Vec2 corner = {i & 1 ? (float)tile->width : 0,
                                     i & 2 ? (float)tile->height : 0};
                rect = include(rect, transform_point(place, corner));
            }
        }
    }
    return rect;
}

Placement placement_of(const Map *map) {
    Placement placement = {.map = map};
    measure_cells(&placement);
    placement.bounds = bounds_of(&placement, grid_of(map));
    placement.images = measure_images(&placement);
    const float bottom = map->infinite ? 0 : placement.bounds.high.y;
    placement.to_scene = (Transform){{1, 0}, {0, -1}, {0, bottom}};
    return placement;
}

MapRect placement_picture_bounds(const Placement *placement) {
    MapRect margins = {{0, 0}, {0, 0}};
    for (uint32_t i = 0; i < placement->map->layer_count; i++) {
        const MapLayer *layer = &placement->map->layers[i];
        if (layer->kind != MAP_LAYER_GROUP) {
            margins = include(margins, placement_layer_offset(layer));
        }
    }
    const MapRect bounds = placement->bounds;
    return (MapRect){
        {bounds.low.x + floorf(margins.low.x), bounds.low.y + floorf(margins.low.y)},
        {bounds.high.x + ceilf(margins.high.x), bounds.high.y + ceilf(margins.high.y)}};
}

Vec2 placement_cell_corner(const Placement *placement, MapCell cell) {
    const Map *map = placement->map;
    const Vec2 stride = placement->stride;
    if (map->orientation == MAP_ISOMETRIC) {
        return (Vec2){(float)(cell.x - cell.y - 1) * stride.x + placement->origin_x,
                      (float)(cell.x + cell.y) * stride.y};
    }
    Vec2 corner = {(float)cell.x * stride.x, (float)cell.y * stride.y};
    if (is_staggered(map) && map->staggers_x && is_shifted(map, cell.x)) {
        corner.y += stride.y / 2;
    } else if (is_staggered(map) && !map->staggers_x && is_shifted(map, cell.y)) {
        corner.x += stride.x / 2;
    }
    return corner;
}

Vec2 placement_cell_center(const Placement *placement, MapCell cell) {
    return vec2_add_scaled(placement_cell_corner(placement, cell), placement->cell_size, 0.5f);
}

// How far out a point is in a staggered cell: 1 on its outline. Axes are along and across lines.
static float outwardness(Vec2 offset, Vec2 size, float stride) {
    const float across = fabsf(offset.x) / (size.x / 2);
    const float slant = size.y - stride;
    return fmaxf(across, (fabsf(offset.y) + across * slant) / (size.y / 2));
}

static Vec2 swapped_if(bool swap, Vec2 point) {
    return swap ? (Vec2){point.y, point.x} : point;
}

// Two lines overlap at any point, and it lies in a cell of one of them.
static MapCell staggered_cell_at(const Placement *placement, Vec2 pixel) {
    const bool swap = placement->map->staggers_x;
    const Vec2 point = swapped_if(swap, pixel);
    const Vec2 stride = swapped_if(swap, placement->stride);
    const int32_t last = whole((double)point.y / (double)stride.y);
    MapCell best = {0, 0};
    float nearest = INFINITY;
    for (int32_t line = last; line >= last - 1; line--) {
        const double shift = is_shifted(placement->map, line) ? 0.5 : 0;
        const int32_t place = whole((double)point.x / (double)stride.x - shift);
        const MapCell cell = swap ? (MapCell){line, place} : (MapCell){place, line};
        const Vec2 offset = vec2_subtract(pixel, placement_cell_center(placement, cell));
        const float distance =
            outwardness(swapped_if(swap, offset), swapped_if(swap, placement->cell_size), stride.y);
        if (line == last || distance < nearest) {
            nearest = distance;
            best = cell;
        }
    }
    return best;
}

MapCell placement_cell_at(const Placement *placement, Vec2 pixel) {
    if (is_staggered(placement->map)) {
        return staggered_cell_at(placement, pixel);
    }
    const double x =
        ((double)pixel.x - (double)placement->origin_x) / (double)placement->cell_size.x;
    const double y = (double)pixel.y / (double)placement->cell_size.y;
    return placement->map->orientation == MAP_ISOMETRIC ? (MapCell){whole(y + x), whole(y - x)}
                                                        : (MapCell){whole(x), whole(y)};
}

uint32_t placement_cell_outline(const Placement *placement, Vec2 out[6]) {
    const Map *map = placement->map;
    const bool swap = is_staggered(map) && map->staggers_x;
    const Vec2 size = swapped_if(swap, placement->cell_size);
    const float lower = swapped_if(swap, placement->stride).y;
    const float upper = size.y - lower;
    const Vec2 corners[] = {{0, upper},      {size.x / 2, 0},      {size.x, upper},
                            {size.x, lower}, {size.x / 2, size.y}, {0, lower}};
    uint32_t count = 0;
    for (int i = 0; i < 6; i++) {
        const bool is_flat = upper == 0 && i % 3 == 1;
        const bool repeats = upper == lower && (i == 3 || i == 5);
        if (!is_flat && !repeats) {
            out[count++] = swapped_if(swap, corners[i]);
        }
    }
    return count;
}

// A walk goes by the rows of the picture. An isometric map's has the cells with one x + y, and its
// columns are x - y. Where columns are staggered, each row of cells makes two: high, then low.
static void begin_row(PlacementWalk *walk) {
    const Map *map = walk->placement->map;
    const MapBounds within = walk->within;
    int32_t first = walk->first_column;
    int32_t last = walk->last_column;
    if (map->orientation == MAP_ISOMETRIC) {
        first = most(first, most(2 * within.min_x - walk->row, walk->row - 2 * within.max_y));
        last = least(last, least(2 * within.max_x - walk->row, walk->row - 2 * within.min_y));
        first += (first + walk->row) % 2 != 0;
    } else if (walk->column_step == 2) {
        first += is_shifted(map, first) != (walk->row % 2 != 0);
    }
    walk->column = walk->column_step < 0 ? last : first;
    walk->left_in_row = last < first ? 0 : (last - first) / (walk->column_step == 2 ? 2 : 1) + 1;
}

static MapBounds lines_that_meet(const Placement *placement, MapRect pixels) {
    const Map *map = placement->map;
    const Vec2 stride = placement->stride;
    Vec2 size = placement->cell_size;
    if (is_staggered(map)) {
        size = vec2_add(size, map->staggers_x ? (Vec2){0, stride.y / 2} : (Vec2){stride.x / 2, 0});
    }
    const double left =
        map->orientation == MAP_ISOMETRIC ? (double)(placement->origin_x - stride.x) : 0;
    return (MapBounds){whole(((double)pixels.low.x - left - (double)size.x) / (double)stride.x) + 1,
                       whole(((double)pixels.low.y - (double)size.y) / (double)stride.y) + 1,
                       whole(((double)pixels.high.x - left) / (double)stride.x),
                       whole(((double)pixels.high.y) / (double)stride.y)};
}

PlacementWalk placement_walk(const Placement *placement, MapRect pixels, MapBounds within) {
    const Map *map = placement->map;
    const bool isometric = map->orientation == MAP_ISOMETRIC;
    const bool halves = is_staggered(map) && map->staggers_x;
    const bool ordered = map->orientation == MAP_ORTHOGONAL;
    const bool upwards =
        ordered && (map->render_order == MAP_RIGHT_UP || map->render_order == MAP_LEFT_UP);
    const bool leftwards =
        ordered && (map->render_order == MAP_LEFT_DOWN || map->render_order == MAP_LEFT_UP);
    const MapBounds met = lines_that_meet(placement, pixels);
    const MapBounds all =
        isometric ? (MapBounds){within.min_x - within.max_y, within.min_x + within.min_y,
                                within.max_x - within.min_y, within.max_x + within.max_y}
                  : within;
    const int32_t top = most(met.min_y, all.min_y) * (halves ? 2 : 1);
    const int32_t bottom = least(met.max_y, all.max_y) * (halves ? 2 : 1) + halves;
    PlacementWalk walk = {.placement = placement,
                          .within = within,
                          .first_column = most(met.min_x, all.min_x),
                          .last_column = least(met.max_x, all.max_x),
                          .row_step = upwards ? -1 : 1,
                          .column_step = leftwards ? -1 : 1 + (isometric || halves)};
    if (top <= bottom && walk.first_column <= walk.last_column) {
        walk.row = upwards ? bottom : top;
        walk.last_row = upwards ? top : bottom;
        begin_row(&walk);
    }
    return walk;
}

PlacementWalk placement_walk_visible(const Placement *placement, MapRect pixels, MapBounds within) {
    const Vec2 beyond = vec2_subtract(placement->images.high, placement->cell_size);
    const MapRect wider = {vec2_subtract(pixels.low, beyond),
                           vec2_subtract(pixels.high, placement->images.low)};
    return placement_walk(placement, wider, within);
}

bool placement_next(PlacementWalk *walk, MapCell *out) {
    while (walk->left_in_row == 0) {
        if (walk->row == walk->last_row) {
            return false;
        }
        walk->row += walk->row_step;
        begin_row(walk);
    }
    const int32_t row = walk->row;
    if (walk->placement->map->orientation == MAP_ISOMETRIC) {
        *out = (MapCell){(row + walk->column) / 2, (row - walk->column) / 2};
    } else {
        *out = (MapCell){walk->column, walk->column_step == 2 ? (row - (row % 2 != 0)) / 2 : row};
    }
    walk->column += walk->column_step;
    walk->left_in_row--;
    return true;
}
