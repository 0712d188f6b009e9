// Maps in a scene, as the nodes that shared/node/tiles.h describes. The scene's options must hold
// the set that each level comes from. Every id must be of a node that exists.
#pragma once

#include "server/sim/level_set.h"
#include "server/sim/scene.h"

enum {
    LEVEL_CELL_MAX = TERRAIN_CELL_MAX, // How far from (0, 0) a cell may be changed.
    LEVEL_CHANGES_MAX = 1 << 18,       // In one layer.
};

// What a node stands for. All zero unless it is a map or a layer.
typedef struct {
    NodeId node;
    const Level *level;
    const MapLayer *layer; // NULL for a map.
} LevelPart;

// Adds a last child that shows the map and has its size, without its solids: see map_bodies.h. A
// failure leaves nothing behind.
MUST_USE Status level_add(Scene *scene, NodeId parent, const Level *level, NodeId *out,
                          Error *error);

void level_fit(Scene *scene, NodeId id, const Level *level); // Gives a map that size again.

LevelPart level_part(const Scene *scene, NodeId id);
bool level_is_patch(const Scene *scene, NodeId id);     // The rules are never shown such a node.
bool level_can_be_solid(const Scene *scene, NodeId id); // False in a hud.

// Gives each layer's node at or below `top`, or zero, in `out`: one for each of the map's layers.
// Returns how many nodes it looked at.
uint64_t level_find_layers(const Scene *scene, LevelPart top, NodeId *out);

// Between the pixels of placement.h and the scene's space, wherever the rules have put the node.
Transform level_to_scene(const Scene *scene, LevelPart part);
float level_rotation(const Scene *scene, LevelPart part, float rotation); // Likewise.

// For a tile layer. A gid has its flags, and is zero for no tile. Any cell can be read. Setting one
// brings the map's solids into line; it refuses a cell outside a finite map, and a layer that has
// been moved out of its map.
MUST_USE Status level_tile(Scene *scene, LevelPart part, MapCell cell, uint32_t *gid, Error *error);
MUST_USE Status level_set_tile(Scene *scene, LevelPart part, MapCell cell, uint32_t gid,
                               Error *error);
bool level_holds_cell(const Map *map, MapCell cell); // Whether it can be set.

// For an object layer. An object that is removed is no longer drawn, and loses any body of its own.
MUST_USE Status level_has_object(Scene *scene, LevelPart part, uint32_t index, bool *out,
                                 Error *error);
MUST_USE Status level_remove_object(Scene *scene, LevelPart part, uint32_t index, Error *error);
