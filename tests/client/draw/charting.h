// Maps for a rig. Each is the file level.tmx, and may use the rig's images and these:
//   sheet.png  cells of 16 x 16 with a margin of 1 and a spacing of 2, on cyan: green, magenta
//   tight.png  the same two cells, touching
//   big.png    70 x 70: white
#pragma once

#include "shared/node/tiles.h"
#include "tests/client/draw/filming.h"

// The rig's "quarters" as four tiles of 10 x 10: red, green, blue and yellow.
#define CHARTING_COLORS                                              \
    "<tileset firstgid='1' name='c' tilewidth='10' tileheight='10'>" \
    "<image source='quarters.png'/></tileset>"
// And as one tile of 20 x 20.
#define CHARTING_QUARTERS                                            \
    "<tileset firstgid='1' name='q' tilewidth='20' tileheight='20'>" \
    "<image source='quarters.png'/></tileset>"

typedef struct {
    int width, height; // In cells.
    int side;          // Of a cell.
    const char *more;  // Attributes of the map; the default makes it orthogonal.
} Chart;

// Writes the map, loads the art again and replaces the scene. Gives the map's node, which its
// layers' nodes follow. `body` is the XML inside <map>.
PictureNode *charting_show(Rig *rig, Chart chart, const char *body);

// Adds a patch of one change to a layer, which must be the last node but for its patches.
void charting_change(Rig *rig, const PictureNode *layer, TileChange change);
