// Small Tiled files in a scratch folder, and what loading them gives.
#pragma once

#include "shared/tiled/map.h"
#include "tests/support/scratch.h"
#include "tests/support/testing.h"

#define READING_TEST(name) cmocka_unit_test_setup_teardown(name, reading_setup, reading_teardown)

// The start of a map of 16-pixel tiles, and a tileset of all 512 in "tiles.svg".
#define READING_MAP(attributes) "<map tilewidth='16' tileheight='16' " attributes ">"
#define READING_TILES \
    "<tileset firstgid='1' tilewidth='16' tileheight='16'><image source='tiles.svg'/></tileset>"

typedef struct {
    ScratchPath folder;
    Map *map; // These three are of the latest load.
    Error error;
    char warnings[16384];
} Reading;

int reading_setup(void **state);
int reading_teardown(void **state);

void reading_write(Reading *reading, const char *name, const char *text); // Each ' becomes ".
void reading_write_image(Reading *reading, const char *name, int width, int height);

Status reading_try(Reading *reading, const char *name);
const Map *reading_load(Reading *reading, const char *name); // Must succeed.

// These write `text` as "m.tmx" or "m.tmj", and load it.
const Map *reading_accept(Reading *reading, const char *text);
void reading_refuse(Reading *reading, const char *text, Status status, const char *message);

const MapProperty *reading_property(MapProperties properties, const char *name); // Must be there.
