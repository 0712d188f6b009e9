// A hash table from non-zero ids to numbers. All zero is an empty one. It cannot be walked, so its
// order never leaks into a match.
#pragma once

#include <stdbool.h>
#include <stdint.h>

#include "shared/base/error.h"

typedef struct {
    struct IdMapEntry *entries;
    uint32_t count;
    uint32_t capacity;
} IdMap;

// Adds or replaces. False, changing nothing, when memory runs out.
MUST_USE bool id_map_put(IdMap *map, uint32_t id, uint32_t value);
bool id_map_get(const IdMap *map, uint32_t id, uint32_t *value);
void id_map_remove(IdMap *map, uint32_t id);
void id_map_clear(IdMap *map); // Keeps its memory.
void id_map_free(IdMap *map);  // Leaves it empty.
