// Gives back the memory that a world needed only in a busy moment. It changes no result.
#pragma once

#include "shared/physics/state.h"

// Call this as a step ends. It looks the world over every few seconds.
void trim_stepped(World *world);
