// What is solid in a map, and of what stuff. It is worked out once for a game and never changes, so
// every match and thread shares it. docs/maps.md has the rules.
#pragma once

#include "shared/physics/terrain.h"
#include "shared/tiled/placement.h"

enum {
    SOLIDS_PARTS_MAX = 4096,
    SOLIDS_NAMED_PARTS_MAX = 256, // Further named objects join their layers' parts.
    SOLIDS_MATERIALS_MAX = 1024,  // Different sets of the properties that matter here.
    SOLIDS_PIECES_MAX = 1 << 21,  // A tile's count once for each way that it can be flipped.
    SOLIDS_CORNERS_MAX = 1 << 23, // Of its shapes, counted likewise, whether or not they are sound.
    SOLIDS_LAID_PIECES_MAX = 1 << 28, // A tile's count once for each cell of a solid layer.
    SOLIDS_CATEGORY_BYTES_MAX = 2048,
    SOLIDS_GAME_BYTES_MAX = 1 << 30, // Of all the maps of one game.
};

typedef struct Solids Solids;

// All that is of one material in one layer, or one named object. In a match it is one body.
typedef struct {
    const char *name;     // The object's, or else the layer's.
    uint32_t layer;       // An index into the map's.
    uint32_t object;      // The id of the named object, or zero.
    const char *category; // Names with commas or spaces between them, or "".
    float friction, restitution;
    bool one_way;
    Terrain terrain; // In scene space.
} SolidPart;

// Borrows the map, and copies `name`, by which saves refer to it. A shape or property that cannot
// be used gets a warning; `warn` may be NULL. The caller owns `*out`, which is NULL on failure.
MUST_USE Status solids_create(const Map *map, const char *name, MapWarn warn, void *context,
                              Solids **out, Error *error);
void solids_destroy(Solids *solids); // Accepts NULL.

// Adds their memory, and the work of making them, to a game's `*byte_count`. STATUS_FULL once that
// passes SOLIDS_GAME_BYTES_MAX.
MUST_USE Status solids_count_bytes(const Solids *solids, size_t *byte_count, Error *error);

uint32_t solids_part_count(const Solids *solids);
const SolidPart *solids_part(const Solids *solids, uint32_t index); // In order of layer.
const Terrain *solids_find(const Solids *solids, const char *key);  // By its `key`, or NULL.
const SolidPart *solids_part_of(const Solids *solids,
                                const Terrain *terrain); // NULL if not theirs.
