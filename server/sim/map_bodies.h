// A map's solids in a scene. Each part is a body on a node of its own, which is what contacts and
// queries name. The scene saves and hashes them itself, changed tiles included; to be restored, it
// needs `find_terrain` among its options: look the map up by `name`, and pass `key` to solids_find.
#pragma once

#include "server/sim/scene.h"
#include "shared/solids/solids.h"

// Adds a child to `parent` for each part, named as the part is. `parent` stands for the whole map:
// its space is the map's scene space. `categories` are the game's, in the order of their bits; a
// part that names another is STATUS_INVALID. The solids must outlast the scene. A failure may
// leave some of the children.
MUST_USE Status map_bodies_add(Scene *scene, NodeId parent, const Solids *solids,
                               const char *const *categories, uint32_t category_count,
                               Error *error);

// The same for one part; and its two halves, for a node that exists and has no body.
MUST_USE Status map_bodies_add_part(Scene *scene, NodeId parent, const SolidPart *part,
                                    const char *const *categories, uint32_t category_count,
                                    Error *error);
MUST_USE Status map_bodies_name(Scene *scene, NodeId id, const SolidPart *part, Error *error);
MUST_USE Status map_bodies_attach(Scene *scene, NodeId id, const SolidPart *part,
                                  const char *const *categories, uint32_t category_count,
                                  Error *error);

// Call this whenever a tile is set. `layer` is an index into the map's; `gid` has its flags, and is
// zero for no tile. It does nothing about parts whose node or body the rules have taken away.
MUST_USE Status map_bodies_set_tile(Scene *scene, NodeId parent, const Solids *solids,
                                    uint32_t layer, MapCell cell, uint32_t gid, Error *error);
