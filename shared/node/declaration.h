// What the modules that check a maker's descriptions (emitter.h, parallax.h) have in common.
#pragma once

#include <stddef.h>
#include <stdint.h>

#include "shared/base/error.h"

// Turns a texture's name into its number; catalog_lookup makes one.
typedef struct {
    const void *context;
    Status (*resolve)(const void *context, const char *name, uint32_t *number, Error *error);
} TextureLookup;

// A value as the maker wrote it, turned into msgpack: a list is an array, any other table is a map
// with string keys, a node is its id, and an empty table may be either.
typedef struct {
    const void *bytes;
    size_t size;
    TextureLookup textures;
} Description;
