#pragma once

#include "server/sim/scene.h"

void scene_warm(const Scene *scene); // What each tick reads.
