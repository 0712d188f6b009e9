// What changed, and who may see it. forecast.c has the rest of observe.h.
#include "server/sim/observe.h"

#include "server/sim/state.h"

NodeChanges observe_take_changes(Scene *scene) {
    const NodeChanges changes = {scene->changes.items, scene->changes.count};
    scene->changes.count = 0;
    return changes;
}

uint32_t observe_tick_rate(const Scene *scene) {
    return scene->options.tick_rate;
}

uint32_t observe_slot_count(const Scene *scene) {
    return scene->pages.count * NODES_PER_PAGE;
}

const Appearance *observe_appearance(const Scene *scene, uint32_t slot) {
    REQUIRE(slot < observe_slot_count(scene));
    const Node *node = state_node_at(scene, slot);
    return node->id ? &node->appearance : NULL;
}

uint32_t observe_audience(const Scene *scene, uint32_t slot) {
    REQUIRE(slot < observe_slot_count(scene));
    return state_node_at(scene, slot)->audience;
}
