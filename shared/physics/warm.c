#include "shared/physics/warm.h"

#include "shared/base/warm.h"
#include "shared/physics/state.h"

void world_warm(const World *world) {
    const Roster *roster = &world->roster;
    warm_bytes(world, sizeof *world);
    for (uint32_t i = 0; i < roster->active.count && i < WARM_OBJECTS_MAX; i++) {
        // One that is near nothing needs only its first line.
        warm_bytes(&world->bodies.items[(uint32_t)roster->active.items[i]], 1);
    }
    warm_bytes(roster->tree.items, roster->tree.count ? sizeof *roster->tree.items : 0);
    warm_array(&world->contacts);
    warm_array(&world->touches);
}
