#include "client/draw/leaning.h"

#include "shared/node/edges.h"
#include "shared/node/stack.h"

static bool is_below(const Layout *layout, uint32_t index, uint32_t top) {
    if (index >= layout->placed.count) {
        return false;
    }
    const uint32_t parent = layout->placed.items[index].node->parent;
    return parent >= top && parent < index;
}

// Along one axis, the map from the game's `whole` length to the `seen` one around its middle.
static void pin(bool to_low, bool to_high, float whole, float seen, float *scale, float *shift) {
    const float low = (whole - seen) / 2;
    *scale = to_low && to_high ? seen / whole : 1;
    *shift = to_low ? low : to_high ? -low : 0;
}

// Returns the index that follows all that it has moved.
static uint32_t move_to_edges(const Viewport *viewport, Layout *layout, uint32_t top) {
    const uint32_t edges = edges_of(&layout->placed.items[top].node->appearance);
    Transform move = TRANSFORM_IDENTITY;
    pin(edges & EDGE_LEFT, edges & EDGE_RIGHT, viewport->game_size.x, viewport->size.x,
        &move.x_axis.x, &move.origin.x);
    pin(edges & EDGE_BOTTOM, edges & EDGE_TOP, viewport->game_size.y, viewport->size.y,
        &move.y_axis.y, &move.origin.y);
    uint32_t index = top;
    do {
        Placed *placed = &layout->placed.items[index++];
        placed->world = transform_multiply(move, placed->world);
    } while (is_below(layout, index, top));
    return index;
}

static const Stack *stack_of(Canvas *canvas, const Blob *blob) {
    Stack *stack = memo_find(&canvas->stacks, blob->hash);
    if (!stack) {
        stack = memo_add(&canvas->stacks, blob->hash);
        stack_decode(blob, stack);
    }
    return stack;
}

static float place_between(float value, float low, float high) {
    return 2 * batch_unit((value - low) / (high - low)) - 1;
}

static float fade_of(const Stack *stack, Layout *layout, const Placed *placed) {
    float nearest = INFINITY;
    for (uint32_t i = 0; i < stack->near_count; i++) {
        const Placed *other = layout_find(layout, stack->near[i], &(uint32_t){0});
        if (other && !other->hidden && other->space == placed->space) {
            nearest = batch_least(
                vec2_length(vec2_subtract(other->world.origin, placed->world.origin)), nearest);
        }
    }
    return stack_alpha(stack, nearest);
}

static void lean(const Stack *stack, const Viewport *viewport, Layout *layout, uint32_t top) {
    Placed *placed = layout->placed.items;
    const Box sight = viewport_sight(viewport, placed[top].space);
    const Vec2 at = placed[top].world.origin;
    const Vec2 step = {stack->offset.x * place_between(at.x, sight.left, sight.right),
                       stack->offset.y * place_between(at.y, sight.bottom, sight.top)};
    const float fade = fade_of(stack, layout, &placed[top]);
    placed[top].alpha *= fade;
    int child = -1;
    for (uint32_t index = top + 1; is_below(layout, index, top); index++) {
        child += placed[index].node->parent == top;
        placed[index].world.origin =
            vec2_add_scaled(placed[index].world.origin, step, (float)child);
        placed[index].alpha *= fade;
    }
}

void leaning_apply(Canvas *canvas, Layout *layout) {
    uint32_t unmoved = 0;
    for (uint32_t i = 0; i < layout->viewed.count; i++) {
        const uint32_t index = layout->viewed.items[i];
        const Placed *placed = &layout->placed.items[index];
        const Appearance *look = &placed->node->appearance;
        if (edges_of(look) && placed->space == SPACE_SCREEN && index >= unmoved) {
            unmoved = move_to_edges(&canvas->viewport, layout, index);
        }
        const Blob *stack = look->declared[DECLARED_VIEWING];
        if (stack && placed->root != index && !placed->hidden) {
            lean(stack_of(canvas, stack), &canvas->viewport, layout, index);
        }
    }
}
