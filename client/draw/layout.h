// Where each node of a picture ends up once its ancestors have had their say.
#pragma once

#include "client/draw/canvas.h"
#include "shared/base/array.h"

typedef struct {
    const PictureNode *node;
    Transform world; // From the node's space to points of the scene or the screen.
    float alpha;
    float z;
    uint32_t root;      // An index of the picture.
    uint32_t teleports; // Changes when it or an ancestor jumps.
    Space space;
    bool hidden;
} Placed;

// All zero is an empty one. It keeps its memory from picture to picture.
typedef struct Layout {
    ARRAY(Placed) placed;     // In the picture's order.
    ARRAY(uint32_t) by_id;    // A hash table of indices plus one, filled when first asked.
    ARRAY(uint32_t) viewed;   // Indices of the few with a camera, a stack or an edge, in order.
    ARRAY(uint32_t) emitting; // And of those with an emitter.
} Layout;

MUST_USE bool layout_place(Layout *layout, const Picture *picture); // False for no memory.
void layout_free(Layout *layout);

// The node with this id, or NULL. `*index` is a guess at its index, and is put right.
const Placed *layout_find(Layout *layout, uint32_t id, uint32_t *index);

// Nodes lie all over the heap, so a walk asks early for those that it will come to. GCC drops a
// call that only prefetches, unless it is inlined.
enum { LAYOUT_LOOK_AHEAD = 12 };

__attribute__((always_inline)) static inline void layout_prefetch(const PictureNode *node) {
    for (size_t offset = 0; offset < sizeof *node; offset += 64) {
        __builtin_prefetch((const char *)node + offset);
    }
    __builtin_prefetch(&node->natural_size);
}

static inline Transform layout_to_pixels(const Canvas *canvas, const Placed *placed) {
    return transform_multiply(canvas->views[placed->space], placed->world);
}

static inline Blend layout_blend(const Placed *placed) {
    const uint32_t flags = placed->node->appearance.words[WORD_FLAGS];
    const uint32_t blend = (flags & FLAG_BLEND_MASK) >> FLAG_BLEND_SHIFT;
    return blend < BLEND_COUNT ? (Blend)blend : BLEND_ALPHA;
}

// For a texture, which `color` tints by `color_blend`.
static inline Paint layout_tint(const Placed *placed) {
    const float *numbers = placed->node->appearance.numbers;
    return (Paint){batch_tint(&numbers[NUMBER_RED], numbers[NUMBER_COLOR_BLEND], placed->alpha),
                   layout_blend(placed)};
}

// For what has no colour of its own.
static inline Paint layout_fill(const Placed *placed) {
    return (Paint){batch_tint(&placed->node->appearance.numbers[NUMBER_RED], 1, placed->alpha),
                   layout_blend(placed)};
}
