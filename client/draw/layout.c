#include "client/draw/layout.h"

#include "shared/base/hash.h"
#include "shared/node/edges.h"

static Placed place(const PictureNode *node, const Placed *parent) {
    const float *numbers = node->appearance.numbers;
    const uint32_t *words = node->appearance.words;
    const Transform local =
        transform_from_parts((Vec2){numbers[NUMBER_X], numbers[NUMBER_Y]}, numbers[NUMBER_ROTATION],
                             (Vec2){numbers[NUMBER_SCALE_X], numbers[NUMBER_SCALE_Y]});
    return (Placed){.node = node,
                    .world = transform_multiply(parent->world, local),
                    .alpha = parent->alpha * batch_unit(numbers[NUMBER_ALPHA]),
                    .z = parent->z + numbers[NUMBER_Z],
                    .root = parent->root,
                    .teleports = parent->teleports + words[WORD_TELEPORTS],
                    .space = parent->space,
                    .hidden = parent->hidden || (words[WORD_FLAGS] & FLAG_HIDDEN)};
}

bool layout_place(Layout *layout, const Picture *picture) {
    layout->placed.count = layout->by_id.count = layout->viewed.count = layout->emitting.count = 0;
    if (!array_reserve(&layout->emitting, picture->count) ||
        !array_reserve(&layout->viewed, picture->count) ||
        !array_reserve(&layout->placed, picture->count) ||
        !array_reserve(&layout->by_id, 2 * (size_t)picture->count + 1)) {
        return false;
    }
    Placed *placed = layout->placed.items;
    Placed above_root = {.world = TRANSFORM_IDENTITY, .alpha = 1};
    for (uint32_t i = 0; i < picture->count; i++) {
        if (i + LAYOUT_LOOK_AHEAD < picture->count) {
            layout_prefetch(picture->nodes[i + LAYOUT_LOOK_AHEAD]);
        }
        const PictureNode *node = picture->nodes[i];
        const Placed *parent = &above_root;
        if (node->parent < i) {
            parent = &placed[node->parent];
        } else {
            above_root.root = i;
            above_root.space =
                node->appearance.words[WORD_FLAGS] & FLAG_SCREEN ? SPACE_SCREEN : SPACE_SCENE;
        }
        placed[i] = place(node, parent);
        if (node->appearance.declared[DECLARED_EMITTER]) {
            layout->emitting.items[layout->emitting.count++] = i;
        }
        if (node->appearance.declared[DECLARED_VIEWING] || edges_of(&node->appearance)) {
            layout->viewed.items[layout->viewed.count++] = i;
        }
    }
    layout->placed.count = picture->count;
    return true;
}

void layout_free(Layout *layout) {
    array_free(&layout->placed);
    array_free(&layout->by_id);
    array_free(&layout->viewed);
    array_free(&layout->emitting);
}

static uint32_t id_at(const Layout *layout, uint32_t index) {
    return layout->placed.items[index].node->appearance.words[WORD_ID];
}

static uint32_t *slot_of(const Layout *layout, uint32_t id) {
    const uint32_t size = layout->by_id.count;
    const uintptr_t salt = (uintptr_t)layout; // Or a server could choose ids that collide.
    uint32_t slot = (uint32_t)((hash_add(hash_add(salt, id), salt) >> 32) * size >> 32);
    while (layout->by_id.items[slot] && id_at(layout, layout->by_id.items[slot] - 1) != id) {
        slot = slot + 1 < size ? slot + 1 : 0;
    }
    return &layout->by_id.items[slot];
}

const Placed *layout_find(Layout *layout, uint32_t id, uint32_t *index) {
    const uint32_t count = layout->placed.count;
    if (*index >= count || id_at(layout, *index) != id) {
        if (layout->by_id.count == 0) {
            layout->by_id.count = 2 * count + 1;
            memset(layout->by_id.items, 0, layout->by_id.count * sizeof(uint32_t));
            for (uint32_t i = 0; i < count; i++) {
                *slot_of(layout, id_at(layout, i)) = i + 1;
            }
        }
        const uint32_t found = *slot_of(layout, id);
        if (found == 0) {
            return NULL;
        }
        *index = found - 1;
    }
    return &layout->placed.items[*index];
}
