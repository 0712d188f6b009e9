// DECLARED_TILES: how nodes show a Tiled map. Both ends have the map's file, so only its path and
// what the rules have changed cross the wire. shared/tiled/scenery.h makes the nodes of a map.
//
//   MAP           Draws nothing. Its origin is the map's bottom left corner, with y up.
//     LAYER       One for each layer, in order; a group's holds those of its layers.
//       PATCH     Draws nothing. A few of the changes to the layer that is its parent.
//
// A LAYER node draws its layer in its own space, which begins as the map's, wherever the rules have
// put it since. Its alpha and FLAG_HIDDEN begin as the layer's and stand in place of the file's
// opacity and visibility. Offset, tint, parallax and blend mode come from the file.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"

enum {
    TILES_PATH_BYTES = 512,  // Counts the terminating zero.
    TILES_PATCH_MAX = 16,    // A change resends its patch, so this bounds what one costs.
    TILES_CELL_MAX = 1 << 20 // Along each axis, either way.
};

typedef enum { TILES_MAP, TILES_LAYER, TILES_PATCH, TILES_KIND_COUNT } TilesKind;

// In a tile layer, the cell at Tiled's (x, y) holds `gid`, flags and all, or with 0 nothing. In an
// object layer, the object of index x is gone, and the rest is 0. The changes of a patch are in no
// order and may lie far apart. A layer's patches name a cell once, except for a moment on a client
// that has lost a datagram. A client must expect any cell, index or gid.
typedef struct {
    int32_t x, y;
    uint32_t gid;
} TileChange;

typedef struct {
    TilesKind kind;
    char path[TILES_PATH_BYTES]; // MAP and LAYER: of the map, from the top of the game's folder.
    uint32_t layer;              // LAYER: an index into the map's layers, unchecked.
    uint32_t change_count;       // PATCH: at least 1.
    TileChange changes[TILES_PATCH_MAX];
} Tiles;

MUST_USE Status tiles_encode(const Tiles *tiles, Blob **out, Error *error); // Release `*out`.
bool tiles_decode(const Blob *blob, Tiles *out); // False for NULL, or a malformed blob.

// Whether a blob is of this kind, by a glance that does not check the rest. Accepts NULL.
bool tiles_is(const Blob *blob, TilesKind kind);
