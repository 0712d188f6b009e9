#include "server/sim/visibility.h"

#include "server/sim/state.h"

_Static_assert(GAME_PLAYERS_MAX <= 64, "each player needs a bit of a node's exceptions");

static uint64_t bit_of(const Scene *scene, PlayerId id) {
    const Player *player = player_find(scene, id);
    return player ? 1ULL << (player - scene->players.items) : 0;
}

static bool admits(const Node *node, uint64_t bit) {
    return node->is_private == ((node->exceptions & bit) != 0);
}

static uint32_t store(Scene *scene, Node *node, bool is_private, uint64_t exceptions) {
    REQUIRE(node->parent);
    if (node->is_private == is_private && node->exceptions == exceptions) {
        return 0;
    }
    node->is_private = is_private;
    node->exceptions = exceptions;
    node_inherit(node);
    uint32_t count = 0;
    for (Node *below = node; below; below = state_next_node(below, node), count++) {
        state_mark(scene, below, FIELD_OF_WORD(WORD_PARENT));
    }
    return count;
}

uint32_t visibility_limit(Scene *scene, NodeId id, bool is_private, const PlayerId *exceptions,
                          uint32_t count) {
    uint64_t bits = 0;
    for (uint32_t i = 0; i < count; i++) {
        bits |= bit_of(scene, exceptions[i]);
    }
    return store(scene, state_node(scene, id), is_private, bits);
}

uint32_t visibility_set(Scene *scene, NodeId id, PlayerId player, bool is_visible) {
    Node *node = state_node(scene, id);
    const uint64_t bit = bit_of(scene, player);
    return store(scene, node, node->is_private,
                 is_visible == node->is_private ? node->exceptions | bit : node->exceptions & ~bit);
}

bool visibility_is_limited(const Scene *scene, NodeId id) {
    const Node *node = state_node(scene, id);
    return node->is_private || node->exceptions;
}

bool visibility_get(const Scene *scene, NodeId id, PlayerId player) {
    return admits(state_node(scene, id), bit_of(scene, player));
}

bool visibility_shows_node(const Scene *scene, const Node *node, PlayerId player) {
    if (node->audience && node->audience != player) {
        return false;
    }
    const uint64_t bit = node->is_veiled ? bit_of(scene, player) : 0;
    for (; node->is_veiled; node = node->parent) {
        if (!bit || !admits(node, bit)) {
            return false;
        }
    }
    return true;
}

bool visibility_shows(const Scene *scene, NodeId id, PlayerId player) {
    return visibility_shows_node(scene, state_node(scene, id), player);
}

void visibility_forget_player(Scene *scene, PlayerId player) {
    const uint64_t earlier = bit_of(scene, player) - 1;
    for (uint32_t slot = 0; slot < observe_slot_count(scene); slot++) {
        Node *node = state_node_at(scene, slot);
        if (node->exceptions) {
            store(scene, node, node->is_private,
                  (node->exceptions & earlier) | (node->exceptions >> 1 & ~earlier));
        }
    }
}
