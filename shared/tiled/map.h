// A Tiled map with its tilesets, templates and classes resolved: plain data in Tiled's own
// coordinates (pixels, y down, degrees clockwise). A loaded map never changes, so any thread may
// read it. Every pointer in it lasts as long as the map. Text is UTF-8 and never NULL. Paths are
// from the folder's top. Colours are 0xRRGGBBAA. docs/maps.md has the formats and the limits.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"
#include "shared/content/folder.h"

enum {
    MAP_CHUNK_SIDE = 16,
    MAP_CHUNK_CELLS = MAP_CHUNK_SIDE * MAP_CHUNK_SIDE,
    MAP_CELL_MAX = 1 << 20,    // How far a cell may lie from (0, 0) along each axis.
    MAP_CELLS_MAX = 1 << 25,   // In all tile layers together.
    MAP_TILE_SIDE_MAX = 16384, // In pixels.
    MAP_TILES_MAX = 1 << 18,   // In all tilesets together.
    MAP_TILESETS_MAX = 1024,   // Templates' own count too.
    MAP_TEMPLATES_MAX = 4096,
    MAP_LAYERS_MAX = 1024,        // Groups count.
    MAP_OBJECTS_MAX = 1 << 18,    // Collision shapes count.
    MAP_DEPTH_MAX = 16,           // Of groups, and of values inside properties.
    MAP_PIXELS_MAX = 1 << 30,     // Of any position or size.
    MAP_BYTES_MAX = 256 << 20,    // Of the whole model.
    MAP_GAME_BYTES_MAX = 1 << 30, // Of all the maps of one game.
};

// A gid is a tile's number in this map, 0 for none, under four flags. The diagonal flip is made
// first. On a hexagonal map it means a turn of 60 degrees clockwise instead.
#define MAP_GID_FLIP_X UINT32_C(0x80000000)
#define MAP_GID_FLIP_Y UINT32_C(0x40000000)
#define MAP_GID_FLIP_DIAGONAL UINT32_C(0x20000000)
#define MAP_GID_TURN_120 UINT32_C(0x10000000) // Only on hexagonal maps; cleared on others.
#define MAP_GID_NUMBER UINT32_C(0x0FFFFFFF)

typedef struct {
    double x, y;
} MapPoint;

typedef enum {
    MAP_VALUE_STRING, // Enums that are stored by name too.
    MAP_VALUE_INT,
    MAP_VALUE_FLOAT,
    MAP_VALUE_BOOL,
    MAP_VALUE_COLOR,
    MAP_VALUE_FILE,
    MAP_VALUE_OBJECT,
    MAP_VALUE_CLASS,
    MAP_VALUE_LIST,
} MapValueKind;

typedef struct MapProperty MapProperty;

// With all that is inherited. Sorted by name (strcmp), each name once; a list's items have no
// names and keep their order.
typedef struct {
    const MapProperty *items;
    uint32_t count;
} MapProperties;

struct MapProperty {
    const char *name;
    const char *type_name; // Of its class or enum, or "".
    MapValueKind kind;
    uint32_t color;        // COLOR; 0 if unset.
    double number;         // INT, FLOAT, BOOL (0 or 1) and OBJECT (an id, or 0).
    const char *text;      // STRING; FILE, as a path; COLOR, as "#rrggbbaa" or "" if unset.
    MapProperties members; // CLASS and LIST.
};

typedef struct {
    const char *path;       // Spelt as on disk; "" if there is no image, or it is missing.
    uint32_t width, height; // The file's own, whatever the map says; the map's if it is missing.
    bool has_key;
    uint32_t key; // Pixels of this colour are transparent. Its alpha is 0xFF.
} MapImage;

typedef enum {
    MAP_OBJECT_RECTANGLE,
    MAP_OBJECT_ELLIPSE,
    MAP_OBJECT_CAPSULE,
    MAP_OBJECT_POINT,
    MAP_OBJECT_POLYGON,
    MAP_OBJECT_POLYLINE,
    MAP_OBJECT_TEXT,
    MAP_OBJECT_TILE,
} MapObjectKind;

typedef enum { MAP_TEXT_START, MAP_TEXT_CENTER, MAP_TEXT_END, MAP_TEXT_JUSTIFY } MapTextAlign;

typedef struct {
    const char *text, *font;
    uint32_t pixel_size, color;
    MapTextAlign horizontal, vertical; // START is the left, or the top.
    bool wrap, bold, italic, underline, strikeout, kerning;
} MapText;

typedef struct {
    uint32_t id;
    MapObjectKind kind;
    const char *name;
    const char *class_name; // Its own, else its template's, else its tile's.
    double x, y;            // Its origin, about which it turns; without its layer's offset.
    double width, height;   // A tile object that gives none has its tile's.
    double rotation, opacity;
    bool visible;
    uint32_t gid;           // TILE: with flags. map_tile finds it.
    const MapPoint *points; // POLYGON and POLYLINE: from the origin.
    uint32_t point_count;
    const MapText *text; // TEXT; otherwise NULL.
    MapProperties properties;
} MapObject;

typedef struct {
    uint32_t gid; // Without flags. map_tile finds it.
    uint32_t duration_ms;
} MapFrame;

typedef struct {
    uint32_t gid;                 // Without flags.
    uint32_t id;                  // In its tileset.
    uint32_t tileset;             // An index into the map's tilesets.
    const MapImage *image;        // Never NULL.
    uint32_t x, y, width, height; // Its part of the image.
    const char *class_name;
    MapProperties properties;
    const MapFrame *frames; // Its animation.
    uint32_t frame_count;
    const MapObject *shapes; // For collisions, measured from the top left corner of its part.
    uint32_t shape_count;
} MapTile;

