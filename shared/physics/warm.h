#pragma once

#include "shared/physics/world.h"

void world_warm(const World *world); // What each step reads.
