#include "shared/node/stack.h"

#include "shared/node/appearance.h"
#include "shared/node/described.h"

// On the wire: [offset x, offset y, opaque distance, [ids]]. A reader ignores whatever follows.

static bool is_in_range(const Stack *stack) {
    return fabsf(stack->offset.x) <= NUMBER_LIMIT && fabsf(stack->offset.y) <= NUMBER_LIMIT &&
           stack->opaque_distance > 0 && stack->opaque_distance <= NUMBER_LIMIT;
}

Status stack_encode(const Stack *stack, Blob **out, Error *error) {
    REQUIRE(stack->near_count <= STACK_NEAR_MAX);
    *out = NULL;
    if (!is_in_range(stack)) {
        return error_set(error, STATUS_INVALID,
                         "stack: keep opaque_distance above 0, and each number within %g",
                         (double)NUMBER_LIMIT);
    }
    uint8_t bytes[DECLARED_BYTES_MAX];
    Writer writer = writer_into(bytes, sizeof bytes);
    writer_array(&writer, 4);
    writer_number(&writer, stack->offset.x);
    writer_number(&writer, stack->offset.y);
    writer_number(&writer, stack->opaque_distance);
    writer_array(&writer, stack->near_count);
    for (uint32_t i = 0; i < stack->near_count; i++) {
        writer_uint(&writer, stack->near[i]);
    }
    return described_seal(&writer, out, error);
}

bool stack_decode(const Blob *blob, Stack *out) {
    Unpacker unpacker = {0};
    bool failed = false;
    Reader reader = reader_open_array(&unpacker, blob->bytes, blob->size, &failed);
    *out = (Stack){0};
    out->offset.x = reader_float(&reader);
    out->offset.y = reader_float(&reader);
    out->opaque_distance = reader_float(&reader);
    Reader near = reader_array(&reader);
    while (near.left > 0 && out->near_count < STACK_NEAR_MAX) {
        out->near[out->near_count++] = reader_uint32(&near);
    }
    reader_free_unpacker(&unpacker);
    if (failed || near.left > 0 || !is_in_range(out)) {
        *out = (Stack){.opaque_distance = STACK_OPAQUE_DISTANCE_USUAL};
        return false;
    }
    return true;
}

float stack_alpha(const Stack *stack, float distance) {
    const float part = distance / stack->opaque_distance;
    return part < 1 ? 0.1F + 0.9F * part * part : 1;
}
