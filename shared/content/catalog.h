// The names and sizes of a game's textures, found without decoding any pixels.
//
// Each PNG, JPEG and SVG file is a texture, named after the file without its folders, extension
// and "@2x" or "@3x". Files below a folder "NAME.atlas" are that atlas' frames, and a loose file
// wins over a frame of the same name. So are the frames of sheets, as docs/sheets.md names them.
// Textures are sorted by name and numbered from 1.
// A catalogue never changes, so threads may share it.
#pragma once

#include <stdint.h>

#include "shared/base/error.h"
#include "shared/content/folder.h"
#include "shared/node/declaration.h"

enum {
    TEXTURE_NAME_BYTES = 128, // Counts the terminating zero.
    TEXTURE_SIDE_MAX = 8192,  // Pixels.
    TEXTURE_DENSITY_MAX = 3,
    CATALOG_TEXTURES_MAX = 65535,
};

typedef struct Catalog Catalog;

// The part of a file that is a texture, for files that hold many. All zero is the whole file.
// Sizes are in the file's pixels, as the texture is shown; places count from the top left.
typedef struct {
    int32_t x, y; // Of the part, in the file.
    int32_t width, height;
    int32_t left, top; // Of the part, in the texture, whose margins may have been trimmed away.
    int32_t full_width, full_height; // Of the texture, with those margins.
    int32_t turns; // 1 if it lies in the file a quarter turn clockwise, or else 0.
} CatalogRegion;

typedef struct {
    char name[TEXTURE_NAME_BYTES];
    char atlas[TEXTURE_NAME_BYTES]; // The atlas that lists this name, or empty.
    float width;                    // In points: the source's size at 1x.
    float height;
    const FolderFile *files[TEXTURE_DENSITY_MAX]; // At 1x, 2x and 3x; NULL where there is none.
    CatalogRegion regions[TEXTURE_DENSITY_MAX];   // Of each of those files.
    bool is_nearest;                              // Pixel art, according to "textures.json".
    uint32_t color_key;     // Pixels of this 0xRRGGBBFF in a region are transparent; 0 for none.
    const char *undrawn;    // An SVG element in it that clients leave out, such as "text", or NULL.
    float pivot_x, pivot_y; // A sheet's, from the centre with y up, as parts of the size.
} CatalogTexture;

// `folder` must outlive the catalogue. A damaged image, or two files that claim one name, is an
// error that names the files. The caller owns `*out`, which is NULL on failure.
MUST_USE Status catalog_create(const Folder *folder, Catalog **out, Error *error);
// The same, and tells `warn` of what sheets have that is not used.
MUST_USE Status catalog_create_warning(const Folder *folder,
                                       void (*warn)(void *context, const char *message),
                                       void *context, Catalog **out, Error *error);
void catalog_destroy(Catalog *catalog); // Accepts NULL.

uint32_t catalog_count(const Catalog *catalog);

// NULL unless `number` is from 1 to the count. Textures lie in one array, in that order.
const CatalogTexture *catalog_texture(const Catalog *catalog, uint32_t number);

// The texture's number, or zero. Case is ignored, as in folder_find.
uint32_t catalog_find(const Catalog *catalog, const char *name);

// The same, but an unknown name is STATUS_NOT_FOUND, with the nearest name in the message.
MUST_USE Status catalog_resolve(const Catalog *catalog, const char *name, uint32_t *number,
                                Error *error);

TextureLookup catalog_lookup(const Catalog *catalog); // catalog_resolve, for declarations.

typedef struct {
    const uint32_t *numbers; // Of its textures, in natural order. They last as the catalogue does.
    uint32_t count;          // At least one.
} CatalogAtlas;

// `name` may end in ".atlas". An unknown one is STATUS_NOT_FOUND, with the nearest in the message.
MUST_USE Status catalog_atlas(const Catalog *catalog, const char *name, CatalogAtlas *out,
                              Error *error);

typedef struct {
    uint32_t texture;
    uint32_t microseconds; // Zero if the sheet gives no duration.
} CatalogStep;

typedef struct {
    const CatalogStep *steps; // In the order of playing. They last as the catalogue does.
    uint32_t count;           // At least one.
} CatalogTag;

// Each name that catalog_tag knows, in order, and NULL after the last.
const char *catalog_tag_name(const Catalog *catalog, uint32_t index);

// `name` is "TAG", "SHEET/TAG", or "SHEET" for all the frames of one that has durations. One that
// is unknown, or that several sheets have, is an error that suggests a name.
MUST_USE Status catalog_tag(const Catalog *catalog, const char *name, CatalogTag *out,
                            Error *error);
