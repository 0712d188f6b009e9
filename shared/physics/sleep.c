#include "shared/physics/state.h"

void world_allow_sleep(World *world, bool allowed) {
    world->sleepless = !allowed;
}
