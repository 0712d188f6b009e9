// Outlines over a map: its tiles' collision shapes in green, and its objects in their layer's
// colour.
#pragma once

#include "client/draw/stage_overlay.h"
#include "shared/tiled/placement.h"

// For a map whose node is at the scene's origin. Hidden layers count, as collisions are often drawn
// on one. With `is_still`, layers are not shifted by their parallax.
void map_marks_draw(const StageParts *parts, const Placement *placement, bool is_still);
