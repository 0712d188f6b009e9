// Which players the rules let see a node. What is hidden from someone is never sent to them, and
// neither is anything below it. Every node must exist.
#pragma once

#include <stdbool.h>

#include "server/sim/scene.h"

// These two are not for a root, ignore a player who is not here, and give the number of nodes that
// they had to visit. The first replaces all that was said of the node. If `is_private`, only the
// listed players see it; if not, everyone else does, and so will those who join later.
uint32_t visibility_limit(Scene *scene, NodeId id, bool is_private, const PlayerId *exceptions,
                          uint32_t count);
uint32_t visibility_set(Scene *scene, NodeId id, PlayerId player, bool is_visible);

// What was said of this very node, whatever its ancestors say.
bool visibility_is_limited(const Scene *scene, NodeId id);
bool visibility_get(const Scene *scene, NodeId id, PlayerId player);

// Whether `player` may be told of the node, given its ancestors and whose hud it is in. Zero, or a
// player who is not here, is a spectator, who is told only of what is hidden from nobody.
bool visibility_shows(const Scene *scene, NodeId id, PlayerId player);
