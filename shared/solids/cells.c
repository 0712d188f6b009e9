// A tile layer's part as a terrain. A piece's number is its cell's, and then its place in the
// stamp. Changed cells are numbered first, in their order, and then those of the layer's chunks.
#include "shared/solids/state.h"

typedef struct {
    const Part *part;
    const TerrainChanges *changes;
    Bounds region;
    TerrainVisit visit;
    void *context;
    uint64_t work;
} Search;

Stamp cells_stamp(const Solids *solids, uint32_t gid) {
    const Map *map = solids->placement.map;
    const MapTile *tile = gid ? map_tile(map, gid) : NULL;
    const uint32_t flip = gid >> (solids->flips == 16 ? 28 : 29);
    return tile ? solids->stamps.items[solids->first_stamps[tile - map->tiles] + flip]
                : (Stamp){0, 0};
}

Vec2 cells_origin(const Solids *solids, const MapLayer *layer, MapCell cell) {
    const Placement *placement = &solids->placement;
    return transform_point(placement->to_scene, vec2_add(placement_cell_corner(placement, cell),
                                                         placement_layer_offset(layer)));
}

static TerrainCell cell_of(const Part *part, const TerrainChanges *changes, uint32_t number) {
    if (number < TERRAIN_CHANGES_MAX) {
        return changes->cells.items[number];
    }
    const MapChunk *chunk = &part->layer->chunks[(number - TERRAIN_CHANGES_MAX) / MAP_CHUNK_CELLS];
    const int32_t place = (int32_t)(number % MAP_CHUNK_CELLS);
    return (TerrainCell){chunk->x + place % MAP_CHUNK_SIDE, chunk->y + place / MAP_CHUNK_SIDE,
                         chunk->gids[place]};
}

// Gives the gid that a cell has now, and its number unless that is zero.
static uint32_t look_up(const Part *part, const TerrainChanges *changes, MapCell cell,
                        uint32_t *number) {
    if (terrain_find_change(changes, cell.x, cell.y, number)) {
        return changes->cells.items[*number].value;
    }
    const MapChunk *chunk = map_chunk_at(part->layer, cell.x, cell.y);
    if (!chunk) {
        return 0;
    }
    const uint32_t place = (uint32_t)((cell.y - chunk->y) * MAP_CHUNK_SIDE + cell.x - chunk->x);
    *number =
        TERRAIN_CHANGES_MAX + (uint32_t)(chunk - part->layer->chunks) * MAP_CHUNK_CELLS + place;
    return chunk->gids[place];
}

// These are false once the visitor has had enough.
static bool search_cell(Search *search, MapCell cell) {
    const Part *part = search->part;
    const Solids *solids = part->solids;
    uint32_t number = 0;
    const Stamp stamp = cells_stamp(solids, look_up(part, search->changes, cell, &number));
    search->work += 1 + stamp.count;
    for (uint32_t i = 0; i < stamp.count; i++) {
        const PieceFacts *facts = &solids->facts.items[stamp.first + i];
        if (!part_takes(part, facts->material)) {
            continue;
        }
        const Bounds bounds = bounds_moved(facts->bounds, cells_origin(solids, part->layer, cell));
        const Bounds region = search->region;
        if (bounds.low.x <= region.high.x && bounds.high.x >= region.low.x &&
            bounds.low.y <= region.high.y && bounds.high.y >= region.low.y &&
            !search->visit(search->context, number << part->piece_bits | i)) {
            return false;
        }
    }
    return true;
}

// An infinite map can be mostly void, so a huge region is searched by the cells that there are.
static void search_all(Search *search) {
    const Part *part = search->part;
    const TerrainChanges *changes = search->changes;
    const uint32_t count = changes->cells.count;
    bool goes_on = true;
    for (uint32_t i = 0; goes_on && i < count + part->layer->chunk_count * MAP_CHUNK_CELLS; i++) {
        const TerrainCell found =
            cell_of(part, changes, i < count ? i : i - count + TERRAIN_CHANGES_MAX);
        const MapCell cell = {found.x, found.y};
        uint32_t ignored;
        if (i < count ||
            (cells_are_in_range(cell) && !terrain_find_change(changes, cell.x, cell.y, &ignored))) {
            goes_on = search_cell(search, cell);
        }
    }
}