typedef enum { MAP_ORTHOGONAL, MAP_ISOMETRIC, MAP_STAGGERED, MAP_HEXAGONAL } MapOrientation;

typedef struct {
    const char *name, *class_name;
    const char *path; // Of its file; the map's if it is embedded.
    uint32_t first_gid;
    uint32_t tile_width, tile_height, margin, spacing, columns;
    bool is_collection; // Each tile has an image of its own.
    MapImage image;
    MapPoint offset; // Added to where its tiles are drawn.
    // Where a tile object's origin lies in it: (0, 0) is the top left and (1, 1) the bottom right.
    // "Unspecified" is already (0.5, 1) on an isometric map and (0, 1) on others.
    MapPoint alignment;
    bool draws_at_grid_size; // In tile layers, tiles take the map's tile size and not their own.
    bool keeps_aspect;       // A resized tile is fitted and centred, not stretched.
    bool has_isometric_grid; // Of the editor in which its collision shapes were drawn.
    uint32_t grid_width, grid_height;
    const MapTile *tiles; // A run of the map's.
    uint32_t tile_count;
    MapProperties properties;
} MapTileset;

typedef struct {
    int32_t x, y;                   // Of its first cell: multiples of MAP_CHUNK_SIDE.
    uint32_t gids[MAP_CHUNK_CELLS]; // Row by row. Each is 0 or one that map_tile finds.
} MapChunk;

typedef struct {
    int32_t min_x, min_y, max_x, max_y; // Inclusive. With no cells, (0, 0) to (-1, -1).
} MapBounds;

typedef enum { MAP_LAYER_TILES, MAP_LAYER_OBJECTS, MAP_LAYER_IMAGE, MAP_LAYER_GROUP } MapLayerKind;

typedef struct {
    uint32_t id;
    MapLayerKind kind;
    const char *name, *class_name;
    int32_t parent; // The index of its group, or -1.
    MapProperties properties;

    // These six already include those of the groups that it is in.
    bool visible;
    uint32_t tint;
    double opacity;
    MapPoint offset, parallax;
    const char *blend_mode; // Tiled's word: "normal", "add", "multiply" and so on.

    // TILES, finite or not: the chunks that hold any tile, sorted by y and then x.
    const MapChunk *chunks;
    uint32_t chunk_count;
    MapBounds bounds; // Of the cells that hold a tile.
    uint32_t chunk_slot_count;
    const uint32_t *chunk_slots; // The table behind map_chunk_at.

    // OBJECTS, in file order.
    const MapObject *objects;
    uint32_t object_count;
    bool draws_top_down; // Sorted by y when drawn; otherwise in file order.
    uint32_t color;      // Of outlines in the editor; 0 if unset.

    // IMAGE.
    MapImage image;
    bool repeats_x, repeats_y;
} MapLayer;

typedef enum { MAP_RIGHT_DOWN, MAP_RIGHT_UP, MAP_LEFT_DOWN, MAP_LEFT_UP } MapRenderOrder;

typedef struct {
    const char *path, *class_name;
    MapOrientation orientation;
    MapRenderOrder render_order;
    bool infinite;
    uint32_t width, height; // In cells, as the header says; no bound on an infinite map.
    uint32_t tile_width, tile_height;
    uint32_t hex_side; // 0 unless hexagonal.
    bool staggers_x;   // Columns are shifted; otherwise rows.
    bool staggers_even;
    MapPoint parallax_origin;
    uint32_t background; // 0 if unset.
    MapBounds bounds;    // Of the cells that hold a tile, in any layer.
    MapProperties properties;

    const MapLayer *layers; // From back to front, each group just before what it holds.
    uint32_t layer_count;
    const MapTileset *tilesets; // By first gid.
    uint32_t tileset_count;
    const MapTile *tiles; // Every tile of every tileset, by gid.
    uint32_t tile_count;
    size_t byte_count; // Of the whole model, or of all that was read to make it if that is more.
} Map;

typedef void (*MapWarn)(void *context, const char *message);

// Reads the map at `path` and all that it refers to. A tileset or a template reads as a small map
// that shows it. `warn` may be NULL; it hears each message once. The map does not need the folder
// afterwards. The caller owns `*out`, which is NULL on failure.
MUST_USE Status map_load(const Folder *folder, const char *path, MapWarn warn, void *context,
                         Map **out, Error *error);
void map_destroy(Map *map); // Accepts NULL.

// Adds the map to a game's `*byte_count`. STATUS_FULL once that passes MAP_GAME_BYTES_MAX.
MUST_USE Status map_count_bytes(const Map *map, size_t *byte_count, Error *error);

typedef enum { MAP_FILE_NONE, MAP_FILE_MAP, MAP_FILE_TILESET, MAP_FILE_TEMPLATE } MapFileKind;

// By its extension, in any case, or for .json and .xml by a quick look at what it holds.
MapFileKind map_file_kind(const Folder *folder, const char *path);

// These take constant time.
const MapChunk *map_chunk_at(const MapLayer *layer, int32_t x, int32_t y); // Of a cell, or NULL.
uint32_t map_gid_at(const MapLayer *layer, int32_t x, int32_t y);          // With flags, or 0.

const MapTile *map_tile(const Map *map, uint32_t gid); // Ignores flags. NULL if there is none.
const MapProperty *map_property(MapProperties properties, const char *name); // Or NULL.
const char *map_orientation_name(MapOrientation orientation);                // Tiled's word.

// What `juggler view --json` reports. Hidden layers count, and collision shapes do not.
typedef struct {
    uint32_t layers; // All but groups.
    uint32_t layers_by_kind[MAP_LAYER_GROUP + 1];
    uint32_t nonempty_tiles, flipped_tiles, objects;
} MapCounts;

MapCounts map_count(const Map *map);
