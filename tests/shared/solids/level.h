// Small maps written from pictures in text, and scenes that stand on them. Any failure fails the
// test.
#pragma once

#include "server/sim/body.h"
#include "server/sim/map_bodies.h"
#include "server/sim/node.h"
#include "shared/physics/query.h"
#include "tests/support/testing.h"

// The tiles are 16 pixels square. In a picture: '#' a block, '/' a slope that rises to the right,
// '=' a one-way plank, '~' a sensor of the category "water", 'i' ice, '.' a tile with no shapes,
// 'c' a square in the top right quarter, and ' ' nothing. Rows end with '\n'.
enum { BLOCK = 1, SLOPE, PLANK, WATER, ICE, PLAIN, CORNER };
enum { CATEGORY_GROUND = 1, CATEGORY_WATER = 2 };

typedef struct {
    Map *map;
    Solids *solids;
    char warnings[2048];
} Level;

// `attributes` are the map's, but for its tile size, and `layers` is XML.
Level level_from_xml(const char *attributes, const char *layers);
Level level_from_picture(const char *picture);
void level_destroy(Level *level);

typedef struct {
    Scene *scene;
    NodeId map;
    const Level *level;
    uint32_t contacts, separations;
    NodeId last_touched;
    Error error;
} Play;

Play *play_create(const Level *level); // With gravity of 600.
Play *play_restore(const Level *level, const Writer *save, Status *status);
void play_destroy(Play *play);
Writer play_save(const Play *play); // The caller frees its bytes.
uint64_t play_hash(Play *play);
void play_ticks(Play *play, uint32_t count);
void play_set_tile(Play *play, int32_t x, int32_t y, uint32_t gid); // In the first layer.
// A circle or a square that cannot turn, 12 across, with no friction and a handler for each touch.
NodeId play_add(Play *play, ShapeKind kind, Vec2 position, Vec2 velocity);
BodyState play_state(const Play *play, NodeId node);
NodeId play_at(Play *play, float x, float y);      // The first node with a shape there, or zero.
QueryHit play_ray(Play *play, Vec2 from, Vec2 to); // All zero for a miss.