// The pixels that a cell's box must meet for its pieces to reach the region, with room for
// rounding.
static MapRect boxes_for(const Part *part, Bounds region) {
    const Placement *placement = &part->solids->placement;
    const Vec2 offset = placement_layer_offset(part->layer);
    const Vec2 first =
        transform_point(placement->to_scene, (Vec2){region.low.x - part->reach.high.x,
                                                    region.high.y - part->reach.low.y});
    const Vec2 last =
        transform_point(placement->to_scene, (Vec2){region.high.x - part->reach.low.x,
                                                    region.low.y - part->reach.high.y});
    const float room = 0.01f + 1e-6f * (fabsf(first.x) + fabsf(first.y) + fabsf(last.x) +
                                        fabsf(last.y) + fabsf(placement->to_scene.origin.y));
    const Vec2 size = placement->cell_size;
    return (MapRect){{first.x - offset.x + size.x - room, first.y - offset.y + size.y - room},
                     {last.x - offset.x + room, last.y - offset.y + room}};
}

static uint64_t search_region(const Terrain *terrain, const TerrainChanges *changes, Bounds region,
                              TerrainVisit visit, void *context) {
    const Part *part = terrain->source;
    const Placement *placement = &part->solids->placement;
    Search search = {part, changes, region, visit, context, 0};
    const MapRect boxes = boxes_for(part, region);
    const Vec2 span = vec2_add(vec2_subtract(boxes.high, boxes.low), placement->cell_size);
    const float held = (float)(part->layer->chunk_count * MAP_CHUNK_CELLS + changes->cells.count);
    if (span.x * span.y > 2 * held * placement->stride.x * placement->stride.y) {
        search_all(&search);
        return search.work;
    }
    const MapBounds range = {-TERRAIN_CELL_MAX, -TERRAIN_CELL_MAX, TERRAIN_CELL_MAX,
                             TERRAIN_CELL_MAX};
    PlacementWalk walk = placement_walk(placement, boxes, range);
    bool goes_on = true;
    for (MapCell cell; goes_on && placement_next(&walk, &cell);) {
        goes_on = search_cell(&search, cell);
    }
    return search.work;
}

static PlacedPiece find_piece(const Terrain *terrain, const TerrainChanges *changes,
                              uint32_t number) {
    const Part *part = terrain->source;
    const TerrainCell cell = cell_of(part, changes, number >> part->piece_bits);
    const uint32_t place = number & ((1U << part->piece_bits) - 1);
    return shapes_piece(part->solids, cells_stamp(part->solids, cell.value).first + place,
                        cells_origin(part->solids, part->layer, (MapCell){cell.x, cell.y}));
}

static bool has_share(const Part *part, Stamp stamp) {
    for (uint32_t i = stamp.first; i < stamp.first + stamp.count; i++) {
        if (part_takes(part, part->solids->facts.items[i].material)) {
            return true;
        }
    }
    return false;
}

static bool alters(const Terrain *terrain, const TerrainChanges *changes, TerrainCell cell) {
    const Part *part = terrain->source;
    uint32_t number;
    const Stamp before =
        cells_stamp(part->solids, look_up(part, changes, (MapCell){cell.x, cell.y}, &number));
    const Stamp after = cells_stamp(part->solids, cell.value);
    return (before.first != after.first || before.count != after.count) &&
           (has_share(part, before) || has_share(part, after));
}

static Bounds cell_bounds(const Terrain *terrain, TerrainCell cell) {
    const Part *part = terrain->source;
    return bounds_moved(part->reach,
                        cells_origin(part->solids, part->layer, (MapCell){cell.x, cell.y}));
}

const TerrainMethods CELLS_METHODS = {search_region, find_piece, alters, cell_bounds};
