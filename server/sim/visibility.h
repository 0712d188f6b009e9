// Which players the rules let see a node. What is hidden from someone is never sent to them, and
// neither is anything below it. Every id must be of a node that exists or a player who is present.
#pragma once

#include <stdbool.h>

#include "server/sim/scene.h"

// Forgets all that was said of this node, which is not a root. If `is_private`, it is now hidden
// from everyone, and from those who join later; if not, from nobody.
void visibility_reset(Scene *scene, NodeId id, bool is_private);
void visibility_set(Scene *scene, NodeId id, PlayerId player, bool is_visible);

// What was said of this very node, whatever its ancestors say.
bool visibility_is_limited(const Scene *scene, NodeId id);
bool visibility_get(const Scene *scene, NodeId id, PlayerId player);

// Whether `player` may be told of the node, given its ancestors and whose hud it is in. Zero, or a
// player who is not here, is a spectator, who is told only of what is hidden from nobody.
bool visibility_shows(const Scene *scene, NodeId id, PlayerId player);
