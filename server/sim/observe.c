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

bool observe_shows(const Scene *scene, uint32_t slot, uint32_t player) {
    REQUIRE(slot < observe_slot_count(scene));
    return visibility_shows_node(scene, state_node_at(scene, slot), player);
}

static uint32_t slot_of(const Node *node) {
    return node ? node->slot : OBSERVE_NO_SLOT;
}

NodeLinks observe_links(const Scene *scene, uint32_t slot) {
    REQUIRE(slot < observe_slot_count(scene));
    const Node *node = state_node_at(scene, slot);
    return (NodeLinks){slot_of(node->parent), slot_of(node->first_child), slot_of(node->next),
                       !node->audience && !node->is_veiled};
}

uint32_t observe_slot_of(const Scene *scene, uint32_t id) {
    return slot_of(state_find_node(scene, id));
}
