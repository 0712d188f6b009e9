// Growable arrays of any type. All zero is an empty one.
#pragma once

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include "shared/base/error.h"

#define ARRAY(Type)              \
    struct {                     \
        __typeof__(Type) *items; \
        uint32_t count;          \
        uint32_t capacity;       \
    }

// These are false, changing nothing, when memory runs out. Growing moves the items, and room that
// has never been used is zero. The array argument is evaluated more than once.
#define array_reserve(array, wanted)  \
    ((wanted) <= (array)->capacity || \
     array_grow(&(array)->items, &(array)->capacity, (wanted), sizeof *(array)->items))
#define array_push(array, ...)                           \
    (array_reserve(array, (size_t)(array)->count + 1) && \
     ((array)->items[(array)->count] = (__VA_ARGS__), (array)->count++, true))
#define array_free(array) \
    (free((array)->items), (array)->items = NULL, (array)->count = (array)->capacity = 0)

MUST_USE bool array_grow(void *items_address, uint32_t *capacity, size_t wanted, size_t item_size);
