// What the solids of a map are made of, for this folder alone.
//
// No shape is built for any cell. Each tile has its pieces once for each way that it can be
// flipped, and a search reads the map's own cells to see which of these stamps lie where.
#pragma once

#include "shared/physics/tree.h"
#include "shared/solids/solids.h"

enum { KEY_BYTES_MAX = 224 };

enum {
    SAYS_CATEGORY = 1 << 0,
    SAYS_FRICTION = 1 << 1,
    SAYS_RESTITUTION = 1 << 2,
    SAYS_ONE_WAY = 1 << 3,
    SAYS_SENSOR = 1 << 4,
};

// What some properties say of a solid. All zero says nothing.
typedef struct {
    const char *category;
    float friction, restitution;
    bool one_way, sensor;
    bool wanted;    // Something makes it solid.
    bool forbidden; // Something has `solid` false, which has the last word.
    uint32_t says;
} Material;

typedef struct {
    uint32_t first, count; // A run of pieces.
} Stamp;

typedef struct {
    Bounds bounds;
    uint32_t material;
} PieceFacts;

typedef struct {
    SolidPart shown;
    const Solids *solids;
    Material material;
    char key[KEY_BYTES_MAX];
    const MapLayer *layer;

    // Of tiles.
    uint8_t takes[SOLIDS_MATERIALS_MAX / 8]; // A bit for each of the tiles' materials.
    Bounds reach;                            // Of its pieces, from the origin of their cell.
    uint32_t piece_bits; // The low bits of a number, for the piece in its stamp.

    // Of objects.
    const MapObject *named;
    ARRAY(TreeItem) items; // Until the tree is built.
    Tree tree;
} Part;

struct Solids {
    Placement placement;
    char name[TERRAIN_TEXT_MAX];
    Geometry geometry;         // Stamps are measured from the top left of a cell's box, with y up.
    ARRAY(PieceFacts) facts;   // For each piece.
    ARRAY(Material) materials; // Of the stamps' pieces, before their layer has its say.
    ARRAY(Stamp) stamps;       // `flips` in a row for each tile. Those with no shapes share them.
    uint32_t *first_stamps;    // By the tile's index.
    uint32_t flips;
    uint32_t largest_stamp;
    ARRAY(Part *) parts;
    size_t corner_count, laid_piece_count; // Against the limits.
};

typedef struct {
    Solids *solids;
    const Map *map;
    MapWarn warn;
    void *context;
    uint32_t warnings;
    uint32_t named_parts;
    ARRAY(Vec2) corners;
    Bounds *reaches; // For each of the tiles' materials: of its pieces, in any stamp.
    // By hashes, the latest part and material to have each. Only a clash needs a search.
    IdMap part_indexes, material_indexes;
    Error *error;
} Builder;

// Which thing a warning is about: `kind` is "layer", "tile" or "object".
typedef struct {
    const char *kind;
    uint32_t number;
    const char *name;
} Subject;

// solids.c
void builder_warn(Builder *builder, Subject subject, const char *problem);
Status builder_no_memory(const Builder *builder);
// The layer's part of this material, made if need be. `named` is an object that wants its own.
MUST_USE Status builder_find_part(Builder *builder, const MapLayer *layer, Material material,
                                  const MapObject *named, Part **out);

// material.c
Material material_read(Builder *builder, Subject subject, MapProperties properties);
Material material_merge(Material outer, Material inner); // The inner one's values win.
Material material_settle(Material material);             // Fills in the defaults.
bool material_equals(Material a, Material b);
uint32_t material_hash(Material material, uint64_t start); // Never zero.

static inline bool material_is_solid(Material material) {
    return material.wanted && !material.forbidden;
}

// shapes.c. These append pieces with their facts. A shape that can have none gets a warning.
MUST_USE Status shapes_add_object(Builder *builder, Subject subject, const MapObject *object,
                                  Transform place, uint32_t material);
MUST_USE Status shapes_add_cell(Builder *builder, uint32_t material);
PlacedPiece shapes_piece(const Solids *solids, uint32_t index, Vec2 position);

// tiles.c
MUST_USE Status tiles_make_stamps(Builder *builder);
MUST_USE Status tiles_make_parts(Builder *builder, const MapLayer *layer, Material material);

// cells.c
extern const TerrainMethods CELLS_METHODS;
Stamp cells_stamp(const Solids *solids, uint32_t gid);
Vec2 cells_origin(const Solids *solids, const MapLayer *layer, MapCell cell); // In the scene.

static inline bool cells_are_in_range(MapCell cell) {
    return abs(cell.x) <= TERRAIN_CELL_MAX && abs(cell.y) <= TERRAIN_CELL_MAX;
}

static inline bool part_takes(const Part *part, uint32_t material) {
    return part->takes[material / 8] >> material % 8 & 1;
}

static inline Bounds bounds_moved(Bounds bounds, Vec2 by) {
    return (Bounds){vec2_add(bounds.low, by), vec2_add(bounds.high, by)};
}

// objects.c
MUST_USE Status objects_make_parts(Builder *builder, const MapLayer *layer, Material material);
