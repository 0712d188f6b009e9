#include "server/sim/warm.h"

#include "server/sim/state.h"
#include "shared/base/warm.h"
#include "shared/physics/warm.h"

static void warm_players(const Scene *scene) {
    warm_array(&scene->players);
    for (uint32_t i = 0; i < scene->players.count; i++) {
        const Node *node = state_find_node(scene, scene->players.items[i].driven);
        if (node) {
            warm_bytes(node, sizeof *node);
        }
    }
}

static void warm_runs(const Scene *scene) {
    warm_array(&scene->runs);
    for (uint32_t i = 0; i < scene->runs.count && i < WARM_OBJECTS_MAX; i++) {
        const Run *run = scene->runs.items[i].run;
        warm_bytes(run, run ? offsetof(Run, shift) : 0);
    }
}

void scene_warm(const Scene *scene) {
    warm_bytes(scene, sizeof *scene);
    warm_array(&scene->pages);
    warm_bytes(scene->root, sizeof *scene->root);
    warm_players(scene);
    world_warm(scene->world);
    warm_array(&scene->movers);
    warm_bytes(scene->changes.items, scene->movers.count * sizeof(NodeChange));
    for (uint32_t i = 0; i < scene->movers.count && i < WARM_OBJECTS_MAX; i++) {
        warm_bytes(scene->movers.items[i], 1);
    }
    warm_runs(scene);
}
