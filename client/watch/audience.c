#include "client/watch/audience.h"

#define LEFT_OUT (PICTURE_NO_PARENT - 1)

void audience_free(Audience *audience) {
    id_map_free(&audience->halves[0]);
    id_map_free(&audience->halves[1]);
    array_free(&audience->nodes);
    array_free(&audience->order);
    array_free(&audience->new_indexes);
}

void audience_forget(Audience *audience) {
    id_map_clear(&audience->halves[0]);
    id_map_clear(&audience->halves[1]);
}

bool audience_note(Audience *audience, const ReelAudience *change) {
    if (change->node == 0) {
        return true;
    }
    if (change->is_public) {
        id_map_remove(&audience->halves[0], change->node);
        id_map_remove(&audience->halves[1], change->node);
        return true;
    }
    return id_map_put(&audience->halves[0], change->node, (uint32_t)change->players) &&
           id_map_put(&audience->halves[1], change->node, (uint32_t)(change->players >> 32));
}

bool audience_admits(const Audience *audience, uint32_t node, uint64_t viewer) {
    uint32_t low = 0, high = 0;
    if (node == 0 || !id_map_get(&audience->halves[0], node, &low)) {
        return true;
    }
    id_map_get(&audience->halves[1], node, &high);
    return (((uint64_t)high << 32 | low) & viewer) != 0;
}

Picture audience_filter(Audience *audience, Picture whole, uint64_t viewer) {
    Picture seen = whole;
    seen.count = 0;
    if (!array_reserve(&audience->nodes, whole.count) ||
        !array_reserve(&audience->order, whole.count) ||
        !array_reserve(&audience->new_indexes, whole.count)) {
        return seen;
    }
    uint32_t *new_indexes = audience->new_indexes.items;
    for (uint32_t i = 0; i < whole.count; i++) {
        const PictureNode *node = whole.nodes[i];
        const uint32_t parent =
            node->parent == PICTURE_NO_PARENT ? PICTURE_NO_PARENT : new_indexes[node->parent];
        new_indexes[i] = LEFT_OUT;
        if (parent == LEFT_OUT ||
            !audience_admits(audience, node->appearance.words[WORD_ID], viewer)) {
            continue;
        }
        if (parent != node->parent) {
            PictureNode *copy = &audience->nodes.items[seen.count];
            *copy = *node;
            copy->parent = parent;
            node = copy;
        }
        audience->order.items[seen.count] = node;
        new_indexes[i] = seen.count++;
    }
    seen.nodes = audience->order.items;
    return seen;
}
