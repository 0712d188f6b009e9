// The recordings in a folder, and the cap on their size. Only files that are named as the server
// names them count, and only those are ever removed. It belongs to one thread.
#pragma once

#include "shared/base/array.h"

typedef struct {
    char *path;
    uint64_t size;
} StockItem;

// All zero but for `bytes_max` is an empty one.
typedef struct {
    uint64_t bytes_max;
    uint64_t bytes; // With the recordings that are still being written.
    uint64_t finished_bytes;
    uint64_t removed;
    ARRAY(StockItem) finished; // Oldest first, from `first`.
    uint32_t first;
} Stock;

// Makes the folder if it must, and counts what earlier servers left in it.
MUST_USE Status stock_take_folder(Stock *stock, const char *folder, Error *error);
void stock_free(Stock *stock);

// A path for a recording that begins now, which the caller frees. NULL when memory runs out.
char *stock_make_path(const char *folder, const char *game, uint32_t match_id, uint32_t attempt);

// Removes the oldest finished recordings until `size` more bytes fit. False, removing none, if that
// would not be enough.
bool stock_make_room(Stock *stock, uint64_t size);

void stock_add_finished(Stock *stock, const char *path, uint64_t size); // Already in `bytes`.
