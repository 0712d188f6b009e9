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

// Finds one of the game's emitter files by name; emitter_shelf_lookup makes one.
typedef struct EmitterFile EmitterFile;
typedef struct {
    const void *context;
    Status (*find)(const void *context, const char *name, const EmitterFile **out, Error *error);
} EmitterLookup;

// A value as the maker wrote it, turned into msgpack: a list is an array, any other table is a map
// with string keys, a node is its id, and an empty table may be either.
typedef struct {
    const void *bytes;
    size_t size;
    TextureLookup textures;
    EmitterLookup emitters; // All zero where no file may be named.
} Description;
