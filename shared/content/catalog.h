// The names and sizes of a game's textures, found without decoding any pixels.
//
// Each PNG, JPEG and SVG file is a texture, named after the file without its folders, extension
// and "@2x" or "@3x". Files below a folder "NAME.atlas" are that atlas' frames, and a loose file
// wins over a frame of the same name. Textures are sorted by name and numbered from 1.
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
};

typedef struct Catalog Catalog;

typedef struct {
    char name[TEXTURE_NAME_BYTES];
    char atlas[TEXTURE_NAME_BYTES]; // The atlas that lists this name, or empty.
    float width;                    // In points: the source's size at 1x.
    float height;
    const FolderFile *files[TEXTURE_DENSITY_MAX]; // At 1x, 2x and 3x; NULL where there is none.
    const char *undrawn; // An SVG element in it that clients leave out, such as "text", or NULL.
} CatalogTexture;

// `folder` must outlive the catalogue. A damaged image, or two files that claim one name, is an
// error that names the files. The caller owns `*out`, which is NULL on failure.
MUST_USE Status catalog_create(const Folder *folder, Catalog **out, Error *error);
void catalog_destroy(Catalog *catalog); // Accepts NULL.

uint32_t catalog_count(const Catalog *catalog);

// NULL unless `number` is from 1 to the count.
const CatalogTexture *catalog_texture(const Catalog *catalog, uint32_t number);

// The texture's number, or zero. Case is ignored, as in folder_find.
uint32_t catalog_find(const Catalog *catalog, const char *name);

// The same, but an unknown name is STATUS_NOT_FOUND, with the nearest name in the message.
MUST_USE Status catalog_resolve(const Catalog *catalog, const char *name, uint32_t *number,
                                Error *error);

TextureLookup catalog_lookup(const Catalog *catalog); // catalog_resolve, for declarations.
