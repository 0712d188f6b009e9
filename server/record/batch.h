// A msgpack array whose length is known only once it has been written. All zero is an empty one.
#pragma once

#include <stdlib.h>

#include "shared/recording/chunk.h"

typedef struct {
    Writer writer;
    uint32_t count;
} Batch;

enum { BATCH_HEADER_BYTES = 5 };

// Where to write exactly one more value.
static inline Writer *batch_add(Batch *batch) {
    if (batch->count++ == 0) {
        batch->writer.limit = CHUNK_BYTES_MAX;
        writer_raw(&batch->writer, "\xdd\0\0\0\0", BATCH_HEADER_BYTES); // An "array 32".
    }
    return &batch->writer;
}

// Gives away the bytes of a batch that is not empty, and leaves it so.
static inline Writer batch_take(Batch *batch) {
    const Writer writer = batch->writer;
    for (int i = 1; !writer.failed && i < BATCH_HEADER_BYTES; i++) {
        writer.bytes[i] = (uint8_t)(batch->count >> (8 * (BATCH_HEADER_BYTES - 1 - i)));
    }
    *batch = (Batch){0};
    return writer;
}

// Writes the array as one value of `out`, and leaves the batch empty.
static inline void batch_move(Batch *batch, Writer *out) {
    writer_array(out, batch->count);
    out->failed |= batch->writer.failed;
    if (batch->count > 0 && !out->failed) {
        writer_raw(out, batch->writer.bytes + BATCH_HEADER_BYTES,
                   batch->writer.size - BATCH_HEADER_BYTES);
    }
    writer_rewind(&batch->writer, 0);
    batch->count = 0;
}
