// Tiled's files, as a bundle: the first is read, hashed, made solid, searched and drawn.
#include "shared/solids/solids.h"
#include "shared/tiled/map_hash.h"
#include "tests/fuzz/fuzz.h"
#include "tests/fuzz/viewing.h"

// Larger maps are sound, and only slow the search.
enum { TILES_MAX = 4096, DRAWN_PIXELS_MAX = 1 << 16, DRAWN_EVERY = 16 };

static void check_layer(const Map *map, const MapLayer *layer) {
    REQUIRE(layer->parent < layer - map->layers);
    for (uint32_t i = 0; i < layer->chunk_count; i++) {
        const MapChunk *chunk = &layer->chunks[i];
        REQUIRE(map_chunk_at(layer, chunk->x, chunk->y) == chunk);
        for (uint32_t cell = 0; cell < MAP_CHUNK_CELLS; cell++) {
            REQUIRE(!chunk->gids[cell] || map_tile(map, chunk->gids[cell]));
        }
    }
    for (uint32_t i = 0; i < layer->object_count; i++) {
        const MapObject *object = &layer->objects[i];
        REQUIRE((object->kind == MAP_OBJECT_TILE) == (map_tile(map, object->gid) != NULL));
        REQUIRE((object->kind == MAP_OBJECT_TEXT) == (object->text != NULL));
    }
}

// Gives the pixels of all its tiles.
static uint64_t check_map(const Map *map) {
    uint64_t pixels = 0;
    for (uint32_t i = 0; i < map->tile_count; i++) {
        const MapTile *tile = &map->tiles[i];
        REQUIRE(map_tile(map, tile->gid) == tile && tile->tileset < map->tileset_count);
        for (uint32_t frame = 0; frame < tile->frame_count; frame++) {
            REQUIRE(map_tile(map, tile->frames[frame].gid));
        }
        pixels += (uint64_t)tile->width * tile->height;
    }
    for (uint32_t i = 0; i < map->layer_count; i++) {
        check_layer(map, &map->layers[i]);
    }
    (void)map_hash(map);
    return pixels;
}

static bool check_piece(void *context, uint32_t number) {
    const Terrain *terrain = context;
    const PlacedPiece placed = terrain->methods->piece(terrain, &(TerrainChanges){0}, number);
    const Piece *piece = placed.piece;
    const bool has_points = piece->kind != PIECE_CIRCLE && piece->kind != PIECE_BOX;
    for (uint32_t i = 0; i < (has_points ? piece->point_count / 2U : 1); i++) {
        const Vec2 own = has_points ? placed.points[i + (piece->kind == PIECE_EDGE)]
                                    : vec2_add(piece->center, piece->half);
        const Vec2 corner = piece_to_world(&placed, own);
        REQUIRE(isfinite(corner.x) && isfinite(corner.y));
    }
    return true;
}

static void check_terrain(const Terrain *terrain, Bounds region) {
    const Bounds own = terrain->bounds;
    const Bounds both = {{fmaxf(region.low.x, own.low.x), fmaxf(region.low.y, own.low.y)},
                         {fminf(region.high.x, own.high.x), fminf(region.high.y, own.high.y)}};
    if (both.low.x <= both.high.x && both.low.y <= both.high.y) {
        terrain->methods->search(terrain, &(TerrainChanges){0}, both, check_piece, (void *)terrain);
    }
}

static void check_solids(const Bundle *bundle, const Map *map) {
    Solids *solids = NULL;
    Error error;
    if (bundle_accepted(bundle, solids_create(map, "m", bundle_hear, NULL, &solids, &error),
                        &error)) {
        for (uint32_t i = 0; i < solids_part_count(solids); i++) {
            const Terrain *terrain = &solids_part(solids, i)->terrain;
            REQUIRE(solids_find(solids, terrain->key) == terrain);
            check_terrain(terrain, (Bounds){{-1e12f, -1e12f}, {1e12f, 1e12f}});
            check_terrain(terrain, (Bounds){{0, 0}, {9, 9}});
        }
    }
    solids_destroy(solids);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    const Bundle bundle = bundle_unpack(data, size);
    Folder *folder = NULL;
    Map *map = NULL;
    Error error;
    REQUIRE(folder_open(bundle.folder->text, &folder, &error) == STATUS_OK);
    if (bundle.count > 0 &&
        bundle_accepted(&bundle, map_load(folder, bundle.names[0], bundle_hear, NULL, &map, &error),
                        &error) &&
        map->tile_count <= TILES_MAX) {
        const uint64_t pixels = check_map(map);
        check_solids(&bundle, map);
        if (pixels <= DRAWN_PIXELS_MAX && size % DRAWN_EVERY == 0) {
            viewing_draw(&bundle);
        }
    }
    map_destroy(map);
    folder_close(folder);
    bundle_remove(&bundle);
    return 0;
}
