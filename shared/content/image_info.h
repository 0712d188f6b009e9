// What can be learnt of an image file without decoding its pixels.
#pragma once

#include <stdbool.h>

#include "shared/base/error.h"
#include "shared/content/folder.h"

typedef struct {
    float width; // Pixels; those of an SVG file are 1/96 inch.
    float height;
    const char *undrawn;     // The first feature of an SVG file that clients leave out, or NULL.
    uint32_t embedded_bytes; // Of the image in a Particle Designer file, unpacked; otherwise zero.
} ImageInfo;

bool image_info_is_image(const char *path);  // By its extension: PNG, JPEG or SVG.
bool image_info_is_vector(const char *path); // SVG.

// For a Particle Designer file, it tells of the image inside.
// A damaged file, or one with a side over `side_max`, is an error that names it.
MUST_USE Status image_info_read(const Folder *folder, const char *path, int side_max,
                                ImageInfo *out, Error *error);
