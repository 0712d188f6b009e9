// False depth: the DECLARED_VIEWING of a node whose children lean away from the middle of the view,
// and which may fade near other nodes.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/blob.h"
#include "shared/base/error.h"
#include "shared/math/vec2.h"

enum { STACK_NEAR_MAX = 64, STACK_OPAQUE_DISTANCE_USUAL = 200 };

typedef struct {
    Vec2 offset; // Between one child and the next, at the top right of the screen.
    float opaque_distance;
    uint32_t near_count;
    uint32_t near[STACK_NEAR_MAX]; // Ids of the nodes that make it fade.
} Stack;

// Refuses values out of range. The caller releases `*out`.
MUST_USE Status stack_encode(const Stack *stack, Blob **out, Error *error);

// A malformed blob gives false, and a stack that does nothing.
bool stack_decode(const Blob *blob, Stack *out);

float stack_alpha(const Stack *stack, float distance);
